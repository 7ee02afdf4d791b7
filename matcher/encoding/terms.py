"""Texts as counts of their words. Each distinct text is counted once and cached, like its vectors."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from zlib import crc32

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

from matcher.arrays import Ints
from matcher.encoding.segments import without_repeats
from matcher.progress import Progress, silent
from matcher.store.corpus import load_texts
from matcher.store.database import Database
from matcher.store.terms import load_terms, save_terms, uncounted

_WORD = re.compile(r"\w+[+#]*")  # keeps C, C++ and C# apart
_NO_WORDS = np.zeros((0, 2), "<u4")
TEXTS_PER_SAVE = 500
TEXTS_PER_TABLE = 1000  # small arrays reuse their memory, where large ones must be given new


def words(text: str) -> list[str]:
    """Return a text's words in lower case, reading a repeated line or phrase once."""
    return _WORD.findall(without_repeats(text).casefold())


def count_terms(text: str) -> Ints:
    """Return a row for each distinct word: its checksum, which spares us a shared vocabulary, and its count."""
    counts = Counter(words(text))
    return np.array([[*map(crc32, map(str.encode, counts))], [*counts.values()]], "<u4").T


def count_stored(database: Database, digests: Iterable[str], progress: Progress = silent) -> None:
    """Count the words of those stored texts that have not been counted."""
    queue = uncounted(database, digests)
    for start in range(0, len(queue), TEXTS_PER_SAVE):
        progress("Counting words", start, len(queue))
        texts = load_texts(database, queue[start : start + TEXTS_PER_SAVE])
        save_terms(database, {digest: count_terms(text) for digest, text in texts.items()})


@dataclass(frozen=True)
class TermTable:
    """How often each of some texts uses each word."""

    counts: csr_array
    vocabulary: pd.Index

    @classmethod
    def of(cls, database: Database, records: pd.DataFrame, vocabulary: pd.Index | None = None) -> "TermTable":
        """Count the words of jobs or candidates: all of them, or those in another table's vocabulary."""
        digests = records["digest"].tolist()
        count_stored(database, digests)
        starts = range(0, max(len(digests), 1), TEXTS_PER_TABLE)
        tables = [cls._load(database, digests[start : start + TEXTS_PER_TABLE]) for start in starts]
        if vocabulary is None:
            vocabulary = pd.Index(pd.unique(np.concatenate([table.vocabulary for table in tables])))
        return cls(vstack([table._moved_to(vocabulary) for table in tables]), vocabulary)

    @classmethod
    def _load(cls, database: Database, digests: list[str]) -> "TermTable":
        known = load_terms(database, digests)
        rows = [known.get(digest, _NO_WORDS) for digest in digests]
        checksums, counts = np.concatenate([*rows, _NO_WORDS]).T
        columns, vocabulary = pd.factorize(checksums)
        entries = counts.astype(np.float32), columns.astype(np.int32), np.cumsum([0, *map(len, rows)], dtype=np.int32)
        return cls(csr_array(entries, (len(rows), len(vocabulary))), pd.Index(vocabulary))

    def _moved_to(self, vocabulary: pd.Index) -> csr_array:
        """Renumber the columns for another vocabulary, in place. Words that are not among those are dropped."""
        counts, columns = self.counts, vocabulary.get_indexer(self.vocabulary)
        counts.data *= (columns >= 0).take(counts.indices)
        counts.indices[:] = columns.clip(0).take(counts.indices)
        counts.eliminate_zeros()
        return csr_array((counts.data, counts.indices, counts.indptr), (counts.shape[0], max(len(vocabulary), 1)))

    def look_up(self, text: str) -> tuple[Ints, Ints]:
        """Return the columns of a text's known words, and how often it uses each."""
        checksums, counts = count_terms(text).T
        columns = self.vocabulary.get_indexer(pd.Index(checksums))
        return columns[columns >= 0], counts[columns >= 0]

    def holders(self) -> Ints:
        """Return how many of the texts use each word."""
        holders = np.zeros(self.counts.shape[1], int)
        np.add.at(holders, self.counts.indices, 1)  # bincount would first copy all the indices
        return holders
