"""Gather a PDF page's glyphs into pieces of words, with the place and the shade of each."""

from collections import defaultdict
from dataclasses import dataclass
from operator import itemgetter

from pdf_oxide import PdfDocument

from matcher.intake.documents.boxes import Box
from matcher.intake.documents.ligatures import LIGATURE, Glyph, repair

TOUCHING = 0.06  # the widest gap inside a piece, in ems
# For each quarter turn, the direction in which text runs.
DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1))


@dataclass(slots=True)
class Piece(Box):
    """Glyphs that touch. Its box is measured as though the page were turned until the text is upright."""

    turns: int
    shade: float

    def on_page(self, along: float, rise: float) -> tuple[float, float]:
        """Return the page's coordinates of a point that is `rise` ems above the baseline."""
        across, (dx, dy) = rise * self.size - self.baseline, DIRECTIONS[self.turns]
        return along * dx - across * dy, along * dy + across * dx


def pieces_of(pdf: PdfDocument, page: int, check_ligatures: bool) -> list[Piece]:
    """Return a page's text. The library's own spans will not do: they run on across a change of colour."""
    lines = defaultdict(list)
    for glyph in pdf.extract_chars(page):
        x, y, turns = glyph.origin_x, glyph.origin_y, 0
        if angle := glyph.rotation_degrees:
            turns = round(angle / 90) % 4
            dx, dy = DIRECTIONS[turns]
            x, y = x * dx + y * dy, y * dx - x * dy
        lines[turns, round(y), glyph.font_size, glyph.color].append((x, glyph.advance_width, glyph.char))
    for span in pdf.extract_spans(page) if check_ligatures else []:
        if LIGATURE.search(span.text):
            level = [line for (turns, y, _, _), line in lines.items() if not turns and abs(y - span.bbox[1]) < 0.6]
            repair(level, span)
    pieces = []
    for (turns, y, size, (red, green, blue)), glyphs in lines.items():
        if not glyphs:
            continue
        shade = 255 * (0.3 * red + 0.59 * green + 0.11 * blue)
        glyphs.sort(key=itemgetter(0))
        # Some fonts state a nominal size of 1 and scale their glyphs instead.
        size = max(abs(size), glyphs[len(glyphs) // 2][1] * 0.7)
        pieces += [Piece(text, left, right, -y, size, turns, shade) for text, left, right in _runs(glyphs, size)]
    return pieces


def _runs(glyphs: list[Glyph], size: float) -> list[tuple[str, float, float]]:
    runs = []
    text, left, right, reach, last, last_x = "", 0.0, 0.0, 0.0, "", 0.0
    touching = TOUCHING * size
    for x, width, letter in glyphs:
        if letter == last and width > 0 and x - last_x < 0.3 * width:  # drawn twice, to look bold
            continue
        last, last_x = letter, x
        blank = letter.isspace()
        if text and (blank or x > reach):
            runs.append((text + " " * blank, left, right))
            text = ""
        if not blank:
            if not text:
                left = x
            text += letter
            # Turned glyphs and some ligatures come with no width.
            right, reach = (x + width, x + width + touching) if width > 0 else (x + size / 2, x + 1.1 * size)
    return [*runs, (text, left, right)] if text else runs
