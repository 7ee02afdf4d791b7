"""Flatten a run's vectors of triplets into two dimensions, as in the paper's figures."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from matcher.arrays import Floats
from matcher.encoding.embedder import Embedder
from matcher.errors import MatcherError
from matcher.progress import Progress
from matcher.ranking.choices import Choice
from matcher.ranking.dense import HeadVectors
from matcher.siamese.sampling import TripletSampler
from matcher.store.corpus import Corpus
from matcher.store.database import Database
from matcher.store.projections import load_projection, save_projection
from matcher.training.dataset import number_documents

METHODS = {"tsne": "t-SNE", "umap": "UMAP"}
SCOPES = {"all": "All outcomes", "held_out": "Held out from training"}
MAX_TRIPLETS = 1000
MIN_POINTS = 5


@dataclass(frozen=True)
class Maps:
    """The maps of one revision of a workspace."""

    database: Database
    corpus: Corpus

    def cached(self, run_id: str, method: str, scope: str) -> pd.DataFrame | None:
        """Return a map that has been drawn, with each point's job `title` and person's `name`."""
        points = load_projection(self.database, run_id, method, scope, self.corpus.revision)
        return None if points is None else self._named(points)

    def draw(self, choice: Choice, method: str, scope: str, progress: Progress) -> pd.DataFrame:
        """Return a run's map, drawing it if need be."""
        if choice.kind != "head" or choice.encoding is None or method not in METHODS or scope not in SCOPES:
            raise MatcherError(f"A map needs a run, {' or '.join(METHODS)}, and {' or '.join(SCOPES)}.")
        if (points := self.cached(choice.name, method, scope)) is not None:
            return points
        progress(f"Drawing {choice.name} with {METHODS[method]}", 0, 1)
        vectors = HeadVectors(choice.runs[0], Embedder(self.database, choice.encoding, progress))
        points = _project(self.corpus, vectors, method, scope)
        save_projection(self.database, choice.name, method, scope, self.corpus.revision, points)
        return self._named(points)

    def _named(self, points: pd.DataFrame) -> pd.DataFrame:
        return points.assign(
            title=points["job_id"].map(self.corpus.all_jobs["title"]),
            name=points["candidate_id"].map(self.corpus.all_candidates["name"]).fillna(""),
        )


def _project(corpus: Corpus, vectors: HeadVectors, method: str, scope: str) -> pd.DataFrame:
    """Return `x` and `y` for each job, match and non-match of up to 1,000 triplets.

    A job has one point. A person has one for each job that they are drawn for, all in one place.
    """
    points = _triplet_points(corpus, vectors.run.split(), scope)
    is_job = points["role"] == "job"
    job_ids = pd.Index(points.loc[is_job, "job_id"])
    people = pd.Index(points.loc[~is_job, "candidate_id"].unique())
    if len(job_ids) + len(people) < MIN_POINTS:
        raise MatcherError("There are too few outcomes here to draw a map; choose all outcomes.")
    jobs, resumes = corpus.jobs.loc[job_ids], corpus.candidates.loc[people]
    flat = flatten(np.concatenate([vectors.of(jobs, "job"), vectors.of(resumes, "resume")]), method)
    rows = np.where(
        is_job, job_ids.get_indexer(points["job_id"]), len(jobs) + people.get_indexer(points["candidate_id"])
    )
    return points.assign(x=flat[rows, 0].astype(float), y=flat[rows, 1].astype(float))


def _triplet_points(corpus: Corpus, split: pd.DataFrame, scope: str) -> pd.DataFrame:
    """Draw with a fixed seed, so that heads trained together show the same triplets."""
    known, _, _ = number_documents(corpus, split)
    shown = known if scope == "all" else known[known["split"] != "train"]
    sampler, random = TripletSampler(shown, known), np.random.default_rng(0)
    person_with = shown.drop_duplicates("resume").set_index("resume")["candidate_id"]
    triplets = sampler.matches.assign(other=person_with[sampler.draw(random).negatives].to_numpy())
    triplets = triplets.iloc[np.sort(random.permutation(len(triplets))[:MAX_TRIPLETS])]
    people: dict[str, str | pd.Series[str]] = {
        "job": "",
        "match": triplets["candidate_id"],
        "non-match": triplets["other"],
    }
    roles = [triplets[["job_id"]].assign(candidate_id=ids, role=role) for role, ids in people.items()]
    return pd.concat(roles).drop_duplicates(ignore_index=True)


def flatten(vectors: Floats, method: str) -> Floats:
    """Return two coordinates for each vector."""
    flat: Floats
    if method == "tsne":
        from sklearn.manifold import TSNE

        # A coarser tree and fewer steps than the defaults draw as true a map in a fraction of the time.
        flat = TSNE(perplexity=min(30, (len(vectors) - 1) / 3), angle=0.8, max_iter=600, random_state=0).fit_transform(
            vectors
        )
    else:
        from umap import UMAP  # compiles for half a minute on first use

        neighbours = min(15, len(vectors) - 1)
        flat = UMAP(neighbours, metric="cosine", random_state=0, n_jobs=1).fit_transform(vectors)
    return flat
