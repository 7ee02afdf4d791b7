"""The heads and how they learn. They take arrays, and know nothing of files, SQL or screens."""
