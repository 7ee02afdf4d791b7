"""A run's tensors, as safetensors files. Nothing is ever pickled."""

from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor

from matcher.store.checksums import PLACEHOLDER, is_altered, sealed
from matcher.store.files import write_atomically
from matcher.store.runs import Run, damaged

LAST, BEST, CHECKPOINT = "head_model", "best_model", "checkpoint"


def tensor_file(run: Run, name: str) -> Path:
    """Return where a run keeps one set of tensors."""
    return run.folder / f"{name}.safetensors"


def save_tensors(run: Run, name: str, tensors: dict[str, Tensor]) -> None:
    """Write one set of tensors, with a checksum."""
    write_atomically(tensor_file(run, name), sealed(save(tensors, metadata=PLACEHOLDER)))


def load_tensors(run: Run, name: str) -> dict[str, Tensor]:
    """Read one set of tensors."""
    try:
        content = tensor_file(run, name).read_bytes()
        if is_altered(content):
            raise damaged(run.run_id, name)
        return load(content)
    except (SafetensorError, FileNotFoundError) as error:
        raise damaged(run.run_id, name) from error
