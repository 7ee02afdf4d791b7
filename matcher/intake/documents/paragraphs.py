"""Turn a page's placed text into lines and paragraphs."""

import re
from itertools import pairwise

from matcher.intake.documents.boxes import BULLETS, Box
from matcher.intake.documents.columns import Row, apart, blocks_of

MIN_WRAPPED_WORDS = 3
# A line cannot end on one of these, so the next one continues it even after a capital.
_UNFINISHED = re.compile(r"(?:[,&]|\s(?:and|or|of|the|a|an|in|for|with|to|by|on|at|i|w|z|oraz|na|do|dla|und|für))$")
_ADDRESS = re.compile(r"\S*(?:@|://|\w\.\w+/|www\.)")
_WORD_ENDING = re.compile(r"(?:\w{0,4}(?:ments?|[st]ions?|ity|ities|nie|nia|ści|ość|cji|cja|ych|ego)|[^\Waeiou]?ing)$")


def page_text(boxes: list[Box]) -> str:
    """Return the page's text in reading order, with wrapped lines joined again."""
    vocabulary = " ".join(box.text for box in boxes).lower()
    return "\n\n".join(_block_text(block, vocabulary) for block in blocks_of(boxes))


def _block_text(rows: list[Row], vocabulary: str) -> str:
    margin = max(row[-1].right for row in rows)
    text = _line(rows[0])
    for above, row in pairwise(rows):
        line = _line(row)
        if not _wraps(above[-1], row, margin):
            text += ("\n\n" if apart(above, row) and line[0] not in BULLETS else "\n") + line
        elif broken := re.search(r"(\w+)([-‐\xad])$", above[-1].text):
            # 'develop-ment' loses its hyphen and 'long-term' keeps it.
            tail = re.split(r"\W", line)[0]
            one_word = broken[2] != "-" or (broken[1] + tail).lower() in vocabulary or _WORD_ENDING.match(tail)
            text = (text[:-1] if one_word else text) + line
        else:
            text += f" {line}"
    return text


def _line(row: Row) -> str:
    return " ".join(box.text for box in row)


def _wraps(above: Box, row: Row, margin: float) -> bool:
    """Say whether a row surely goes on with the line above: that line was full, and its sentence unfinished."""
    first = row[0]
    if len(row) > 1 or first.text[0] in BULLETS or _ADDRESS.match(first.text):
        return False
    if abs(above.size - first.size) > 0.2 * above.size or first.baseline - above.baseline > 2 * above.size:
        return False
    first_word = (first.right - first.left) * (len(first.text.split()[0]) + 4) / len(first.text)
    if above.right + first_word < margin or len(above.text.split()) < MIN_WRAPPED_WORDS:
        return False
    return bool(_UNFINISHED.search(above.text)) or (first.text[0].islower() and above.text[-1] not in ".!?:;")
