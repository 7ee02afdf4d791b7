"""Give files the same names on every system, whether they come from a disk or an archive."""

import unicodedata
import zipfile
from collections import Counter
from itertools import pairwise
from pathlib import Path

LITTER = {"__macosx", ".ds_store", "thumbs.db", "desktop.ini", ".git"}
LITTER_PREFIXES = ("~$", ".~lock.", "._")
NAME_ENCODINGS = ("utf-8", "cp852", "cp850", "cp1250")
COMMON_LETTERS = set("ąćęłńóśźżäöüßéèêàáâçíñúãõøåčěřšžůőű–")


def labels_of(paths: list[Path]) -> dict[Path, str]:
    """Name each path by as few of its last parts as tell it from the others."""
    labels: dict[Path, str] = {}
    for length in range(1, max((len(path.parts) for path in paths), default=0) + 1):
        endings = Counter(path.parts[-length:] for path in paths)
        for path in paths:
            if endings[path.parts[-length:]] == 1:
                labels.setdefault(path, clean_path("/".join(path.parts[-length:])))
    return {path: labels[path] for path in paths}


def named_members(archive: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
    """Return an archive's files with their real names, which Windows writes in a code page that it does not state."""
    members = [member for member in archive.infolist() if not member.filename.endswith(("/", "\\"))]
    raw = {member: member.orig_filename.encode("cp437") for member in members if not member.flag_bits & 0x800}
    unusual = b"/".join(name for name in raw.values() if not name.isascii())

    def misfits(encoding: str) -> int:
        text = unusual.decode(encoding, "replace")
        if encoding == "utf-8" and "\ufffd" not in text:
            return -1
        rare = sum(not letter.isascii() and letter not in COMMON_LETTERS for letter in text.lower())
        return rare + sum(before.islower() and after.isupper() for before, after in pairwise(text))

    encoding = min(NAME_ENCODINGS, key=misfits)
    names = [raw[member].decode(encoding, "replace") if member in raw else member.filename for member in members]
    return [(clean_path(name) or "unnamed", member) for name, member in zip(names, members, strict=True)]


def clean_path(name: str) -> str:
    """Spell a path the same way on every system, with no part that leads upward."""
    parts = unicodedata.normalize("NFC", name).encode(errors="replace").decode().replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", ".."))


def is_litter(path: str) -> bool:
    """Tell the files that operating systems and editors leave behind."""
    return any(part in LITTER or part.startswith(LITTER_PREFIXES) for part in path.lower().split("/"))
