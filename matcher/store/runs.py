"""Runs: one folder in `models/` for each head that was trained."""

import json
import re
import shutil
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from matcher.errors import MatcherError
from matcher.store.checksums import is_altered, read_sealed_json, write_sealed_json
from matcher.store.database import Database
from matcher.store.events import append_event, now
from matcher.store.files import private, write_atomically, writing
from matcher.store.layout import RUN_NAME, RUNS, run_folders
from matcher.store.projections import delete_projections
from matcher.store.settings import increment
from matcher.store.vectors import delete_vectors

SPLIT_COLUMNS = {"job_id": str, "candidate_id": str, "gain": int, "split": str, "is_decision": bool}
_SETTINGS = {"number": int, "head": str, "recipe": str, "settings": dict, "created_at": str}
_RESULTS = {"epochs", "best_epoch", "seconds", "hardware", "train", "validation", "test"}
_RANKING_FILES = ("settings.json", "results.json", "blend.json", "split.json", "best_model.safetensors")


@dataclass(frozen=True)
class Run:
    """One head trained once. Heads that were started together share a number."""

    folder: Path
    number: int
    head: str
    recipe: str
    settings: dict[str, Any]
    created_at: str
    results: dict[str, Any]
    state: str
    """One of waiting, training, stopped, finished and damaged. A damaged run can only be deleted."""

    @property
    def run_id(self) -> str:
        """A name such as gru-3."""
        return self.folder.name

    @property
    def outdated(self) -> bool:
        """Whether it learned from someone who has since been erased, and so should be trained again."""
        return (self.folder / "outdated.json").exists()

    def mark_outdated(self) -> None:
        """Record that it learned from someone who has since been erased."""
        _mark_outdated(self.folder)

    def check(self) -> None:
        """Refuse a run if a file that a ranking rests on differs from its checksum."""
        for path in (self.folder / name for name in _RANKING_FILES):
            with suppress(FileNotFoundError):
                if is_altered(path.read_bytes()):
                    raise damaged(self.run_id, path.stem)

    def vector_key(self, side: str) -> str:
        """Return the name under which this head's vectors of jobs, or of résumés, are cached."""
        return f"{self.run_id} {self.created_at} {side}"

    def split(self) -> pd.DataFrame:
        """Return the outcomes as they were when the run was made, each with its split."""
        split = _read_split(self.folder)
        if split is None:
            raise damaged(self.run_id, "split")
        return split

    def decisions(self) -> pd.DataFrame:
        """Return those of them that were decisions made in Matcher."""
        split = self.split()
        return split[split["is_decision"]]

    def history(self) -> list[dict[str, float]]:
        """Return the losses and Top-K of each epoch so far, from the untrained epoch 0."""
        epochs = []
        with suppress(FileNotFoundError, ValueError):  # a crash may have cut the last line short
            for line in (self.folder / "history.jsonl").read_bytes().split(b"\n")[:-1]:
                epochs.append(json.loads(line))
        return epochs

    def log(self, epochs: list[dict[str, float]], *, afresh: bool = False) -> None:
        """Add epochs to the history."""
        path, lines = self.folder / "history.jsonl", "".join(json.dumps(epoch) + "\n" for epoch in epochs)
        if afresh:
            write_atomically(path, lines.encode())
        else:
            with writing(path), open(path, "a", opener=private) as file:
                file.write(lines)

    def finish(self, results: dict[str, Any]) -> None:
        """Record the results, which marks the run as finished."""
        write_sealed_json(self.folder / "results.json", results)

    def blend(self) -> dict[str, Any] | None:
        """Return what `best` learned from this run's training, if it learned from it."""
        return read_sealed_json(self.folder / "blend.json") or None

    def keep_blend(self, blend: dict[str, Any]) -> None:
        """Record what `best` learned. Each run of the training holds a copy, so any may be deleted."""
        write_sealed_json(self.folder / "blend.json", blend)


def damaged(run_id: str, file: str) -> MatcherError:
    """Return the error for a run's file that cannot be read."""
    return MatcherError(f"The {file} file of {run_id} is missing or damaged; delete that run and train again.")


class Runs:
    """The runs of one workspace."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.folder = database.path.with_name(RUNS)

    def all(self) -> list[Run]:
        """Return every run, the newest training first."""
        runs = [self._read(path.parent) for path in self.folder.glob("*/settings.json")]
        return sorted(runs, key=lambda run: (-run.number, run.head))

    def finished(self) -> list[Run]:
        """Return the runs that can rank, the newest training first."""
        return [run for run in self.all() if run.state == "finished"]

    def check_since(self, number: int, head: str | None = None) -> None:
        """Check the runs of a training, and the later ones that would rank in its place were they not damaged."""
        for run in self.all():
            if run.state in ("finished", "damaged") and run.number >= number and head in (None, run.head):
                run.check()

    def training(self, number: int) -> list[Run]:
        """Return the finished runs that were started together."""
        return [run for run in self.finished() if run.number == number]

    def get(self, run_id: str) -> Run:
        """Return one run."""
        for run in self.all():
            if run.run_id == run_id:
                return run
        raise MatcherError(f"There is no run called '{run_id}'.")

    def create(self, heads: list[str], recipe: str, settings: dict[str, Any], split: pd.DataFrame) -> list[Run]:
        """Make an untrained run for each head."""
        taken = {run.number for run in self.all()}  # runs may have been copied in from elsewhere
        with self._database.transaction(write=True) as connection:
            while (number := increment(connection, "trainings")) in taken:
                pass
            append_event(connection, "training", runs=[f"{head}-{number}" for head in heads], outcomes=len(split))
        shared = {"number": number, "recipe": recipe, "settings": settings}
        shared["created_at"] = now()
        for head in heads:
            folder = self.folder / f"{head}-{number}"
            shutil.rmtree(folder, ignore_errors=True)  # what a crash left of another run
            with writing(folder):
                self.folder.mkdir(mode=0o700, exist_ok=True)
                folder.mkdir(mode=0o700)
            write_sealed_json(folder / "split.json", split[list(SPLIT_COLUMNS)].to_dict("list"))
            write_sealed_json(folder / "settings.json", {"head": head, **shared})
        return [self.get(f"{head}-{number}") for head in heads]

    def delete(self, run_id: str) -> None:
        """Remove a run, its maps and its vectors."""
        run = self.get(run_id)
        if run.state in ("waiting", "training"):
            raise MatcherError(f"{run_id} is still training; stop it first.")
        with writing(run.folder):
            _remove(run.folder)
        delete_projections(self._database, run_id)
        for side in ("job", "resume"):
            delete_vectors(self._database, run.vector_key(side))

    def replace_with(self, staged: Path, run_ids: Collection[str]) -> None:
        """Keep only the named runs, moving them in from a folder. It is safe to repeat if it is cut short."""
        with writing(self.folder):
            self.folder.mkdir(mode=0o700, exist_ok=True)
            for folder in run_folders(self.folder.parent):
                if folder.name not in run_ids or (staged / folder.name).exists():
                    _remove(folder)
            for folder in list(staged.glob("*")):
                folder.rename(self.folder / folder.name)

    def forget_all_but(self, candidate_ids: set[str]) -> None:
        """Take everyone else out of the runs' records, and mark the runs that learned from them."""
        for draft in self.folder.glob("*/split.json.*.part"):
            draft.unlink(missing_ok=True)
        for path in self.folder.glob("*/split.json"):  # half-made and half-deleted runs too
            split = _read_split(path.parent)
            if split is None:  # it may name anybody
                _mark_outdated(path.parent)
                path.unlink(missing_ok=True)
                continue
            gone = ~split["candidate_id"].isin(candidate_ids)
            if (split.loc[gone, "split"] != "test").any():
                _mark_outdated(path.parent)
            if gone.any():
                write_sealed_json(path, split[~gone].to_dict("list"))

    def _read(self, folder: Path) -> Run:
        # The lock is tried first, so that a run which finishes meanwhile is not taken for a stopped one.
        claimed = not (folder / "results.json").exists() and self._database.locks.is_held(folder.name)
        finished, blended = (folder / "results.json").exists(), (folder / "blend.json").exists()
        settings = read_sealed_json(folder / "settings.json")
        results = read_sealed_json(folder / "results.json")
        if not all(isinstance(settings.get(name), kind) for name, kind in _SETTINGS.items()):
            head, number = named.groups() if (named := re.fullmatch(RUN_NAME, folder.name)) else ("", "0")
            return Run(folder, int(number), head, "unknown", {"split": "unknown"}, "", {}, "damaged")
        if (
            (finished and not results.keys() >= _RESULTS)
            or (blended and "weights" not in read_sealed_json(folder / "blend.json"))
            or not (folder / "split.json").exists()
        ):
            state = "damaged"
        elif finished:
            state = "finished"
        elif claimed:
            state = "training" if (folder / "history.jsonl").exists() else "waiting"
        else:
            state = "stopped"
        results = results if state == "finished" else {}
        return Run(folder, **{name: settings[name] for name in _SETTINGS}, results=results, state=state)


def _read_split(folder: Path) -> pd.DataFrame | None:
    try:
        return pd.DataFrame(read_sealed_json(folder / "split.json")).astype(SPLIT_COLUMNS)
    except (KeyError, TypeError, ValueError):
        return None


def _mark_outdated(folder: Path) -> None:
    write_sealed_json(folder / "outdated.json", {"reason": "erasure"})


def _remove(folder: Path) -> None:
    (folder / "settings.json").unlink(missing_ok=True)  # first, so that a half-deleted run is no run
    shutil.rmtree(folder)
