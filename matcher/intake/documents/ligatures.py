"""Repair the ligatures whose letters a PDF gives beside the glyph, as ActualText.

pdf_oxide reads those rightly in its spans. Glyph by glyph, it takes the letters for codes of the font.
"""

import re
from difflib import SequenceMatcher

from pdf_oxide import TextSpan

Glyph = tuple[float, float, str]  # left edge, width and letter

# Spans take time to fetch, so they are compared only for programs that write ActualText.
PRODUCERS = re.compile(r"Skia|Chrom|Google|Canva|LibreOffice|Adobe|cairo|TeX|xdvipdfmx|Typst", re.IGNORECASE)
LIGATURE = re.compile(r"f[bfhijklt]|t[fit]|[cs]t|Th|[ﬀ-ﬆ]")
MAX_LETTERS = 4


def repair(lines: list[list[Glyph]], span: TextSpan) -> None:
    """Make the glyphs under a span spell what it says. Each of the lines holds one style, on the span's baseline."""
    left, _, width, _ = span.bbox
    under = [[glyph for glyph in line if left - 0.1 <= glyph[0] < left + width - 0.1] for line in lines]
    glyphs = sorted((glyph, number) for number, part in enumerate(under) for glyph in part if not glyph[2].isspace())
    found, meant = "".join(glyph[2] for glyph, _ in glyphs), "".join(span.text.split())
    if not found or meant in found:
        return
    for change, start, end, first, last in SequenceMatcher(None, found, meant, autojunk=False).get_opcodes():
        if change == "equal" or max(end - start, last - first) > MAX_LETTERS:
            continue
        if not LIGATURE.search(meant[max(first - 2, 0) : last + 2]):
            continue
        (x, advance, _), number = glyphs[start if end > start else max(start - 1, 0)]
        x += advance if end == start and start else 0
        line = lines[number]
        for glyph, owner in glyphs[start:end]:
            lines[owner].remove(glyph)
        if letters := meant[first:last]:
            # It reaches to the next glyph, unless that is a word away.
            room = min((other[0] - x for other in line if other[0] >= x), default=span.font_size)
            line.append((x - 0.001, room if room <= 1.2 * span.font_size else span.font_size / 2, letters))
