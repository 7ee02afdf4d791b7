"""Tell a file's format from its content, and hand it to that format's reader."""

import io
import re
import zipfile
from dataclasses import replace
from importlib import import_module

from matcher.intake.cleaning import tidy
from matcher.intake.documents.results import ASK_AGAIN, Document, UnreadableError, locked, too_long
from matcher.intake.sources import MAX_DOCUMENT_BYTES, Problem, Source, suffix_of

MAX_CHARACTERS = 1_000_000
MAX_MARKUP_BYTES = 50_000_000
MAX_PACKAGE_BYTES = 300_000_000
TEXT_SUFFIXES = {".txt": "plain", ".md": "plain", ".html": "web", ".htm": "web"}
PICTURE_SUFFIXES = frozenset({".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp"})
SUFFIXES = frozenset({".pdf", ".docx", ".odt", ".rtf", *TEXT_SUFFIXES, *PICTURE_SUFFIXES})
SIGNATURES = {
    "pictures": re.compile(rb"\x89PNG|\xff\xd8\xff|II\*\x00|MM\x00\*|RIFF....WEBP", re.DOTALL),
    "rtf": re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf"),
    "web": re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)", re.IGNORECASE),
    "pdf": re.compile(rb".{0,1024}%PDF-\d", re.DOTALL),
}
PDF_PICTURE = re.compile(rb"/Subtype\s*/Image")
LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})
SAVE_AS = "Open it and save it as PDF or DOCX."

_BULLET = re.compile("^[•◦▪▫■□●○‣⁃·➢➤►✓✔❖\ue000-\uf8ff] ?(?=.)", re.MULTILINE)
_ICON = re.compile("[\ue000-\uf8ff\ud800-\udfff]")


def read_document(source: Source) -> Document | Problem:
    """Return a file's text, or why it has none. A bad file never raises."""
    try:
        # Each reader is a module of this package, loaded with its libraries when its format first turns up.
        reader = import_module(f"{__package__}.{_format_of(source)}")
        return _finished(reader.read(source.content))
    except UnreadableError as refusal:
        return Problem(source.path, refusal.reason, refusal.fix)
    except ImportError as error:
        return Problem(source.path, f"The library that reads it cannot be loaded: {error}.", "Install Matcher again.")
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # parsers fail in every way, and a panic in Rust code is not an Exception
        return Problem(source.path, "It is damaged, or is not what its name says.", ASK_AGAIN)


def _format_of(source: Source) -> str:
    content, suffix = source.content, suffix_of(source.path)
    if not content or content.isspace():
        raise UnreadableError("It is empty.", "Ask for the file again.")
    if len(content) > MAX_DOCUMENT_BYTES:
        raise UnreadableError(f"It is over the limit of {MAX_DOCUMENT_BYTES / 1e6:g} MB.", "Save a smaller copy.")
    if content.startswith(b"\xd0\xcf\x11\xe0"):  # the container of Office 97, also used for any locked Office file
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise locked()
        raise UnreadableError("It is in an old Office format, which Matcher cannot read.", SAVE_AS)
    if content.startswith(b"PK\x03\x04"):
        found = _package_format(content)
    else:
        by_content = (name for name, signature in SIGNATURES.items() if signature.match(content))
        found = next(by_content, TEXT_SUFFIXES.get(suffix))
    if found:
        return found
    if suffix in SUFFIXES:
        raise ValueError("The content is of no known format.")
    raise UnreadableError(f"Matcher cannot read {suffix or 'such'} files.", SAVE_AS)


def _package_format(content: bytes) -> str | None:
    """Tell DOCX from ODT, both of which are ZIP archives, and refuse one that would fill the memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        parts, names = package.infolist(), package.namelist()
        markup = sum(part.file_size for part in parts if part.filename.endswith(".xml"))
        if markup > MAX_MARKUP_BYTES or sum(part.file_size for part in parts) > MAX_PACKAGE_BYTES:
            raise UnreadableError("It unpacks to far more than any CV or advert.", ASK_AGAIN)
        if any(name.startswith("word/") for name in names):
            return "word"
        if "mimetype" in names and b"opendocument.text" in package.open("mimetype").read(100):
            return "odt"
    return None


def _finished(raw: Document) -> Document:
    if len(raw.text) + len(raw.hidden) > MAX_CHARACTERS:
        raise too_long(MAX_CHARACTERS, "characters")
    document = replace(raw, text=_tidied(raw.text), hidden=_tidied(raw.hidden))
    if not any(map(str.isalnum, document.hidden)):
        document = replace(document, hidden="")  # white dots and dashes are only spacers
    if any(map(str.isalnum, document.text)):
        return document
    if document.hidden:
        raise UnreadableError("All of its text is invisible.", "Open it to check, and ask for a readable copy.")
    raise UnreadableError("No text was found in it.", "Ask for a copy with text, or a sharper scan saved as PDF.")


def _tidied(text: str) -> str:
    return tidy(_ICON.sub("", _BULLET.sub("- ", tidy(text.translate(LIGATURES)))))
