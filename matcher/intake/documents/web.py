"""Read HTML as a browser would show it. Nothing that it links to is ever fetched."""

import re
from dataclasses import replace
from html import escape

import css_inline
import tinycss2
from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement
from tinycss2.color3 import parse_color

from matcher.intake.cleaning import BREAKS, EMPTY_TAGS, UNREAD_TAGS, plain_text
from matcher.intake.documents.plain import decoded
from matcher.intake.documents.results import Document
from matcher.intake.documents.visibility import WHITE, Colour, Look, points

MIN_OPACITY = 0.1
FAR_OFF_POINTS = -500
OFFSETS = ("left", "top", "right", "margin-left", "margin-top", "text-indent")
SPACING = {"float", "padding", "margin-left", "margin-right"}
FONT_SIZE_WORDS = {"xx-small", "x-small", "small", "medium", "large", "x-large", "xx-large", "initial"}

_FONT_SIZE = re.compile(r"(?<![\d.])[\d.]+(?:px|pt|r?em|%)")
_EMPTY_TAG = re.compile(rf"""(<(?:{"|".join(sorted(EMPTY_TAGS))})(?: [\w-]+="[^"<]*")*)>""")


def read(content: bytes) -> Document:
    return read_markup(decoded(content))


def read_markup(markup: str) -> Document:
    """Return the visible and the invisible text of some HTML."""
    # Closed at once, since the parser keeps a list of the others that it searches at every end tag.
    inlined = _EMPTY_TAG.sub(r"\1/>", css_inline.inline(markup, link_tags="remove"))
    page = Look((0, 0, 0), None if _may_colour_page(markup) else WHITE, 12)
    shown, hidden = [], []
    pending: list[tuple[PageElement | str, Look]] = [(BeautifulSoup(inlined, "html.parser"), page)]
    while pending:
        node, look = pending.pop()
        if isinstance(node, Tag) and node.name not in UNREAD_TAGS:
            style = _declarations(node)
            look = _look(node, style, look)
            pending += [(part, look) for part in reversed(_simplified(node, style))]
        elif type(node) is str:
            shown.append(node)
        elif type(node) is NavigableString and node.strip() and look.invisible:
            hidden.append(str(node))
            shown.append(" ")
        elif type(node) is NavigableString:
            shown.append(escape(node, quote=False))
    return Document(plain_text(f"<div>{''.join(shown)}</div>"), " ".join(hidden))


def _may_colour_page(markup: str) -> bool:
    """Tell whether there is a style sheet that is not in the file, or a background that cannot be inlined."""
    markup = markup.lower()
    if any("stylesheet" in tag.partition("<link")[2] for tag in markup.split(">")):
        return True
    rules = (rule.partition(mark)[2] for rule in markup.split("}") for mark in ("@media", ":before"))
    return any("background" in rule for rule in rules)


def _simplified(tag: Tag, style: dict[str, str]) -> list[PageElement | str]:
    """Return what a tag holds, between its breaks, with a space wherever the style alone keeps words apart."""
    if tag.is_empty_element:
        return [f"<{tag.name}>" if tag.name in BREAKS else "" if tag.name == "wbr" else " "]
    gap = " " * style.get("display", "").endswith(("flex", "grid"))
    parts: list[PageElement | str] = []
    for child in tag.contents:
        parts += [child, gap] if isinstance(child, Tag) else [child]
    if tag.parent and not re.fullmatch(r"[\w:-]+", tag.name):  # text taken for a tag, such as <jo@example.com>
        return [escape(f"<{tag.name}>"), *parts]
    name = tag.name if tag.name in BREAKS else "span"
    margin = " " * bool(style.get("display", "inline") != "inline" or style.keys() & SPACING)
    return [f"{margin}<{name}>", *parts, f"</{name}>{margin}"]


def _look(tag: Tag, style: dict[str, str], inherited: Look) -> Look:
    look = replace(inherited, concealed=inherited.concealed or tag.has_attr("hidden") or _conceals(style))
    size = style.get("font-size") or next(iter(_FONT_SIZE.findall(style.get("font", ""))), "")
    look = replace(look, points=12 if size in FONT_SIZE_WORDS or "(" in size else points(size, look.points))
    for background in (str(tag.get("bgcolor", "")), style.get("background"), style.get("background-color")):
        colour, opacity = _colour(background)
        if background and background != "none" and opacity >= MIN_OPACITY:
            look = replace(look, background=colour if opacity == 1 else None)
    pictured = style.get("background-image", "none") != "none" or tag.has_attr("background")
    # Text that is placed by hand may lie over any of its neighbours.
    if pictured or (style.get("position") in ("absolute", "fixed") and look.background == inherited.background):
        look = replace(look, background=None)
    if named := style.get("color") or str(tag.get("color") or tag.get("text") or ""):
        colour, opacity = _colour(named)
        painted = "text" in (style.get("background-clip"), style.get("-webkit-background-clip"))
        look = replace(look, colour=colour, concealed=look.concealed or (opacity < MIN_OPACITY and not painted))
    elif tag.name == "a" and tag.has_attr("href"):
        look = replace(look, colour=None)
    return look


def _declarations(tag: Tag) -> dict[str, str]:
    parsed = tinycss2.parse_blocks_contents(str(tag.get("style", "")), skip_comments=True)
    declarations = sorted((each for each in parsed if each.type == "declaration"), key=lambda each: each.important)
    return {each.lower_name: tinycss2.serialize(each.value).strip().lower() for each in declarations}


def _conceals(style: dict[str, str]) -> bool:
    opacity = re.fullmatch(r"(?:\d*\.)?\d+", style.get("opacity", ""))
    sides = (style.get(side) for side in ("width", "height", "max-width", "max-height"))
    return (
        style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
        or bool(opacity and float(opacity[0]) < MIN_OPACITY)
        or any(points(style.get(offset), 12) < FAR_OFF_POINTS for offset in OFFSETS)
        or (style.get("overflow") == "hidden" and any(points(side, 100) <= 1 for side in sides))
    )


def _colour(value: str | None) -> tuple[Colour | None, float]:
    """Return a CSS colour and its opacity. A variable, a gradient or a picture gives no colour."""
    parsed = parse_color(value or "")
    if parsed is None or isinstance(parsed, str):
        return None, 1
    return tuple(round(255 * channel) for channel in parsed[:3]), parsed.alpha
