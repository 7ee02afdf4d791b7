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
from sentence_transformers.util import batch_to_device

from matcher.arrays import Floats
from matcher.encoding.segments import Segmenting
from matcher.encoding.tokens import Tokens
from matcher.errors import MatcherError
from matcher.hardware import halved, has_bfloat16

SEGMENTS_FOR_A_POOL = 5000
LONG_SEGMENT = 256
TOKENS_PER_BATCH = {"cpu": 2048, "cuda": 131_072}


class Backbone:
    """A sentence-transformers model on one device."""

    def __init__(self, model: SentenceTransformer, device: str) -> None:
        self._model = model.eval()
        self._tokens = Tokens(model)
        self._batch_tokens = TOKENS_PER_BATCH[model.device.type]
        self._all_cards = device == "cuda" and torch.cuda.device_count() > 1
        self._pool: Any = None
        self._in_use = Lock()  # browser tabs are threads, and a tokenizer serves one at a time

    def cut(self, texts: Sequence[str], segmenting: Segmenting) -> list[list[str]]:
        """Return each text's segments."""
        with self._in_use:
            return segmenting.cut(texts, self._tokens.count, self._tokens.room)

    def embed(self, texts: Sequence[str], segmenting: Segmenting) -> list[Floats]:
        """Return a segments-by-width matrix for each text, encoding a repeated segment once."""
        rows: dict[str, int] = {}
        documents = [[rows.setdefault(segment, len(rows)) for segment in cut] for cut in self.cut(texts, segmenting)]
        while True:
            try:
                with self._in_use:
                    vectors = self._encode(list(rows))
                return [vectors[document] for document in documents]
            except torch.OutOfMemoryError as error:
                self._batch_tokens = halved(self._batch_tokens, error)

    @torch.no_grad()
    def _encode(self, segments: list[str]) -> Floats:
        model = self._model
        if self._all_cards and len(segments) >= SEGMENTS_FOR_A_POOL and self._pool is None:
            self._pool = model.start_multi_process_pool()
            atexit.register(model.stop_multi_process_pool, self._pool)
        if self._pool or not self._tokens.suffice:
            size = max(1, self._batch_tokens // min(self._tokens.room, LONG_SEGMENT))
            return np.asarray(model.encode(segments, batch_size=size, pool=self._pool, show_progress_bar=False))
        order, batches = self._tokens.batches(segments, self._batch_tokens)
        parts = [model(batch_to_device(batch, model.device))["sentence_embedding"].half() for batch in batches]
        vectors: Floats = torch.cat(parts).cpu().numpy()[np.argsort(order)]
        return vectors


@lru_cache(maxsize=2)
def load_backbone(name: str, device: str) -> Backbone:
    """Load a model by its Hugging Face name or from a folder, going online only if it is not at hand."""
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    for library in ("huggingface_hub", "sentence_transformers"):
        logging.getLogger(library).setLevel(logging.ERROR)

    def load(offline: bool) -> Backbone:
        plain = {"attn_implementation": "eager"} if device == "cpu" else {}  # quicker there, for short segments
        model = SentenceTransformer(name, device=device, local_files_only=offline, model_kwargs=plain)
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
