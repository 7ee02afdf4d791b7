"""Share out CVs among rows and candidates of their own, and list the ties that are in doubt."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import replace

from matcher.intake.delivery import File
from matcher.intake.documents import Document
from matcher.intake.linking.batch import Batch
from matcher.intake.linking.companions import find_companions
from matcher.intake.linking.held_records import HeldRecords, Person
from matcher.intake.linking.row_matching import Claim, claim_all
from matcher.intake.linking.unclaimed import HeldFiles
from matcher.intake.redaction import name_key
from matcher.intake.sources import Problem

UNCLAIMED_FIX = "If it is someone's in the table, merge it into them, or import with a column of CV file names."
MISNAMED = "The name in it is not the one in its row."


class Owners:
    """The owners of one import's CVs. Its rows are the people who come from a table, now or earlier."""

    def __init__(self, batch: Batch, known: HeldRecords) -> None:
        self._batch, self._known = batch, known
        self._held = HeldFiles(known, batch.conflicts)
        self._arriving = set(batch.candidates)
        self._rows = {key: person for key, person in known.candidates.items() if person.origin != "file"}
        self._rows |= {key: self._updated(key) for key in self._arriving}
        self._lacking = {key for key, row in self._rows.items() if not row.has_resume}
        # Only news about a row can tie it to an earlier CV, or else the same export would redo an undone merge.
        self._with_news = {key for key in self._arriving if self._has_news(key)}
        self._merged_with_rows = {known.merged[key] for key in known.merged.keys() & self._rows.keys()}

    def assign(self, files: list[File], erased: Set[File]) -> dict[str, list[File]]:
        """Return each owner's files, and merge the CVs that came before their table into its rows."""
        holders = {file: key for file in files if (key := self._held.holder(file))}
        earlier = self._earlier_loose_files(set(holders.values())) if self._with_news else {}
        waiting = self._lacking | self._arriving
        claims = claim_all([*files, *erased, *earlier], self._rows, waiting, self._known.merged)
        companions = find_companions([*files, *erased])
        following = [file for file in files if file in companions and not claims[file].keys]
        owners = {file: self._owners(file, claims[file], holders.get(file)) for file in files}
        for file in following:  # even if it is held: somebody else may have sent just the same letter
            del owners[file]
        owners |= self._of_erased(erased, claims)
        self._give_ids(owners)
        owners |= {file: owners.get(companions[file], set()) for file in following}
        owned: dict[str, list[File]] = defaultdict(list)
        for file, keys in owners.items():
            for key in sorted(keys):
                owned[key].append(file)
        loose = {file: key for key, own in owned.items() if self._stands_alone(key) for file in own}
        for file, key in (loose | earlier).items():
            self._merge(key, claims[file], owned.keys())
        self._flag_unclaimed(loose | {file: key for file, key in earlier.items() if claims[file].rivals}, claims)
        for file in (file for file in owners if claims[file].misnamed):
            problem = Problem(file.path, MISNAMED, "Check that it is their CV, or give it to its owner.")
            self._batch.problems += [(problem, key) for key in sorted(owners[file] & claims[file].keys)]
        return owned

    def _updated(self, key: str) -> Person:
        applicant, held = self._batch.candidates[key], self._known.candidates.get(key)
        held = held or Person(applicant.fields["source_id"])
        return replace(
            held,
            name=applicant.fields.get("name", held.name),
            email=applicant.fields.get("email", held.email),
            file_names=held.file_names | applicant.file_names,
            has_resume=held.has_resume or bool(applicant.resumes),
        )

    def _has_news(self, key: str) -> bool:
        held, row = self._known.candidates.get(key), self._rows[key]
        return not held or (held.identity, held.file_names.keys()) != (row.identity, row.file_names.keys())

    def _stands_alone(self, key: str) -> bool:
        """Tell a CV that is a candidate of its own from a person in a table."""
        return key not in self._rows and key not in self._known.merged and key not in self._merged_with_rows

    def _earlier_loose_files(self, arriving_again: set[str]) -> dict[File, str]:
        """Return the last CV of each candidate who stands alone, or else their last file."""
        found = {}
        for key, held in self._known.files.items():
            if held and self._stands_alone(key) and key not in arriving_again:
                files = [File(path, digest, self._known.document(digest) or Document("")) for path, digest in held]
                found[min(reversed(files), key=lambda file: file.is_attachment)] = key
        return found

    def _owners(self, file: File, claim: Claim, holder: str | None) -> Set[str]:
        """A CV that is a candidate of its own stays one, so that merging it into a row can be undone."""
        if holder is None:
            return claim.keys
        if self._stands_alone(holder) or claim.misnamed:
            return {holder}
        if holder in self._rows:
            return claim.keys & self._with_news or {holder}
        return {holder} | (claim.keys & self._with_news & self._lacking)

    def _of_erased(self, files: Set[File], claims: dict[File, Claim]) -> dict[File, Set[str]]:
        """An erased person's file goes only to a new row that may be theirs, which is then left out with it."""
        kept = {file: claims[file].keys - self._known.candidates.keys() for file in files if not claims[file].misnamed}
        kept = {file: keys for file, keys in kept.items() if keys}
        self._batch.erased_files = len(files) - len(kept)
        return dict(kept)

    def _give_ids(self, owners: dict[File, Set[str]]) -> None:
        """Make a candidate of each file that has no owner, and list those that cannot be a CV."""
        unowned = [file for file, keys in owners.items() if not keys]
        for file in unowned:
            if isinstance(file.content, Problem) and not file.may_be_cv:
                self._batch.problems.append((file.content, ""))
        taken = self._rows.keys() | set().union(*owners.values())
        ids = self._held.ids_for([file for file in unowned if file.may_be_cv], taken)
        owners |= {file: {key} for file, key in ids.items()}

    def _merge(self, loose: str, claim: Claim, with_files: Set[str]) -> None:
        """Merge a CV into the row that claims it: by the table's own word, or as the one that the row lacks."""
        rows = claim.keys & self._with_news
        rows = rows if claim.stated else rows & self._lacking - with_files
        if not rows or (claim.misnamed and loose in self._known.candidates):
            return
        self._batch.merges[loose] = min(rows)
        name, found = self._rows[min(rows)].name, self._known.candidates.get(loose, Person(loose)).name
        has_more_to_redact = not name_key(name) <= name_key(found)
        self._batch.candidates[loose].fields |= {"name": name} if has_more_to_redact else {}

    def _flag_unclaimed(self, loose: dict[File, str], claims: dict[File, Claim]) -> None:
        """List the CVs left over, where the others, or a table without résumés, show that a row was expected."""
        expected = any(claim.keys for claim in claims.values())
        expected = expected or any(not self._batch.candidates[key].resumes for key in self._arriving)
        for file, key in loose.items():
            rivals = claims[file].rivals
            if file.text and (rivals or expected) and key not in self._batch.merges:
                reason = f"It could belong to {rivals:,} rows." if rivals else "No row of the table claims it."
                problem = Problem(file.path, f"{reason} It is a candidate of its own.", UNCLAIMED_FIX)
                self._batch.problems.append((problem, key))
