"""Share out CVs among rows and candidates of their own, and list the ties that are in doubt."""

from collections import defaultdict
from collections.abc import Set

from matcher.intake.batch import Batch
from matcher.intake.claims import Claim, claim_all
from matcher.intake.clues import Author
from matcher.intake.delivery import File
from matcher.intake.documents import Document
from matcher.intake.filenames import is_letter
from matcher.intake.known import Known
from matcher.intake.loose import holders, loose_ids
from matcher.intake.redaction import name_key
from matcher.intake.sources import Problem

MERGE_FIX = "If it belongs to someone in the table, merge the two, or add a column with the CV's file name."


class Owners:
    """The owners of one import's CVs. Its rows are the people who come from a table, now or earlier."""

    def __init__(self, batch: Batch, known: Known) -> None:
        self._batch, self._known = batch, known
        self._rows = {key: person for key, person in known.candidates.items() if person["origin"] != "file"}
        self._rows |= {key: known.candidates.get(key, {}) | person for key, person in batch.candidates.items()}
        self._lacking = {key for key, row in self._rows.items() if not row.get("has_resume") and not row.get("resume")}
        # Only news about a row can tie it to an earlier CV, or else the same export would redo an undone merge.
        self._seeking = {key for key in self._lacking & batch.candidates.keys() if self._has_news(key)}

    def assign(self, cvs: list[File]) -> dict[str, list[File]]:
        """Return each owner's files, and merge the CVs that came before their table into its rows."""
        held_by = holders(cvs, self._known)
        earlier = self._earlier_loose_files(set(held_by.values())) if self._seeking else {}
        claims = claim_all([*cvs, *earlier], self._rows, self._lacking | self._batch.candidates.keys())
        owned = self._share_out(cvs, claims, held_by)
        loose = {file: key for key, files in owned.items() if self._stands_alone(key) for file in files}
        for file, key in (loose | earlier).items():
            seekers = [row for row in claims[file].keys if row in self._seeking and row not in owned]
            if seekers and not is_letter(file.path):
                self._merge(key, min(seekers))
        self._flag_unclaimed(loose | {file: key for file, key in earlier.items() if claims[file].rivals}, claims)
        self._flag_misnamed(claims)
        return owned

    def _share_out(self, cvs: list[File], claims: dict[File, Claim], held_by: dict[File, str]) -> dict[str, list[File]]:
        owned: dict[str, list[File]] = defaultdict(list)
        unowned = []
        for file in cvs:
            keys = self._keepers(claims[file], held_by[file]) if file in held_by else claims[file].keys
            for key in sorted(keys):
                owned[key].append(file)
            if not keys:
                unowned.append(file)
        for file, key in loose_ids(unowned, self._known, self._rows.keys() | owned.keys()).items():
            owned[key].append(file)
        return owned

    def _keepers(self, claim: Claim, holder: str) -> Set[str]:
        """A CV that is a candidate of its own stays one, so that merging it into a row can be undone."""
        if holder in self._rows:
            return claim.keys or {holder}
        return {holder} if self._stands_alone(holder) else {holder} | (claim.keys & self._seeking)

    def _stands_alone(self, key: str) -> bool:
        return key not in self._rows and not self._known.candidates.get(key, {}).get("merged_into")

    def _has_news(self, key: str) -> bool:
        held = self._known.candidates.get(key, {})
        return not held or any(self._rows[key][name] != held[name] for name in ("name", "email", "resume_file"))

    def _earlier_loose_files(self, arriving_again: set[str]) -> dict[File, str]:
        return {
            File(path, digest, self._known.document(digest) or Document("")): key
            for key, held in self._known.files.items()
            if self._stands_alone(key) and key not in arriving_again
            for path, digest in held[-1:]
        }

    def _merge(self, loose: str, row: str) -> None:
        """The row's name goes to the CV only where it has more to redact than the name found there."""
        name, found = self._rows[row].get("name", ""), self._known.candidates.get(loose, {}).get("name", "")
        self._batch.add_candidate(loose, {} if name_key(name) <= name_key(found) else {"name": name})
        self._batch.merges[loose] = row

    def _flag_unclaimed(self, loose: dict[File, str], claims: dict[File, Claim]) -> None:
        """List the CVs left over, where the others, or a table without résumés, show that a row was expected."""
        expected = any(claim.keys for claim in claims.values()) or any(
            key in self._rows and "resume" not in person for key, person in self._batch.candidates.items()
        )
        for file, key in loose.items():
            rivals = claims[file].rivals
            if file.text and (rivals or expected) and key not in self._batch.merges:
                reason = f"It could belong to {rivals:,} rows." if rivals else "No row of the table claims it."
                self._flag(key, Problem(file.path, f"{reason} It became a candidate of its own.", MERGE_FIX))

    def _flag_misnamed(self, claims: dict[File, Claim]) -> None:
        """List the CVs that the table ties to another name, also where a row has the ID that a CV had on its own."""
        ties = [(key, file.path) for file, claim in claims.items() if claim.misnamed for key in claim.keys]
        for key in self._batch.candidates.keys() & self._rows.keys() & self._known.files.keys():
            held = self._known.candidates[key]
            if held["origin"] == "file" and Author.in_row(held).is_named_otherwise(Author.in_row(self._rows[key])):
                ties.append((key, self._known.files[key][-1][0]))
        for key, path in sorted(set(ties)):
            self._flag(key, Problem(path, "The name in it is not the one in its row.", "Check that it is their CV."))

    def _flag(self, key: str, problem: Problem) -> None:
        self._batch.add_candidate(key, {})
        self._batch.problems.append((problem, key))
