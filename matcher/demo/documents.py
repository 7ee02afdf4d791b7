"""Adverts and résumés, in the simple HTML that an applicant tracking system stores."""

import unicodedata
from collections.abc import Iterable
from functools import partial
from html import escape
from random import Random

from matcher.demo.profiles import FIELDS, PHRASES, Candidate, Job, Table, expand, job_title

RESUME_YEAR = 2025  # Careers are counted back from the first posting, so none starts after an application.
YEARS_OF_EXPERIENCE = ((2, 2), (3, 5), (7, 10))  # The range for each seniority.


def write_advert(rng: Random, job: Job) -> str:
    """Write a job's advert, which says nothing of the company's taste."""
    advert, headings = PHRASES[job.language]["advert"], PHRASES[job.language]["headings"]
    say = partial(expand, rng)

    def ask_for(skills: list[Table], phrases: list[str]) -> list[str]:
        pairs = zip(rng.sample(phrases, len(skills)), skills, strict=True)
        return [say(phrase, skill=skill["names"][0]) for phrase, skill in pairs]

    sections = {
        "duties": [say(skill[job.language]["duty"]) for skill in job.required],
        "requirements": [advert["experience"][job.level], *ask_for(job.required, advert["requirements"])],
        "extras": ask_for(job.extras, advert["extras"]),
        "perks": [say(perk) for perk in rng.sample(advert["perks"], 2)],
    }
    body = [_tag("h3", headings[key]) + _bullets(items) for key, items in sections.items()]
    intro = say(advert["intro"], title=job.title)
    return "\n".join([_tag("p", intro), *body, _tag("p", advert["fictional"])])


def write_resume(rng: Random, person: Candidate) -> str:
    """Write a person's résumé, which shows their skills only imperfectly."""
    phrases, field = PHRASES[person.language], FIELDS[person.field]
    say = partial(expand, rng, feminine=person.feminine)
    role, years = rng.choice(field["titles"]), rng.randint(*YEARS_OF_EXPERIENCE[person.level])
    summary = say(phrases["summaries"][person.level], years=years, focus=say(field[person.language]))
    achievements, keywords = _describe_skills(rng, person)
    habits = [say(habit) for habit in rng.sample(phrases["habits"][person.habits], 2)]
    return "\n".join(
        [
            _tag("h3", person.name),
            _tag("p", job_title(person.level, role)),
            _tag("p", f"{rng.choice(phrases['cities'])} · {_email(person.name)}"),
            _tag("p", f"{summary} {say(rng.choice(phrases['goals']))}"),
            _tag("h3", phrases["headings"]["experience"]),
            *_positions(rng, person, role, years, achievements, habits),
            _tag("h3", phrases["headings"]["skills"]),
            _tag("p", ", ".join([*keywords, "Git", rng.choice(["Docker", "Jira", "Linux", "Scrum"])])),
            _tag("h3", phrases["headings"]["education"]),
            _tag("p", f"{say(phrases['education'])}, {RESUME_YEAR - years}"),
        ]
    )


def _describe_skills(rng: Random, person: Candidate) -> tuple[list[str], list[str]]:
    """Return an achievement for each real skill, and the keywords that the person lists."""
    achievements, keywords = [], []
    for skill in person.skills:
        name = rng.choice(skill["names"])
        style = "named" if rng.random() < 0.65 else "implied"
        achievements.append(expand(rng, skill[person.language][style], person.feminine, skill=name))
        if style == "named":
            keywords.append(name)
    # Padding is copied from adverts, so it has exactly their spelling.
    keywords += [skill["names"][0] for skill in person.buzzwords]
    return achievements, keywords


def _positions(
    rng: Random, person: Candidate, role: str, years: int, achievements: list[str], habits: list[str]
) -> list[str]:
    """Share the bullets between the present position and the one before it."""
    phrases = PHRASES[person.language]
    started, moved = RESUME_YEAR - years, RESUME_YEAR - rng.randint(1, years // 2)
    employer, former_employer = rng.sample(phrases["employers"], 2)
    title, former_title = job_title(person.level, role), job_title(max(person.level - 1, 0), role)
    return [
        _tag("p", f"{title}, {employer} ({moved} – {phrases['present']})"),
        _bullets([*achievements[::2], habits[0]]),
        _tag("p", f"{former_title}, {former_employer} ({started} – {moved})"),
        _bullets([*achievements[1::2], habits[1]]),
    ]


def _email(name: str) -> str:
    """Make an ASCII address at the domain reserved for examples."""
    # Unlike the other Polish letters, "ł" does not decompose into a base letter and an accent.
    letters = unicodedata.normalize("NFKD", name.lower().replace("ł", "l").replace(" ", "."))
    return f"{letters.encode('ascii', 'ignore').decode()}@example.com"


def _tag(name: str, text: str) -> str:
    """Wrap escaped text in an element."""
    return f"<{name}>{escape(text, quote=False)}</{name}>"


def _bullets(items: Iterable[str]) -> str:
    """Make an unordered list."""
    return f"<ul>{''.join(_tag('li', item) for item in items)}</ul>"
