"""Where the workspace and the screens are."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent.parent
_INSTALLED = (_PACKAGE / "_app").is_dir()

APP_SCRIPT = (_PACKAGE / "_app" if _INSTALLED else _PACKAGE.parent) / "app.py"


def default_home() -> Path:
    """Return MATCHER_HOME, or else the checkout, or else the platform's folder for user data."""
    if home := os.environ.get("MATCHER_HOME"):
        return Path(home)
    return platformdirs.user_data_path("Matcher", appauthor=False) if _INSTALLED else _PACKAGE.parent
