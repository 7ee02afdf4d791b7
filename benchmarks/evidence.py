"""Print a seeded sample of requirements and evidence to label: python -m benchmarks.evidence CORPUS PAIRS

CORPUS is a folder with adverts.csv.gz (language, title, text) and resumes.csv.gz (text). PAIRS is a folder with
jobs.csv and candidates.csv. Even rows are for development and odd rows for the measurement. Each advert meets the
résumé, of a few drawn at random, that supports most of its requirements, as a person near the top of a list would.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from matcher.criteria.evidence import Evidence, EvidenceFinder
from matcher.criteria.requirements import Requirement, draw_requirements
from matcher.criteria.terms import Terms
from matcher.intake.cleaning import plain_text
from matcher.intake.redaction import redact

ADVERTS, RESUMES, APPLICANTS = 30, 60, 6
REQUIREMENTS = 40
RESULTS = {"exact": 40, "related": 40, "none": 30}


def collections(corpus: Path, pairs: Path) -> Iterator[tuple[str, list[str], list[str]]]:
    """Yield the adverts of each language with the résumés that they are tried on."""
    adverts, resumes = (pd.read_csv(corpus / f"{name}.csv.gz").fillna("") for name in ("adverts", "resumes"))
    for language, group in adverts.groupby("language"):
        yield str(language), list(group["title"] + "\n\n" + group["text"]), list(resumes["text"])
    jobs, people = (pd.read_csv(pairs / f"{name}.csv").fillna("") for name in ("jobs", "candidates"))
    yield "de", list(jobs["job_title"] + "\n\n" + jobs["job_description"]), list(people["candidate_resume"])


def quote(resume: str, evidence: Evidence) -> str:
    """Return the passage on one line, with its marks in brackets."""
    text = resume[: evidence.end]
    for start, end in reversed(evidence.marks):
        text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
    return " ".join(text[evidence.start :].split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--development", action="store_true", help="draw from the even rows")
    parser.add_argument("--resumes", type=Path, help='a folder for the résumés behind the "none" results')
    options = parser.parse_args()
    chance, terms = random.Random(options.seed), Terms.load()

    def draw(texts: list[str], count: int) -> list[str]:
        half = texts[0 if options.development else 1 :: 2]
        return [plain_text(text) for text in chance.sample(half, min(count, len(half)))]

    results: list[tuple[Requirement, Evidence, str]] = []
    for language, adverts, texts in collections(options.corpus, options.pairs):
        resumes = [redact(text) for text in draw(texts, RESUMES)]
        jobs = [draw_requirements(advert, terms) for advert in draw(adverts, ADVERTS)]
        drawn = [requirement for job in jobs for requirement in job]
        print(f"\n# {language}: {len(drawn)} requirements from {len(jobs)} adverts")
        for number, requirement in enumerate(chance.sample(drawn, min(REQUIREMENTS, len(drawn))), 1):
            print(number, "must" if requirement.must else "nice", " ".join(requirement.text.split()))
        for job in jobs:
            finder = EvidenceFinder(job, terms)
            readings = [(resume, finder.find(resume)) for resume in chance.sample(resumes, APPLICANTS)]
            resume, found = max(readings, key=lambda reading: sum(bool(evidence.marks) for evidence in reading[1]))
            results += [(requirement, evidence, resume) for requirement, evidence in zip(job, found, strict=True)]
    for kind, count in RESULTS.items():
        of_kind = [result for result in results if result[1].kind == kind]
        print(f"\n# {kind}: {len(of_kind)} of {len(results)} results")
        for number, (requirement, evidence, resume) in enumerate(chance.sample(of_kind, min(count, len(of_kind))), 1):
            print(number, " ".join(requirement.text.split()), "=>", quote(resume, evidence))
            if kind == "none" and options.resumes:
                options.resumes.mkdir(parents=True, exist_ok=True)
                (options.resumes / f"{number}.txt").write_text(resume, encoding="utf-8")


if __name__ == "__main__":
    main()
