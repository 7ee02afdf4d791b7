"""Locks between processes. The system frees a dead process's locks, so a held lock also proves life."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import count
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

    @contextmanager
    def one_of(self, family: str) -> Iterator[None]:
        """Hold the first free lock of family-1, family-2 and so on, for work that many may do at once."""
        for number in count(1):
            try:
                taken = self.named(f"{family}-{number}", timeout=0).acquire()
            except Timeout:
                continue
            with taken:
                yield
            return

    def held(self, pattern: str, but: Collection[str] = ()) -> list[str]:
        """Return the names that match a glob, and that somebody is working under."""
        names = [path.stem for path in self._folder.glob(f"{pattern}.lock")]
        return [name for name in names if name not in but and self.is_held(name)]

    def is_held(self, name: str) -> bool:
        """Tell whether somebody is working under this lock."""
        try:
            # The short wait tells a real holder from another caller of this method.
            with self.named(name, timeout=0.05):
                return False
        except Timeout:
            return True
