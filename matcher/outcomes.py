"""How an application ended, in the paper's terms."""

GAINS = {"positive": 2, "soft_positive": 1, "soft_negative": 0}
PENDING = ""
MEANINGS = {
    "positive": "Hired",
    "soft_positive": "Advanced",
    "soft_negative": "Rejected early",
    PENDING: "No outcome yet",
}
DECISIONS = {"shortlist": "Shortlisted", "maybe": "Maybe", "no": "No"}
"""What a recruiter can mark in Matcher itself."""
