"""Tools for answering for the rankings: audits, model cards, retention and the log."""
