"""Stand-ins for what would take hours or a download. They cost the same to compute with, and mean nothing."""

from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer
from transformers import AutoModel, BertConfig, BertTokenizer

from matcher import Workspace
from matcher.arrays import unit
from matcher.encoding.embedder import TEXTS_PER_LOAD, Embedder
from matcher.intake.records import digest
from matcher.siamese.recipes import make_recipe
from matcher.store.corpus import load_texts
from matcher.store.vectors import PADDING_TEXT, save_vectors

WIDTHS = {"paper": 512, "tuned": 384}
CHARACTERS_PER_SEGMENT = {"paper": 1024, "tuned": 450}
BACKBONE_SHAPES = {"paper": (768, 3072, 128), "tuned": (384, 1536, 512)}  # width, feed-forward width, tokens


def fill_vectors(workspace: Workspace, recipe: str) -> None:
    """Give each text that has no vectors as many random ones as it would get real ones."""
    encoding, random = make_recipe(recipe).encoding, np.random.default_rng(0)
    missing = sorted(Embedder(workspace.database, encoding).missing(workspace.corpus.digests()))
    for start in range(0, len(missing), TEXTS_PER_LOAD):
        texts = load_texts(workspace.database, missing[start : start + TEXTS_PER_LOAD]) | {digest(PADDING_TEXT): "."}
        counts = {key: -(-len(text) // CHARACTERS_PER_SEGMENT[recipe]) for key, text in texts.items()}
        shapes = {
            key: (min(count, 15) if recipe == "paper" else count, WIDTHS[recipe]) for key, count in counts.items()
        }
        vectors = {key: unit(random.standard_normal(shape, np.float32)) for key, shape in shapes.items()}
        save_vectors(workspace.database, encoding.key, vectors, any_text=True)


def random_backbone(recipe: str, texts: list[str], folder: Path) -> str:
    """Save an untrained six-layer encoder of the real backbone's shape, and return where it is."""
    width, feedforward, tokens = BACKBONE_SHAPES[recipe]
    tokenizer = BertTokenizer(model_max_length=tokens).train_new_from_iterator(texts, 4000)
    config = BertConfig(
        vocab_size=len(tokenizer), hidden_size=width, intermediate_size=feedforward, num_hidden_layers=6
    )
    for part in tokenizer, AutoModel.from_config(config):
        part.save_pretrained(folder / "parts")
    SentenceTransformer(str(folder / "parts"), device="cpu").save(str(folder / "model"), create_model_card=False)
    return str(folder / "model")
