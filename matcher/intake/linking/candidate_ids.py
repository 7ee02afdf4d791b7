"""Say which person each row is about. Two records of one person can be merged; one record of two cannot be split."""

from collections import defaultdict
from collections.abc import Sequence

from matcher.errors import MatcherError
from matcher.intake.identity import Identity, phone_key
from matcher.intake.linking.conflicts import Conflict, Conflicts, unused_id
from matcher.intake.linking.held_records import HeldRecords, Person
from matcher.intake.linking.rows import Row, derived_id, words_of_name
from matcher.intake.resumes import Resume
from matcher.intake.similarity import are_versions

Name = frozenset[str]
MAX_NAMESAKES = 50
"""A name that more people have says too little to be worth comparing their résumés."""


class CandidateIds:
    """The people of a workspace, and those whom an import has named so far."""

    def __init__(self, known: HeldRecords, conflicts: Conflicts) -> None:
        self._known, self._conflicts = known, conflicts
        self._taken = set(known.candidates)
        self._of_erased: set[str] = set()
        self._rows: dict[str, list[Row]] = defaultdict(list)
        self._by_source_id: dict[str, list[str]] = defaultdict(list)
        self._by_email: dict[str, dict[str, Name]] = defaultdict(dict)
        self._held_by_name: dict[Name, list[str]] = defaultdict(list)
        self._arrived_by_name: dict[Name, set[str]] = defaultdict(set)
        for key, person in known.candidates.items():
            for given in {key, person.source_id}:
                self._by_source_id[given].append(key)
            if person.origin != "file":
                name = words_of_name(person.name)
                self._held_by_name[name].append(key)
                self._by_email[person.email.casefold()][key] = name

    def assign(self, rows: Sequence[Row]) -> None:
        """Give each row that names somebody the ID of their record, with its `origin` and `source_id`."""
        for row in rows:
            if given := row.candidate_id:
                self._settle(row, self._with_id(row), "id", given)
        # The surest sign goes first for all rows, so that their order decides nothing.
        for find in self._by_content, self._confirmed_namesake, self._in_this_import:
            for row in rows:
                if not row.candidate_id and row.names_somebody() and (key := find(row)):
                    self._settle(row, key, "row", _derived(row))

    def _settle(self, row: Row, key: str, origin: str, source_id: str) -> None:
        if key not in self._taken:
            self._taken.add(key)
            self._by_source_id[source_id].append(key)
        row.candidate_id = key
        row.person |= {"origin": origin, "source_id": source_id}
        self._rows[key].append(row)
        name, with_email = row.name_words, self._by_email[row.person.get("email", "").casefold()]
        with_email[key] = name or with_email.get(key, name)
        self._arrived_by_name[name].add(key)

    # Rows with an ID

    def _with_id(self, row: Row) -> str:
        holders = self._by_source_id[row.candidate_id]
        if not holders:
            return row.candidate_id
        if self._is_of_someone_erased(row, holders):
            key = unused_id(row.candidate_id, self._taken)
            self._of_erased.add(key)
            return key
        holders = [key for key in holders if key not in self._of_erased]
        if len(holders) == 1 and self._needs_no_check(row, holders[0]):
            return holders[0]
        name, email = row.name_and_email()
        identity = Identity.of(name, email)
        fitting = [key for key in holders if self._fits(identity, key)]
        if fitting:
            return self._one_of(fitting, row)
        if not self._known.is_erased(Person(row.candidate_id, "id", name, email)):
            held = holders[-1]
            said = _described(*self._name_and_email(held)), _described(name, email)
            if self._conflicts.is_same(Conflict("candidate", held, *said, row.where)):
                return held
        return unused_id(row.candidate_id, self._taken)

    def _is_of_someone_erased(self, row: Row, holders: list[str]) -> bool:
        """Tell an erased person's bare row from one of the stranger who has their ID now."""
        if not self._known.is_erased_application(row.candidate_id, row.job_id) or any(row.name_and_email()):
            return False
        is_named_here = any(each.name_words for key in holders for each in self._rows[key])
        return not is_named_here and not any(row.job_id in self._known.applications(key) for key in holders)

    def _fits(self, identity: Identity, key: str) -> bool:
        former = self._known.candidates.get(key, Person(key)).former
        return any(not identity.conflicts_with(Identity.of(*each)) for each in (self._name_and_email(key), *former))

    def _needs_no_check(self, row: Row, key: str) -> bool:
        """Spare the reading of a résumé for its author's name, where that could tell nothing new."""
        if row.person.keys() & {"name", "email"}:
            return False
        is_repeated = any(row.resume == earlier.resume for earlier in self._rows[key][-1:])
        return is_repeated or Resume(row.resume).source in self._known.resume_sources(key)

    def _name_and_email(self, key: str) -> tuple[str, str]:
        held = self._known.candidates.get(key, Person(key))
        arrived = (row.name_and_email() for row in self._rows[key])
        return next(filter(any, arrived), (held.name, held.email))

    def _one_of(self, keys: list[str], row: Row) -> str:
        """Choose among people who share an ID in the user's systems, for a row that does not say which it is."""
        tests = (
            lambda key: self._name_and_email(key) == row.name_and_email(),
            lambda key: bool(self._rows[key]),
            lambda key: row.job_id in self._known.applications(key),
            lambda key: self._known.candidates.get(key, Person(key)).origin == "id",
        )
        for test in tests:
            if len(keys) > 1:
                keys = list(filter(test, keys)) or keys
        if len(keys) > 1:
            raise MatcherError(
                f"{row.where}: {len(keys)} people have had the ID '{row.candidate_id}'; add a name or an email column."
            )
        return keys[0]

    # Rows without one

    def _in_this_import(self, row: Row) -> str:
        """Find the person of an earlier row, or else make an ID."""
        return self._by_content(row) or self._named_before(row) or unused_id(_derived(row), self._taken)

    def _confirmed_namesake(self, row: Row) -> str:
        namesakes = self._held_by_name[row.name_words] if row.name_words else []
        if len(namesakes) > MAX_NAMESAKES:
            namesakes = [key for key in self._by_source_id[_derived(row)] if key in self._known.candidates]
        likely = [key for key in namesakes if self._is_confirmed(row, key)]
        own = [key for key in likely if self._known.candidates[key].source_id == _derived(row)]
        people = {self._known.merged.get(key, key) for key in own or likely}
        return (own or likely)[0] if len(people) == 1 else ""

    def _by_content(self, row: Row) -> str:
        """Find the record that this very row made, or else the one with its email."""
        name, email = row.name_words, row.person.get("email", "").casefold()
        if (email or row.resume or row.file_name) and (derived := _derived(row)) in self._taken:
            return derived
        # An agency may send many people under one address.
        fitting = {key for key, held in self._by_email[email].items() if held <= name or name <= held} if email else ()
        people = {self._known.merged.get(key, key) for key in fitting}
        if len(people) > 1:
            raise MatcherError(f"{row.where} could be any of {len(people)} people; add a candidate_id column.")
        return min(fitting, key=lambda key: (key not in people, key), default="")

    def _is_confirmed(self, row: Row, key: str) -> bool:
        """Tell whether more than a name says that a row is about a held person."""
        held, applied = self._known.candidates[key], self._known.applications(key)
        phone = phone_key(row.person.get("phone", ""))
        if phone and phone == phone_key(held.phone):
            return True
        email, held_email = row.person.get("email", ""), self._name_and_email(key)[1]
        has_other_email = bool(email and held_email) and email.casefold() != held_email.casefold()
        has_other_phone = bool(phone and phone_key(held.phone))
        if any(other.job_id == row.job_id and other.person.get("email", "") != email for other in self._rows[key]):
            return False  # another row of this export is that application
        is_same_day = bool(row.date) and row.date == applied.get(row.job_id) and not has_other_phone
        if row.resume and (resumes := self._known.resumes(key)):
            is_version = any(are_versions(row.resume_text, resume) for resume in resumes)
            return is_version or (is_same_day and not has_other_email)
        if is_same_day or has_other_email or has_other_phone:
            return is_same_day
        is_only_a_name = held.source_id == _derived(row)
        return row.job_id in applied or (is_only_a_name and not (row.job_id and applied))

    def _named_before(self, row: Row) -> str:
        """Take a bare name for the person of that name in the same import."""
        if row.person.get("email") or row.resume or row.file_name:
            return ""
        namesakes = self._arrived_by_name[row.name_words]
        if len({self._known.merged.get(key, key) for key in namesakes}) > 1:
            raise MatcherError(f"{row.where} could be any of {len(namesakes)} people; add a candidate_id column.")
        return min(namesakes, default="")


def _derived(row: Row) -> str:
    detail = row.person.get("email", "").casefold() or " ".join(row.resume.split()) or row.file_name
    return derived_id("person", *sorted(row.name_words), detail)


def _described(name: str, email: str) -> str:
    return f"{name} ({email})" if name and email else name or email
