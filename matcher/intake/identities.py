"""Say which job and which person a row is about, deriving stable IDs where the export has none."""

import re
from collections import defaultdict

from matcher.errors import MatcherError
from matcher.intake.cleaning import plain_text
from matcher.intake.known import Fields, Known
from matcher.intake.records import digest
from matcher.intake.spelling import letters

MAX_ID_CHARACTERS = 500


class Identities:
    """A row without an ID is matched to what has been seen, or else gets an ID from its content."""

    def __init__(self, known: Known) -> None:
        self._jobs: dict[str, dict[str, str]] = defaultdict(dict)  # title, then ID, to the description
        self._by_email: dict[str, dict[str, frozenset[str]]] = defaultdict(dict)
        self._by_name: dict[frozenset[str], set[str]] = defaultdict(set)  # this import only: namesakes are common
        self._descriptions = {"": ""}
        self._merged = {key for key, person in known.candidates.items() if person["merged_into"]}
        for job_id, job in known.jobs.items():
            self._jobs[_folded(job["title"])][job_id] = job["description"]
        for candidate_id, person in known.candidates.items():
            if person["email"] and person["origin"] != "file":
                self._by_email[person["email"].casefold()][candidate_id] = _words(person["name"])

    def job(self, given: str, job: Fields, where: str) -> str:
        """Return a row's job ID, or nothing if the row names no job."""
        title, raw = _folded(plain_text(job.get("title", ""))), job.get("description", "")
        if raw not in self._descriptions:
            self._descriptions[raw] = plain_text(raw)
        description, namesakes = self._descriptions[raw], self._jobs[title]
        job_id = _checked(given, "job_id", where)
        if not job_id and job.keys() & {"title", "description", "file"}:
            job_id = _derived("job", title, description or job.get("file", ""))
            if title and job_id not in namesakes:
                fitting = [key for key, held in namesakes.items() if held == description or not (held and description)]
                if len(fitting) > 1:
                    raise MatcherError(f"{where}: {len(fitting)} jobs have this row's title; add a job_id column.")
                job_id = min(fitting, default=job_id)
        if job_id and title:
            namesakes[job_id] = description or namesakes.get(job_id, "")
        return job_id

    def candidate(self, given: str, person: Fields, where: str) -> str:
        """Return a row's candidate ID, or nothing if the row names nobody."""
        name, email = _words(person.get("name", "")), person.get("email", "").casefold()
        candidate_id = _checked(given, "candidate_id", where)
        own_text = "" if candidate_id else " ".join(person.get("resume", "").split()) or person.get("resume_file", "")
        if not candidate_id and (name or email or own_text):
            if email:  # an agency may send many people under one address
                fitting = {key for key, held in self._by_email[email].items() if held <= name or name <= held}
            else:
                fitting = set() if own_text else self._by_name[name]
            candidate_id = _derived("person", *sorted(name), email or own_text)
            if candidate_id not in fitting:  # a row that has been imported before keeps its ID
                fitting = fitting - self._merged or fitting
                if len(fitting) > 1:
                    raise MatcherError(f"{where} could be any of {len(fitting)} people; add a candidate_id column.")
                candidate_id = min(fitting, default=candidate_id)
        if email:
            self._by_email[email][candidate_id] = name or self._by_email[email].get(candidate_id, name)
        if name:
            self._by_name[name].add(candidate_id)
        return candidate_id


def _words(name: str) -> frozenset[str]:
    """Keep initials and digits: 'Anna K.' is not 'Anna M.', and 'Candidate 1' is not 'Candidate 2'."""
    return frozenset(map(letters, re.findall(r"[^\W_]+", name)))


def _folded(title: str) -> str:
    return " ".join(title.casefold().split()) if letters(title) else ""


def _derived(kind: str, *parts: str) -> str:
    return f"{kind}-{digest(chr(0).join(parts))[:12]}"


def _checked(given: str, role: str, where: str) -> str:
    if len(given) > MAX_ID_CHARACTERS or not given.replace("\xa0", " ").isprintable():
        raise MatcherError(f"{where}: {role} holds a line break or a control character, or is far too long.")
    return given
