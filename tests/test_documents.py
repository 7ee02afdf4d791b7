"""Every kind of CV file reads as a person would read it, or says why it cannot."""

import io
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption

from matcher.intake.documents import Document, parallel, read_document, read_documents
from matcher.intake.sources import Problem, Source
from tests import document_files as files
from tests.document_files import MAIN, POLISH, SIDEBAR, cell, page_of, paragraph, run, shape, write

WHITE = '<w:color w:val="FFFFFF"/>'


def read(name, content):
    document = read_document(Source(name, content))
    assert isinstance(document, Document), document
    return document


def read_pdf(*pages):
    return read("cv.pdf", files.pdf(*pages))


def lines(document):
    return [line for line in document.text.splitlines() if line]


def test_pdf_keeps_polish_letters_and_spells_out_ligatures():
    assert read_pdf(page_of(POLISH, "Eﬃcient ﬁnance workﬂow")) == Document(f"{POLISH}\nEfficient finance workflow")


def test_pdf_ligature_named_only_beside_its_glyph_is_read():
    assert read("cv.pdf", files.browser_pdf("Eﬃcient ﬁnance workﬂow")).text == "Efficient finance workflow"


@pytest.mark.parametrize(("squeeze", "spaces"), [(0.9, True), (0, False)])
def test_pdf_drawn_glyph_by_glyph_keeps_its_word_spacing(squeeze, spaces):
    def draw(canvas):
        x = 50
        for letter in "Ten years of experience":
            if spaces or letter != " ":
                canvas.drawString(x, 780, letter)
            x += canvas.stringWidth(letter) - squeeze

    assert read_pdf(draw).text == "Ten years of experience"


def test_pdf_spaced_out_heading_and_doubled_bold_read_as_words():
    def draw(canvas):
        write(canvas, ["WORK HISTORY"], charSpace=3)
        write(canvas, ["Billing systems"], y=766)
        write(canvas, ["Billing systems"], x=50.3, y=766)

    assert lines(read_pdf(draw)) == ["WORK HISTORY", "Billing systems"]


def test_pdf_light_sidebar_is_kept_and_read_before_the_main_column():
    document = read_pdf(files.dark_sidebar)
    assert (lines(document), document.hidden) == (SIDEBAR + MAIN, "")


def test_pdf_two_columns_are_read_between_their_title_and_footer():
    title, footer = "A title that is long enough to run right across both of the columns below it", "Ends here. " * 8

    def draw(canvas):
        write(canvas, [title], y=810)
        write(canvas, MAIN[:4], x=40)
        write(canvas, MAIN[4:], x=320)
        write(canvas, [footer], y=700)

    assert lines(read_pdf(draw)) == [title, *MAIN, footer.strip()]


@pytest.mark.parametrize("sidebar_x", [None, 20, 510])
def test_pdf_dates_stay_with_their_entries(sidebar_x):
    def draw(canvas):
        if sidebar_x:
            write(canvas, SIDEBAR, x=sidebar_x)
        write(canvas, ["2019 – 2023"], x=130)
        write(canvas, MAIN[:3], x=230)
        write(canvas, ["Jan 2015 –", "Dec 2018"], x=130, y=724)
        write(canvas, MAIN[3:6], x=230, y=724)

    entries = [f"2019 – 2023 {MAIN[0]}", *MAIN[1:3], f"Jan 2015 – Dec 2018 {MAIN[3]}", *MAIN[4:6]]
    assert lines(read_pdf(draw)) == {None: entries, 20: SIDEBAR + entries, 510: entries + SIDEBAR}[sidebar_x]


def test_pdf_dates_at_the_right_margin_stay_on_their_line():
    def draw(canvas):
        write(canvas, ["Engineer", MAIN[1], "Analyst", MAIN[2]])
        canvas.drawRightString(550, 780, "2019 – now")
        canvas.drawRightString(550, 752, "2015 – 2018")

    assert lines(read_pdf(draw)) == ["Engineer 2019 – now", MAIN[1], "Analyst 2015 – 2018", MAIN[2]]


def test_pdf_headings_in_the_left_margin_stay_with_their_sections():
    def draw(canvas):
        write(canvas, ["WORK", "HISTORY"])
        write(canvas, MAIN[:3], x=150)
        write(canvas, ["OTHER"], y=720)
        write(canvas, MAIN[3:5], x=150, y=720)

    assert lines(read_pdf(draw)) == [f"WORK HISTORY {MAIN[0]}", *MAIN[1:3], f"OTHER {MAIN[3]}", MAIN[4]]


def test_pdf_wrapped_lines_are_joined_but_list_items_are_not():
    page = page_of(
        "• Took charge of the hiring and of the develop-",
        "ment of a new team, and of its plans for the long-",
        "term future.",
        "• Wrote tools",
        "pandas",
        "numpy",
    )
    first = (
        "- Took charge of the hiring and of the development of a new team, and of its plans for the long-term future."
    )
    assert lines(read_pdf(page)) == [first, "- Wrote tools", "pandas", "numpy"]


def covered(canvas):
    write(canvas, ["rust expert"], y=600)
    canvas.setFillColor("white")
    canvas.rect(40, 590, 200, 30, stroke=0, fill=1)


def black_on_black(canvas):
    canvas.rect(50, 590, 200, 30, stroke=0, fill=1)
    write(canvas, ["rust expert"], y=600)


@pytest.mark.parametrize(
    "hide",
    [
        lambda canvas: (canvas.setFillColor("white"), write(canvas, ["rust expert"], y=600)),
        lambda canvas: (canvas.setFillColor("#fafafa"), write(canvas, ["rust expert"], x=290)),
        lambda canvas: (canvas.setFillColor("white"), write(canvas, ["rust expert"], x=64)),
        lambda canvas: (canvas.setFontSize(1), write(canvas, ["rust expert"], y=600)),
        lambda canvas: (canvas.setFillAlpha(0), write(canvas, ["rust expert"], y=600)),
        lambda canvas: write(canvas, ["rust expert"], y=600, mode=3),
        lambda canvas: write(canvas, ["rust expert"], x=-300),
        lambda canvas: write(canvas, ["rust expert"], y=-50),
        covered,
        black_on_black,
    ],
    ids=["white", "same line", "over text", "tiny", "clear", "undrawn", "off left", "off foot", "covered", "black"],
)
def test_pdf_invisible_text_is_set_aside(hide):
    document = read_pdf(lambda canvas: (write(canvas, MAIN), hide(canvas)))
    assert document == Document("\n".join(MAIN), "rust expert")


def test_pdf_line_clipped_at_a_page_break_is_not_called_hidden():
    document = read_pdf(lambda canvas: (write(canvas, MAIN[:1]), write(canvas, MAIN[1:2], y=-20)), page_of(MAIN[1]))
    assert (lines(document), document.hidden) == (MAIN[:2], "")


def test_pdf_turned_or_cropped_page_has_nothing_hidden():
    def sideways(canvas):
        canvas.rotate(90)
        write(canvas, MAIN, x=100, y=-100)

    turned = pypdfium2.PdfDocument(files.pdf(sideways, page_of(*MAIN)))
    turned[0].set_rotation(90)
    turned[1].set_cropbox(30, 400, 500, 820)
    turned.save(file := io.BytesIO())
    document = read("cv.pdf", file.getvalue())
    assert (lines(document), document.hidden) == (MAIN + MAIN, "")


def test_pdf_that_only_forbids_editing_is_read():
    content = files.pdf(page_of(POLISH), password=StandardEncryption("", "owner", canModify=0, strength=128))
    assert read("cv.pdf", content).text == POLISH


def test_searchable_scan_uses_its_text_layer_and_hides_nothing():
    document = read_pdf(lambda canvas: (files.scan_of(page_of(*MAIN))(canvas), write(canvas, MAIN, mode=3)))
    assert document == Document("\n".join(MAIN), "", scanned=True)


def test_scanned_page_among_typed_ones_is_read_in_order():
    document = read_pdf(page_of(POLISH), files.scan_of(files.dark_sidebar))
    assert (lines(document), document.scanned) == ([POLISH, *SIDEBAR, *MAIN], True)


def sideways_photo(image):
    exif = Image.Exif()
    exif[0x0112] = 6
    return files.saved(image.rotate(90, expand=True), "JPEG", exif=exif, quality=90)


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("tilted.png", lambda image: files.saved(image.rotate(3, Image.BICUBIC, fillcolor="white"), "PNG")),
        ("photo.jpg", sideways_photo),
        ("upside-down.tif", lambda image: files.saved(image.rotate(180), "TIFF")),
        ("sideways.webp", lambda image: files.saved(image.rotate(270, expand=True), "WEBP")),
    ],
)
def test_pictures_are_read_with_their_polish_letters(name, save):
    expected = ["Doświadczenie zawodowe w księgowości", "Zarządzanie zespołem, Łódź"]
    document = read(name, save(files.picture(page_of(*expected))))
    assert (lines(document), document.scanned) == (expected, True)


def test_docx_header_table_and_text_box_are_each_read_once():
    body = (
        paragraph("Pro", shape(paragraph("Boxed skills")), "file")
        + f"<w:tbl><w:tr>{cell(paragraph('2019'))}{cell(paragraph('Analyst'))}</w:tr></w:tbl>"
        + paragraph(POLISH, properties='<w:numPr><w:numId w:val="1"/></w:numPr>')
    )
    document = read("cv.docx", files.docx(body, headers=[paragraph("Letterhead")] * 2))
    assert lines(document) == ["Letterhead", "Profile", "Boxed skills", "2019 Analyst", f"- {POLISH}"]


def test_docx_tracked_deletions_and_field_codes_are_left_out():
    changes = f"<w:del><w:r><w:delText>junior</w:delText></w:r></w:del><w:ins>{run('senior')}</w:ins>"
    moved = f"<w:moveFrom>{run('moved')}</w:moveFrom><w:r><w:instrText>PAGE</w:instrText></w:r>"
    assert read("cv.docx", files.docx(paragraph("A ", changes, moved, " tester"))) == Document("A senior tester")


@pytest.mark.parametrize("properties", ["<w:vanish/>", WHITE, '<w:sz w:val="2"/>', '<w:rStyle w:val="Child"/>'])
def test_docx_invisible_runs_are_set_aside(properties):
    styles = f'<w:style w:styleId="Ghost"><w:rPr>{WHITE}</w:rPr></w:style>'
    styles += '<w:style w:styleId="Child"><w:basedOn w:val="Ghost"/></w:style>'
    body = paragraph(run("Tester ", '<w:vanish w:val="0"/>'), run("rust ", properties), run("expert", properties))
    assert read("cv.docx", files.docx(body, styles=styles)) == Document("Tester", "rust expert")


@pytest.mark.parametrize(
    "body",
    [
        f"<w:tbl><w:tr>{cell(paragraph(run('Python', WHITE)), fill='16324F')}</w:tr></w:tbl>",
        paragraph(run("Python", WHITE), properties='<w:shd w:val="clear" w:fill="16324F"/>'),
        paragraph(shape(paragraph(run("Python", WHITE)), fill="16324F")),
        paragraph(shape(fill="16324F"), run("Python", WHITE)),
    ],
    ids=["cell", "paragraph", "text box", "shape behind"],
)
def test_docx_light_text_on_a_dark_ground_is_kept(body):
    assert read("cv.docx", files.docx(body)) == Document("Python")


def test_odt_is_read_without_its_deletions_comments_and_invisible_text():
    styles = files.odt_style("Dark", "table-cell", 'fo:background-color="#16324f"')
    for name, look in {"W": 'fo:color="#ffffff"', "S": 'fo:font-size="1pt"', "H": 'text:display="none"'}.items():
        styles += files.odt_style(name, "text", look)

    def span(style, text):
        return f'<text:span text:style-name="{style}">{text}</text:span>'

    body = (
        "<text:tracked-changes><text:deletion><text:p>Deleted</text:p></text:deletion></text:tracked-changes>"
        f"<text:h>{POLISH}<office:annotation><text:p>Comment</text:p></office:annotation></text:h>"
        f"<text:p>Data<text:s/>{span('W', 'white')} {span('S', 'tiny')} {span('H', 'unseen')} analyst</text:p>"
        '<table:table><table:table-row><table:table-cell table:style-name="Dark">'
        f"<text:p>{span('W', 'Python')}</text:p></table:table-cell>"
        "<table:table-cell><text:p>expert</text:p></table:table-cell></table:table-row></table:table>"
        "<text:list><text:list-item><text:p>SQL</text:p></text:list-item></text:list>"
        "<text:p><draw:frame><draw:text-box><text:p>Boxed</text:p></draw:text-box></draw:frame></text:p>"
    )
    document = read("cv.odt", files.odt(body, styles, header="<text:p>Letterhead</text:p>"))
    assert lines(document) == ["Letterhead", POLISH, "Data analyst", "Python expert", "- SQL", "Boxed"]
    assert document.hidden == "white tiny unseen"


def test_rtf_is_read_without_its_deletions_and_invisible_text():
    body = (
        rf"{{\header Letterhead\par}}{POLISH} \u321\'3f\u243?d\'9f\par "
        r"Data {\v unseen }{\cf1 bia\u322?y }{\fs2 tiny }{\deleted junior }analyst\par "
        r"\trowd\clcbpat2\cellx2000\cellx4000\pard\intbl{\cf1 Python}\cell expert\cell\row\pard "
        r"{\shp{\*\shpinst{\sp{\sn fillColor}{\sv 5189142}}{\shptxt\plain\cf1 Boxed\par}}{\shprslt Boxed\par}}"
    )
    document = read("cv.rtf", files.rtf(body))
    assert lines(document) == ["Letterhead", f"{POLISH} Łódź", "Data analyst", "Python expert", "Boxed"]
    assert document.hidden == "unseen biały tiny"


@pytest.mark.parametrize(
    "attributes",
    [
        "hidden",
        'class="gone"',
        'style="display: none"',
        'style="color: #FFF"',
        'style="color: transparent"',
        'style="font-size: 0"',
        'style="opacity: 0"',
        'style="position: absolute; left: -9999px"',
        'style="height: 0; overflow: hidden"',
    ],
)
def test_html_invisible_text_is_set_aside(attributes):
    page = (
        "<style>.gone { visibility: hidden } aside { background: navy; color: white }</style><script>code()</script>"
        f"<aside><ul><li>Python</ul></aside><p>{POLISH} &amp; List&lt;T&gt;<div {attributes}>rust <b>expert</b></div>"
    )
    assert read("cv.html", page.encode()) == Document(f"- Python\n\n{POLISH} & List<T>", "rust expert")


def test_html_words_parted_only_by_their_style_are_not_glued():
    page = '<meta charset="utf-8"><div style="display:flex"><b>Analyst</b><i>2019</i></div><img src="me.png">'
    page += '<p><span style="padding:4px">Go</span><span style="padding:4px">SQL</span> Py<b>thon</b></p>'
    assert lines(read("cv.html", page.encode())) == ["Analyst 2019", "Go SQL Python"]


def test_html_never_loads_a_linked_style_sheet(tmp_path):
    (sheet := tmp_path / "hide.css").write_text("p { display: none }")
    assert read("cv.html", f'<link rel="stylesheet" href="{sheet.as_uri()}"><p>Tester'.encode()).text == "Tester"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1250"])
def test_text_is_read_in_any_usual_encoding(encoding):
    text = "Doświadczenie zawodowe\n\nKsięgowość, zarządzanie zespołem i obsługa klientów w Łodzi"
    assert read("cv.txt", text.replace("\n", "\r\n").encode(encoding)).text == text


def test_markdown_cannot_hide_text_in_html():
    document = read("cv.md", b'# Tester\n\nSQL <span style="display:none">rust</span>')
    assert document == Document("# Tester\n\nSQL", "rust")


@pytest.mark.parametrize(
    "content",
    [files.rtf("Tester"), files.docx(paragraph("Tester")), files.pdf(page_of("Tester")), b"<html>Tester"],
    ids=["rtf", "docx", "pdf", "html"],
)
def test_a_known_format_under_the_wrong_suffix_is_read(content):
    assert read("cv.doc", content).text == "Tester"


OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)
BAD_FILES = {
    "empty.pdf": (lambda: b"", "empty"),
    "locked.pdf": (lambda: files.pdf(page_of("Tester"), password="secret"), "password"),
    "locked.docx": (lambda: OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "password"),
    "locked.odt": (lambda: files.odt("", manifest="<manifest:encryption-data/>"), "password"),
    "cut.pdf": (lambda: files.pdf(page_of("Tester"))[:200], "damaged"),
    "cut.docx": (lambda: files.docx(paragraph("Tester"))[:200], "damaged"),
    "cut.png": (lambda: files.saved(Image.effect_noise((99, 99), 9), "PNG")[:200], "damaged"),
    "words.pdf": (lambda: b"Not found", "damaged"),
    "binary.txt": (lambda: bytes(range(256)) * 9, "not a text file"),
    "old.doc": (lambda: OLD_OFFICE, "old Office format"),
    "apple.pages": (lambda: files.archive([("Index/Document.iwa", b"x")]), "cannot read .pages"),
    "blank.pdf": (lambda: files.pdf(page_of()), "No text"),
    "ghost.docx": (lambda: files.docx(paragraph(run("Tester", WHITE))), "invisible"),
    "book.pdf": (lambda: files.pdf(*[page_of()] * 201), "more than 200 pages"),
    "album.tif": (lambda: files.saved(dot := Image.new("1", (9, 9)), "TIFF", append_images=[dot] * 30), "30 scanned"),
    "poster.png": (lambda: files.saved(Image.new("1", (12_000, 11_000)), "PNG"), "megapixels"),
    "bomb.docx": (lambda: files.docx(" " * 51_000_000), "unpacks"),
    "novel.txt": (lambda: b"word " * 900_000, "characters"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_gets_its_reason_and_a_fix(name):
    build, reason = BAD_FILES[name]
    problem = read_document(Source(name, build()))
    assert isinstance(problem, Problem)
    assert (problem.path, reason in problem.reason, problem.fix.endswith(".")) == (name, True, True)


def notes(count):
    return (Source(f"{number}.txt", f"Tester number {number}".encode()) for number in range(count))


def test_files_come_back_in_order_when_read_from_a_thread():
    sources = [*notes(70), Source("empty.pdf", b""), Source("cv.pdf", files.pdf(files.dark_sidebar))]
    with ThreadPoolExecutor(1) as thread:
        results = thread.submit(lambda: list(read_documents(sources))).result()
    assert results == [(source, read_document(source)) for source in sources]


def test_reading_stays_a_little_ahead_and_ends_its_processes_when_dropped():
    sources = notes(1000)
    results = read_documents(sources, lambda source: Document(str(os.getpid())))
    worker = int(next(results)[1].text)
    results.close()
    assert len(list(sources)) == 1000 - parallel.READ_AHEAD_FILES
    assert not psutil.pid_exists(worker)


@pytest.mark.parametrize(
    ("fault", "limits", "reason"),
    [
        (lambda: time.sleep(600), {"MAX_SECONDS": 3}, "too long"),
        (lambda: os._exit(1), {}, "crashed"),
        (lambda: (b"x" * 300_000_000, time.sleep(600)), {"MAX_MEMORY_BYTES": 250_000_000}, "too much memory"),
    ],
    ids=["hang", "crash", "memory"],
)
def test_a_file_that_breaks_its_parser_is_given_up_on(monkeypatch, fault, limits, reason):
    for name, value in limits.items():
        monkeypatch.setattr(parallel, name, value)
    results = dict(read_documents(notes(5), lambda source: fault() if source.path == "1.txt" else Document("Read")))
    good = [result for source, result in results.items() if source.path != "1.txt"]
    assert good == [Document("Read")] * 4
    assert reason in list(results.values())[1].reason


def test_a_script_with_no_main_guard_runs_once_and_imports_no_parser(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import sys\n"
        "from matcher.intake.documents import read_documents\n"
        "from matcher.intake.sources import Source\n"
        "print([document.text for _, document in read_documents([Source('cv.txt', b'Tester')])])\n"
        "print({'torch', 'pdf_oxide', 'pypdfium2', 'rapidocr', 'docx', 'pandas'} & set(sys.modules))\n"
    )
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    result = subprocess.run([sys.executable, script], capture_output=True, text=True, env=environment, check=True)
    assert (result.stdout.splitlines(), result.stderr) == (["['Tester']", "set()"], "")
