"""The process that the app starts for long work: python -m matcher.worker HOME KIND."""

import sys

from matcher.tasks.serving import serve
from matcher.workspace import Workspace

if __name__ == "__main__":
    home, kind = sys.argv[1:]
    workspace = Workspace(home)
    serve(workspace.database, kind, getattr(workspace, kind))
