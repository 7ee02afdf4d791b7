"""Rewrite feminine Polish forms as the generic masculine ones, so that grammar does not tell a ranker the gender."""

import re

from matcher.intake.redaction.lines import LETTER, Line, fold
from matcher.intake.redaction.vocabulary import entries, read

_POLISH = read("polish")
_PRESENT_TENSE = tuple(entries(_POLISH["present_tense_endings"]))
_VERB_ENDINGS = {"ęłam": "ąłem", "szłam": "szedłem", "łam": "łem", "ęłabym": "ąłbym", "łabym": "łbym"}
_INTRODUCERS = {"", "jestem", "byłam", "jako", "zostałam"}
_WORD = re.compile(rf"{LETTER}+")


def _role_forms() -> dict[str, str]:
    """Return the nominative and the instrumental of each role: "testerka" and "jestem testerką"."""
    forms: dict[str, str] = dict(_POLISH["irregular"])
    for role in entries(_POLISH["roles"]):
        forms |= {f"{role}ka": role, f"{role}ką": f"{role}em"}
    for role in entries(_POLISH["roles_in_a"]):
        forms |= {f"{role[:-1]}ka": role, f"{role[:-1]}ką": f"{role[:-1]}ą"}
    for role in entries(_POLISH["roles_in_k"]):
        forms |= {f"{role[:-1]}czka": role, f"{role[:-1]}czką": f"{role}iem"}
    return forms


_ROLES = _role_forms()
_ADJECTIVES = {
    stem + feminine: stem + masculine
    for stem in entries(_POLISH["adjectives"])
    for feminine, masculine in (("a", "y"), ("ą", "ym"))
}
_CUES = frozenset(map(fold, [*_ROLES, *_ADJECTIVES]))


def neutral(line: Line) -> str:
    """Return the line with its past tenses, its roles and the adjectives that describe the writer made generic."""
    if not (line.has(_CUES) or "lam" in line.folded or "labym" in line.folded):
        return line.text
    words = ["", *(word.lower() for word in _WORD.findall(line.text)), ""]
    generic_words = map(_generic, words, words[1:], words[2:])

    def rewrite(word: re.Match[str]) -> str:
        generic = next(generic_words)
        if generic == word[0].lower():
            return word[0]
        return generic.upper() if word[0].isupper() else word[0][0] + generic[1:]

    return _WORD.sub(rewrite, line.text)


def _generic(previous: str, word: str, following: str) -> str:
    if word in _ROLES:
        return _ROLES[word]
    if word in _ADJECTIVES:
        # In "samodzielna obsługa" and "dokumentacja księgowa" the adjective describes a thing.
        describes_role = following in _ROLES or following in ("księgowa", "księgową")
        describes_thing = following.endswith(("a", "ą", "ść", "aż")) and len(following) > 3
        is_introduced = previous in _INTRODUCERS or previous in _ADJECTIVES
        return _ADJECTIVES[word] if describes_role or (is_introduced and not describes_thing) else word
    if len(word) > 4 and not word.endswith(_PRESENT_TENSE):
        for feminine, masculine in _VERB_ENDINGS.items():
            if word.endswith(feminine):
                return word.removesuffix(feminine) + masculine
    return word
