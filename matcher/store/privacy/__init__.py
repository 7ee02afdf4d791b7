"""Deleting for good, and what must honour that: later imports, backups and restores."""
