"""Work out the stored form of a job or a candidate from what is held and what has arrived."""

import hashlib

import py3langid

from matcher.errors import MatcherError
from matcher.intake.batch import Fields
from matcher.intake.cleaning import plain_text
from matcher.intake.redaction import redact

LANGUAGE_SAMPLE_CHARACTERS = 1500
MAX_ADVERT_CHARACTERS = 1_000_000


def job_record(held: Fields, arrived: Fields) -> Fields:
    """Return a job whose text is its title and its description."""
    job = _merge(held, arrived, "title", "description")
    return job | readable(f"{job['title']}\n\n{job['description']}".strip())


def advert_record(advert: str) -> Fields:
    """Return a job from an advert that was pasted or read from a file. Its first line is its title."""
    if len(advert) > MAX_ADVERT_CHARACTERS:
        raise MatcherError(f"The job advert is over the limit of {MAX_ADVERT_CHARACTERS:,} characters.")
    title, _, description = plain_text(advert).partition("\n")
    if not title:
        raise MatcherError("The job advert is empty.")
    return {"title": title} | readable(f"{title}\n\n{description.strip()}".strip())


def candidate_record(held: Fields, arrived: Fields) -> Fields:
    """Return a candidate whose text is the résumé without the name."""
    candidate = _merge(held, arrived, "name", "resume")
    return candidate | readable(redact(candidate["resume"], candidate["name"]))


def readable(text: str) -> Fields:
    """Return the text that rankers read, with its digest and its language."""
    # The middle is prose more often than the top, which holds titles and contact details.
    start = max(0, (len(text) - LANGUAGE_SAMPLE_CHARACTERS) // 2)
    language = py3langid.classify(text[start : start + LANGUAGE_SAMPLE_CHARACTERS])[0] if text else ""
    return {"text": text, "digest": digest(text), "language": language}


def digest(text: str) -> str:
    """Return the key under which a text's vectors are cached."""
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def _merge(held: Fields, arrived: Fields, heading: str, body: str) -> Fields:
    merged = {name: plain_text(arrived.get(name, "")) or held.get(name, "") for name in (heading, body)}
    return merged | {heading: " ".join(merged[heading].split())}
