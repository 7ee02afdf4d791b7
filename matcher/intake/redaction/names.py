"""Find the mentions of a known name, and tell them from the skills and words that are spelled the same."""

import re
from collections.abc import Iterator
from itertools import permutations

from matcher.intake.redaction.lines import CAPITAL, CAPITALISED, GAP, Line, Span, fold
from matcher.intake.redaction.spelling import NAME_WORD, SURNAME_ENDINGS, declined, key_of, name_words, spellings
from matcher.intake.redaction.vocabulary import LABELS, NAMES, PERSONAL, WORK_WORDS, any_of

MAX_PARTS = 12
MAX_NAME_CHARACTERS = 200
CONTEXT_CHARACTERS = 60
_ALSO_WORDS = NAMES["also_words"] | NAMES["particles"] | WORK_WORDS

_PARTICLE = f"(?i:{any_of(NAMES['particles'])})"
_NICKNAME = rf"[\"“„(]{CAPITALISED}[\"”)]"
_BETWEEN_PARTS = re.compile(rf"(?:[-_.–]|,? \(?| - )(?:(?:{_PARTICLE}[ -]|{CAPITAL}(?:\. ?| )|{_NICKNAME} )){{0,3}}")
_NAME_PHRASE = any_of(label for label in LABELS["name"] if " " in label)
_INTRODUCTION = re.compile(rf"(?:{any_of(LABELS['name'])}:|{_NAME_PHRASE}) $")
_TITLE = re.compile(rf"{any_of(PERSONAL['titles'])}\.? (?=(?:{any_of(NAMES['degrees'])}\.? )?$)")
_LEADING = re.compile(rf"(?<![\w.])(?:{CAPITAL}\. ?){{0,3}}(?:{_PARTICLE}[ -]){{0,2}}(?:{CAPITALISED}(?<=-))?$")
_MAIDEN_NAME = rf",? (?:née|z domu|z d\.|geb\.) {CAPITALISED}"
_TRAILING = re.compile(
    rf"(?:-{CAPITALISED})?(?:{_MAIDEN_NAME})?"
    rf"(?:,? (?:{CAPITAL}\.){{1,3}}(?!\w)|,? [JS]r\b\.?| II+\b)?(?:['’]s\b)?"
)
_INITIAL = re.compile(rf"{CAPITAL}(?=\.)")
_NEIGHBOUR_BEFORE = re.compile(rf"{CAPITALISED}(?:\.? | & |-)$")
_NEIGHBOUR_AFTER = re.compile(rf"(?:['’]s)?(?: | & |-){CAPITAL}")
_SENTENCE_START = re.compile(r"(?:^\W*|[.!?] )$")
_ACTS_AS_PERSON = re.compile(rf" {any_of(NAMES['verbs_of_people'])}(?![^.]*{any_of(NAMES['words_of_things'])})")

Mention = list[re.Match[str]]


class Name:
    """Every form of one person's name, gathered from all the versions of it that are known."""

    def __init__(self, *versions: str) -> None:
        versions = tuple(version[:MAX_NAME_CHARACTERS] for version in versions)
        words = [word for version in versions for word in name_words(version)[:MAX_PARTS]]
        self._parts = {key for word in words for key in spellings(word)}
        self._joined = {first + second for first, second in permutations(self._parts, 2)}
        self._forms = self._parts.union(self._joined, *map(declined, self._parts))
        self._cues = frozenset(self._forms.union(*(Line(word).words for word in words)))
        self._is_latin = all(part.isascii() for part in self._parts)
        self._initials = {fold(word[0]) for version in versions for word in NAME_WORD.findall(version)}
        # Scripts without case put no spaces around a name, and a handle such as "user_17" has no parts to find.
        whole = [version for version in versions if re.search(r"\d", version) and NAME_WORD.search(version)]
        caseless = [word for word in [*words, "".join(words)] if word.lower() == word.upper()]
        self._literals = [re.compile(re.escape(fold(text))) for text in caseless if len(text) > 1]
        self._literals += [re.compile(rf"\b{re.escape(fold(text))}\b") for text in whole]

    def is_spelled_in(self, address: str) -> bool:
        """Tell whether a folded link or handle is made from the name."""
        distinctive = (part for part in self._parts - _ALSO_WORDS if len(part) > 3)
        letters = "".join(filter(str.isalpha, address))
        return any(part in letters for part in (*distinctive, *self._joined))

    def spans(self, line: Line, is_expected: bool) -> Iterator[Span]:
        """Find the person's name in a line, with the titles, initials and particles that belong to it.

        Where a name is expected, as on the first line, even "Ruby" on its own is the person.
        """
        for literal in self._literals:
            yield from line.spans(literal)
        if self._is_latin and not line.has(self._cues):
            return
        for mention in self._mentions(line.text):
            if mention[-1][0].islower() and all(fold(word[0]) in NAMES["particles"] for word in mention):
                continue
            start, end = mention[0].start(), mention[-1].end()
            lead = _LEADING.search(line.text, max(0, start - CONTEXT_CHARACTERS), start)
            trail = _TRAILING.match(line.text, end)
            first, last = lead.start() if lead else start, trail.end() if trail else end
            before = line.folded[max(0, first - CONTEXT_CHARACTERS) : first]
            initials = _INITIAL.findall(f"{line.text[first:start]} {line.text[end:last]}")
            alone = len(line.text) < 2 * CONTEXT_CHARACTERS and not NAME_WORD.search(before + line.text[last:])
            title = _TITLE.search(before)
            if (
                (alone and (is_expected or len(mention) > 1))
                or _INTRODUCTION.search(before)
                or title
                or not (self._initials - {fold(mention[0][0][0])}).isdisjoint(map(fold, initials))
                or self._means_the_person(mention, line)
            ):
                if title:
                    yield first - len(before) + title.start(), first - len(before) + title.end()
                yield first, last + ("(" in line.text[start:end] and line.text.startswith(")", last))

    def _mentions(self, text: str) -> Iterator[Mention]:
        """Group the parts of the name that stand together."""
        mention: Mention = []
        for word in NAME_WORD.finditer(text):
            if key_of(word[0]) in self._forms:
                if mention and not _BETWEEN_PARTS.fullmatch(text, mention[-1].end(), word.start()):
                    yield mention
                    mention = []
                mention.append(word)
        if mention:
            yield mention

    def _means_the_person(self, mention: Mention, line: Line) -> bool:
        start, end = mention[0].start(), mention[-1].end()
        keys = {key_of(word[0]) for word in mention}
        capitalised = not all(word[0].islower() for word in mention)
        if len(keys) > 1:
            # "Ruby, Jenkins" is a list of skills, and "will mark" is a verb.
            return not keys <= _ALSO_WORDS or (capitalised and "," not in line.text[start:end])
        (key,) = keys
        before = line.text[max(0, start - CONTEXT_CHARACTERS) : start].replace(GAP, " ")
        if key in _ALSO_WORDS:
            acts = _ACTS_AS_PERSON.match(line.folded, end, end + CONTEXT_CHARACTERS)
            return bool(capitalised and acts and _SENTENCE_START.search(before))
        if not capitalised:
            distinctive = key in NAMES["given"] or key.endswith((*SURNAME_ENDINGS, "kiego", "kiej"))
            return distinctive or key in self._joined
        if key in NAMES["also_institutions"]:
            return not (_NEIGHBOUR_BEFORE.search(before) or _NEIGHBOUR_AFTER.match(line.text, end))
        # Short capitals are more often an abbreviation: LI, NG, ANA.
        return len(key) > 3 or not mention[0][0].isupper()
