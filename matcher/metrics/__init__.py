"""Splits and measures of ranking quality. They take arrays and tables, and know nothing of files."""
