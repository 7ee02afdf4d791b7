"""Find what is a person's, or names them, but is not tied to their record."""

import re
import sqlite3
from collections import defaultdict
from functools import cached_property
from pathlib import PurePosixPath

from matcher.intake.attachments import shows_career
from matcher.intake.filenames import GENERIC_WORDS, telling_words, words_of
from matcher.intake.identity import Identity
from matcher.intake.linking.held_records import Person
from matcher.intake.redaction import find_emails, name_key
from matcher.intake.redaction.spelling import name_words, spellings
from matcher.intake.similarity import are_versions
from matcher.store.merges import Merges
from matcher.store.privacy.tombstones import load_traits
from matcher.store.queries import LISTED, listed

HEADING_LINES = 4


class Mentions:
    """Some people, each with their records, by what may point to them from elsewhere in the workspace."""

    def __init__(self, connection: sqlite3.Connection, people: dict[str, list[str]]) -> None:
        self._connection = connection
        self._person_of = {key: person for person, own in people.items() for key in own}
        self._by_name_part: dict[str, set[str]] = defaultdict(set)
        self._by_email: dict[str, str] = {}
        self._by_id: dict[str, str] = {}
        self._identities: dict[str, list[Identity]] = defaultdict(list)
        for key, person in self._person_of.items():
            traits = load_traits(connection, key)
            for record in (traits.person, *traits.former) if traits else ():
                self._add(record, person)

    def _add(self, record: Person, person: str) -> None:
        self._identities[person].append(record.identity)
        if record.origin == "id":
            self._by_id[record.source_id] = person
        if record.email:
            self._by_email[record.identity.email] = person
        for word in name_words(record.name):
            for part in spellings(word):
                self._by_name_part[part].add(person)

    def named_in(self, label: str) -> set[str]:
        """Return the people whose email, or part of whose name, is in a path or a title that names nobody else."""
        found = {self._by_email[email] for email in find_emails(label.rpartition(".")[0]) if email in self._by_email}
        words = {word for part in re.findall(r"[^\W\d_]+", label) for word in words_of(part)} - GENERIC_WORDS
        theirs = words & self._by_name_part.keys()
        is_anothers = any(len(name & words) > len(theirs) for word in theirs for name in self._other_names[word])
        return found if is_anothers else found.union(*(self._by_name_part[word] for word in theirs))

    def listed_paths(self) -> dict[str, str]:
        """Return the paths on the attention list that are theirs, although tied to nobody, each with whose."""
        found = {}
        for (path,) in self._connection.execute("SELECT path FROM problems WHERE candidate_id = ''").fetchall():
            if person := self._folder_owner(path) or min(self.named_in(path), default=None):
                found[path] = person
        return found

    def stray_records(self) -> dict[str, str]:
        """Return the candidates who are only a letter, a reference or an unreadable file of theirs, each with whose."""
        merges = Merges(self._connection)
        spared = {*merges.into, *merges.into.values(), *self._person_of}
        query = """SELECT owner, path, originals.text, files.is_attachment OR originals.text = '' FROM files
            JOIN originals USING (digest) JOIN candidates ON candidate_id = owner
            WHERE kind = 'candidates' AND origin = 'file'"""
        owners: dict[str, set[str | None]] = defaultdict(set)
        for key, path, text, is_attachment in self._connection.execute(query):
            if key not in spared:
                owners[key].add(self._sender(path, text, is_attachment))
        return {key: person for key, found in owners.items() if len(found) == 1 and (person := found.pop())}

    def adverts(self) -> dict[str, str]:
        """Return the jobs whose advert is a CV of theirs, each with whose."""
        query = """SELECT job_id, text FROM jobs
            WHERE edited != '' OR job_id IN (SELECT owner FROM files WHERE kind = 'jobs')"""
        found = {}
        for job_id, text in self._connection.execute(query).fetchall():
            top = text.splitlines()[: HEADING_LINES if shows_career(text) else 1]
            headings = [name_key(line) for line in top]
            authors = Identity.in_cv(text), Identity.in_cv(text.partition("\n")[2].strip())
            for person in self._authors(*authors):  # a real advert may name them as its contact
                is_headed = any(own.name and own.name in headings for own in self._identities[person])
                if is_headed or self._has_version_of(person, text):
                    found[job_id] = person
        query = f"""SELECT advert.owner, cv.owner FROM files AS advert JOIN files AS cv USING (digest)
            WHERE advert.kind = 'jobs' AND cv.kind = 'candidates' AND NOT cv.is_attachment AND cv.owner IN {LISTED}"""
        same_files = self._connection.execute(query, [listed(self._person_of)])
        return found | {job_id: self._person_of[key] for job_id, key in same_files}

    def _sender(self, path: str, text: str, is_attachment: bool) -> str | None:
        in_path = Identity(telling_words(path))
        if person := self._folder_owner(path):  # a folder called 2024 may be a year's, so one more sign is needed
            names = [own.name for own in self._identities[person] if own.name]
            is_in_text = any(name <= name_key(text) for name in names)
            if is_attachment and (is_in_text or not in_path or person in self.named_in(path)):
                return person
            return person if is_in_text and not Identity.in_cv(text) else None
        return min(self._authors(in_path, Identity.in_letter(text)), default=None) if is_attachment else None

    def _authors(self, *authors: Identity) -> set[str]:
        """Return the people whom a document is from: by their email, or by a full name that nobody else has."""
        found = set()
        for author in authors:
            candidates = set().union(*(self._by_name_part.get(part, set()) for part in author.name))
            candidates |= {self._by_email[author.email]} if author.email in self._by_email else set()
            is_unique = len(author.name) > 1 and author.name not in self._other_names[min(author.name)]
            for person in candidates:
                for own in self._identities[person]:
                    same_email = bool(own.email) and own.email == author.email
                    same_name = is_unique and own.name == author.name and not (own.email and author.email)
                    found |= {person} if same_name or (same_email and not own.conflicts_with(author)) else set()
        return found

    def _has_version_of(self, person: str, text: str) -> bool:
        records = [key for key, owner in self._person_of.items() if owner == person]
        resumes = self._connection.execute(
            f"SELECT resume FROM resumes WHERE candidate_id IN {LISTED}", [listed(records)]
        )
        return any(are_versions(row[0], text) for row in resumes)

    def _folder_owner(self, path: str) -> str | None:
        return self._by_id.get(PurePosixPath(path).parent.name)

    @cached_property
    def _other_names(self) -> dict[str, set[frozenset[str]]]:
        """Everyone else's names, by those of their parts that these people share."""
        query = f"""SELECT DISTINCT name FROM candidates WHERE candidate_id NOT IN {LISTED}
            AND (origin != 'file' OR candidate_id IN (SELECT candidate_id FROM resumes WHERE NOT is_attachment))"""
        names = defaultdict(set)
        for name in (name_key(row[0]) for row in self._connection.execute(query, [listed(self._person_of)])):
            for part in name & self._by_name_part.keys():
                names[part].add(name)
        return names
