"""Who applied to which job, and how it ended."""

from datetime import date, timedelta
from random import Random

import pandas as pd

from matcher.demo.documents import write_advert, write_resume
from matcher.demo.profiles import FIELDS, TASTE, Candidate, Job, draw_candidates, draw_jobs

FIRST_POSTING = date(2025, 1, 13)
DAYS_BETWEEN_POSTINGS = 17
OPEN_JOBS = 4
EARLY_CANDIDATES = 110  # Looking for work from the start; the rest arrive over time.
NOISE = 0.4  # The standard deviation of luck at interview, in the units of `fit`.


def sample_company(seed: int = 0) -> pd.DataFrame:
    """Generate a fictional company's applications, one a row, with every cell as text."""
    rng = Random(seed)
    jobs, people = draw_jobs(rng, rounds=5), draw_candidates(rng, per_field=25)
    resumes = [write_resume(rng, person) for person in people]
    applied: list[int] = []
    hired: list[int] = []
    rows = []
    for number, job in enumerate(jobs, start=1):
        # Late jobs must meet new faces, or a ranker could do well by remembering people.
        arrived = min(EARLY_CANDIDATES + 3 * number, len(people))
        appeal = {i: _appeal(job, people[i], applied.count(i)) for i in range(arrived) if i not in hired}
        applicants = _weighted_sample(rng, appeal, rng.randint(20, 25))
        is_open = number > len(jobs) - OPEN_JOBS
        labels = {} if is_open else _decide(rng, {i: fit(job, people[i]) for i in applicants})
        applied += applicants
        hired += [i for i, label in labels.items() if label == "positive"]
        advert = write_advert(rng, job)
        posted = FIRST_POSTING + timedelta(days=DAYS_BETWEEN_POSTINGS * (number - 1))
        rows += [
            {
                "job_id": f"demo-job-{number:02}",
                "job_title": job.title,
                "job_description": advert,
                "candidate_id": f"demo-{i + 1:03}",
                "candidate_name": people[i].name,
                "candidate_resume": resumes[i],
                "applied_on": (posted + timedelta(days=rng.randrange(14))).isoformat(),
                "label": labels.get(i, ""),
            }
            for i in applicants
        ]
    # Row order must not give the outcome away.
    return pd.DataFrame(rows).sort_values(["applied_on", "candidate_id"], ignore_index=True)


def fit(job: Job, person: Candidate) -> float:
    """Score a person as the company would if it knew the truth, so that buzzwords count for nothing."""
    required = sum(skill in person.skills for skill in job.required)
    extras = sum(skill in person.skills for skill in job.extras)
    return (
        1.0 * (person.field == job.field)
        + 0.6 * required
        + 0.15 * extras
        - 0.7 * abs(person.level - job.level)
        + 0.6 * TASTE[person.habits]
    )


def _appeal(job: Job, person: Candidate, earlier_applications: int) -> float:
    """Weigh how likely a person is to apply: near their own field and level, and less with each try."""
    if person.field == job.field:
        closeness = 150
    elif person.field in FIELDS[job.field]["neighbours"]:
        closeness = 12
    else:
        closeness = 1
    return closeness / (1 + abs(person.level - job.level)) / (1 + earlier_applications)


def _weighted_sample(rng: Random, weights: dict[int, float], count: int) -> list[int]:
    """Draw distinct keys by weight, as the first to finish a race of exponential clocks."""
    return sorted(weights, key=lambda key: rng.expovariate(weights[key]))[:count]


def _decide(rng: Random, fits: dict[int, float]) -> dict[int, str]:
    """Hire the best one or two applicants, advance the next few and reject the rest."""
    ranked = sorted(fits, key=lambda key: rng.gauss(fits[key], NOISE), reverse=True)
    labels = ["positive"] * rng.choice([1, 1, 2]) + ["soft_positive"] * rng.randint(4, 6)
    labels += ["soft_negative"] * (len(ranked) - len(labels))
    return dict(zip(ranked, labels, strict=True))
