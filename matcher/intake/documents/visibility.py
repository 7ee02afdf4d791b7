"""What makes text invisible, in any format."""

import re
from dataclasses import dataclass

from matcher.intake.documents.results import Document

Colour = tuple[int, ...]
WHITE: Colour = (255, 255, 255)
MIN_POINTS = 4.0
MIN_CONTRAST = 20  # of 255, so that #eee on white is invisible and #ddd is only faint
# A drawn shape that is lower or narrower than this is a rule, not a background.
MIN_BACKDROP_POINTS = 10.0


@dataclass(frozen=True)
class Look:
    """How a stretch of text is shown. A colour of None is automatic or unknown, and gets the benefit of the doubt."""

    colour: Colour | None = None
    background: Colour | None = WHITE
    points: float = 11.0
    concealed: bool = False

    @property
    def invisible(self) -> bool:
        return self.concealed or self.points < MIN_POINTS or alike(self.colour, self.background)


class Transcript:
    """Collects a document's text, keeping apart what is invisible."""

    def __init__(self) -> None:
        self._visible: list[str] = []
        self._hidden: list[str] = []

    def write(self, text: str | None, look: Look) -> None:
        if text and look.invisible:
            self._hidden.append(text)
            self._visible.append(" " if text != text.strip() else "")
        elif text:
            self._visible.append(text)
            self._hidden.append(" ")

    def mark(self, separator: str) -> None:
        """Add a break or a bullet, which belongs to no run of text."""
        self._visible.append(separator)
        self._hidden.append(" ")

    def document(self) -> Document:
        # A tab ends each table cell. Cells of one paragraph each then share their row's line.
        text = re.sub(r"\n\t", " ", "".join(self._visible))
        return Document(re.sub(r"(?m)^- *\n", "", text), "".join(self._hidden))


def alike(first: Colour | None, second: Colour | None) -> bool:
    """Say whether two colours are known, and too close to tell apart."""
    return bool(first and second and all(abs(a - b) < MIN_CONTRAST for a, b in zip(first, second, strict=True)))


def hex_colour(value: str | None) -> Colour | None:
    """Read 'FFFFFF' or '#ffffff'. Words such as 'auto' and 'transparent' give None."""
    digits = re.match(r"#?([0-9A-Fa-f]{6})\b", value or "")
    return tuple(bytes.fromhex(digits[1])) if digits else None


def points(length: str | None, inherited: float) -> float:
    """Turn a CSS or OpenDocument length into points."""
    number = re.fullmatch(r"(-?(?:\d*\.)?\d+)\s*([a-z%]*)", length or "")
    units = {"pt": 1, "px": 0.75, "": 0.75, "in": 72, "cm": 28.35, "mm": 2.835, "rem": 12, "em": inherited}
    scale = (units | {"%": inherited / 100}).get(number[2]) if number else None
    return float(number[1]) * scale if number and scale is not None else inherited
