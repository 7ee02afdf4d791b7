import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import StaticEmbedding
from transformers import AutoTokenizer

from matcher import MatcherError
from matcher.encoding.backbone import Backbone, load_backbone
from matcher.encoding.embedder import Embedder
from matcher.encoding.segments import Chunks, Encoding, Paragraphs
from matcher.intake.cleaning import tidy


def count_words(pieces):
    return [len(piece.split()) for piece in pieces]


def test_chunks_of_several_lengths_are_concatenated_up_to_the_limit():
    assert Chunks((4, 2), 5).cut(["abcdefg"], count_words, 99) == [["abcd", "efg", "ab", "cd", "ef"]]


def test_paragraphs_are_cut_at_the_coarsest_boundary_that_fits():
    text = "a b c\n\nd e\nf g\n\n- h i j\n- k l m\n\nn o p. q r s t"
    expected = ["a b c", "d e\nf g", "- h i j", "- k l m", "n o p.", "q r s t"]
    assert Paragraphs(4).cut([text, "u", text], count_words, 99) == [expected, ["u"], expected]


@given(st.text("ab .\n", min_size=1).map(tidy).filter(bool), st.integers(1, 9))
def test_paragraphs_keep_every_word_and_fit_the_limit(text, limit):
    (segments,) = Paragraphs(100).cut([text], count_words, limit)
    assert {word.strip(".") for word in " ".join(segments).split()} == {word.strip(".") for word in text.split()}
    assert max(count_words(segments)) <= limit


def test_each_distinct_text_is_embedded_once(workspace, tiny_backbone, write, monkeypatch):
    seen, embed = [], Backbone.embed
    monkeypatch.setattr(Backbone, "embed", lambda self, texts, how: seen.extend(texts) or embed(self, texts, how))
    workspace.import_files(write("people.csv", "candidate_id,resume\na,python\nb,java\nc,python\n"))
    embedder = Embedder(workspace.database, Encoding(str(tiny_backbone), Paragraphs(32)))
    digests = workspace.corpus.digests()
    first, again = embedder.documents(digests), embedder.documents(digests[1:])
    assert seen.count("python") == seen.count("java") == 1
    np.testing.assert_array_equal(first.segments[1:], again.segments)


@pytest.mark.parametrize("prompt", [None, "java: "])
def test_vectors_are_those_of_the_library(tiny_backbone, prompt):
    options = {"prompts": {"text": prompt}, "default_prompt_name": "text"} if prompt else {}
    model = SentenceTransformer(str(tiny_backbone), device="cpu", **options)
    texts = ["python", "sql and java " * 100, "nurse", "python", *(" ".join(["sales"] * n) for n in range(1, 90))]
    expected = model.encode(texts)
    np.testing.assert_allclose(
        np.concatenate(Backbone(model, "cpu").embed(texts, Chunks((5000,), 1))), expected, atol=2e-3
    )


def test_a_static_embedding_can_be_the_backbone(tiny_backbone, tmp_path):
    static = StaticEmbedding(AutoTokenizer.from_pretrained(tiny_backbone), embedding_dim=8)
    SentenceTransformer(modules=[static], device="cpu").save(str(tmp_path), create_model_card=False)
    (vectors,) = load_backbone(str(tmp_path), "cpu").embed(["python and sql\n\njava"], Paragraphs(3))
    assert vectors.shape == (2, 8)


def test_a_missing_model_is_explained(workspace, tmp_path):
    with pytest.raises(MatcherError, match="not a folder that holds"):
        Embedder(workspace.database, Encoding(str(tmp_path), Paragraphs(32))).text("python")
