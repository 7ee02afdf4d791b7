"""What an import changes about one candidate: their record, résumés, consent and files."""

import json
import sqlite3
from collections.abc import Set
from datetime import date

from matcher.intake.linking.batch import Applicant
from matcher.intake.linking.held_records import Person
from matcher.intake.records import candidate_record, digest
from matcher.intake.redaction import name_key
from matcher.intake.resumes import Reading, Readings, Resume
from matcher.store.changes import Change, Row, changes_to, held_row
from matcher.store.consents import Answer, consents
from matcher.store.privacy.tombstones import Traits

_RESUME_COLUMNS = "candidate_id, plain_digest, source, sent_on, language"


class CandidateUpdate:
    """One candidate's record as it is held, and what has arrived about them."""

    def __init__(self, connection: sqlite3.Connection, key: str, applicant: Applicant) -> None:
        self._connection, self.key, self._applicant = connection, key, applicant
        self._today = date.today().isoformat()
        self.held = held_row(connection, "candidates", candidate_id=key)
        self._resumes = self._held_rows(f"SELECT {_RESUME_COLUMNS} FROM resumes")
        applied = self._held_rows("SELECT applied_on FROM applications") if applicant.date else []
        is_outdated = any(row["applied_on"] > applicant.date for row in applied)
        self._record = {"candidate_id": key, "source_id": applicant.fields.get("source_id", key)}
        self._record |= candidate_record(self.held, applicant.fields, is_outdated)
        file_names = json.loads(self.held.get("file_names", "{}"))
        file_names |= {cell: max(day, file_names.get(cell, "")) for cell, day in applicant.file_names.items()}
        self._record["file_names"] = json.dumps(file_names, ensure_ascii=False, sort_keys=True)
        self._name = self._record["name"]
        self.erased_as: Set[str] = frozenset()
        """The fingerprints by which a new record proves to be of someone erased."""

    def to_read(self) -> list[tuple[Resume, str]]:
        """Return the résumés that `read` needs, each with the name to take out of it."""
        return [(resume, self._name) for resume in (*self._unseen(), *self._to_redact_again())]

    def read(self, readings: Readings, erased: Set[str] = frozenset()) -> None:
        """Read the new résumés, fill in from them what the record lacks, and look for it among the erased."""
        self._readings = {resume: readings.get(resume, name) for resume, name in self.to_read()}
        last_first = list(self._readings.values())[::-1]
        for reading in sorted(last_first, key=lambda reading: reading.is_attachment):
            if not (reading.is_attachment and self._resumes):
                self._record |= {name: self._record[name] or found for name, found in reading.contact.items()}
        if erased and not self.held:
            self.erased_as = self._traits().matches(erased)

    def _traits(self) -> Traits:
        record, files = self._record, [file for file in self._applicant.files if file.digest]
        return Traits(
            Person(record["source_id"], record["origin"], record["name"], record["email"], record["phone"]),
            tuple(reading.resume for reading in self._readings.values()),
            cv_files=tuple(file.digest for file in files if file.text and not file.is_attachment),
            other_files=tuple(file.digest for file in files if not file.text or file.is_attachment),
            applications=tuple(self._applicant.applications),
        )

    def has_text(self) -> bool:
        """Tell whether the record will have a résumé that can be ranked."""
        return any(row["language"] for row in (*self._resumes, *(each.ranked for each in self._readings.values())))

    def changes(self, revision: int, is_applying: bool) -> list[Change]:
        """Return them, once the résumés have been `read`. Someone who `is_applying` sent their files today."""
        undated = self._today if self._resumes or is_applying else ""
        return [
            *changes_to("candidates", self.held, self._record),
            *self._resume_changes(undated),
            *self._consent_changes(revision),
            *self._file_changes(),
        ]

    def _held_rows(self, query: str) -> list[Row]:
        rows = self._connection.execute(f"{query} WHERE candidate_id = ?", [self.key]) if self.held else []
        return [dict(row) for row in rows]

    def _unseen(self) -> list[Resume]:
        sources = {row["source"] for row in self._resumes}
        return [resume for resume in self._applicant.resumes if resume.source not in sources]

    def _to_redact_again(self) -> list[Resume]:
        if not self._resumes or name_key(self._name) <= name_key(self.held["name"]):
            return []
        return [Resume(row["resume"]) for row in self._held_rows("SELECT resume FROM resumes")]

    def _resume_changes(self, undated: str) -> list[Change]:
        held = {row["plain_digest"]: row for row in self._resumes}
        by_source = {row["source"]: row["plain_digest"] for row in self._resumes}
        rows: dict[str, Row] = {}
        for resume in self._to_redact_again():
            key = digest(resume.content)
            held[key] = held_row(self._connection, "resumes", candidate_id=self.key, plain_digest=key)
            rows[key] = held[key] | self._readings[resume].ranked
        for resume in self._applicant.resumes:
            key = by_source.get(resume.source) or digest(self._readings[resume].resume)
            if row := rows.get(key) or held.get(key):  # sent again, perhaps in other markup
                rows[key] = row | {"sent_on": max(row["sent_on"], resume.sent_on), "source": resume.source}
            else:
                rows[key] = self._resume_row(resume, self._readings[resume], undated) | {"plain_digest": key}
        in_order = sorted(rows.items(), key=lambda item: item[1].get("year", ""))  # of one day, the last is ranked
        return [change for key, row in in_order for change in changes_to("resumes", held.get(key, {}), row)]

    def _resume_row(self, resume: Resume, reading: Reading, undated: str) -> Row:
        return {
            "candidate_id": self.key,
            "source": resume.source,
            "sent_on": resume.sent_on or undated,
            "added_on": self._today,
            "year": reading.year,
            "is_attachment": reading.is_attachment,
            "shows_career": reading.shows_career,
            "length": len(reading.resume),
            "files": json.dumps(resume.files),
            "hidden": resume.hidden,
            "resume": reading.resume,
            **reading.ranked,
        }

    def _consent_changes(self, revision: int) -> list[Change]:
        """An answer that was seen before changes nothing, unless it is a no that overrules a yes."""
        found = self._held_rows("SELECT * FROM consents") if self._applicant.consents else []
        held = {(row["answer"], row["given_on"]): row for row in found}
        rows = dict(held)
        for answer, day in sorted(self._applicant.consents, reverse=True):  # each no after every yes
            row = Answer(self.key, answer, day, self._today, revision)._asdict()
            is_new = (answer, day) not in rows and (answer or not rows)
            overrules = answer == "no" and _consents(rows) and not _consents(rows | {(answer, day): row})
            if is_new or overrules:
                rows[answer, day] = row
        return [change for key, row in rows.items() for change in changes_to("consents", held.get(key, {}), row)]

    def _file_changes(self) -> list[Change]:
        changes = []
        for key, file in {file.digest: file for file in self._applicant.files if file.digest}.items():
            row: Row = {"kind": "candidates", "owner": self.key, "digest": key}
            if not (self.held and held_row(self._connection, "files", **row)):
                sent_on = self._applicant.files[file] or self._today
                row |= {"path": file.path, "sent_on": sent_on, "is_attachment": file.is_attachment}
                changes += changes_to("files", {}, row, candidate_id=self.key)
        return changes


def _consents(rows: dict[tuple[str, str], Row]) -> bool:
    return consents([Answer(**row) for row in rows.values()])
