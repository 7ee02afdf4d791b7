"""Set Matcher up in .venv and open it: `python run.py`. Run its tests: `python run.py test`."""

from __future__ import annotations  # an old Python must get as far as the message

import os
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
ENVIRONMENT = HERE / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def install(requirements: str) -> None:
    """Install a requirements file, unless it is installed as it stands."""
    wanted, record = (HERE / requirements).read_bytes(), ENVIRONMENT / requirements
    if not record.exists() or record.read_bytes() != wanted:
        print("Installing what Matcher needs. This takes a few minutes, once.", file=sys.stderr)
        venv.create(ENVIRONMENT, with_pip=True, symlinks=sys.platform != "win32")
        subprocess.run([PYTHON, "-m", "pip", "install", "-r", HERE / requirements], stdout=sys.stderr, check=True)
        record.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    """Open the app, run the tests, or pass a command on to `matcher`."""
    if sys.version_info < (3, 11):  # noqa: UP036
        print("Matcher needs Python 3.11 or later.", file=sys.stderr)
        return 1
    install("requirements.txt")
    if arguments[:1] == ["test"]:
        install("requirements-dev.txt")
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=HERE)
    environment = os.environ | {"PYTHONPATH": str(HERE)}
    return subprocess.call([PYTHON, "-m", "matcher", *(arguments or ["app"])], env=environment)


if __name__ == "__main__":
    try:
        status = main(sys.argv[1:])
    except subprocess.CalledProcessError as error:
        status = error.returncode  # pip has said why
    except KeyboardInterrupt:
        status = 0
    if status and sys.platform == "win32" and not sys.argv[1:]:
        input("Press Enter to close.")  # after a double click, the window would vanish with its message
    raise SystemExit(status)
