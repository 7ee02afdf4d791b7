"""Work out how DOCX text looks, from its styles and from what lies behind it."""

import re
from dataclasses import replace

from lxml.etree import _Element as Element

from matcher.intake.documents.visibility import MIN_BACKDROP_POINTS, WHITE, Colour, Look, alike, hex_colour, points

EMU_PER_POINT = 12_700
OFF = {"0", "false", "off"}


class Styles:
    """A document's named styles."""

    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall("{*}style")
        self._by_id = {attribute(style, "styleId"): style for style in styles}
        usual = (style for style in styles if attribute(style, "default") and attribute(style, "type") == "paragraph")
        self._usual_id = attribute(next(usual, None), "styleId")
        self.default = self.applied([] if root is None else root.findall("{*}docDefaults/{*}rPrDefault"), Look())

    def of_paragraph(self, paragraph: Element) -> list[Element]:
        """Return everything that formats a paragraph, weakest first."""
        return [*self._lineage(attribute(paragraph.find("{*}pPr/{*}pStyle")) or self._usual_id), paragraph]

    def of_run(self, run: Element, look: Look) -> Look:
        return self.applied([*self._lineage(attribute(run.find("{*}rPr/{*}rStyle"))), run], look)

    def of_table(self, table: Element, look: Look) -> Look:
        lineage = self._lineage(attribute(table.find("{*}tblPr/{*}tblStyle")))
        if any(style.find(".//{*}shd") is not None for style in lineage):
            look = replace(look, background=None)  # such a style shades some rows and not others
        return shaded(table.find("{*}tblPr"), look)

    def applied(self, formats: list[Element], look: Look) -> Look:
        """Return a look after each of the given styles, paragraphs or runs has changed it."""
        for each in formats:
            look = shaded(each.find("{*}rPr"), shaded(each.find("{*}pPr"), look))
            for setting in each.iterfind("{*}rPr/*"):
                name, value = name_of(setting), attribute(setting)
                if name == "vanish":
                    look = replace(look, concealed=value not in OFF)
                elif name == "color":
                    look = replace(look, colour=hex_colour(value))
                elif name == "sz":
                    look = replace(look, points=int(value) / 2 if value.isdigit() else points(value, look.points))
                elif name == "highlight" and value != "none":
                    look = replace(look, background={"white": WHITE, "black": (0, 0, 0)}.get(value))
        return look

    def _lineage(self, style_id: str) -> list[Element]:
        lineage: list[Element] = []
        while (style := self._by_id.get(style_id)) is not None and style not in lineage:
            lineage.insert(0, style)
            style_id = attribute(style.find("{*}basedOn"))
        return lineage


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str = "val") -> str:
    """Return an attribute that is in its element's own namespace, or nothing."""
    return "" if element is None else element.get(str(element.tag).removesuffix(name_of(element)) + name, "")


def shaded(properties: Element | None, look: Look) -> Look:
    """Put a run's, a paragraph's or a cell's shading behind the text."""
    shading = None if properties is None else properties.find("{*}shd")
    if shading is None:
        return look
    if attribute(shading) not in ("", "clear", "nil"):  # a pattern in a second colour
        return replace(look, background=None)
    return replace(look, background=hex_colour(attribute(shading, "fill")) or look.background)


def page_colour(body: Element, headers: list[Element]) -> Colour | None:
    """Return the paper's colour, or None if a shape or a picture may lie behind the text, as in a drawn sidebar."""
    drawings = (each for part in [body, *headers] for each in part.iter("{*}anchor", "{*}rect", "{*}shape"))
    if any(_is_backdrop(drawing) for drawing in drawings):
        return None
    return hex_colour(attribute(body.find("{*}background"), "color")) or WHITE


def shape_colour(box: Element, around: Look) -> Colour | None:
    """Return the colour behind a text box's text."""
    shape = next(box.iterancestors("{*}wsp", "{*}shape", "{*}rect", "{*}roundrect"), None)
    return around.background if shape is None else _fill(shape, around.background)


def _fill(shape: Element, behind: Colour | None) -> Colour | None:
    if name_of(shape) != "wsp":  # the older VML
        named = shape.get("fillcolor", "white")
        return behind if shape.get("filled") in ("f", "false") or named.startswith("white") else hex_colour(named)
    if (solid := shape.find("{*}spPr/{*}solidFill/*")) is not None:
        return WHITE if solid.get("val") in ("bg1", "lt1", "white") and not len(solid) else hex_colour(solid.get("val"))
    filled = any(shape.find(path) is not None for path in ("{*}style", "{*}spPr/{*}gradFill", "{*}spPr/{*}blipFill"))
    return None if filled and shape.find("{*}spPr/{*}noFill") is None else behind


def _is_backdrop(drawing: Element) -> bool:
    if (extent := drawing.find("{*}extent")) is not None:
        sides = [int(extent.get(side, 0)) / EMU_PER_POINT for side in ("cx", "cy")]
        shapes = drawing.findall(".//{*}wsp")
        picture = drawing.find(".//{*}pic") is not None and drawing.get("behindDoc", "0") not in OFF
    else:
        style = drawing.get("style", "")
        sides = [points(side, 0) for side in re.findall(r"\b(?:width|height):([\w.]+)", style)]
        shapes = [drawing]
        picture = drawing.find("{*}imagedata") is not None and "z-index:-" in style
    coloured = any(not alike(_fill(shape, WHITE), WHITE) for shape in shapes if shape.find(".//{*}t") is None)
    return min(sides, default=0) >= MIN_BACKDROP_POINTS and (picture or coloured)
