"""Files are found in folders and archives, under stable names and within limits."""

import zipfile
from pathlib import Path

import pytest

from matcher.errors import MatcherError
from matcher.intake import sources
from matcher.intake.sources import Problem, Source, unpack, walk
from tests.document_files import archive, docx


def put(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)
    return [folder / name for name in names]


def paths(found):
    return [each.path for each in found]


def reasons(found):
    return {each.path: each.reason if isinstance(each, Problem) else None for each in found}


def test_paths_start_at_what_was_given(tmp_path):
    put(tmp_path, "cvs/b.pdf", "cvs/a/cv.pdf", "cvs/.DS_Store", "cvs/~$draft.docx", "cvs/Thumbs.db", "one.txt")
    (tmp_path / "cvs/old.ZIP").write_bytes(archive([("sub/cv.pdf", b"packed"), ("__MACOSX/sub/._cv.pdf", b"x")]))
    assert list(walk([tmp_path / "one.txt", tmp_path / "cvs"])) == [
        Source("one.txt", b"one.txt"),
        Source("cvs/a/cv.pdf", b"cvs/a/cv.pdf"),
        Source("cvs/b.pdf", b"cvs/b.pdf"),
        Source("cvs/old.ZIP/sub/cv.pdf", b"packed"),
    ]


def test_files_with_one_name_get_enough_folders_to_differ(tmp_path):
    given = put(tmp_path, "a/x/cv.pdf", "b/x/cv.pdf", "c/cv.pdf", "c/other.pdf")
    assert paths(walk(given)) == ["a/x/cv.pdf", "b/x/cv.pdf", "c/cv.pdf", "other.pdf"]


def test_a_file_given_twice_is_read_once(tmp_path, monkeypatch):
    (file,) = put(tmp_path, "cvs/cv.pdf")
    monkeypatch.chdir(file.parent)
    assert paths(walk([file, Path(), file.parent, Path("../cvs/cv.pdf")])) == ["cvs/cv.pdf"]


def test_a_missing_path_is_refused_before_anything_is_read(tmp_path):
    with pytest.raises(MatcherError, match=r"nowhere\.pdf"):
        walk([*put(tmp_path, "cv.pdf"), tmp_path / "nowhere.pdf"])


def test_files_are_read_only_when_asked_for(tmp_path):
    _, second = put(tmp_path, "a.txt", "b.txt")
    found = walk([tmp_path])
    next(found)
    second.write_text("changed")
    assert next(found).content == b"changed"


def test_links_neither_loop_nor_vanish(tmp_path):
    put(tmp_path, "cvs/cv.pdf")
    try:
        (tmp_path / "cvs/again").symlink_to(tmp_path / "cvs")
        (tmp_path / "cvs/gone.pdf").symlink_to(tmp_path / "nowhere")
    except OSError:
        pytest.skip("This account may not make links.")
    assert reasons(walk([tmp_path / "cvs"])) == {
        "cvs/cv.pdf": None,
        "cvs/gone.pdf": "It is a broken link or not a file.",
    }


def test_office_files_are_not_opened_as_archives():
    assert paths(unpack([("cv.docx", docx("")), ("rows.xlsx", archive([("xl/a", "")]))])) == ["cv.docx", "rows.xlsx"]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_repeated_names_are_kept_apart():
    packed = archive([("cv.pdf", b"1"), ("cv.pdf", b"2")])
    found = list(unpack([("a.zip", packed), ("cv.pdf", b"3"), ("cv (2).pdf", b"4"), ("cv.pdf", b"5")]))
    assert paths(found) == ["a.zip/cv.pdf", "a.zip/cv (2).pdf", "cv.pdf", "cv (2).pdf", "cv (3).pdf"]
    assert b"".join(each.content for each in found) == b"12345"


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Łukasz Żółć.pdf", "cp852"),
        ("Michał Wiśniewski.pdf", "cp1250"),
        ("Jürgen Weiß.pdf", "cp850"),
        ("Hélène Muñoz.pdf", "cp850"),
        ("Łukasz Żółć.pdf", "utf-8"),
    ],
)
def test_member_names_are_read_from_an_unstated_code_page(name, encoding):
    raw = name.encode(encoding)
    packed = archive([("#" * len(raw), b"cv")]).replace(b"#" * len(raw), raw)
    assert list(unpack([("a.zip", packed)])) == [Source(f"a.zip/{name}", b"cv")]


def test_member_paths_are_plain_labels_and_never_reach_the_disk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    packed = archive([("../up.pdf", b"1"), ("/root.pdf", b"2"), ("win\\cv.pdf", b"3"), ("z\u0307.pdf", b"4")])
    assert paths(unpack([("a.zip", packed)])) == ["a.zip/root.pdf", "a.zip/up.pdf", "a.zip/win/cv.pdf", "a.zip/ż.pdf"]
    assert not list(tmp_path.iterdir())


def test_a_locked_or_damaged_member_does_not_stop_the_rest():
    packed = bytearray(archive([("a.pdf", b"first"), ("b.pdf", b"second"), ("c.pdf", b"third")], zipfile.ZIP_STORED))
    packed[packed.index(b"PK\x01\x02") + 8] |= 1  # the first member's password flag
    assert reasons(unpack([("x.zip", bytes(packed).replace(b"second", b"broken"))])) == {
        "x.zip/a.pdf": "It is locked with the archive's password.",
        "x.zip/b.pdf": "It is damaged inside the archive.",
        "x.zip/c.pdf": None,
    }


@pytest.mark.parametrize(
    ("content", "reason"),
    [(b"not a zip", "damaged"), (archive([]), "no files"), (archive([("a", "b")], zipfile.ZIP_BZIP2), "unusual")],
    ids=["damaged", "empty", "bzip2"],
)
def test_an_unusable_archive_is_reported(content, reason):
    (problem,) = unpack([("a.zip", content)])
    assert reason in problem.reason


def test_archives_open_three_deep_and_no_deeper():
    packed = archive([("cv.pdf", b"cv")])
    for name in ("d.zip", "c.zip", "b.zip"):
        packed = archive([(name, packed), ("cv.pdf", b"cv")])
    found = reasons(unpack([("a.zip", packed)]))
    assert found["a.zip/b.zip/c.zip/cv.pdf"] is None
    assert "nested" in found["a.zip/b.zip/c.zip/d.zip"]


def test_documents_have_a_lower_size_limit_than_tables(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_DOCUMENT_BYTES", 5)
    given = put(tmp_path, "big.pdf", "big.csv")
    (tmp_path / "a.zip").write_bytes(archive([("big.pdf", "123456")]))
    found = reasons(walk([*given, tmp_path / "a.zip"]))
    assert [path for path, reason in found.items() if reason and "limit" in reason] == ["big.pdf", "a.zip/big.pdf"]


def test_an_archive_that_unpacks_out_of_all_proportion_is_refused_unread(monkeypatch):
    monkeypatch.setattr(sources, "MAX_DOCUMENT_BYTES", 1000)
    (problem,) = unpack([("a.zip", archive([("rows.csv", bytes(5_000_000))]))])
    assert (problem.path, "unpacks to over" in problem.reason) == ("a.zip", True)


def test_nested_archives_share_one_limit_on_members(monkeypatch):
    monkeypatch.setattr(sources, "MAX_MEMBERS", 5)
    inner = archive([("1.pdf", b"1"), ("2.pdf", b"2")])
    found = reasons(unpack([("a.zip", archive([("b.zip", inner), ("c.zip", inner)]))]))
    assert found == {"a.zip/b.zip/1.pdf": None, "a.zip/b.zip/2.pdf": None, "a.zip/c.zip": found["a.zip/c.zip"]}
    assert "more than 5 files" in found["a.zip/c.zip"]
