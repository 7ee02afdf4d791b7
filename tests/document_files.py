"""Build CV files of every kind that the readers must handle."""

import io
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path
from unicodedata import normalize

import font_roboto
import pypdfium2
from PIL import Image
from reportlab.lib.pagesizes import A4
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

POLISH = "Zażółć gęślą jaźń"
SIDEBAR = ["Skills", "Python", "Kubernetes", "Terraform", "Languages", "Polish", "English"]
MAIN = [
    "Experience in building data platforms for banks.",
    "Led the migration of billing to the cloud.",
    "Designed a fraud detection service in Go.",
    "Mentored five engineers across two offices.",
    "Wrote the incident handbook for the company.",
    "Cut the cost of storage by a third.",
    "Spoke at three conferences about testing.",
]
WORD_NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" '
    'xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:v="urn:schemas-microsoft-com:vml"'
)
ODF_NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {
        **{name: name for name in ("office", "text", "style", "table", "manifest")},
        **{"draw": "drawing", "fo": "xsl-fo-compatible", "svg": "svg-compatible"},
    }.items()
)

pdfmetrics.registerFont(TTFont("Roboto", font_roboto.Roboto))

Drawing = Callable[[Canvas], object]


def pdf(*pages: Drawing, password: str | None = None) -> bytes:
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=A4, encrypt=password, initialFontName="Roboto", initialFontSize=11)
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def browser_pdf(text: str) -> bytes:
    """Write a line as Chromium does: glyph numbers, with each ligature's letters given beside it as ActualText."""
    face = pdfmetrics.getFont("Roboto").face
    shown = widths = letters = ""
    for letter in text:
        glyph, width, spelled = face.charToGlyph[ord(letter)], face.charWidths[ord(letter)], normalize("NFKC", letter)
        step = f"<{glyph:04X}> Tj {width * 0.011:.3f} 0 Td\n"
        shown += step if spelled == letter else f"/Span<</ActualText ({spelled})>> BDC {step} EMC\n"
        widths += f"{glyph} [{width:.0f}] "
        letters += f"1 beginbfchar <{glyph:04X}> <{ord(letter):04X}> endbfchar\n"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 4 0 R>>>>/Contents 6 0 R>>",
        "<</Type/Font/Subtype/Type0/BaseFont/Roboto/Encoding/Identity-H/DescendantFonts[5 0 R]/ToUnicode 7 0 R>>",
        f"<</Type/Font/Subtype/CIDFontType2/BaseFont/Roboto/CIDToGIDMap/Identity/W[{widths}]"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"
        "/FontDescriptor<</Type/FontDescriptor/FontName/Roboto/Flags 4/FontFile2 8 0 R>>>>",
    ]
    streams = [
        f"BT /F 11 Tf 50 780 Td {shown} ET",
        f"begincmap 1 begincodespacerange <0000> <FFFF> endcodespacerange\n{letters}endcmap",
        Path(font_roboto.Roboto).read_bytes().decode("latin-1"),
    ]
    objects += [f"<</Length {len(stream)}>>stream\n{stream}\nendstream" for stream in streams]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF"
    return (body + table + trailer).encode("latin-1")


def write(canvas: Canvas, lines: Iterable[str], x: float = 50, y: float = 780, **options: float) -> None:
    for number, line in enumerate(lines):
        canvas.drawString(x, y - 14 * number, line, **options)


def page_of(*lines: str) -> Drawing:
    return lambda canvas: write(canvas, lines)


def dark_sidebar(canvas: Canvas) -> None:
    """Draw both columns row by row on the same baselines, so that only the layout gives the order."""
    canvas.setFillColor("#16324f")
    canvas.rect(0, 0, 170, A4[1], stroke=0, fill=1)
    for number, (side, main) in enumerate(zip(SIDEBAR, MAIN, strict=True)):
        canvas.setFillColor("white")
        canvas.drawString(30, 780 - 14 * number, side)
        canvas.setFillColor("black")
        canvas.drawString(200, 780 - 14 * number, main)


def picture(draw: Drawing) -> Image.Image:
    """Photograph the top of a page, which keeps OCR quick."""
    return pypdfium2.PdfDocument(pdf(draw))[0].render(scale=2, crop=(0, 600, 100, 0)).to_pil()


def saved(image: Image.Image, kind: str, **options: object) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def scan_of(draw: Drawing) -> Drawing:
    image = pypdfium2.PdfDocument(pdf(draw))[0].render(scale=2).to_pil()
    return lambda canvas: canvas.drawImage(ImageReader(image), 0, 0, *A4)


def archive(members: Iterable[tuple[str, bytes | str]], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as packed:
        for name, content in members:
            packed.writestr(name, content)
    return file.getvalue()


def run(text: str, properties: str = "") -> str:
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs: str, properties: str = "") -> str:
    inside = "".join(each if each.startswith("<") else run(each) for each in runs)
    return f"<w:p><w:pPr>{properties}</w:pPr>{inside}</w:p>"


def cell(content: str, fill: str = "auto") -> str:
    return f'<w:tc><w:tcPr><w:shd w:val="clear" w:fill="{fill}"/></w:tcPr>{content}</w:tc>'


def shape(content: str = "", fill: str = "FFFFFF") -> str:
    """Draw a shape as Word does: once for new readers and again for old ones."""
    box = f"<w:txbxContent>{content}</w:txbxContent>" if content else ""
    return (
        '<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing><wp:anchor behindDoc="1">'
        '<wp:extent cx="2000000" cy="9000000"/><a:graphic><a:graphicData><wps:wsp>'
        f'<wps:spPr><a:solidFill><a:srgbClr val="{fill}"/></a:solidFill></wps:spPr><wps:txbx>{box}</wps:txbx>'
        "</wps:wsp></a:graphicData></a:graphic></wp:anchor></w:drawing></mc:Choice>"
        f'<mc:Fallback><w:pict><v:shape fillcolor="#{fill}"><v:textbox>{box}</v:textbox></v:shape></w:pict>'
        "</mc:Fallback></mc:AlternateContent></w:r>"
    )


def docx(body: str, headers: Iterable[str] = (), styles: str = "") -> bytes:
    parts = [("styles", "styles", f"<w:styles {WORD_NAMESPACES}>{styles}</w:styles>")]
    parts += [("header", f"header{n}", f"<w:hdr {WORD_NAMESPACES}>{text}</w:hdr>") for n, text in enumerate(headers)]

    def links(targets: Iterable[tuple[str, str]]) -> str:
        base = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        items = (
            f'<Relationship Id="r{n}" Type="{base}/{kind}" Target="{to}"/>' for n, (kind, to) in enumerate(targets)
        )
        namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
        return f'<Relationships xmlns="{namespace}">{"".join(items)}</Relationships>'

    types = (
        '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
        '<Default Extension="xml" ContentType="application/xml"/><Override PartName="/word/document.xml" '
        'ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>'
    )
    return archive(
        [
            ("[Content_Types].xml", types),
            ("_rels/.rels", links([("officeDocument", "word/document.xml")])),
            ("word/_rels/document.xml.rels", links((kind, f"{name}.xml") for kind, name, _ in parts)),
            ("word/document.xml", f"<w:document {WORD_NAMESPACES}><w:body>{body}</w:body></w:document>"),
            *((f"word/{name}.xml", markup) for _, name, markup in parts),
        ]
    )


def odt(body: str, styles: str = "", header: str = "", manifest: str = "") -> bytes:
    content = (
        f"<office:document-content {ODF_NAMESPACES}><office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:text>{body}</office:text></office:body></office:document-content>"
    )
    masters = (
        f'<office:document-styles {ODF_NAMESPACES}><office:master-styles><style:master-page style:name="Standard">'
        f"<style:header>{header}</style:header></style:master-page></office:master-styles></office:document-styles>"
    )
    return archive(
        [
            ("mimetype", "application/vnd.oasis.opendocument.text"),
            ("content.xml", content),
            ("styles.xml", masters),
            ("META-INF/manifest.xml", f"<manifest:manifest {ODF_NAMESPACES}>{manifest}</manifest:manifest>"),
        ]
    )


def odt_style(name: str, family: str, properties: str) -> str:
    group = f"<style:{family}-properties {properties}/>"
    return f'<style:style style:name="{name}" style:family="{family}">{group}</style:style>'


def rtf(body: str) -> bytes:
    """Colour 1 is white and colour 2 is navy."""
    return (
        r"{\rtf1\ansi\ansicpg1250\deff0{\fonttbl{\f0\fcharset238 Arial;}}"
        rf"{{\colortbl;\red255\green255\blue255;\red20\green40\blue80;}}{body}}}"
    ).encode("cp1250")
