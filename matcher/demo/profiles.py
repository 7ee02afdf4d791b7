"""The hidden facts about jobs and people, from which both documents and outcomes follow."""

import re
import tomllib
from dataclasses import dataclass
from importlib.resources import files
from random import Random
from typing import Any

Table = dict[str, Any]


def _load(name: str) -> Table:
    """Read one of the package's phrase files."""
    return tomllib.loads(files("matcher.demo").joinpath(f"{name}.toml").read_text(encoding="utf-8"))


FIELDS = _load("fields")
PHRASES = {language: _load(language) for language in ("en", "pl")}
LEVELS = ("Junior", "", "Senior")  # Mid-level titles carry no prefix.
TASTE = {"favoured": 1, "neutral": 0, "frowned_on": -1}


@dataclass(frozen=True)
class Job:
    """What a posting asks for."""

    language: str
    field: str
    level: int
    title: str
    required: list[Table]
    extras: list[Table]


@dataclass(frozen=True)
class Candidate:
    """What is true of a person, whatever their résumé claims."""

    language: str
    field: str
    level: int
    name: str
    feminine: bool
    skills: list[Table]
    buzzwords: list[Table]  # Listed on the résumé, never used.
    habits: str  # A key of TASTE.


def expand(rng: Random, phrase: str, feminine: bool = False, **values: object) -> str:
    """Resolve a phrase's markup, which is described at the top of en.toml."""
    phrase = re.sub(r"\[(.+?)\]", lambda match: rng.choice(match[1].split("|")), phrase)
    phrase = re.sub(r"<(\d+)-(\d+)>", lambda match: _figure(rng, int(match[1]), int(match[2])), phrase)
    phrase = re.sub(r"\{(\w+)/(\w+)\}", r"\2" if feminine else r"\1", phrase)
    return phrase.format(**values)


def job_title(level: int, role: str) -> str:
    """Prefix a role with its seniority."""
    return f"{LEVELS[level]} {role}".strip()


def draw_jobs(rng: Random, rounds: int) -> list[Job]:
    """Draw one job for each field in each round, in the order of posting."""
    jobs = []
    languages = _languages(rng, rounds * len(FIELDS))
    for round_ in range(rounds):
        for offset, field in rng.sample(list(enumerate(FIELDS)), len(FIELDS)):
            # Rotating both gives each field every seniority, and no title twice.
            level = (round_ + offset) % len(LEVELS)
            roles = FIELDS[field]["titles"]
            title = job_title(level, roles[round_ // 2 % len(roles)])
            skills = _shuffled_skills(rng, field)
            jobs.append(Job(languages.pop(), field, level, title, required=skills[:4], extras=skills[4:]))
    return jobs


def draw_candidates(rng: Random, per_field: int) -> list[Candidate]:
    """Draw the same number of people for each field, in random order and with distinct names."""
    people: dict[str, Candidate] = {}
    fields = list(FIELDS) * per_field
    rng.shuffle(fields)
    for field, language in zip(fields, _languages(rng, len(fields)), strict=True):
        person = _draw_candidate(rng, field, language)
        while person.name in people:
            person = _draw_candidate(rng, field, language)
        people[person.name] = person
    return list(people.values())


def _draw_candidate(rng: Random, field: str, language: str) -> Candidate:
    """Draw one person, whose name and gender have no bearing on anything that decides an outcome."""
    phrases, feminine = PHRASES[language], rng.random() < 0.5
    first_name = rng.choice(phrases["women" if feminine else "men"])
    name = f"{first_name} {expand(rng, rng.choice(phrases['surnames']), feminine)}"
    level = rng.randrange(len(LEVELS))
    own, known = _shuffled_skills(rng, field), rng.randint(3, 4) + (level > 0)
    skills = own[:known]
    if rng.random() < 0.5:
        skills.append(rng.choice(FIELDS[rng.choice(FIELDS[field]["neighbours"])]["skills"]))
    buzzwords = own[known:] if rng.random() < 0.3 else []
    return Candidate(language, field, level, name, feminine, skills, buzzwords, rng.choice(list(TASTE)))


def _figure(rng: Random, low: int, high: int) -> str:
    """Draw a number as a person would quote it: 350 rather than 347."""
    number = rng.randint(low, high)
    return str(round(number, -1) if number > 100 else number)


def _shuffled_skills(rng: Random, field: str) -> list[Table]:
    """List a field's skills at random, keeping its core skill first."""
    core, *others = FIELDS[field]["skills"]
    return [core, *rng.sample(others, len(others))]


def _languages(rng: Random, count: int) -> list[str]:
    """Deal out languages, three in ten of them Polish."""
    polish = round(0.3 * count)
    return rng.sample(["en", "pl"], count, counts=[count - polish, polish])
