"""Rows and documents to jobs, candidates and applications: who is who, and whose each file is."""
