"""Read PDF. pdf_oxide gives the glyphs, and PDFium draws the pages, to check what shows and to feed OCR."""

import json
import math
import threading
from collections import Counter
from dataclasses import dataclass, replace

import pdf_oxide
import pypdfium2

from matcher.intake.documents.boxes import phrases_of
from matcher.intake.documents.formats import PDF_PICTURE
from matcher.intake.documents.glyphs import Piece, pieces_of
from matcher.intake.documents.ligatures import PRODUCERS
from matcher.intake.documents.ocr import LONG_SIDE_PIXELS, MAX_SCANNED_PAGES, recognise
from matcher.intake.documents.paragraphs import page_text
from matcher.intake.documents.rendering import RenderedPage
from matcher.intake.documents.results import Document, locked, too_long

MAX_PAGES = 200
# A scan may carry this much real text, such as a page number or the scanner's stamp.
STAMP_CHARACTERS = 200
SCAN_AREA = 0.25
UNKNOWN = "\ufffd"
MAX_UNKNOWN_SHARE = 0.2
# Text that was turned into outlines takes a shape for each letter; a blank page's decoration takes a few.
OUTLINED_TEXT_SHAPES = 30

_PDFIUM = threading.Lock()  # it must never be called from two threads at once


@dataclass(frozen=True)
class _Page:
    document: Document
    needs_ocr: bool = False


def read(content: bytes) -> Document:
    with _PDFIUM, _opened(content) as drawn:
        if len(drawn) > MAX_PAGES:
            raise too_long(MAX_PAGES, "pages")
        pdf_oxide.disable_logging()
        parsed = pdf_oxide.PdfDocument.from_bytes(content)
        has_pictures = bool(PDF_PICTURE.search(content))
        pages = [_text_layer(parsed, number, page, has_pictures) for number, page in enumerate(drawn)]
        if sum(page.needs_ocr for page in pages) > MAX_SCANNED_PAGES:
            raise too_long(MAX_SCANNED_PAGES, "scanned pages")
        read = [_scan(drawn[n], page.document) if page.needs_ocr else page.document for n, page in enumerate(pages)]
    text = "\n\n".join(page.text for page in read).replace(UNKNOWN, "")
    return Document(text, _hidden(read), any(page.scanned for page in read))


def _hidden(pages: list[Document]) -> str:
    """Gather the hidden lines, except those that a browser drew on both sides of a page break and clipped on one."""
    lines = []
    for number, page in enumerate(pages):
        neighbours = pages[max(number - 1, 0) : number] + pages[number + 1 : number + 2]
        lines += [line for line in page.hidden.splitlines() if not any(line in other.text for other in neighbours)]
    return "\n".join(lines)


def _opened(content: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise locked() from error
        raise


def _text_layer(parsed: pdf_oxide.PdfDocument, number: int, page: pypdfium2.PdfPage, has_pictures: bool) -> _Page:
    producer = page.pdf.get_metadata_value("Producer")
    pieces = pieces_of(parsed, number, check_ligatures=not producer or bool(PRODUCERS.search(producer)))
    if any(UNKNOWN in piece.text for piece in pieces):
        pieces = pieces_of(parsed, number, check_ligatures=True)
    visible, hidden = RenderedPage(page).sort(pieces)
    document = Document(_text(visible), "\n".join(phrase.text for phrase in phrases_of(hidden)))
    if document.text.count(UNKNOWN) > MAX_UNKNOWN_SHARE * len(document.text):  # a font that names no letters
        return _Page(replace(document, text=""), needs_ocr=True)
    sparse = len(document.text) < STAMP_CHARACTERS
    pictures = parsed.page_images(number) if has_pictures else []
    area = sum(abs(picture["width"] * picture["height"]) for picture in pictures) / math.prod(page.get_size())
    if not (sparse or (hidden and has_pictures) or area > SCAN_AREA):  # classifying a page takes longer than reading it
        return _Page(document)
    signals = json.loads(parsed.classify_page(number))["signals"]
    pictured = signals["image_area_ratio"] > SCAN_AREA
    if pictured and signals["invisible_text_ratio"] > 0.5 and len(visible) > len(hidden):
        # A searchable scan: its text is never drawn, but lies over the same words in the picture.
        return _Page(Document(_text(pieces), scanned=True))
    drawing = signals["image_area_ratio"] > 0 or signals["vector_path_count"] > OUTLINED_TEXT_SHAPES
    return _Page(document, needs_ocr=(sparse and pictured) or (not visible and drawing))


def _text(pieces: list[Piece]) -> str:
    """Read the text of the main direction first, and then any that runs along an edge."""
    directions = Counter(piece.turns for piece in pieces).most_common()
    return "\n\n".join(page_text(phrases_of(p for p in pieces if p.turns == turns)) for turns, _ in directions)


def _scan(page: pypdfium2.PdfPage, layer: Document) -> Document:
    text = recognise(page.render(scale=LONG_SIDE_PIXELS / max(page.get_size())).to_pil())
    # A short page on a decorative picture is no scan, and its own text is the more exact.
    return replace(layer, text=text, scanned=True) if len(text) > 1.2 * len(layer.text) else layer
