"""The process that the app starts for long work: python -m matcher.worker HOME KIND."""

import sys

from matcher.errors import report_failure
from matcher.tasks.serving import serve
from matcher.workspace import Workspace

if __name__ == "__main__":
    sys.excepthook = lambda _, error, __: report_failure(error)
    home, kind = sys.argv[1:]
    workspace = Workspace(home)
    serve(workspace.database, kind, getattr(workspace, kind))
