"""Embed each distinct text once, and serve it from the workspace ever after. Texts are named by their digests."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from filelock import Timeout

from matcher.arrays import Documents, Floats
from matcher.encoding.segments import Encoding
from matcher.errors import MatcherError
from matcher.hardware import choose_device
from matcher.intake.records import digest
from matcher.progress import Progress, silent
from matcher.store.corpus import load_texts
from matcher.store.database import Database
from matcher.store.vectors import PADDING_TEXT, load_vectors, save_vectors, stored_digests

TEXTS_PER_SAVE = {"cpu": 32, "cuda": 1024}
TEXTS_PER_LOAD = 2000
SHORT_QUEUE = 400


@dataclass(frozen=True)
class Embedder:
    """The vector cache of one encoding. The backbone is loaded only when a text is missing from it."""

    database: Database
    encoding: Encoding
    progress: Progress = silent
    device: str | None = None

    def missing(self, digests: Iterable[str]) -> set[str]:
        """Return the digests that have no vectors yet."""
        wanted = set(digests)
        return wanted - stored_digests(self.database, self.encoding.key, wanted)

    def documents(self, digests: Iterable[str]) -> Documents:
        """Return the vectors of some stored texts, in order."""
        digests = list(digests)
        vectors = load_vectors(self.database, self.encoding.key, digests)
        if missing := [key for key in digests if key not in vectors]:
            self.embed(missing)
            vectors |= load_vectors(self.database, self.encoding.key, missing)
        if len(vectors) < len(set(digests)):
            raise MatcherError("A résumé was changed or erased while it was being read; try again.")
        return Documents.of([vectors[key] for key in digests])

    def text(self, text: str) -> Documents:
        """Return the vectors of a text that need not be stored, such as a pasted advert."""
        if self.missing([key := digest(text)]):
            save_vectors(self.database, self.encoding.key, self._encode({key: text}), any_text=True)
        return self.documents([key])

    def padding(self) -> Floats:
        """Return the vector with which the paper fills up short documents."""
        vector: Floats = self.text(PADDING_TEXT).segments[0]
        return vector

    def embed(self, digests: Iterable[str], urgent: Callable[[], Iterable[str]] = tuple) -> int:
        """Embed what is missing, saving as it goes, and return how many texts that was. `urgent` jumps the queue."""
        queue = self._still_missing(dict.fromkeys(digests))
        total = len(queue)
        if total:
            self.progress("Loading the language model", 0, 1)
        if total <= SHORT_QUEUE:  # one job's applicants must not wait behind a whole import
            self._work_through(queue, total, urgent)
        while queue:  # another process may be doing the same texts; if so, watch the queue shrink
            with suppress(Timeout), self.database.locks.named(f"embed-{digest(self.encoding.key)}", timeout=1):
                self._work_through(queue, total, urgent)
            queue = self._still_missing(queue)
            self.progress("Embedding", total - len(queue), total)
        return total

    def _work_through(self, queue: dict[str, None], total: int, urgent: Callable[[], Iterable[str]]) -> None:
        while queue:
            size = TEXTS_PER_SAVE[choose_device(self.device).name.partition(":")[0]]
            batch = [key for key in dict.fromkeys(urgent()) if key in queue][:size] or list(islice(queue, size))
            if texts := load_texts(self.database, self.missing(batch)):
                save_vectors(self.database, self.encoding.key, self._encode(texts))
            if len(queue) == total:
                self.padding()  # now, so that training never loads the backbone for that one word
            for key in batch:
                del queue[key]
            self.progress("Embedding", total - len(queue), total)

    def _still_missing(self, queue: dict[str, None]) -> dict[str, None]:
        missing = self.missing(queue)
        return {key: None for key in queue if key in missing}

    def _encode(self, texts: Mapping[str, str]) -> dict[str, Floats]:
        from matcher.encoding.backbone import load_backbone  # takes seconds to import

        backbone = load_backbone(self.encoding.backbone, choose_device(self.device).name)
        keys = sorted(texts)
        return dict(zip(keys, backbone.embed([texts[key] for key in keys], self.encoding.segmenting), strict=True))
