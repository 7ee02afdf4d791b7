"""Where a workspace is made by default, and moving one out of a synced folder."""

import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import PurePosixPath, PureWindowsPath
from types import SimpleNamespace

import platformdirs
import psutil
import pytest
from browsing import CHECKOUT, checked_page, click, see, serving, settle  # noqa: F401
from crashes import records
from playwright.sync_api import expect
from test_faults import JOB, disk_full_at, posix_only

from matcher import MatcherError, Workspace
from matcher.cli import main
from matcher.store import location, moving
from matcher.store.synced import exposure, is_on_network
from matcher.store.tasks import enqueue

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only there does a variable set the user's folder")


@pytest.fixture
def user(tmp_path, monkeypatch):
    """A user's home folder, with no MATCHER_HOME. Matcher's folder for user data is its 'data/Matcher'."""
    home = tmp_path / "box"  # named like a sync program's folder, which it is not
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    monkeypatch.setattr(platformdirs, "user_data_path", lambda name, **_: home / "data" / name)
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    monkeypatch.delenv("MATCHER_HOME", raising=False)
    return home


def check_out(folder, monkeypatch):
    (folder / "models").mkdir(parents=True, exist_ok=True)
    (folder / "models/README.md").touch()
    monkeypatch.setattr(location, "_PACKAGE", folder / "matcher")
    return folder


@pytest.fixture
def synced(templates, user, monkeypatch):
    """A trained workspace in a checkout in OneDrive."""
    checkout = check_out(shutil.copytree(templates / "trained", user / "OneDrive/matcher"), monkeypatch)
    (checkout / "aliases.toml").write_text('names = ["Airflow"]')
    return Workspace()


def files_in(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(path.as_posix() for path in paths if path.suffix != ".lock")


def mount(monkeypatch, *mounts):
    fields = ("device", "mountpoint", "fstype", "opts")
    listed = [SimpleNamespace(**dict(zip(fields, each, strict=True))) for each in mounts]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: listed)


@pytest.mark.parametrize(
    ("folder", "mark", "place"),
    [
        ("OneDrive - Contoso/Documents", "", "OneDrive"),
        ("Contoso/HR", "Contoso/HR/.849C9593-D756-4E56-8D6E-42412F2A707B", "OneDrive"),
        ("Library/Mobile Documents/com~apple~CloudDocs", "", "iCloud Drive"),
        ("Desktop", "Library/Mobile Documents/com~apple~CloudDocs/Desktop", "iCloud Drive"),
        ("Documents/work", "Library/Mobile Documents/com~apple~CloudDocs/Documents", "iCloud Drive"),
        ("Library/CloudStorage/Egnyte-acme", "", "a synced folder"),
        ("Dropbox (Personal)", "", "Dropbox"),
        ("My Drive", "", "Google Drive"),
        ("G/Mój dysk", "G/.shortcut-targets-by-id", "Google Drive"),
        ("Chmura/praca", "Chmura/.sync_4f2a.db", "Nextcloud"),
        ("Documents", "Library/Mobile Documents/com~apple~CloudDocs/Notes", ""),
        ("code", ".dropbox", ""),
        ("code/dropbox-clone", "", ""),
    ],
)
def test_a_new_workspace_avoids_a_synced_checkout(user, monkeypatch, folder, mark, place):
    checkout = check_out(user / folder / "matcher", monkeypatch)
    if mark:
        (user / mark).parent.mkdir(parents=True, exist_ok=True)
        (user / mark).touch()
    assert exposure(checkout) == place
    workspace = Workspace()
    assert workspace.home == (user / "data/Matcher" if place else checkout)
    assert (workspace.reason_to_move(), (checkout / "matcher.db").exists()) == ("", not place)


def test_onedrive_is_known_by_its_variable(user, monkeypatch):
    monkeypatch.setenv("OneDriveCommercial", str(user / "Firma"))
    assert exposure(user / "Firma/matcher") == "OneDrive"


@pytest.mark.parametrize(
    ("folder", "expected"),
    [
        *((PureWindowsPath(path), True) for path in (r"\\server\hr\m", r"\\?\UNC\server\hr\m", r"H:\m")),
        *((PureWindowsPath(path), False) for path in (r"C:\m", r"\\?\C:\m")),
        *((PurePosixPath(path), True) for path in ("/home/m", "/mnt/hr/m", "/mnt/ssh", "/Volumes/ssh/m")),
        *((PurePosixPath(path), False) for path in ("/homework", "/home/disk/m")),
    ],
)
def test_network_folders_are_known(monkeypatch, folder, expected):
    mount(
        monkeypatch,
        ("C:\\", "C:\\", "NTFS", "rw,fixed"),
        ("H:\\", "H:\\", "NTFS", "rw,remote"),
        ("/dev/sda", "/", "ext4", "rw"),
        ("systemd-1", "/home", "autofs", "rw"),
        ("nas:/home", "/home", "nfs4", "rw"),
        ("/dev/sdb", "/home/disk", "ext4", "rw"),
        ("//nas/hr", "/mnt/hr", "cifs", "rw"),
        ("nas:", "/mnt/ssh", "fuse.sshfs", "rw"),
        ("jo@nas:/", "/Volumes/ssh", "macfuse", "rw"),
    )
    assert is_on_network(folder) == expected


def test_with_no_local_folder_the_user_is_asked_for_one(user, monkeypatch):
    check_out(user / "matcher", monkeypatch)
    mount(monkeypatch, ("nas:/home", str(user), "nfs", "rw"))
    with pytest.raises(MatcherError, match="network folder; set MATCHER_HOME"):
        Workspace()
    assert not list(user.rglob("matcher.db"))


def test_the_users_choice_stands(synced, monkeypatch):
    monkeypatch.setenv("MATCHER_HOME", str(synced.home))
    assert (Workspace().home, Workspace().reason_to_move()) == (synced.home, "")
    with pytest.raises(MatcherError, match="MATCHER_HOME"):
        Workspace().move()


def test_a_move_takes_everything_and_is_found_again(synced, user, capsys):
    before, ranking, files = records(synced.home), synced.rank(JOB), files_in(synced.home)
    assert synced.reason_to_move() == "OneDrive"
    assert main(["move"]) == 0
    moved = Workspace()
    assert moved.home == Workspace(synced.home).home == synced.move().home == user / "data/Matcher"
    assert records(moved.home) == before
    assert moved.rank(JOB).equals(ranking)
    assert files_in(moved.home) == [name for name in files if name != "models/README.md"]
    with pytest.raises(MatcherError, match="has been moved"):
        synced.set_blind(True)
    assert files_in(synced.home) == ["models/README.md", "moved.json"]
    assert main(["move"]) == 1
    assert "nothing was moved" in capsys.readouterr().err


def test_a_move_leaves_what_is_not_a_run(synced):
    (own := synced.home / "models/my_backbone").mkdir()
    synced.move()
    assert own.exists()


def test_a_move_leaves_another_workspace_alone(synced, user):
    other = Workspace(user / "data/Matcher")
    assert synced.move().home == Workspace().home == user / "data/Matcher-2"
    assert (other.status().candidates, Workspace().status().candidates) == (0, 200)


def test_nor_does_it_take_one_that_turns_up_meanwhile_for_its_own(synced, user, monkeypatch):
    copy = moving._copy
    monkeypatch.setattr(moving, "_copy", lambda *given: (copy(*given), Workspace(user / "data/Matcher")))
    with pytest.raises(MatcherError, match="cannot be written"):
        synced.move()
    assert (Workspace().home, Workspace().status().candidates) == (synced.home, 200)
    assert files_in(user / "data") == ["Matcher/matcher.db"]


def test_no_move_while_work_is_under_way(synced, user):
    for lock in ("import", "training-1", "embed-0a"):
        with synced.database.locks.named(lock), pytest.raises(MatcherError, match="busy"):
            synced.move()
    enqueue(synced.database, "project", {})
    with pytest.raises(MatcherError, match="busy"):
        synced.move()
    assert not (user / "data").exists()


@posix_only
def test_a_move_to_a_full_disk_changes_nothing(synced, user):
    files = files_in(synced.home)
    with disk_full_at(100_000), pytest.raises(MatcherError, match="disk is not full"):
        synced.move()
    assert (files_in(synced.home), files_in(user / "data")) == (files, [])
    assert synced.move().status().candidates == 200


def test_a_write_that_waited_for_a_move_is_refused_and_not_lost(synced, monkeypatch):
    copy, waiting = moving._copy, []

    def slowly(*given):
        waiting.extend([threads.submit(synced.set_blind, True), threads.submit(Workspace)])
        wait(waiting, timeout=0.5)
        copy(*given)

    monkeypatch.setattr(moving, "_copy", slowly)
    with ThreadPoolExecutor(2) as threads:
        moved = synced.move()
    with pytest.raises(MatcherError, match="has been moved"):
        waiting[0].result()
    assert waiting[1].result().home == moved.home


KILLED_MOVE = """
import os, signal, sys
from pathlib import Path
from matcher import Workspace
from matcher.store import location

def kill_at(event, arguments):
    if event == sys.argv[2] and sys.argv[3] in str(arguments[0]):
        os.kill(os.getpid(), signal.SIGKILL)

location._PACKAGE = Path(sys.argv[1], "matcher")
workspace = Workspace()
sys.addaudithook(kill_at)
workspace.move()
"""


@linux_only
@pytest.mark.parametrize(
    ("event", "path", "has_moved"),
    [
        ("os.mkdir", ".part", False),
        ("os.rename", "best_model", False),
        ("os.remove", "OneDrive/matcher/matcher.db", True),
        ("shutil.rmtree", "lstm-1", True),
    ],
)
def test_a_killed_move_leaves_one_whole_workspace(synced, user, event, path, has_moved):
    before, files = records(synced.home), files_in(synced.home)
    command = [sys.executable, "-c", KILLED_MOVE, synced.home, event, path]
    assert subprocess.run(command, cwd=CHECKOUT).returncode == -signal.SIGKILL
    found = Workspace()
    assert found.home == (user / "data/Matcher" if has_moved else synced.home)
    assert (records(found.home), len(found.rankers())) == (before, 6)
    assert files_in(synced.home) == (["models/README.md", "moved.json"] if has_moved else files)
    assert bool(files_in(user / "data")) == has_moved
    found.set_blind(True)


@linux_only
def test_the_app_offers_the_move_and_every_tab_follows(synced, user, page, monkeypatch):
    for name in ("matcher", "pages", ".streamlit"):
        shutil.copytree(CHECKOUT / name, synced.home / name)
    shutil.copy(CHECKOUT / "app.py", synced.home)
    monkeypatch.setattr("browsing.CHECKOUT", synced.home)
    offer, other = "Move it to this computer", page.context.browser.new_page()
    with serving("run", "app.py") as address:
        for tab in (page, other):
            tab.goto(address)
            see(tab, "Your workspace is in OneDrive")
            settle(tab)
        click(page, "Not now")
        expect(page.get_by_role("button", name=offer)).to_have_count(0)
        page.reload()
        with synced.database.locks.named("import"):
            click(page, offer)
            see(page, "move it when that has ended")
        page.get_by_role("button", name=offer).dblclick()
        see(page, "The workspace is now in")
        settle(page)
        click(other, offer)
        page.reload()
        for tab in (page, other):
            see(tab, f"Workspace: {user / 'data/Matcher'}")
            expect(tab.get_by_role("button", name=offer)).to_have_count(0)
    assert list((user / "data").iterdir()) == [user / "data/Matcher"]
    assert not (synced.home / "matcher.db").exists()
