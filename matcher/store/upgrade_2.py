"""The parts of the step to format 2 that SQL alone cannot do."""

import hashlib
import json
import sqlite3

from matcher.intake.attachments import is_attachment, shows_career
from matcher.intake.records import digest
from matcher.intake.redaction import find_phone
from matcher.intake.resumes import latest_year

EMPTY_FILE = "cae66941d9efbd404e4d88758ea67670"


def mend_merges(connection: sqlite3.Connection) -> None:
    """Open each ring of merges at a table's row, and free the records that point at nobody."""
    connection.execute(
        "UPDATE candidates SET merged_into = '' WHERE merged_into NOT IN (SELECT candidate_id FROM candidates)"
    )
    rows = connection.execute(
        "SELECT candidate_id, merged_into, origin FROM candidates WHERE merged_into != ''"
    ).fetchall()
    into = {key: other for key, other, _ in rows}
    origins = {key: origin for key, _, origin in rows}
    for key in sorted(into):
        path = []
        while key in into and key not in path:
            path.append(key)
            key = into[key]
        if key in path:
            kept = min(path[path.index(key) :], key=lambda each: (origins[each] == "file", each))
            connection.execute("UPDATE candidates SET merged_into = '' WHERE candidate_id = ?", [kept])
            del into[kept]


def move_records(connection: sqlite3.Connection) -> None:
    """Fill the new tables and columns. A résumé and a consent are taken to be as recent as the last application."""
    for function in digest, latest_year, _phone_in, is_attachment, shows_career:
        connection.create_function(function.__name__, -1, function)
    last_applied = "(SELECT coalesce(max(applied_on), '') FROM applications WHERE candidate_id = person.candidate_id)"
    its_files = """FROM files JOIN originals USING (digest) WHERE kind = 'candidates' AND owner = person.candidate_id
        AND originals.text != '' AND instr(person.resume, originals.text)"""
    for statement in (
        """UPDATE files
            SET is_attachment = is_attachment(path, (SELECT text FROM originals WHERE digest = files.digest))""",
        f"""INSERT INTO resumes SELECT NULL, candidate_id, digest(resume), source, {last_applied}, added_on,
            latest_year(resume), coalesce((SELECT min(is_attachment) {its_files}), is_attachment('', resume)),
            shows_career(resume), length(resume), digest, language, (SELECT json_group_array(digest) {its_files}),
            hidden, text, resume FROM candidates AS person WHERE resume != ''""",
        f"""INSERT INTO consents SELECT candidate_id, consent, {last_applied}, added_on, 0
            FROM candidates AS person WHERE consent != ''""",
        """UPDATE candidates SET source_id = candidate_id, phone = _phone_in(kept, resume),
            file_names = iif(resume_file = '', '{}', json_object(resume_file, '')),
            resume = '', text = '', hidden = ''""",
        # Beside a dated application, one without a date may have come as late as the last import.
        f"""UPDATE applications SET received_on = (
            SELECT iif({last_applied} = '', added_on,
                coalesce((SELECT substr(max(at), 1, 10) FROM events WHERE kind = 'import'), added_on))
            FROM candidates AS person WHERE candidate_id = applications.candidate_id
        ) WHERE applied_on = ''""",
    ):
        connection.execute(statement)


def move_reviews(connection: sqlite3.Connection) -> None:
    """Give a review that was made of a merged person to the record that applied for the job."""
    connection.execute(
        """WITH RECURSIVE merged (record, person) AS (
            SELECT candidate_id, merged_into FROM candidates WHERE merged_into != ''
            UNION SELECT record, merged_into FROM merged JOIN candidates ON candidate_id = person
            WHERE merged_into != ''
        ), since (merged_id, at) AS (
            SELECT candidate_id, max(at) FROM events JOIN numbers ON number = json_extract(people, '$[1]')
            WHERE kind = 'merge' GROUP BY 1
        )
        UPDATE OR IGNORE reviews SET candidate_id = record
        FROM merged JOIN applications ON applications.candidate_id = record LEFT JOIN since ON merged_id = record
        WHERE reviews.candidate_id = person AND reviews.job_id = applications.job_id AND decided_at >= coalesce(at, '')
            AND (reviews.job_id, person) NOT IN (SELECT job_id, candidate_id FROM applications)"""
    )


def forget_empty_files(connection: sqlite3.Connection) -> None:
    """Every empty file is the same, so none can show who was erased."""
    fingerprint = hashlib.sha256(f"file {EMPTY_FILE}".encode()).hexdigest()
    connection.execute("DELETE FROM erased WHERE fingerprint = ?", [fingerprint])


def _phone_in(kept: str, resume: str) -> str:
    columns = "\n".join(f"{header}: {cell}" for header, cell in json.loads(kept).items() if len(cell) < 30)
    return find_phone(resume) or find_phone(columns)
