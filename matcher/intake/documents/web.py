"""Read HTML as a browser would show it. Nothing that it links to is ever fetched."""

import re
from dataclasses import replace

import css_inline
import tinycss2
from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement
from tinycss2.color3 import parse_color

from matcher.intake.cleaning import BREAKS, UNREAD_TAGS, plain_text
from matcher.intake.documents.plain import decoded
from matcher.intake.documents.results import Document
from matcher.intake.documents.visibility import WHITE, Colour, Look, points

MIN_OPACITY = 0.1
FAR_OFF_POINTS = -500
OFFSETS = ("left", "top", "right", "margin-left", "margin-top", "text-indent")
SPACING = {"float", "padding", "margin-left", "margin-right"}
FONT_SIZE_WORDS = {"xx-small", "x-small", "small", "medium", "large", "x-large", "xx-large", "initial"}


def read(content: bytes) -> Document:
    return read_markup(decoded(content))


def read_markup(markup: str) -> Document:
    """Return the visible and the invisible text of some HTML."""
    inlined = css_inline.inline(markup, link_tags="remove")
    soup = BeautifulSoup(inlined, "html.parser")
    # A style sheet that is not in the file, or a rule that cannot be inlined, may colour the page.
    unknown = re.search(r"<link[^>]+stylesheet|(?:@media|::?before)[^}]*background", markup, re.IGNORECASE)
    hidden = []
    pending: list[tuple[PageElement, Look]] = [(soup, Look((0, 0, 0), None if unknown else WHITE, 12))]
    while pending:
        node, look = pending.pop()
        if isinstance(node, Tag) and node.name not in UNREAD_TAGS:
            style = _declarations(node)
            look = _look(node, style, look)
            pending += [(child, look) for child in reversed(node.contents)]
            _simplify(node, style)
        elif type(node) is NavigableString and node.strip() and look.invisible:
            hidden.append(str(node))
            node.replace_with(" ")
    return Document(plain_text(f"<div>{soup}</div>"), " ".join(hidden))


def _simplify(tag: Tag, style: dict[str, str]) -> None:
    """Leave only bare tags, with a space wherever the style alone keeps words apart."""
    tag.attrs = {}
    if tag.is_empty_element and tag.name not in BREAKS:
        tag.replace_with("" if tag.name == "wbr" else " ")
    elif style.get("display", "").endswith(("flex", "grid")):
        for child in tag.find_all(recursive=False):
            child.insert_after(" ")
    if tag.parent and (style.get("display", "inline") != "inline" or style.keys() & SPACING):
        tag.insert_before(" ")
        tag.insert_after(" ")


def _look(tag: Tag, style: dict[str, str], inherited: Look) -> Look:
    look = replace(inherited, concealed=inherited.concealed or tag.has_attr("hidden") or _conceals(style))
    size = style.get("font-size") or next(iter(re.findall(r"[\d.]+(?:px|pt|r?em|%)", style.get("font", ""))), "")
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
    opacity = re.fullmatch(r"\d*\.?\d+", style.get("opacity", ""))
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
