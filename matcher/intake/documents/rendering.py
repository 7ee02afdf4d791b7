"""Find a PDF page's invisible text by looking at the page.

Text that leaves no mark is invisible, whatever the cause: white on white, black on black, transparent,
covered, clipped or off the page. Light text on a dark sidebar does leave one.
"""

from statistics import median

from pypdfium2 import PdfPage

from matcher.intake.documents.glyphs import Piece
from matcher.intake.documents.visibility import MIN_CONTRAST, MIN_POINTS

PIXELS_PER_POINT = 1.5
MAX_SIDE_PIXELS = 3000
# Heights above the baseline, in ems. Every letter crosses the first ones; punctuation may sit anywhere.
LETTER_HEIGHTS = (0.3, 0.15, 0.42)
MARK_HEIGHTS = tuple(twentieths / 20 for twentieths in range(-4, 16))


class RenderedPage:
    """A page in shades of grey."""

    def __init__(self, page: PdfPage) -> None:
        rotation = page.get_rotation()
        page.set_rotation(0)  # glyphs are placed on the unturned page
        self._scale = min(PIXELS_PER_POINT, MAX_SIDE_PIXELS / max(page.get_size()))
        bitmap = page.render(scale=self._scale, grayscale=True, may_draw_forms=False, draw_annots=False)
        page.set_rotation(rotation)
        self._left, _, _, self._top = page.get_bbox()
        self._pixels = bytes(bitmap.buffer)
        self._width, self._height, self._stride = bitmap.width, bitmap.height, bitmap.stride

    def sort(self, pieces: list[Piece]) -> tuple[list[Piece], list[Piece]]:
        """Return the visible pieces and the invisible ones."""
        marked: list[Piece] = []
        hidden: list[Piece] = []
        for piece in pieces:
            (marked if piece.size >= MIN_POINTS and self._has_mark(piece) else hidden).append(piece)
        if len({piece.shade for piece in marked}) < 2:
            return marked, hidden
        visible: list[Piece] = []
        for piece in marked:
            (hidden if self._borrows_mark(piece, marked) else visible).append(piece)
        return visible, hidden

    def _has_mark(self, piece: Piece) -> bool:
        if any(map(str.isalnum, piece.text)):
            for height in LETTER_HEIGHTS:
                strip = self._strip(piece, height)
                inner = strip[1:-1] if len(strip) > 8 else strip  # the ends may catch a neighbour or a box's edge
                if inner and max(inner) - min(inner) >= MIN_CONTRAST:
                    return True
            return False
        area = b"".join(self._strip(piece, height) for height in MARK_HEIGHTS)
        return bool(area) and max(area) - min(area) >= MIN_CONTRAST

    def _borrows_mark(self, piece: Piece, others: list[Piece]) -> bool:
        """Say whether a piece has the paper's colour, and the mark is that of other text in the same place."""
        around = self._strip(piece, 0.85) + self._strip(piece, -0.2)
        if not around or abs(median(around) - piece.shade) >= MIN_CONTRAST:
            return False
        return any(
            abs(other.shade - piece.shade) >= MIN_CONTRAST
            and abs(other.baseline - piece.baseline) < other.size
            and other.left < piece.right
            and piece.left < other.right
            for other in others
        )

    def _strip(self, piece: Piece, height: float) -> bytes:
        """Return the pixels along a piece, at one height."""
        (x0, y0), (x1, y1) = piece.on_page(piece.left, height), piece.on_page(piece.right, height)
        if piece.turns >= 2:
            x0, y0, x1, y1 = x1, y1, x0, y0
        left, right = int((x0 - self._left) * self._scale), int((x1 - self._left) * self._scale)
        top, bottom = int((self._top - y1) * self._scale), int((self._top - y0) * self._scale)
        if right < 0 or bottom < 0 or left >= self._width or top >= self._height:
            return b""
        first = max(top, 0) * self._stride + max(left, 0)
        last = min(bottom, self._height - 1) * self._stride + min(right, self._width - 1)
        return self._pixels[first : last + 1 : self._stride if piece.turns % 2 else 1]
