"""An import in the database: what it needs to know, its plan, writing it and undoing it."""
