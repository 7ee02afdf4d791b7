"""Read RTF. striprtf decodes it, after a pass that uncovers headers and text boxes and marks invisible text."""

import re
from dataclasses import dataclass, replace

from striprtf.striprtf import remove_pict_groups, rtf_to_text

from matcher.intake.documents.results import Document
from matcher.intake.documents.visibility import WHITE, Colour, Look, Transcript, alike

# Unicode's noncharacters pass through the decoder, and stand in no real text.
HIDE, SHOW = "\ufdd0", "\ufdd1"
# striprtf skips these groups, although their text is on the page.
UNCOVERED = {"shp", "shpgrp", "shpinst", "shptxt", "footnote", "header", "headerl", "headerr", "headerf"}
UNCOVERED |= {"footer", "footerl", "footerr", "footerf"}
REPLACED = {"cell": "\\par\\tab ", "nestcell": "\\par\\tab ", "nestrow": "\\par "}

_TOKEN = re.compile(r"(\\\*\s*)?\\([a-zA-Z]+)(-?\d+)? ?|(?:\\'..)+|\\.|[{}]|[^\\{}]+", re.DOTALL)
_COLOUR_TABLE = re.compile(r"\\colortbl([^}]*)")
_RGB = re.compile(r"\\red(\d+)\s*\\green(\d+)\s*\\blue(\d+)")
_SHAPE_FILL = re.compile(r"\\sn fillColor\}\s*\{\\sv (\d+)")
_LIST_MARK = re.compile(r"\{\\(?:listtext|pntext)\b[^{}]*\}")


@dataclass(frozen=True)
class _State:
    """The formatting in force. Colours are numbers in the colour table, where 0 is automatic."""

    colour: int = 0
    run: int = 0
    paragraph: int = 0
    points: float = 12
    vanished: bool = False
    deleted: bool = False
    in_table: bool = False
    in_box: bool = False


def read(content: bytes) -> Document:
    # Each byte stays one character here; the file names its own code pages.
    source = remove_pict_groups(content[content.index(b"{") :].decode("latin-1"))  # type: ignore[no-untyped-call]
    source = re.sub("[\x80-\xff]", lambda byte: f"\\'{ord(byte[0]):02x}", source)
    text = rtf_to_text(_marked(_LIST_MARK.sub("- ", source)), errors="replace")  # type: ignore[no-untyped-call]
    transcript = Transcript()
    whole_characters = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    for position, stretch in enumerate(re.split(f"{HIDE}([^{SHOW}]*){SHOW}", whole_characters)):
        transcript.write(stretch, Look(concealed=position % 2 == 1))
    return transcript.document()


def _marked(source: str) -> str:
    table = _COLOUR_TABLE.search(source)
    entries = map(_RGB.search, table[1].split(";") if table else [])
    colours = {number: tuple(map(int, rgb.groups())) for number, rgb in enumerate(entries) if rgb}
    coloured = [shape for shape in source.split("\\shpinst")[1:] if _is_coloured(shape)]
    # A coloured shape with no text of its own may lie behind any text, as in a drawn sidebar.
    page = WHITE if all("\\shptxt" in shape for shape in coloured) else None
    pieces, states, row_shaded = [], [_State()], False
    for token in _TOKEN.finditer(source):
        piece, word, state = token[0], token[2], states[-1]
        if piece == "{":
            states.append(state)
        elif piece == "}":
            states = states[:-1] or states
        elif word and word != "u":
            number = int(token[3] or 1)
            states[-1] = _changed(state, word, number)
            if word in ("trowd", "clcbpat"):
                row_shaded = word == "clcbpat" and (row_shaded or not alike(colours.get(number, WHITE), WHITE))
            piece = "\\par " if word in UNCOVERED else REPLACED.get(word, piece)
        elif state.deleted:
            piece = ""
        if (word == "u" or not word) and piece.strip("{}\r\n") and piece != "\\*":
            # The marks go around whole stretches: one between \u and its stand-in would be taken for the stand-in.
            on_colour = (state.in_table and row_shaded) or (state.in_box and coloured)
            hidden = _look(state, colours, None if on_colour else page).invisible
            piece = f"{HIDE}{piece}{SHOW}" if hidden else piece
        pieces.append(piece)
    return re.sub(f"{SHOW}([\r\n]*){HIDE}", r"\1", "".join(pieces))


def _is_coloured(shape: str) -> bool:
    fill = _SHAPE_FILL.search(shape)
    return not alike(tuple(int(fill[1]).to_bytes(4, "little")[:3]), WHITE) if fill else False


def _look(state: _State, colours: dict[int, Colour], behind: Colour | None) -> Look:
    background = colours.get(state.run or state.paragraph or -1, behind)
    return Look(colours.get(state.colour), background, state.points, state.vanished)


def _changed(state: _State, word: str, number: int) -> _State:
    match word:
        case "plain":
            return _State(paragraph=state.paragraph, in_table=state.in_table, in_box=state.in_box)
        case "pard":
            return replace(state, paragraph=0, in_table=False)
        case "intbl":
            return replace(state, in_table=True)
        case "shptxt":
            return replace(state, in_box=True)
        case "cf":
            return replace(state, colour=number)
        case "highlight" | "cb" | "chcbpat":
            return replace(state, run=number)
        case "cbpat":
            return replace(state, paragraph=number)
        case "fs":
            return replace(state, points=number / 2)
        case "v":
            return replace(state, vanished=bool(number))
        case "deleted":
            return replace(state, deleted=bool(number))
    return state
