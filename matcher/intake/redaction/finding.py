"""Read the person's name from the résumé itself."""

import re
from collections.abc import Iterator
from itertools import islice

from matcher.intake.redaction.addresses import is_address
from matcher.intake.redaction.lines import LETTER, SEPARATORS, Line, fold
from matcher.intake.redaction.links import find_emails
from matcher.intake.redaction.names import SURNAME_ENDINGS
from matcher.intake.redaction.spelling import key_of, name_key, name_words
from matcher.intake.redaction.vocabulary import CONTENT, LABELS, NAMES, PERSONAL, WORK_WORDS, any_of, cues

TOP_LINES = 8
LABELLED_LINES = 40
LINE_CHARACTERS = 300
MAX_WORDS = 5

_DETAILS = frozenset().union(*(LABELS[kind] for kind in LABELS.keys() - {"fillers", "loose_status"}))
_NOT_NAMES = (WORK_WORDS | cues(_DETAILS) | {"curriculum"}) - {"nie", "nino", "ur"}
_HONORIFIC = rf"{any_of(PERSONAL['titles'] | NAMES['degrees'])}\.? "
_DOCUMENT = rf"{any_of(LABELS['headings'])}(?: of| for)?:? "
_PREFIX = re.compile(rf"\W*(?:{_DOCUMENT})?(?P<honorifics>(?:{_HONORIFIC}){{0,3}})")
_LABEL = re.compile(
    rf"(?:^\W*|[{SEPARATORS},.] )(?:(?P<whole>{any_of(LABELS['name'])})|{any_of(LABELS['name_part'])})(?: ?:|$| )"
)
_LABEL_CUES = cues(LABELS["name"] | LABELS["name_part"])
_WORD = re.compile(rf"{LETTER}++(?:['’-]{LETTER}++)*|(?:{LETTER}\.)+")
_ASIDE = re.compile(r" [\"“„(][^\"”()]{1,30}[\"”)]")
_CONTACT = re.compile(r"@|\[at\]|\+\d|\d{3}[ -]\d{3}")
_NOUN_ENDINGS = tuple(CONTENT["noun_endings"])
_UNSPACED_NAME = re.compile("[\u4e00-\u9fff\uac00-\ud7a3]{1,2} ?[\u4e00-\u9fff\uac00-\ud7a3]{1,2}")


def find_name(resume: str) -> str:
    """Return the person's name as the résumé gives it, in normal case, or "" when unsure."""
    return name_in(resume, known="")


def name_in(resume: str, known: str) -> str:
    """Find the name with the help of another version of it, which may lack a middle or a married name."""
    texts = [text[:LINE_CHARACTERS] for text in resume.splitlines() if text]
    mailboxes = " ".join(email.partition("@")[0] for email in find_emails(resume)[:3])
    known_parts = name_key(known[:LINE_CHARACTERS]) - NAMES["also_words"]

    def is_confirmed(name: str) -> bool:
        return bool(name_key(name) & known_parts) or _spelled_parts(name, mailboxes) > 0

    top = [Line(text) for text in texts[:TOP_LINES]]
    for position, name, is_whole_field in _candidates(top):
        if is_confirmed(name) or _sounds_like_a_name(name, is_whole_field):
            return _normal_case(name)
        if position == 0 and is_whole_field and _is_placed_like_a_name(name, top, resume):
            return _normal_case(name)
    return _normal_case(_labelled(texts[:LABELLED_LINES]) or _like_the_mailbox(texts, mailboxes))


def _candidates(top: list[Line]) -> Iterator[tuple[int, str, bool]]:
    """Yield what could be a name above the first section: its line, its text, and whether it fills its field."""
    position = 0
    for line, following in zip(top, [*top[1:], Line("")], strict=False):
        if line.folded.strip(": ") in CONTENT["sections"]:
            return
        two_lines = f"{line.text} {following.text}"
        for _, field in Line(two_lines if two_lines.count(" ") == 1 else line.text).fields():
            name, is_whole_field = _leading_name(field.text)
            if len(name.split()) > 1 and name_words(name) and not is_address(Line(name)):
                yield position, name, is_whole_field
        if _UNSPACED_NAME.fullmatch(line.text) and _CONTACT.search(following.text):
            yield position, line.text, True
        position += line.folded.strip(": ") not in LABELS["headings"]


def _leading_name(text: str) -> tuple[str, bool]:
    """Return the words at the start of a field that could be a name, and whether a clear end follows them."""
    prefix = _PREFIX.match(fold(text))
    tokens = _ASIDE.sub("", text[prefix.end() if prefix else 0 :]).split()
    words: list[str] = []
    for token in tokens[: MAX_WORDS + 1]:
        word = token.rstrip(",*") if len(token) < 3 or token.count(".") > 1 else token.rstrip(",.*")
        key = fold(word)
        is_cased = not word.islower() or key in NAMES["particles"] or tokens[0].islower()
        if not (is_cased and _WORD.fullmatch(word)) or Line(word).has(_NOT_NAMES) or key in NAMES["degrees"]:
            break
        if word != token and words:
            return " ".join([*words, word]), True
        words.append(token if token.endswith(",") else word)
    if len(words) > MAX_WORDS:
        return "", False
    is_whole_field = len(words) == len(tokens)
    while words and not is_whole_field and (len(words) > 2 or fold(words[-1]) in NAMES["particles"]):
        if fold(words[-1]).endswith(SURNAME_ENDINGS):
            break
        words.pop()
    return " ".join(words).rstrip(","), is_whole_field


def _sounds_like_a_name(name: str, is_whole_field: bool) -> bool:
    keys = [key_of(word) for word in name_words(name)]
    plain = [key for key in keys if key not in NAMES["also_words"]]
    if any(key.endswith(SURNAME_ENDINGS) for key in plain):
        return is_whole_field or not NAMES["given"].isdisjoint(keys)
    return not NAMES["given"].isdisjoint(keys if is_whole_field and "," not in name else set(plain) & {keys[0]})


def _is_placed_like_a_name(name: str, top: list[Line], resume: str) -> bool:
    """Tell whether an unfamiliar first line, of no ordinary words, stands over contact details or a job title."""
    if name.islower() or any(fold(word).endswith(_NOUN_ENDINGS) and len(word) > 5 for word in name_words(name)):
        return False
    if any(_CONTACT.search(line.text) for line in top[:4]):
        return True
    unfamiliar = [word for word in name_words(name) if key_of(word) not in NAMES["also_words"] | NAMES["particles"]]
    is_reused = any(f" {word.lower()} " in resume for word in unfamiliar if len(word) > 3)
    return "," not in name and not is_reused and any(line.has(WORK_WORDS) for line in top[1:3])


def _labelled(texts: list[str]) -> str:
    """Return what follows "Name:", or "First name:" and "Surname:" together."""
    parts = []
    for text, following in zip(texts, [*texts[1:], ""], strict=False):
        line = Line(text)
        for label in islice(_LABEL.finditer(line.folded), 2) if line.has(_LABEL_CUES) else ():
            value = text[label.end() :].strip() or following
            name, is_whole_field = _leading_name(re.split(f"[{SEPARATORS}]|, \\w+:", value)[0])
            is_field = label[0].endswith(":") and is_whole_field
            if name_words(name) and (is_field or _sounds_like_a_name(name, is_whole_field)):
                parts.append(name)
                if (label["whole"] and " " in name) or len(parts) == 2:
                    return " ".join(parts)
    return " ".join(parts)


def _like_the_mailbox(texts: list[str], mailboxes: str) -> str:
    """Return a line that the email address spells out, since a sidebar can push the name far down."""
    short = (text for text in texts if mailboxes and 0 < text.count(" ") < MAX_WORDS and "@" not in text)
    for text in short:
        if _spelled_parts(text, mailboxes):
            name, is_whole_field = _leading_name(text)
            if is_whole_field and (_spelled_parts(name, mailboxes) > 1 or _sounds_like_a_name(name, True)):
                return name
    return ""


def _spelled_parts(name: str, mailboxes: str) -> int:
    return sum(len(key) > 2 and key in mailboxes for key in name_key(name))


def _normal_case(name: str) -> str:
    def normal(position: int, word: str) -> str:
        if position and fold(word) in NAMES["particles"] - {"jr", "sr"} and position < name.count(" "):
            return word.lower() if word.isupper() else word
        return word.title() if word.isupper() or word.islower() else word

    return " ".join(normal(position, word) for position, word in enumerate(name.split()))
