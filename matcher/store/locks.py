"""Locks between processes. The system frees a dead process's locks, so a held lock also proves life."""

from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout


class Locks:
    """The named locks of one workspace."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, exist_ok=True)
        self._folder = folder

    def named(self, name: str, timeout: float = -1) -> BaseFileLock:
        """Return a lock to use in a `with` block. By default it waits for as long as it takes."""
        return FileLock(self._folder / f"{name}.lock", timeout=timeout, mode=0o600)

    def is_held(self, name: str) -> bool:
        """Tell whether somebody is working under this lock."""
        try:
            # The short wait tells a real holder from another caller of this method.
            with self.named(name, timeout=0.05):
                return False
        except Timeout:
            return True
