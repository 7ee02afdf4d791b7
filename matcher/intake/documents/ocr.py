"""Read the text in a picture of a page, with models that come inside the rapidocr package."""

import math
import os
from functools import cache
from statistics import fmean, median
from typing import TYPE_CHECKING, Any, NamedTuple

from matcher.intake.documents.boxes import Box
from matcher.intake.documents.paragraphs import page_text

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_SCANNED_PAGES = 30
LONG_SIDE_PIXELS = 2000  # an A4 page at 170 dpi
MIN_LINE_CONFIDENCE = 0.6
UPRIGHT_CONFIDENCE = 0.85


class _Line(NamedTuple):
    text: str
    confidence: float
    corners: list[complex]  # clockwise from the top left


def recognise(picture: "Image") -> str:
    """Return a page's text in reading order, whichever way up it was scanned."""
    lines = _lines(picture)
    long_lines = [line.corners for line in lines if len(line.text) > 3]
    if sum(abs(d - a) > abs(b - a) for a, b, _, d in long_lines) > len(long_lines) / 2:
        lines = max((_lines(picture.rotate(angle, expand=True)) for angle in (90, 270)), key=_legibility)
    elif lines and fmean(line.confidence for line in lines) < UPRIGHT_CONFIDENCE:
        lines = max(lines, _lines(picture.rotate(180)), key=_legibility)
    return page_text(_straightened([line for line in lines if line.confidence >= MIN_LINE_CONFIDENCE]))


@cache
def _engine() -> Any:
    # ONNX Runtime reports its use to Microsoft unless it is told not to before it loads.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    from rapidocr import RapidOCR

    onnxruntime.disable_telemetry_events()
    settings = {
        "Global.log_level": "critical",
        "Global.use_cls": False,  # it turns single lines over, which would hide that the page is upside down
        "Global.text_score": 0.0,
        "Global.max_side_len": LONG_SIDE_PIXELS,
        "Rec.rec_batch_num": 1,
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,  # files are read in parallel instead
    }
    return RapidOCR(params=settings)


def _lines(picture: "Image") -> list[_Line]:
    result = _engine()(picture.convert("RGB"))
    if not getattr(result, "txts", None):
        return []
    found = zip(result.txts, result.scores, result.boxes.tolist(), strict=True)
    return [_Line(text.strip(), score, [complex(*corner) for corner in corners]) for text, score, corners in found]


def _legibility(lines: list[_Line]) -> float:
    return sum(len(line.text) * line.confidence**4 for line in lines)


def _straightened(lines: list[_Line]) -> list[Box]:
    """Undo the tilt of a photo or a careless scan, so that rows and columns line up."""
    if not lines:
        return []
    tops = sorted((line.corners[1] - line.corners[0] for line in lines), key=abs)
    tilt = median(math.atan2(top.imag, top.real) for top in tops[len(tops) // 2 :])
    # A box's height varies with its letters, so all body text is given one size.
    usual = median(abs(line.corners[3] - line.corners[0]) for line in lines)
    boxes = []
    for line in lines:
        a, b, c, d = (corner * complex(math.cos(tilt), -math.sin(tilt)) for corner in line.corners)
        height = abs(d - a) if abs(d - a) > 1.4 * usual else usual
        middle, margin = (a + b + c + d).imag / 4, 0.15 * height
        boxes.append(Box(line.text, a.real + margin, b.real - margin, middle + height / 4, 0.8 * height))
    return boxes
