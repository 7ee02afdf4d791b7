"""Where the workspace and the screens are."""

import os
from pathlib import Path

import platformdirs

from matcher.errors import MatcherError
from matcher.store.forwarding import forwarded
from matcher.store.layout import DATABASE
from matcher.store.synced import exposure

_PACKAGE = Path(__file__).resolve().parent.parent
_INSTALLED = (_PACKAGE / "_app").is_dir()

APP_SCRIPT = (_PACKAGE / "_app" if _INSTALLED else _PACKAGE.parent) / "app.py"


def find_home(folder: str | os.PathLike[str] | None = None) -> Path:
    """Return the workspace that a folder holds or has forwarded, or else the default one."""
    if not folder:
        return default_home()
    home = Path(folder).expanduser().resolve()
    destination = forwarded(home)
    return destination if destination and not (home / DATABASE).exists() else home


def default_home() -> Path:
    """Return MATCHER_HOME, or else the checkout, or else the platform's folder for user data.

    A synced or network folder is returned only if the user chose it, or it holds a workspace already.
    """
    if chosen := chosen_home():
        return find_home(chosen)
    for home in [_user_data()] if _INSTALLED else [_PACKAGE.parent, _user_data()]:
        if destination := forwarded(home):
            return destination
        if (home / DATABASE).exists() or not exposure(home):
            return home
    return local_home()


def chosen_home() -> str:
    """Return the folder that the user has named, if any."""
    return os.environ.get("MATCHER_HOME", "")


def local_home() -> Path:
    """Return the platform's folder for user data, provided that it stays on this computer."""
    home = _user_data()
    if place := exposure(home):
        raise MatcherError(
            f"Matcher knows no local folder for the workspace, as {home} is in {place}; set MATCHER_HOME to one."
        )
    return home


def _user_data() -> Path:
    return platformdirs.user_data_path("Matcher", appauthor=False).resolve()
