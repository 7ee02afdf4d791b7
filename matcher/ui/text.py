"""Words for the screens, and the guard that keeps users' words from being rendered."""

import re

from matcher.siamese.recipes import HEADS

RANKERS = {
    "best": "Best",
    "untrained": "Best, before training",
    "keywords": "Keywords",
    "backbone": "Language model, untrained",
    "random": "Random order",
}
PARTS = {
    "words": "Shares the advert's distinctive words",
    "meaning": "Is about the same things",
    "opening": "Opens with a fitting summary",
    "feedback": "Resembles the strongest matches",
    "own": "Advanced for a similar job",
    "peers": "Resembles people who advanced for similar jobs",
    "decisions": "Resembles the people you liked, or turned down",
    "heads": "What the trained heads think",
}

# Streamlit makes links and emoji of these even when they are escaped; in a code span it does not.
_ACTIVE = re.compile(r"(?<!\S)(\S*?(?:://|www\.|@|:[\w/+-]{1,60}[:\[])\S*)", re.IGNORECASE)


def inert(text: str) -> str:
    """Return Markdown that shows the text as it is."""
    pieces = _ACTIVE.split(" ".join(text.split()))
    return "".join(
        f"`{piece.replace('`', chr(39))}`" if number % 2 else re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", piece)
        for number, piece in enumerate(pieces)
    )


def ranker_label(name: str) -> str:
    """Return a ranker's name for people, such as 'GRU 2' for gru-2."""
    head, _, number = name.partition("-")
    return RANKERS.get(name) or f"{HEADS.get(head, head)} {number}".strip()


def heading_of(column: str) -> str:
    """Return a column's name for people."""
    heading = column.replace("top_", "top-").replace("_", " ").capitalize()
    return re.sub(r"(?i)\b(utc|mrr)\b", lambda initials: initials[0].upper(), heading)
