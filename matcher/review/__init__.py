"""The recruiter's day: filters, evidence, decisions, rediscovery and the hand-over."""
