"""Cut from a field the words that could be a name, and judge whether they sound like one."""

import re
from dataclasses import dataclass
from typing import Self

from matcher.intake.redaction.lines import LETTER, Line, fold
from matcher.intake.redaction.spelling import SURNAME_ENDINGS, key_of, name_words
from matcher.intake.redaction.vocabulary import LABELS, NAMES, PERSONAL, WORK_WORDS, any_of, cues

MAX_WORDS = 5

_LABELS = frozenset().union(*(LABELS[kind] for kind in LABELS.keys() - {"fillers", "loose_status", "sign_offs"}))
_NOT_NAMES = (WORK_WORDS | cues(_LABELS)) - NAMES["also_labels"]
_DOCUMENT = rf"{any_of(LABELS['headings'])}(?: of| for)?:? "
_TITLE = rf"{any_of(PERSONAL['titles'])}\.? "
_DEGREE = rf"{any_of(NAMES['degrees'])}\.? "
_PREFIX = re.compile(rf"\W*(?:{_DOCUMENT})?(?P<title>{_TITLE})?(?:{_DEGREE}){{0,3}}")
_WORD = re.compile(rf"{LETTER}++(?:['’-]{LETTER}++)*|(?:{LETTER}\.)+")
_NICKNAME = re.compile(r" [\"“„(][^\"”()]{1,30}[\"”)]")


@dataclass(frozen=True, slots=True)
class Guess:
    """Words that could be a name, whether a clear end follows them, and whether Mr or the like comes before."""

    text: str
    fills_field: bool
    has_title: bool = False

    @classmethod
    def opening(cls, field: str) -> Self:
        """Take the words at the start of a field, up to the first that cannot be part of a name."""
        prefix = _PREFIX.match(fold(field))
        title = field[slice(*prefix.span("title"))] if prefix else ""
        # "MS Access" is a product.
        has_title = bool(title) and title != "MS "
        tokens = _NICKNAME.sub("", field[prefix.end() if prefix else 0 :]).split()
        words: list[str] = []
        for token in tokens[: MAX_WORDS + 1]:
            is_initials = len(token) < 3 or token.count(".") > 1
            word = token.rstrip(",*" if is_initials else ",.*")
            if not _could_be_part(word, any_case=tokens[0].islower()):
                break
            if word != token and words:
                return cls(" ".join([*words, word]), True, has_title)
            words.append(token if token.endswith(",") else word)
        if len(words) > MAX_WORDS:
            return cls("", False)
        fills_field = len(words) == len(tokens) or fold(tokens[len(words)]).strip(".,") in NAMES["degrees"]
        return cls(" ".join(words if fills_field else _sure_part(words)).rstrip(","), fills_field, has_title)

    def sounds_like_a_name(self) -> bool:
        """Tell whether it has a common first name or a surname's ending. Running text needs more than a field does."""
        keys = [key_of(word) for word in name_words(self.text)]
        plain = [key for key in keys if key not in NAMES["also_words"]]
        has_first_name = not NAMES["given"].isdisjoint(keys[:2])
        if any(key.endswith(SURNAME_ENDINGS) for key in plain):
            return self.fills_field or has_first_name
        if self.fills_field and "," not in self.text:
            return has_first_name
        return bool(plain) and plain[0] == keys[0] and keys[0] in NAMES["given"]


def _could_be_part(word: str, any_case: bool) -> bool:
    is_cased = any_case or not word.islower() or fold(word) in NAMES["particles"]
    is_word = bool(_WORD.fullmatch(word)) and fold(word) not in NAMES["degrees"]
    return is_cased and is_word and not Line(word).has(_NOT_NAMES)


def _sure_part(words: list[str]) -> list[str]:
    """Where other text follows, trust two words, or more if the last has a surname's ending."""
    for length in range(len(words), 0, -1):
        last = fold(words[length - 1])
        if last.endswith(SURNAME_ENDINGS) or (length <= 2 and last not in NAMES["particles"]):
            return words[:length]
    return []
