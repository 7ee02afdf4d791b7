"""How many résumés must be read to find 80% of the good ones: python -m benchmarks.replay DATA...

Each job's labels are played back as decisions, top of the list first. The fixed ranking is compared with one that
is re-ranked after every few decisions. DATA is a folder with jobs.csv, candidates.csv and applications.csv.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from matcher import Workspace
from matcher.arrays import Flags, Ints
from matcher.ranking.blend import Blend
from matcher.ranking.choices import choose
from matcher.ranking.rankers import Rankers
from matcher.review.learning import learn
from matcher.store.corpus import Job

RERANK_EVERY = 3


def reads(blend: Blend, job: Job, people: Ints, good: Flags, learning: bool) -> int:
    """Read down the list until 80% of the good ones are found."""
    scores = blend.scores(job)
    current, read = scores[people], np.zeros(0, int)
    while good[read].sum() < 0.8 * good[people].sum():
        if learning and len(read) and len(read) % RERANK_EVERY == 0:
            current = (
                scores[people] + scores.std() * learn(blend, job.job_id, scores, people, read, good[read] * 1.0).shift
            )
        read = np.append(read, people[np.where(np.isin(people, read), -np.inf, current).argmax()])
    return len(read)


def replay(data: Path, home: Path, half: int | None) -> pd.DataFrame:
    """Return each job's reads, with no past outcomes and with those of all the other jobs."""
    workspace = Workspace(home)
    workspace.import_files(*sorted(data.glob("*.csv")))
    corpus, rows = workspace.corpus, []
    rankers = Rankers(workspace.database, corpus)
    for history, outcomes in {"none": corpus.outcomes[:0], "other jobs": corpus.outcomes}.items():
        blend = rankers.blend(choose("best", []), outcomes)
        for job_id, own in list(corpus.outcomes.groupby("job_id"))[
            slice(None) if half is None else slice(half, None, 2)
        ]:
            applied, good = (corpus.candidates.index.isin(each["candidate_id"]) for each in (own, own[own["gain"] > 0]))
            for pool, people in {"applicants": np.flatnonzero(applied), "everyone": np.arange(len(good))}.items():
                counts = (reads(blend, corpus.job(str(job_id)), people, good, learning) for learning in (False, True))
                rows.append((data.name, history, pool, *counts))
    return pd.DataFrame(rows, columns=["set", "past outcomes", "pool", "fixed", "learning"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--half", type=int, choices=[0, 1], help="use only the even or the odd jobs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        jobs = pd.concat(replay(data, Path(scratch, data.name), options.half) for data in options.data)
    means = jobs.groupby(["set", "past outcomes", "pool"]).mean()
    print(means.assign(saved=1 - means["learning"] / means["fixed"]).round(3).to_string())


if __name__ == "__main__":
    main()
