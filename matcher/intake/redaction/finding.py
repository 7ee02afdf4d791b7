"""Read the person's name from the résumé itself."""

import re
from collections.abc import Iterator
from itertools import pairwise

from matcher.intake.redaction.guesses import MAX_WORDS, Guess
from matcher.intake.redaction.lines import SEPARATORS, Line, fold
from matcher.intake.redaction.links import find_emails
from matcher.intake.redaction.places import is_address
from matcher.intake.redaction.spelling import key_of, name_key, name_words, normal_case
from matcher.intake.redaction.vocabulary import CONTENT, LABELS, NAMES, WORK_WORDS, any_of, cues

TOP_LINES = 10
LABELLED_LINES = 40
LINE_CHARACTERS = 300

_LABEL = re.compile(
    rf"(?:^\W*|[{SEPARATORS},.] )(?:(?P<whole>{any_of(LABELS['name'])})|{any_of(LABELS['name_part'])})(?: ?:|$| )"
)
_LABEL_CUES = cues(LABELS["name"] | LABELS["name_part"])
_NEXT_FIELD = re.compile(rf"[{SEPARATORS}]|, \w+:")
_CONTACT = re.compile(r"@|\[at\]|\+\d|\d{3}[ -]?\d{3}")
_NOUN_ENDINGS = tuple(CONTENT["noun_endings"])
_HAN_OR_HANGUL = "[\u4e00-\u9fff\uac00-\ud7a3]"
_UNSPACED_NAME = re.compile(f"{_HAN_OR_HANGUL}{{1,2}} ?{_HAN_OR_HANGUL}{{1,2}}")


def find_name(resume: str) -> str:
    """Return the person's name as the résumé gives it, in normal case, or "" when unsure."""
    return name_in(resume, known="")


def name_in(resume: str, known: str) -> str:
    """Find the name with the help of another version of it, which may lack a middle or a married name."""
    texts = [text[:LINE_CHARACTERS] for text in resume.splitlines() if text]
    mailboxes = " ".join(email.partition("@")[0] for email in find_emails(resume)[:3])
    known_parts = name_key(known[:LINE_CHARACTERS]) - NAMES["also_words"] - NAMES["also_institutions"]
    top = [Line(text) for text in texts[:TOP_LINES] if fold(text).strip(": ") not in LABELS["headings"]]
    for is_first, guess in _guesses(top):
        shared_parts = max(len(name_key(guess.text) & known_parts), _spelled_parts(guess.text, mailboxes))
        is_confirmed = guess.has_title or shared_parts >= (1 if guess.fills_field else 2)
        if is_confirmed or guess.sounds_like_a_name() or (is_first and _is_placed_like_a_name(guess, top, resume)):
            return normal_case(guess.text)
    return normal_case(_labelled(texts[:LABELLED_LINES]) or _like_the_mailbox(texts, mailboxes))


def _guesses(top: list[Line]) -> Iterator[tuple[bool, Guess]]:
    """Yield what could be a name above the first section, and whether it opens the résumé."""
    for line, following in pairwise([*top, Line("")]):
        if line.folded.strip(": ") in CONTENT["sections"]:
            return
        if _UNSPACED_NAME.fullmatch(line.text) and _CONTACT.search(following.text):
            yield line is top[0], Guess(line.text, fills_field=True)
        two_lines = f"{line.text} {following.text}"
        for (start, _), field in Line(two_lines if two_lines.count(" ") == 1 else line.text).fields():
            guess = Guess.opening(field.text)
            if " " in guess.text and name_words(guess.text) and not is_address(Line(guess.text)):
                yield line is top[0] and start < 3, guess


def _is_placed_like_a_name(guess: Guess, top: list[Line], resume: str) -> bool:
    """Tell whether an opening line of no ordinary words stands over contact details, a job title or a section."""
    words = name_words(guess.text)
    has_noun = any(len(word) > 5 and fold(word).endswith(_NOUN_ENDINGS) for word in words)
    if has_noun or guess.text.islower() or not guess.fills_field:
        return False
    if any(_CONTACT.search(line.text) for line in top[:4]):
        return True
    unfamiliar = [word for word in words if key_of(word) not in NAMES["also_words"] | NAMES["particles"]]
    is_reused = any(f" {word.lower()} " in resume for word in unfamiliar if len(word) > 3)
    is_followed = any(line.has(WORK_WORDS) for line in top[1:])
    return is_followed and len(unfamiliar) < 3 and "," not in guess.text and not is_reused


def _labelled(texts: list[str]) -> str:
    """Return what follows "Name:", or "First name:" and "Surname:" together."""
    parts = []
    for text, following in pairwise([*texts, ""]):
        line = Line(text)
        for label in _LABEL.finditer(line.folded) if line.has(_LABEL_CUES) else ():
            guess = Guess.opening(_NEXT_FIELD.split(text[label.end() :].strip() or following)[0])
            is_field = label[0].endswith(":") and guess.fills_field
            if name_words(guess.text) and (is_field or guess.sounds_like_a_name()):
                parts.append(guess.text)
                if (label["whole"] and " " in guess.text) or len(parts) == 2:
                    return " ".join(parts)
    return " ".join(parts)


def _like_the_mailbox(texts: list[str], mailboxes: str) -> str:
    """Return a line that the email address spells out, since a sidebar can push the name far down."""
    for text in texts if mailboxes else ():
        if 0 < text.count(" ") < MAX_WORDS and _spelled_parts(text, mailboxes):
            guess = Guess.opening(text)
            if guess.fills_field and (_spelled_parts(guess.text, mailboxes) > 1 or guess.sounds_like_a_name()):
                return guess.text
    return ""


def _spelled_parts(name: str, mailboxes: str) -> int:
    return sum(len(key) > 2 and key in mailboxes for key in name_key(name))
