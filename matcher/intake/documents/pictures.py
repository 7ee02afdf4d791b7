"""Read scans and photos."""

import io
import warnings

from PIL import Image, ImageOps

from matcher.intake.documents.ocr import LONG_SIDE_PIXELS, MAX_SCANNED_PAGES, recognise
from matcher.intake.documents.results import Document, UnreadableError, too_long

MAX_PIXELS = 120_000_000


def read(content: bytes) -> Document:
    too_large = UnreadableError(f"It has more than {MAX_PIXELS // 10**6} megapixels.", "Save a smaller copy.")
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            picture = Image.open(io.BytesIO(content), formats=["PNG", "JPEG", "TIFF", "WEBP"])
    except Image.DecompressionBombError as error:
        raise too_large from error
    # Only a TIFF's frames are pages; a phone's JPEG may carry previews of the same picture.
    count = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
    if count > MAX_SCANNED_PAGES:
        raise too_long(MAX_SCANNED_PAGES, "scanned pages")
    pages = []
    for number in range(count):
        picture.seek(number)
        if picture.width * picture.height > MAX_PIXELS:
            raise too_large
        pages.append(recognise(_on_paper(picture)))
    return Document("\n\n".join(pages), scanned=True)


def _on_paper(picture: Image.Image) -> Image.Image:
    """Return a picture upright, no larger than OCR needs, and on white where it is transparent."""
    picture.draft(None, (LONG_SIDE_PIXELS, LONG_SIDE_PIXELS))
    upright = ImageOps.exif_transpose(picture)
    if upright.mode.startswith("I;16"):
        upright = upright.convert("I").point(lambda level: level / 256).convert("L")
    upright = upright.convert("RGBA")
    upright.thumbnail((LONG_SIDE_PIXELS, LONG_SIDE_PIXELS))
    return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)
