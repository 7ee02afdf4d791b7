"""Read DOCX: the body, tables, text boxes, headers, footers and notes, each once."""

import io
from collections.abc import Iterator
from dataclasses import replace

from docx.oxml.parser import parse_xml
from docx.package import Package
from lxml.etree import _Element as Element

from matcher.intake.documents.results import Document
from matcher.intake.documents.visibility import Look, Transcript
from matcher.intake.documents.word_styles import Styles, attribute, name_of, page_colour, shaded, shape_colour

# A Fallback repeats a text box for old readers. The others hold tracked deletions or only formatting.
UNREAD = {"Fallback", "del", "moveFrom", "pPr", "rPr", "tblPr", "sdtPr"}
CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read(content: bytes) -> Document:
    main = Package.open(io.BytesIO(content)).main_document_part
    body = parse_xml(main.blob)

    def parts(*kinds: str) -> Iterator[Element]:
        for link in main.rels.values():
            if not link.is_external and link.reltype.rpartition("/")[2] in kinds:
                yield parse_xml(link.target_part.blob)

    headers = list(parts("header"))
    styles = Styles(next(parts("styles"), None))
    page = replace(styles.default, background=page_colour(body, headers))
    stories = [*headers, body, *parts("footnotes", "endnotes"), *parts("footer")]
    # First, odd and even pages have a header and a footer each, often with the same words.
    documents = dict.fromkeys(_Story(styles).read(story, page) for story in stories)
    return Document("\n\n".join(part.text for part in documents), " ".join(part.hidden for part in documents))


class _Story:
    """The text of one part of the file."""

    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._transcript = Transcript()
        self._boxes: list[tuple[Element, Look]] = []

    def read(self, root: Element, look: Look) -> Document:
        self._children(root, look)
        document = self._transcript.document()
        return Document(document.text.strip(), document.hidden.strip())

    def _children(self, parent: Element, look: Look) -> None:
        for element in parent:
            self._element(element, look)

    def _element(self, element: Element, look: Look) -> None:
        name = name_of(element)
        if name == "t":
            self._transcript.write(element.text, look)
        elif name in CHARACTERS:
            self._transcript.mark(CHARACTERS[name])
        elif name == "p":
            self._paragraph(element, look)
        elif name == "r":
            self._children(element, self._styles.of_run(element, look))
        elif name == "txbxContent":
            self._boxes.append((element, replace(self._styles.default, background=shape_colour(element, look))))
        elif name == "tbl":
            self._children(element, self._styles.of_table(element, look))
            self._transcript.mark("\n")
        elif name == "tr" and element.find("{*}trPr/{*}del") is None:
            self._children(element, look)
            self._transcript.mark("\n")
        elif name == "tc":
            self._children(element, shaded(element.find("{*}tcPr"), look))
            self._transcript.mark("\t" if len(element.findall(".//{*}p")) == 1 else "\n")
        elif name not in UNREAD and name != "tr":
            self._children(element, look)

    def _paragraph(self, paragraph: Element, look: Look) -> None:
        formats = self._styles.of_paragraph(paragraph)
        lists = [number for each in formats if (number := attribute(each.find("{*}pPr/{*}numPr/{*}numId")))]
        if any(each.find("{*}pPr/{*}outlineLvl") is not None for each in formats):
            self._transcript.mark("\n")
        elif lists and lists[-1] != "0":
            self._transcript.mark("- ")
        self._children(paragraph, self._styles.applied(formats, look))
        self._transcript.mark("\n")
        # A text box is anchored anywhere in a sentence, so it is read after the paragraph.
        boxes, self._boxes = self._boxes, []
        for box, inside in boxes:
            self._transcript.mark("\n")
            self._children(box, inside)
            self._transcript.mark("\n")
