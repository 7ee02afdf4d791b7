"""Runs: one folder in `models/` for each head that was trained."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from matcher.errors import MatcherError
from matcher.store.database import Database
from matcher.store.events import append_event, now
from matcher.store.files import read_json, write_atomically, write_json
from matcher.store.projections import delete_projections
from matcher.store.settings import increment
from matcher.store.vectors import delete_vectors

SPLIT_COLUMNS = ["job_id", "candidate_id", "gain", "split", "is_decision"]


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
    """One of waiting, training, stopped and finished."""

    @property
    def run_id(self) -> str:
        """A name such as gru-3."""
        return self.folder.name

    @property
    def outdated(self) -> bool:
        """Whether it learned from someone who has since been erased, and so should be trained again."""
        return (self.folder / "outdated.json").exists()

    def vector_key(self, side: str) -> str:
        """Return the name under which this head's vectors of jobs, or of résumés, are cached."""
        return f"{self.run_id} {self.created_at} {side}"

    def split(self) -> pd.DataFrame:
        """Return the outcomes as they were when the run was made, each with its split."""
        return pd.DataFrame(read_json(self.folder / "split.json"))

    def decisions(self) -> pd.DataFrame:
        """Return those of them that were decisions made in Matcher."""
        split = self.split()
        return split[split["is_decision"].astype(bool)]

    def history(self) -> list[dict[str, float]]:
        """Return the losses and Top-K of each epoch so far, from the untrained epoch 0."""
        path = self.folder / "history.jsonl"
        whole_lines = path.read_text().split("\n")[:-1] if path.exists() else []
        return [json.loads(line) for line in whole_lines]

    def log(self, epochs: list[dict[str, float]], *, afresh: bool = False) -> None:
        """Add epochs to the history."""
        path, lines = self.folder / "history.jsonl", "".join(json.dumps(epoch) + "\n" for epoch in epochs)
        if afresh:
            write_atomically(path, lines.encode())
        else:
            with path.open("a") as file:
                file.write(lines)

    def finish(self, results: dict[str, Any]) -> None:
        """Record the results, which marks the run as finished."""
        write_json(self.folder / "results.json", results)

    def blend(self) -> dict[str, Any] | None:
        """Return what `best` learned from this run's training, if it learned from it."""
        path = self.folder / "blend.json"
        return read_json(path) if path.exists() else None

    def keep_blend(self, blend: dict[str, Any]) -> None:
        """Record what `best` learned. Each run of the training holds a copy, so any may be deleted."""
        write_json(self.folder / "blend.json", blend)


class Runs:
    """The runs of one workspace."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.folder = database.path.with_name("models")

    def all(self) -> list[Run]:
        """Return every run, the newest training first."""
        runs = [self._read(path.parent) for path in self.folder.glob("*/settings.json")]
        return sorted(runs, key=lambda run: (-run.number, run.head))

    def finished(self) -> list[Run]:
        """Return the runs that can rank, the newest training first."""
        return [run for run in self.all() if run.state == "finished"]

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
        self.folder.mkdir(mode=0o700, exist_ok=True)
        for head in heads:
            folder = self.folder / f"{head}-{number}"
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_json(folder / "split.json", split[SPLIT_COLUMNS].to_dict("list"))
            write_json(folder / "settings.json", {"head": head, **shared})
        return [self.get(f"{head}-{number}") for head in heads]

    def delete(self, run_id: str) -> None:
        """Remove a run, its maps and its vectors."""
        run = self.get(run_id)
        if run.state in ("waiting", "training"):
            raise MatcherError(f"{run_id} is still training; stop it first.")
        (run.folder / "settings.json").unlink()  # first, so that a half-deleted run is no run
        shutil.rmtree(run.folder)
        delete_projections(self._database, run_id)
        for side in ("job", "resume"):
            delete_vectors(self._database, run.vector_key(side))

    def forget_all_but(self, candidate_ids: set[str]) -> None:
        """Take everyone else out of the runs' records, and mark the runs that learned from them."""
        for draft in self.folder.glob("*/split.json.*.part"):
            draft.unlink(missing_ok=True)
        for path in self.folder.glob("*/split.json"):  # half-made and half-deleted runs too
            split = pd.DataFrame(read_json(path))
            gone = ~split["candidate_id"].isin(candidate_ids)
            if (split.loc[gone, "split"] != "test").any():
                write_json(path.with_name("outdated.json"), {"reason": "erasure"})
            if gone.any():
                write_json(path, split[~gone].to_dict("list"))

    def _read(self, folder: Path) -> Run:
        results = folder / "results.json"
        if results.exists():
            state = "finished"
        elif not self._database.locks.is_held(folder.name):
            state = "stopped"
        else:
            state = "training" if (folder / "history.jsonl").exists() else "waiting"
        found = read_json(results) if state == "finished" else {}
        return Run(folder, **read_json(folder / "settings.json"), results=found, state=state)
