"""Turn HTML or untidy plain text into plain text that keeps its paragraphs and lists."""

import html
import re
import unicodedata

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
TAGS_LEFT_OPEN = {"br", "hr", "p", "li", "ul", "ol", "tr", "td", "html", "body"}

_BRACKET = re.compile(r"(<(?:(!--|!\[|(?i:!doctype|\?xml))|/?([A-Za-z][\w:-]*)(\s[^<>]*)?/?>)?)")
_CLOSING_TAG = re.compile(r"</([A-Za-z][\w:-]*)\s*>")
_ATTRIBUTE = re.compile(r"\s[\w-]+=[\"']|\s(?:src|href|class|style|face|size|color|align)=")
_BREAK_RUN = re.compile(f"(?:\n[{LINE}{PARAGRAPH}]|{LINE}|{PARAGRAPH})[ {LINE}{PARAGRAPH}]*")
_ENTITY = re.compile(r"&#?\w+;")
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069\ufeff]")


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
    """Escape each '<' that is text, as in List<String>, and return the names of the real tags."""
    closed = set(_CLOSING_TAG.findall(source))
    tags, texts = set(), set()
    for bracket, declaration, name, attributes in set(_BRACKET.findall(source)):  # hundreds, but of few kinds
        is_tag = name in closed or _ATTRIBUTE.search(attributes)
        left_open = name.lower() in TAGS_LEFT_OPEN and not attributes.strip(" /") and not name.istitle()
        if declaration or is_tag or left_open:
            tags.add(name.lower())
        else:
            texts.add(bracket)
    if texts:
        source = _BRACKET.sub(lambda found: "&lt;" + found[0][1:] if found[0] in texts else found[0], source)
    return source, tags


def _read_html(markup: str, keep_newlines: bool) -> str:
    from bs4 import BeautifulSoup, Tag  # slow to import, and most screens read no HTML
    from bs4.element import NavigableString, PageElement

    pieces = []
    # An explicit stack, because unclosed tags nest deeper than Python may recurse.
    pending: list[PageElement | str] = [BeautifulSoup(markup, "html.parser")]
    while pending:
        node = pending.pop()
        if isinstance(node, Tag) and node.name not in UNREAD_TAGS:
            edge = BREAKS.get(node.name, "")
            pieces.append(edge + BULLET if node.name == "li" else edge)
            pending += ["" if node.is_empty_element else edge, *reversed(node.contents)]
        elif type(node) is NavigableString:  # its subclasses are comments and declarations
            verbatim = keep_newlines or (node.parent is not None and node.parent.name == "pre")
            pieces.append(str(node) if verbatim else _single_spaced(node))
        elif type(node) is str:
            pieces.append(node)
    return "".join(pieces)


def _single_spaced(text: str) -> str:
    """Make each run of white space one space. The brackets keep those at the ends; a pattern takes thrice as long."""
    return " ".join(f"[{text}]".split())[1:-1]
