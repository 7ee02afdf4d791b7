"""Turn HTML or untidy plain text into plain text that keeps its paragraphs and lists."""

import html
import re
import unicodedata
from collections import Counter
from html.parser import HTMLParser

# Stand-ins for the breaks that tags make, so that neighbouring ones can merge before they become newlines.
LINE, PARAGRAPH, BULLET = "\x01", "\x02", "\x03"
BREAKS = {
    **dict.fromkeys(["div", "li", "tr", "dt", "dd"], LINE),
    **dict.fromkeys(["p", "ul", "ol", "dl", "table", "pre", "hr", "blockquote"], PARAGRAPH),
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6", "section", "article", "header", "footer"], PARAGRAPH),
    **dict.fromkeys(["td", "th"], " "),
    "br": "\n",
}
UNREAD_TAGS = {"script", "style", "title", "template"}
EMPTY_TAGS = {"br", "hr", "img", "wbr", "meta", "link", "input", "col", "base", "area", "embed", "source"}
TAGS_LEFT_OPEN = {"br", "hr", "p", "li", "ul", "ol", "tr", "td", "html", "body"}

# What opens a comment or a declaration, and what must close it.
_DECLARATIONS = {"<!--": "-->", "<![cdata[": "]]>", "<![if ": "]>", "<![endif]": ">", "<!doctype": ">", "<?xml": ">"}
_OPENERS = "|".join(re.escape(opener[1:]) for opener in _DECLARATIONS)
_ATTRIBUTES = r"""\s(?>(?:[^<>=]+|=\s*"[^"<]*"|=\s*'[^'<]*'|=)*)|\s[^<>]*"""  # a closed quote may hold a '>'
_BRACKET = re.compile(rf"<(?:(?ai:({_OPENERS}))|(/?)([A-Za-z][\w:-]*)({_ATTRIBUTES})?/?>)?")
_CLOSING_TAG = re.compile(r"</([A-Za-z][\w:-]*)\s*>")
_ATTRIBUTE = re.compile(r"\s[\w-]+=[\"']|\s(?:src|href|class|style|face|size|color|align)=")
_BREAK_RUN = re.compile(f"(?:\n[{LINE}{PARAGRAPH}]|{LINE}|{PARAGRAPH})[ {LINE}{PARAGRAPH}]*")
_ENTITY = re.compile(r"&#?\w{1,32};")
_BARE_AMPERSAND = re.compile(r"&(?!#?\w{1,32};)")
_COLOUR_CODE = "\x1b\\[[0-9;]{0,30}m"
_INVISIBLE = re.compile(
    f"{_COLOUR_CODE}|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069\ufeff]"
)


def plain_text(source: str) -> str:
    """Return the readable text of a cell or a file, whether or not it is HTML."""
    source = _INVISIBLE.sub("", source)
    escaped, tags = _escape_non_tags(source)
    if not tags:
        return tidy(_ENTITY.sub(lambda entity: html.unescape(entity[0]), source))
    # Where no tag makes a break, as in text with a few bold words, the author's own line breaks count.
    markup = _BARE_AMPERSAND.sub("&amp;", escaped).replace("</p><p>", PARAGRAPH)  # fewer tags parse faster
    text = _read_html(markup, keep_newlines=not tags & BREAKS.keys())
    text = re.sub(f"{BULLET}[ {LINE}{PARAGRAPH}]*", "- ", text)
    return tidy(_BREAK_RUN.sub(lambda run: "\n\n" if PARAGRAPH in run[0] else "\n", text))


def tidy(text: str) -> str:
    """Even out white space, and drop characters that cannot be seen."""
    visible = _INVISIBLE.sub("", unicodedata.normalize("NFC", text))
    lines = "\n".join(" ".join(line.split()) for line in visible.splitlines())
    return re.sub(r"\n\n\n+", "\n\n", lines).strip()


def _escape_non_tags(source: str) -> tuple[str, set[str]]:
    """Escape each '<' that is text, as in List<String>, and return the names of the real tags.

    Only bare tags and closed comments are left. From each unfinished one, the parser would read to the end again.
    """
    closed, tags = set(_CLOSING_TAG.findall(source)), set()
    last_closer = {opener: source.rfind(closer) for opener, closer in _DECLARATIONS.items()}

    def rewrite(found: re.Match[str]) -> str:
        declaration, slash, name, attributes = found.groups("")
        if declaration and found.end() <= last_closer[found[0].lower()]:
            tags.add("")
            return found[0]
        is_tag = name in closed or _ATTRIBUTE.search(attributes)
        left_open = name.lower() in TAGS_LEFT_OPEN and not attributes.strip(" /") and not name.istitle()
        if is_tag or left_open:
            tags.add(name.lower())
            return f"<{slash}{name}{'/' * found[0].endswith('/>')}>"
        return "&lt;" + found[0][1:]

    return _BRACKET.sub(rewrite, source), tags


class _TextReader(HTMLParser):
    """Collects text and breaks. It builds no tree, as unclosed tags make one that is slow to build."""

    def __init__(self, keep_newlines: bool) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._keep_newlines = keep_newlines
        self._open: list[str] = []
        self._counts: Counter[str] = Counter()
        self._unread = 0

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._add(BREAKS.get(tag, "") + BULLET * (tag == "li"))
        if tag not in EMPTY_TAGS:
            self._open.append(tag)
            self._counts[tag] += 1
            self._unread += tag in UNREAD_TAGS

    def handle_endtag(self, tag: str) -> None:
        """Close the tag if it is open, and all that were left open inside it."""
        while self._counts[tag]:
            inner = self._open.pop()
            self._counts[inner] -= 1
            self._unread -= inner in UNREAD_TAGS
            self._add(BREAKS.get(inner, ""))
            if inner == tag:
                break

    def handle_data(self, data: str) -> None:
        verbatim = self._keep_newlines or self._open[-1:] == ["pre"]
        self._add(data if verbatim else _single_spaced(data))

    def _add(self, piece: str) -> None:
        if not self._unread:
            self.pieces.append(piece)


def _read_html(markup: str, keep_newlines: bool) -> str:
    reader = _TextReader(keep_newlines)
    reader.feed(markup)
    reader.close()
    return "".join(reader.pieces)


def _single_spaced(text: str) -> str:
    """Make each run of white space one space. The brackets keep those at the ends; a pattern takes thrice as long."""
    return " ".join(f"[{text}]".split())[1:-1]
