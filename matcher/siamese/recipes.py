"""Every setting of a training. The form on the Train screen and `--set` are both built from these fields."""

import math
import os
from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields
from pathlib import Path
from typing import Any, ClassVar, Literal, TypeVar

from matcher.encoding.segments import Chunks, Encoding, Paragraphs
from matcher.errors import MatcherError

HEADS = {"gru": "GRU", "lstm": "LSTM", "transformer": "Transformer"}

Side = Literal["job", "resume"]
T = TypeVar("T")


def setting(default: T, meaning: str, low: float = 1, high: float = 100_000) -> T:
    """Declare a setting. The bounds apply to numbers."""
    return field(default=default, metadata={"meaning": meaning, "low": low, "high": high})


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The settings that all recipes have, at the paper's values."""

    name: ClassVar[str]

    backbone: str = setting(
        "sentence-transformers/distiluse-base-multilingual-cased-v2",
        "Hugging Face model name or local folder",
    )
    epochs: int = setting(1000, "Most passes over the training outcomes")
    patience: int = setting(0, "Stop after this many epochs with no gain in validation; 0 never does", low=0)
    batch_size: int = setting(1024, "Triplets (paper) or applications (tuned) in each step")
    learning_rate: float = setting(0.001, "Adam's step size", low=1e-7, high=1)
    seed: int = setting(0, "Fixes the split, the first weights and the sampling", low=0, high=2**32 - 1)
    hidden_size: int = setting(256, "Width of the head", high=4096)
    layers: int = setting(1, "Depth of the head", high=12)
    attention_heads: int = setting(4, "Transformer only; must divide the hidden size", high=64)
    feedforward_size: int = setting(2048, "Transformer only: width of its feed-forward layer", high=16_384)
    dropout: float = setting(0.1, "Transformer only: share of units dropped in training", low=0, high=0.9)
    split: str = setting("rows", "Hold out whole 'jobs', or 'rows' as the paper does")
    validation_share: float = setting(0.1, "Share held out to pick the best epoch", low=0.01, high=0.4)
    test_share: float = setting(0.1, "Share held out for the report, unless supplied", low=0.01, high=0.4)
    min_title_rows: int = setting(5, "Split by rows only: rarer job titles stay in training")

    def __post_init__(self) -> None:
        if self.hidden_size % self.attention_heads:
            raise MatcherError(f"attention_heads must divide hidden_size, which is {self.hidden_size}.")
        if self.split not in ("jobs", "rows"):
            raise MatcherError(f"split must be 'jobs' or 'rows', not '{self.split}'.")

    @property
    def encoding(self) -> Encoding:
        """How this recipe turns text into segment vectors."""
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class PaperRecipe(Recipe):
    """The paper's method, as published."""

    name = "paper"

    chunk_lengths: tuple[int, ...] = setting((1024,), "Characters in a chunk; several, as in 1024,256", low=16)
    max_segments: int = setting(15, "Documents are cut or padded to this many chunks", high=512)
    output_size: int = setting(256, "Width of a document's vector", high=4096)
    margin: float = setting(0.4, "How much nearer than a non-match a hire should be", low=0, high=2)
    scaler: float = setting(4.0, "Divides the graded margin of equation 2", low=0.1, high=100)

    @property
    def encoding(self) -> Encoding:
        return Encoding(self.backbone, Chunks(self.chunk_lengths, self.max_segments))


@dataclass(frozen=True, kw_only=True)
class TunedRecipe(Recipe):
    """The default: it reads every word, starts from the backbone, and stops early on unseen jobs."""

    name = "tuned"

    backbone: str = "ibm-granite/granite-embedding-107m-multilingual"
    epochs: int = 40
    patience: int = 5
    batch_size: int = 512
    learning_rate: float = 0.01
    hidden_size: int = 64
    feedforward_size: int = 128
    split: str = "jobs"
    validation_share: float = 0.15
    test_share: float = 0.15
    input_dropout: float = setting(0.3, "Share of each segment's vector hidden in training", low=0, high=0.9)
    segment_tokens: int = setting(128, "Paragraphs and bullets are packed up to this many tokens", low=16)
    temperature: float = setting(0.1, "Lower values dwell more on the hardest non-matches", low=0.005, high=10)

    @property
    def encoding(self) -> Encoding:
        return Encoding(self.backbone, Paragraphs(self.segment_tokens))


RECIPES: dict[str, type[Recipe]] = {"tuned": TunedRecipe, "paper": PaperRecipe}
DEFAULT_RECIPE = "tuned"


def about(name: str) -> Mapping[str, Any]:
    """Return a setting's meaning and bounds, from whichever recipe declares it."""
    settings = (setting for recipe in RECIPES.values() for setting in fields(recipe))
    return next(setting.metadata for setting in settings if setting.name == name and setting.metadata)


def make_recipe(name: str = DEFAULT_RECIPE, changes: Mapping[str, Any] | None = None) -> Recipe:
    """Return a recipe with some settings changed. Values may be text, as they are typed."""
    if name not in RECIPES:
        raise MatcherError(f"There is no recipe called '{name}'; choose from: {', '.join(RECIPES)}.")
    settings = {setting.name: setting for setting in fields(RECIPES[name])}
    local_model = {"backbone": folder} if (folder := os.environ.get("MATCHER_BACKBONE")) else {}
    values = {}
    for key, value in {**local_model, **(changes or {})}.items():
        if key not in settings:
            raise MatcherError(f"The {name} recipe has no setting '{key}'; it has: {', '.join(settings)}.")
        values[key] = _parse(settings[key], value)
    if "backbone" in values and (path := Path(values["backbone"]).expanduser()).is_dir():
        values["backbone"] = str(path.resolve())  # a run must find its model from any working folder
    return RECIPES[name](**values)


def _parse(setting: Field[Any], value: Any) -> Any:
    if isinstance(setting.default, str):
        if not (text := str(value).strip()):
            raise MatcherError(f"{setting.name} must not be empty.")
        return text
    if isinstance(setting.default, tuple):
        items = value if isinstance(value, list | tuple) else str(value).split(",")
        return tuple(_number(setting, item, int) for item in items or [""])
    return _number(setting, value, type(setting.default))


def _number(setting: Field[Any], value: Any, kind: type) -> Any:
    low, high = about(setting.name)["low"], about(setting.name)["high"]
    try:
        number = kind(str(value))
    except ValueError:
        number = math.nan
    if not low <= number <= high:
        wanted = "a whole number" if kind is int else "a number"
        raise MatcherError(f"{setting.name} must be {wanted} from {low:,} to {high:,}, not '{value}'.")
    return number
