"""Fixtures that need no download: a tiny real backbone, and workspaces that hold the sample company."""

import os
import re
import shutil

import pytest
from hypothesis import settings

from matcher import Workspace
from matcher.demo import sample_company
from matcher.intake import delivery
from matcher.intake.documents import read_document

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def company():
    return sample_company()


@pytest.fixture(scope="session")
def tiny_backbone(tmp_path_factory, company):
    """A one-layer BERT with random weights. Like a bag of words, it sees which texts share their words."""
    import torch
    from sentence_transformers import SentenceTransformer
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("backbone")
    text = " ".join([*company["job_description"], *company["candidate_resume"]]).lower()
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(re.findall(r"\w+|\S", text)))]
    tokens = {word: number for number, word in enumerate(vocabulary)}
    BertTokenizer(tokens, strip_accents=False, model_max_length=128).save_pretrained(folder / "bert")
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    BertModel(BertConfig(vocab_size=len(tokens), **sizes)).save_pretrained(folder / "bert")
    SentenceTransformer(str(folder / "bert"), device="cpu").save(str(folder / "model"), create_model_card=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MATCHER_BACKBONE", str(folder / "model"))
        yield folder / "model"


@pytest.fixture
def workspace(tmp_path, monkeypatch, tiny_backbone):
    """An empty workspace, which is also the command line's."""
    monkeypatch.setenv("MATCHER_HOME", str(tmp_path / "home"))
    return Workspace()


@pytest.fixture(scope="session")
def templates(tmp_path_factory, tiny_backbone):
    folder = tmp_path_factory.mktemp("templates")
    workspace = Workspace(folder / "embedded")
    workspace.load_demo()
    workspace.embed("tuned")
    workspace.embed("paper")
    shutil.copytree(workspace.home, folder / "trained")
    Workspace(folder / "trained").train(settings={"epochs": 8}, device="cpu")
    return folder


def _copy(template, tmp_path, monkeypatch):
    monkeypatch.setenv("MATCHER_HOME", str(shutil.copytree(template, tmp_path / template.name)))
    return Workspace()


@pytest.fixture
def demo(templates, tmp_path, monkeypatch):
    """The sample company, embedded for both recipes."""
    return _copy(templates / "embedded", tmp_path, monkeypatch)


@pytest.fixture
def trained(templates, tmp_path, monkeypatch):
    """The same, after one tuned training of all three heads."""
    return _copy(templates / "trained", tmp_path, monkeypatch)


@pytest.fixture
def write(tmp_path):
    """Write a file under the test's folder and return its path."""

    def write(name, content):
        path = tmp_path / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read_in_process(monkeypatch):
    """Read documents in this process, which spares starting another for each import."""
    monkeypatch.setattr(delivery, "read_documents", lambda sources: ((one, read_document(one)) for one in sources))


@pytest.fixture
def bring(workspace, write, tmp_path):
    """Import some files, each by the top folder of its path."""

    def bring(files, **options):
        for name, content in files.items():
            write(name, content)
        return workspace.import_files(*(tmp_path / "files" / name.split("/")[0] for name in files), **options)

    return bring


@pytest.fixture(scope="session")
def lacking():
    """Skip a test for want of something on a user's machine, but never in CI."""
    return pytest.fail if os.environ.get("CI") else pytest.skip
