"""The database layout, as the steps that build it. The number of steps is the schema version."""

import sqlite3
from collections.abc import Callable

from matcher.store import upgrade_2

_JOB = "job_id TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE"
_CANDIDATE = "candidate_id TEXT NOT NULL REFERENCES candidates ON DELETE CASCADE"

MIGRATIONS: list[list[str | Callable[[sqlite3.Connection], None]]] = [
    [
        # `text` is what rankers read, and is empty until it arrives. `kept` holds an export's other columns as JSON.
        """CREATE TABLE jobs (
            job_id TEXT PRIMARY KEY, digest TEXT NOT NULL, language TEXT NOT NULL, edited TEXT NOT NULL,
            title TEXT NOT NULL, kept TEXT NOT NULL, description TEXT NOT NULL, text TEXT NOT NULL
        )""",
        # Long columns come last, so that SQLite need not step over them to read the short ones.
        """CREATE TABLE candidates (
            candidate_id TEXT PRIMARY KEY, digest TEXT NOT NULL, language TEXT NOT NULL, name TEXT NOT NULL,
            email TEXT NOT NULL, origin TEXT NOT NULL, merged_into TEXT NOT NULL DEFAULT '', consent TEXT NOT NULL,
            added_on TEXT NOT NULL, resume_file TEXT NOT NULL, source TEXT NOT NULL, kept TEXT NOT NULL,
            demographics TEXT NOT NULL, hidden TEXT NOT NULL, text TEXT NOT NULL, resume TEXT NOT NULL
        )""",
        "CREATE INDEX candidates_by_digest ON candidates (digest)",
        "CREATE INDEX jobs_by_digest ON jobs (digest)",
        "CREATE VIEW texts AS SELECT digest, text FROM jobs UNION ALL SELECT digest, text FROM candidates",
        f"""CREATE TABLE applications (
            {_JOB}, {_CANDIDATE}, outcome TEXT NOT NULL, reached TEXT NOT NULL, applied_on TEXT NOT NULL,
            is_test INTEGER NOT NULL, revision INTEGER NOT NULL, kept TEXT NOT NULL,
            PRIMARY KEY (job_id, candidate_id)
        )""",
        "CREATE INDEX applications_by_candidate ON applications (candidate_id)",
        # Files as they came, and what needs the user's attention.
        """CREATE TABLE originals (
            digest TEXT PRIMARY KEY, scanned INTEGER NOT NULL, hidden TEXT NOT NULL, text TEXT NOT NULL,
            content BLOB NOT NULL
        )""",
        """CREATE TABLE files (
            kind TEXT NOT NULL, owner TEXT NOT NULL, path TEXT NOT NULL, digest TEXT NOT NULL REFERENCES originals,
            PRIMARY KEY (kind, owner, digest)
        )""",
        "CREATE INDEX files_by_digest ON files (digest)",
        """CREATE TABLE problems (
            candidate_id TEXT NOT NULL, path TEXT NOT NULL, reason TEXT NOT NULL, fix TEXT NOT NULL,
            dismissed INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (candidate_id, path, reason)
        )""",
        # The recruiter's own work, which no import touches. A review with no decision marks a résumé as read.
        f"""CREATE TABLE reviews (
            {_JOB}, {_CANDIDATE}, decision TEXT NOT NULL, note TEXT NOT NULL, decided_at TEXT NOT NULL,
            PRIMARY KEY (job_id, candidate_id)
        )""",
        "CREATE INDEX reviews_by_candidate ON reviews (candidate_id)",
        f"""CREATE TABLE desks (
            {_JOB} PRIMARY KEY, closed INTEGER NOT NULL DEFAULT 0, seen_revision INTEGER NOT NULL DEFAULT 0,
            requirements TEXT
        )""",
        f"""CREATE TABLE not_duplicates (
            {_CANDIDATE}, other_id TEXT NOT NULL REFERENCES candidates ON DELETE CASCADE,
            PRIMARY KEY (candidate_id, other_id)
        )""",
        # The log names people by number, since an ID can be a name and must then go when they are erased.
        "CREATE TABLE numbers (number INTEGER PRIMARY KEY, candidate_id TEXT UNIQUE)",
        """CREATE TABLE events (
            event_id INTEGER PRIMARY KEY, at TEXT NOT NULL, kind TEXT NOT NULL, job_id TEXT NOT NULL,
            people TEXT NOT NULL, details TEXT NOT NULL
        )""",
        *(
            f"CREATE TRIGGER no_{change} BEFORE {change} ON events BEGIN SELECT raise(ABORT, 'append only'); END"
            for change in ("update", "delete")
        ),
        "CREATE TABLE erased (fingerprint TEXT PRIMARY KEY)",
        # Caches, which can all be worked out again.
        """CREATE TABLE vectors (
            encoding TEXT NOT NULL, digest TEXT NOT NULL, width INTEGER NOT NULL, segments BLOB NOT NULL,
            PRIMARY KEY (encoding, digest)
        )""",
        "CREATE TABLE terms (digest TEXT PRIMARY KEY, counts BLOB NOT NULL)",
        """CREATE TABLE projections (
            run_id TEXT NOT NULL, method TEXT NOT NULL, scope TEXT NOT NULL,
            revision INTEGER NOT NULL, points TEXT NOT NULL,
            PRIMARY KEY (run_id, method, scope)
        )""",
        """CREATE TABLE tasks (
            task_id INTEGER PRIMARY KEY, kind TEXT NOT NULL, arguments TEXT NOT NULL,
            state TEXT NOT NULL DEFAULT 'queued', stop_requested INTEGER NOT NULL DEFAULT 0,
            fraction REAL NOT NULL DEFAULT 0, message TEXT NOT NULL DEFAULT '', queued_at REAL NOT NULL
        )""",
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    ],
    [
        upgrade_2.mend_merges,
        # A person has any number of résumés. `source` is a digest of one as it came, and `plain_digest` of `resume`.
        f"""CREATE TABLE resumes (
            resume_id INTEGER PRIMARY KEY, {_CANDIDATE}, plain_digest TEXT NOT NULL, source TEXT NOT NULL,
            sent_on TEXT NOT NULL, added_on TEXT NOT NULL, year TEXT NOT NULL, is_attachment INTEGER NOT NULL,
            shows_career INTEGER NOT NULL, length INTEGER NOT NULL, digest TEXT NOT NULL, language TEXT NOT NULL,
            files TEXT NOT NULL, hidden TEXT NOT NULL, text TEXT NOT NULL, resume TEXT NOT NULL,
            UNIQUE (candidate_id, plain_digest)
        )""",
        "CREATE INDEX resumes_by_digest ON resumes (digest)",
        f"""CREATE TABLE consents (
            {_CANDIDATE}, answer TEXT NOT NULL, given_on TEXT NOT NULL, added_on TEXT NOT NULL,
            revision INTEGER NOT NULL, PRIMARY KEY (candidate_id, answer, given_on)
        )""",
        # `source_id` is the ID in the user's own system, which two exports may use for two people or two jobs.
        *(
            f"ALTER TABLE {table} ADD COLUMN {column}"
            for table, column in [
                ("jobs", "source_id TEXT NOT NULL DEFAULT ''"),
                ("candidates", "source_id TEXT NOT NULL DEFAULT ''"),
                ("candidates", "phone TEXT NOT NULL DEFAULT ''"),
                ("candidates", "file_names TEXT NOT NULL DEFAULT '{}'"),
                ("candidates", "former_identities TEXT NOT NULL DEFAULT '[]'"),
                ("candidates", "active_on TEXT NOT NULL DEFAULT ''"),  # of applications for deleted jobs
                ("applications", "received_on TEXT NOT NULL DEFAULT ''"),
                ("files", "sent_on TEXT NOT NULL DEFAULT ''"),
                ("files", "is_attachment INTEGER NOT NULL DEFAULT 0"),
                ("reviews", "noted_at TEXT NOT NULL DEFAULT ''"),
            ]
        ),
        upgrade_2.move_records,
        upgrade_2.move_reviews,
        "DROP VIEW texts",
        "DROP INDEX candidates_by_digest",
        *(
            f"ALTER TABLE candidates DROP COLUMN {column}"
            for column in ("resume", "text", "hidden", "source", "resume_file", "consent", "language", "digest")
        ),
        "CREATE VIEW texts AS SELECT digest, text FROM jobs UNION ALL SELECT digest, text FROM resumes",
        "CREATE INDEX merged_candidates ON candidates (merged_into, candidate_id) WHERE merged_into != ''",
        # One person's fingerprints share an `erasure`, so that taking them back lifts them all.
        "ALTER TABLE erased RENAME TO erased_1",
        "CREATE TABLE erased (fingerprint TEXT NOT NULL, erasure TEXT NOT NULL, PRIMARY KEY (fingerprint, erasure))",
        "CREATE INDEX erased_by_erasure ON erased (erasure)",
        "INSERT INTO erased SELECT fingerprint, fingerprint FROM erased_1",
        "DROP TABLE erased_1",
        upgrade_2.forget_empty_files,
        # What the last import changed, as JSON, so that it can be undone.
        """CREATE TABLE journal (
            step INTEGER PRIMARY KEY, changed TEXT NOT NULL, key TEXT NOT NULL, before TEXT NOT NULL,
            after TEXT NOT NULL, candidate_id TEXT REFERENCES candidates ON DELETE CASCADE,
            job_id TEXT REFERENCES jobs ON DELETE CASCADE
        )""",
        "CREATE INDEX journal_by_candidate ON journal (candidate_id)",
        "CREATE INDEX journal_by_job ON journal (job_id)",
        # A job's ID can be a person's name too, and may be blanked for that reason alone.
        "DROP TRIGGER no_update",
        """CREATE TRIGGER no_update BEFORE UPDATE ON events
            WHEN new.job_id != '' OR (new.event_id, new.at, new.kind, new.people, new.details)
                != (old.event_id, old.at, old.kind, old.people, old.details)
            BEGIN SELECT raise(ABORT, 'append only'); END""",
    ],
]
