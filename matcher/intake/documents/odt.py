"""Read OpenDocument text: the body, tables, frames, headers and footers."""

import io
import re
from dataclasses import replace

import odfdo
from odfdo import Element

from matcher.intake.documents.results import Document, locked
from matcher.intake.documents.visibility import MIN_BACKDROP_POINTS, WHITE, Look, Transcript, alike, hex_colour, points

UNREAD = {"text:tracked-changes", "office:annotation", "text:note-citation", "svg:title", "svg:desc"}
UNREAD |= {"office:binary-data", "office:forms"}
CHARACTERS = {"text:s": " ", "text:tab": " ", "text:line-break": "\n"}
SHAPES = {"draw:frame", "draw:custom-shape", "draw:rect"}
STYLE_FAMILIES = {"text:p": "paragraph", "text:h": "paragraph", "text:span": "text", "text:section": "section"}
STYLE_FAMILIES |= {f"table:{name}": name for name in ("table", "table-row", "table-cell")}
STYLE_FAMILIES |= dict.fromkeys(SHAPES, "graphic")


def read(content: bytes) -> Document:
    file = odfdo.Document(io.BytesIO(content))
    if b"encryption-data" in file.get_part("META-INF/manifest.xml").serialize():  # type: ignore[union-attr]
        raise locked()
    shared, own = file.styles.root, file.content.root
    # The body and the headers number their automatic styles apart, so the same name may mean two things.
    body, margins = _Styles(shared, own), _Styles(shared)
    masters = shared.get_elements("//style:master-page/*")
    backdrop = body.has_backdrop(file.body) or any(map(margins.has_backdrop, masters))
    page = _filled(_settings(shared.get_elements("//style:page-layout-properties")), Look())
    page = replace(page, background=None) if backdrop else page
    stories = [(master, margins) for master in masters if "header" in master.tag]
    stories += [(file.body, body), *((master, margins) for master in masters if "footer" in master.tag)]
    documents = dict.fromkeys(_story(root, styles, page) for root, styles in stories)
    return Document("\n\n".join(part.text for part in documents), " ".join(part.hidden for part in documents))


class _Styles:
    """The named styles of some parts of the file."""

    def __init__(self, *roots: Element) -> None:
        styles = (style for root in roots for style in root.get_elements("//style:style"))
        self._named = {
            (style.attributes.get("style:family"), style.attributes["style:name"]): style for style in styles
        }

    def settings(self, element: Element) -> dict[str, str]:
        """Return the properties that an element's style and its parents set."""
        family = STYLE_FAMILIES.get(element.tag)
        name = element.attributes.get(f"{element.tag.partition(':')[0]}:style-name")
        lineage: dict[str, Element] = {}
        while name and name not in lineage and (family, name) in self._named:
            lineage[name] = self._named[family, name]
            name = lineage[name].attributes.get("style:parent-style-name")
        return _settings([group for style in reversed(lineage.values()) for group in style.children])

    def applied(self, element: Element, look: Look) -> Look:
        settings = self.settings(element)
        if element.tag in SHAPES:
            # A shape is filled with the program's own colour unless its style says otherwise.
            look = Look(background=look.background if element.tag == "draw:frame" or "draw:fill" in settings else None)
        automatic = settings.get("style:use-window-font-color") == "true"
        display = settings.get("text:display") or element.attributes.get("text:display")
        return Look(
            None if automatic else hex_colour(settings.get("fo:color")) or look.colour,
            _filled(settings, look).background,
            points(settings.get("fo:font-size"), look.points),
            look.concealed or display == "none" or element.tag == "text:hidden-text",
        )

    def has_backdrop(self, root: Element) -> bool:
        """Say whether a coloured shape or a picture may lie behind the text, as in a drawn sidebar."""
        for shape in root.get_elements("|".join(f".//{tag}" for tag in SHAPES)):
            size = min(points(shape.attributes.get(side), 0) for side in ("svg:width", "svg:height"))
            picture = shape.get_elements("draw:image") and self.settings(shape).get("style:wrap") == "run-through"
            coloured = not alike(self.applied(shape, Look()).background, WHITE) and not shape.inner_text.strip()
            if size >= MIN_BACKDROP_POINTS and (picture or coloured):
                return True
        return False


def _settings(groups: list[Element]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for group in groups:
        settings |= group.attributes
        if group.get_elements("style:background-image[@xlink:href]"):
            settings["draw:fill"] = "bitmap"
    return settings


def _filled(settings: dict[str, str], look: Look) -> Look:
    fill = settings.get("draw:fill", "none")
    if fill == "none":
        return replace(look, background=hex_colour(settings.get("fo:background-color")) or look.background)
    return replace(look, background=hex_colour(settings.get("draw:fill-color")) if fill == "solid" else None)


def _story(root: Element, styles: _Styles, page: Look) -> Document:
    transcript = Transcript()

    def write(text: str | None, look: Look, parent: Element) -> None:
        if parent.tag in ("text:p", "text:h", "text:span", "text:a") or (text and text.strip()):
            transcript.write(re.sub(r"\s+", " ", text or ""), look)

    def visit(element: Element, look: Look) -> None:
        tag = element.tag
        if tag in CHARACTERS:
            transcript.mark(CHARACTERS[tag])
        elif tag not in UNREAD:
            look = styles.applied(element, look) if tag in STYLE_FAMILIES or tag == "text:hidden-text" else look
            if tag in ("text:h", "text:note-body", "text:list-item", *SHAPES):
                transcript.mark("- " if tag == "text:list-item" else "\n")
            write(element.text, look, element)
            for child in element.children:
                visit(child, look)
                write(child.tail, look, element)
            if tag == "table:table-cell":
                transcript.mark("\t" if len(element.get_elements(".//text:p")) == 1 else "\n")
            elif tag in ("text:p", "text:h", "table:table-row", "table:table"):
                transcript.mark("\n")

    visit(root, page)
    document = transcript.document()
    return Document(document.text.strip(), document.hidden.strip())
