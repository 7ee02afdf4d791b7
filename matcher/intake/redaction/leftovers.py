"""Clear away the labels and separators that a removal leaves, so that nothing shows what was there."""

import re

from matcher.intake.redaction.lines import GAP, SEPARATORS, Line
from matcher.intake.redaction.vocabulary import LABELS, any_of

MAX_LABEL_CHARACTERS = 80

FIELD_LABELS = frozenset().union(*(LABELS[kind] for kind in LABELS.keys() - {"fillers", "headings", "sign_offs"}))
_LABEL = any_of(FIELD_LABELS | LABELS["headings"])
_FILLER = any_of(FIELD_LABELS | LABELS["headings"] | LABELS["fillers"])
_ONLY_LABELS = re.compile(rf"\W*+(?:(?>{_LABEL})\W*+)++")
_ONLY_FILLERS = re.compile(rf"[\W_]*+(?:(?>{_FILLER})\W*+)*+")
_LABEL_BEFORE_GAP = re.compile(rf"(?:{_FILLER}\.? ?){{1,3}}: ?(?={GAP})")

_JOINERS = rf"{SEPARATORS},/–—\- "
_PICTOGRAMS = "\u2190-\u2bff\ue000-\uf8ff\ufe0f\U0001f300-\U0001faff"
_BRACKETED_GAP = re.compile(rf"[(\[<] ?{GAP}[{GAP}{_JOINERS}]*+[)\]>]")
_SCAR = re.compile(rf"[{GAP}{_JOINERS}{_PICTOGRAMS}]++(?:(?<={GAP})\.(?=[ {GAP}]|$)[{GAP}{_JOINERS}]*+)*+")
_SEPARATOR = re.compile(rf" ?[{SEPARATORS},] ?| [/–—-] ")
_BULLET = re.compile(r"[-•*] ")


def is_only_labels(field: Line) -> bool:
    """Tell whether a line or a field holds labels and no value, as "LinkedIn | GitHub" does once its links are lost."""
    return len(field.text) <= MAX_LABEL_CHARACTERS and bool(_ONLY_LABELS.fullmatch(field.folded))


def cleared(line: Line) -> str:
    """Return a line with gaps as it would have been written without what they replace."""
    line = line.without(line.spans(_LABEL_BEFORE_GAP))
    line = line.without(span for span, field in line.fields() if is_only_labels(field))
    # "You can reach me at" only led up to what has gone.
    if len(line.text) <= MAX_LABEL_CHARACTERS and _ONLY_FILLERS.fullmatch(line.folded):
        return ""
    return _mend(line.text)


def _mend(text: str) -> str:
    """Close a line's gaps, leaving one separator where there was any, and none at either end."""
    text = _BRACKETED_GAP.sub(GAP, text)

    def close(scar: re.Match[str]) -> str:
        if GAP not in scar[0]:
            return scar[0]
        before, after = text[scar.start() - 1 : scar.start()], text[scar.end() : scar.end() + 1]
        if not before:
            return scar[0][:2] if after and _BULLET.match(scar[0]) else ""
        if "." in scar[0]:
            return " " if before in ".!?:" else ". "
        if not after or after in ".!?)" or before == "(":
            return ""
        separator = None if before in ".!?:" else _SEPARATOR.search(scar[0])
        return separator[0] if separator else " "

    mended = _SCAR.sub(close, text).strip()
    return mended if any(map(str.isalnum, mended)) else ""
