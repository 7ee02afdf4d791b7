"""The database layout, as the steps that build it. The number of steps is the schema version."""

MIGRATIONS: list[list[str]] = [
    [
        # `text` is what rankers read. It is empty while a description or a résumé has yet to arrive.
        """CREATE TABLE jobs (
            job_id TEXT PRIMARY KEY, title TEXT NOT NULL, description TEXT NOT NULL,
            text TEXT NOT NULL, digest TEXT NOT NULL, language TEXT NOT NULL
        )""",
        """CREATE TABLE candidates (
            candidate_id TEXT PRIMARY KEY, name TEXT NOT NULL, resume TEXT NOT NULL,
            text TEXT NOT NULL, digest TEXT NOT NULL, language TEXT NOT NULL
        )""",
        """CREATE TABLE applications (
            job_id TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
            candidate_id TEXT NOT NULL REFERENCES candidates ON DELETE CASCADE,
            outcome TEXT NOT NULL, applied_on TEXT NOT NULL, is_test INTEGER NOT NULL,
            PRIMARY KEY (job_id, candidate_id)
        )""",
        "CREATE INDEX applications_by_candidate ON applications (candidate_id)",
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
]
