"""Text to token numbers, straight from a model's own tokenizer. The wrappers around it cannot keep a GPU busy."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from torch import Tensor

from matcher.arrays import Ints

PROBE = [" Zażółć  C++\nand SQL. ", "a"]


class Tokens:
    """Counts and batches on every core, for one caller at a time."""

    def __init__(self, model: SentenceTransformer) -> None:
        self._limit: int = model.max_seq_length or 512
        self._padding: int = model.tokenizer.pad_token_id or 0
        self._tokenizer = model.tokenizer.backend_tokenizer
        self.room: int = self._limit - self._tokenizer.num_special_tokens_to_add(False)
        """How many tokens of a segment the model reads."""
        ours, theirs = next(self.batches(PROBE, 2 * self._limit)[1]), model.preprocess(PROBE)
        self.suffice = not model.default_prompt_name and torch.equal(ours["input_ids"], theirs["input_ids"])
        """False for a model that also wants a prompt, say, or padding on the left."""

    def count(self, pieces: list[str]) -> list[int]:
        """Return the number of tokens in each piece of text."""
        self._tokenizer.no_padding()  # the model's own calls leave their settings behind
        self._tokenizer.no_truncation()
        return list(map(len, self._tokenizer.encode_batch_fast(pieces, add_special_tokens=False)))

    def batches(self, segments: list[str], tokens: int) -> tuple[Ints, Iterator[dict[str, Tensor]]]:
        """Return the order of the segments, longest first, and the model's input for so many tokens at a time."""
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self._limit)
        ids = [encoding.ids for encoding in self._tokenizer.encode_batch_fast(segments)]
        order = np.argsort([-len(row) for row in ids], kind="stable")
        return order, self._padded([ids[at] for at in order], tokens)

    def _padded(self, ids: list[list[int]], tokens: int) -> Iterator[dict[str, Tensor]]:
        lengths = np.array([len(row) for row in ids])
        start = 0
        while start < len(ids):
            end = start + max(1, tokens // lengths[start])
            mask = np.arange(lengths[start]) < lengths[start:end, None]
            block = np.full(mask.shape, self._padding)
            block[mask] = np.fromiter(chain.from_iterable(ids[start:end]), int)
            yield {"input_ids": torch.from_numpy(block), "attention_mask": torch.from_numpy(mask.astype(int))}
            start = end
