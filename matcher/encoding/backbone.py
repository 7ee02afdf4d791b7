"""The frozen, pretrained sentence encoder."""

import atexit
import logging
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import torch
import transformers
from sentence_transformers import SentenceTransformer

from matcher.arrays import Floats
from matcher.encoding.segments import Segmenting
from matcher.errors import MatcherError
from matcher.hardware import halved, has_bfloat16

SEGMENTS_FOR_A_POOL = 5000


class Backbone:
    """A sentence-transformers model on one device."""

    def __init__(self, model: SentenceTransformer, device: str) -> None:
        self._model = model
        self._batch_size = 32 if device == "cpu" else 256
        self._all_cards = device == "cuda" and torch.cuda.device_count() > 1
        self._pool: Any = None
        self._in_use = Lock()  # browser tabs are threads, and a tokenizer serves one at a time

    def cut(self, text: str, segmenting: Segmenting) -> list[str]:
        """Return a text's segments."""
        with self._in_use:
            limit = (self._model.max_seq_length or 512) - len(self._model.tokenizer.encode(""))
            return segmenting.cut(text, self._count_tokens, limit)

    def embed(self, texts: Sequence[str], segmenting: Segmenting) -> list[Floats]:
        """Return a segments-by-width matrix for each text, encoding a repeated segment once."""
        documents = [self.cut(text, segmenting) for text in texts]
        with self._in_use:
            distinct = list(dict.fromkeys(segment for document in documents for segment in document))
            vectors = self._encode(distinct)
        by_segment = dict(zip(distinct, vectors, strict=True))
        return [np.array([by_segment[segment] for segment in document]) for document in documents]

    def _encode(self, segments: list[str]) -> Floats:
        """Encode on every card that there is work for, halving the batch for as long as it does not fit."""
        if self._all_cards and len(segments) >= SEGMENTS_FOR_A_POOL and self._pool is None:
            self._pool = self._model.start_multi_process_pool()
            atexit.register(self._model.stop_multi_process_pool, self._pool)
        while True:
            try:
                return np.asarray(
                    self._model.encode(segments, batch_size=self._batch_size, pool=self._pool, show_progress_bar=False)
                )
            except torch.OutOfMemoryError as error:
                self._batch_size = halved(self._batch_size, error)

    def _count_tokens(self, pieces: list[str]) -> list[int]:
        return [len(self._model.tokenizer.encode(piece, add_special_tokens=False)) for piece in pieces]


@lru_cache(maxsize=2)
def load_backbone(name: str, device: str) -> Backbone:
    """Load a model by its Hugging Face name or from a folder, going online only if it is not at hand."""
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    for library in ("huggingface_hub", "sentence_transformers"):
        logging.getLogger(library).setLevel(logging.ERROR)

    def load(offline: bool) -> Backbone:
        model = SentenceTransformer(name, device=device, local_files_only=offline)
        return Backbone(model.to(torch.bfloat16 if has_bfloat16(device) else torch.float32), device)

    try:
        return load(offline=True)
    except Exception as error:  # the libraries raise many kinds for a missing or partial model
        if Path(name).is_absolute():
            raise MatcherError(f"{name} is not a folder that holds a sentence-transformers model.") from error
    try:
        return load(offline=False)
    except Exception as error:
        raise MatcherError(
            f"The model {name} is not on this computer and could not be downloaded: check its name and "
            "connect to the internet once, or copy the model here and set MATCHER_BACKBONE to its folder."
        ) from error
