"""Text to token numbers, straight from a model's own tokenizer. The wrappers around it cannot keep a GPU busy."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from torch import Tensor

from matcher.arrays import Ints

PROBE = [" Zażółć  C++\nand SQL. ", "a"]
NO_LIMIT = 1_000_000  # a static embedding gives its limit as infinity


class Tokens:
    """Counts and batches on every core, for one caller at a time."""

    def __init__(self, model: SentenceTransformer) -> None:
        self._limit: int = min(model.max_seq_length or 512, NO_LIMIT)
        self._wrapper = model.tokenizer
        self._tokenizer: Any = getattr(model.tokenizer, "backend_tokenizer", None)
        self.room: int = self._limit - len(self._wrapper.encode(""))
        """How many tokens of a segment the model reads."""
        self.suffice = self._tokenizer is not None and not model.default_prompt_name and self._agree_with(model)
        """False for a model that wants more than plain token numbers: a prompt, say, or padding on the left."""

    def count(self, pieces: list[str]) -> list[int]:
        """Return the number of tokens in each piece of text."""
        if not self.suffice:
            return [len(self._wrapper.encode(piece, add_special_tokens=False)) for piece in pieces]
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        return list(map(len, self._tokenizer.encode_batch_fast(pieces, add_special_tokens=False)))

    def batches(self, segments: list[str], tokens: int) -> tuple[Ints, Iterator[dict[str, Tensor]]]:
        """Return the order of the segments, longest first, and the model's input for so many tokens at a time."""
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self._limit)
        ids = [encoding.ids for encoding in self._tokenizer.encode_batch_fast(segments)]
        order = np.argsort([-len(row) for row in ids], kind="stable")
        return order, self._padded([ids[at] for at in order], tokens)

    def _agree_with(self, model: SentenceTransformer) -> bool:
        ours = next(self.batches(PROBE, 2 * self._limit)[1])
        return torch.equal(ours["input_ids"], model.preprocess(PROBE)["input_ids"])

    def _padded(self, ids: list[list[int]], tokens: int) -> Iterator[dict[str, Tensor]]:
        lengths = np.array([len(row) for row in ids])
        start = 0
        while start < len(ids):
            end = start + max(1, tokens // lengths[start])
            mask = np.arange(lengths[start]) < lengths[start:end, None]
            block = np.full(mask.shape, self._wrapper.pad_token_id or 0)
            block[mask] = np.fromiter(chain.from_iterable(ids[start:end]), int)
            yield {"input_ids": torch.from_numpy(block), "attention_mask": torch.from_numpy(mask.astype(int))}
            start = end
