"""Embed each distinct text once, and serve it from the workspace ever after."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
from filelock import Timeout

from matcher.arrays import Documents, Floats
from matcher.encoding.segments import Encoding
from matcher.hardware import choose_device
from matcher.intake.records import digest
from matcher.progress import Progress, silent
from matcher.store.database import Database
from matcher.store.vectors import load_vectors, save_vectors, stored_digests

TEXTS_PER_SAVE, TEXTS_PER_LOAD = 24, 2000
PADDING_TEXT = "[PAD]"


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

    def documents(self, texts: Iterable[str]) -> Documents:
        """Return the texts' vectors in order, embedding what is missing."""
        keyed = [(digest(text), text) for text in texts]
        self._embed_missing(dict(keyed))
        vectors = load_vectors(self.database, self.encoding.key, dict(keyed))
        return Documents.of([vectors[key] for key, _ in keyed])

    def summaries(self, records: pd.DataFrame) -> tuple[Floats, Floats]:
        """Return the mean and the first segment of each of some jobs or candidates, never holding all segments."""
        means, firsts = [], []
        for start in range(0, len(records), TEXTS_PER_LOAD):
            documents = self.documents(records["text"].iloc[start : start + TEXTS_PER_LOAD])
            means.append(documents.means())
            firsts.append(documents.segments[documents.starts])
        return np.concatenate(means), np.concatenate(firsts)

    def padding(self) -> Floats:
        """Return the vector with which the paper fills up short documents."""
        vector: Floats = self.documents([PADDING_TEXT]).segments[0]
        return vector

    def embed(self, texts: Iterable[str]) -> int:
        """Embed what is missing, saving as it goes, and return how many texts that was."""
        return self._embed_missing({digest(text): text for text in texts})

    def _embed_missing(self, texts: dict[str, str]) -> int:
        missing = self.missing(texts)
        queue = [(key, text) for key, text in texts.items() if key in missing]
        if len(queue) > TEXTS_PER_SAVE:
            self._embed_in_turn(queue)
        elif queue:  # a pasted job must not wait behind a whole import
            self.progress("Loading the language model", 0, 1)
            self._save(queue)
        return len(queue)

    def _embed_in_turn(self, queue: list[tuple[str, str]]) -> None:
        """Work through a long queue, or watch it shrink while another process does the same texts."""
        total = len(queue)
        self.progress("Loading the language model", 0, 1)
        while queue:
            with (
                suppress(Timeout),
                self.database.locks.named(f"embed-{digest(self.encoding.key)}", timeout=1),
            ):
                queue = self._still_missing(queue)
                for start in range(0, len(queue), TEXTS_PER_SAVE):
                    self._save(queue[start : start + TEXTS_PER_SAVE])
                    self.progress("Embedding", min(total, total - len(queue) + start + TEXTS_PER_SAVE), total)
                return
            queue = self._still_missing(queue)
            self.progress("Embedding", total - len(queue), total)

    def _still_missing(self, queue: list[tuple[str, str]]) -> list[tuple[str, str]]:
        missing = self.missing(key for key, _ in queue)
        return [item for item in queue if item[0] in missing]

    def _save(self, batch: Sequence[tuple[str, str]]) -> None:
        from matcher.encoding.backbone import load_backbone  # takes seconds to import

        # The padding rides along, so that training never loads the backbone for that one word.
        keys, texts = zip(*batch, (digest(PADDING_TEXT), PADDING_TEXT), strict=True)
        backbone = load_backbone(self.encoding.backbone, choose_device(self.device).name)
        vectors = backbone.embed(texts, self.encoding.segmenting)
        save_vectors(self.database, self.encoding.key, dict(zip(keys, vectors, strict=True)))
