"""Work out the stored form of a record from what is held and what has arrived."""

import hashlib
import json
from datetime import date

import py3langid

from matcher.errors import MatcherError
from matcher.intake.cleaning import plain_text
from matcher.intake.tables.columns import DEMOGRAPHIC, KEPT
from matcher.intake.tables.stages import Stages
from matcher.outcomes import PENDING

Fields = dict[str, str]
"""What is known of one record. An empty cell says nothing, so it is left out."""

LANGUAGE_SAMPLE_CHARACTERS = 1000
MAX_ADVERT_CHARACTERS = 1_000_000
ORIGINS = ("id", "row", "file")
_REACHED = {"positive": "hired", "soft_positive": "advanced"}


def job_record(held: Fields, arrived: Fields) -> Fields:
    """Return a job whose text is its title and its description. A text edited in Matcher stays as edited."""
    blank = {"title": "", "description": "", "edited": "", "source_id": arrived.get("source_id", "")}
    job = blank | held | {"kept": _columns(held, arrived, "kept", KEPT)}
    if arrived.get("edited") or not job["edited"]:
        job["title"] = " ".join(plain_text(arrived.get("title", "")).split()) or job["title"]
        job["description"] = plain_text(arrived.get("description", "")) or job["description"]
        job["edited"] = arrived.get("edited", "")
    return job | readable(f"{job['title']}\n\n{job['description']}".strip())


def advert_record(advert: str) -> Fields:
    """Return a job from an advert that was pasted or read from a file. Its first line is its title."""
    if len(advert) > MAX_ADVERT_CHARACTERS:
        raise MatcherError(f"The job advert is over the limit of {MAX_ADVERT_CHARACTERS:,} characters.")
    title, _, description = plain_text(advert).partition("\n")
    if not title:
        raise MatcherError("The job advert is empty.")
    return {"title": title} | readable(f"{title}\n\n{description.strip()}".strip())


def candidate_record(held: Fields, arrived: Fields, is_outdated: bool) -> Fields:
    """Return a candidate. A row that `is_outdated` by a later application only fills in what they lack."""
    person = {"name": "", "email": "", "phone": "", "origin": "file", "added_on": date.today().isoformat()} | held
    contact: Fields = {name: arrived[name] for name in ("email", "phone") if name in arrived}
    if name := " ".join(plain_text(arrived.get("name", "")).split()):
        contact["name"] = name
    person |= {name: value for name, value in contact.items() if not (is_outdated and person[name])}
    # An erasure must know them in an older export too.
    former = json.loads(held.get("former_identities", "[]"))
    for other in (held, person | contact) if held else ():
        identity = [other["name"], other["email"]]
        if any(identity) and identity not in ([person["name"], person["email"]], *former):
            former.append(identity)
            person["former_identities"] = json.dumps(former, ensure_ascii=False)
    person["origin"] = min(person["origin"], arrived.get("origin", "file"), key=ORIGINS.index)
    person["kept"] = _columns(held, arrived, "kept", KEPT)
    person["demographics"] = _columns(held, arrived, "demographics", DEMOGRAPHIC)
    return person


def application_record(held: Fields, arrived: Fields, stages: Stages) -> Fields:
    """Return an application. One that an earlier export showed at interview or hired has advanced for good."""
    application = {"outcome": PENDING, "reached": "", "applied_on": "", "received_on": ""} | held
    application |= _dates(application, arrived, is_new=not held)
    application["kept"] = _columns(held, arrived, "kept", KEPT)
    if "reached" not in arrived:  # a label is taken as given
        return application | ({"outcome": arrived["outcome"], "reached": ""} if "outcome" in arrived else {})
    reached = arrived["reached"] or application["reached"] or _REACHED.get(application["outcome"], "")
    outcome = arrived["outcome"]
    if outcome != "positive" and stages.meaning(reached) in ("advanced", "hired"):
        outcome = "soft_positive"
    return application | {"outcome": outcome, "reached": reached}


def _dates(application: Fields, arrived: Fields, is_new: bool) -> Fields:
    """Return the latest date that an export gave, and the day of the import where none did."""
    applied_on = max(application["applied_on"], arrived.get("applied_on", ""))
    if applied_on and not application["applied_on"]:
        return {"applied_on": applied_on, "received_on": ""}
    received_on = date.today().isoformat() if is_new else application["received_on"] or arrived.get("received_on", "")
    return {"applied_on": applied_on, "received_on": received_on}


def readable(text: str) -> Fields:
    """Return the text that rankers read, with its digest and its language."""
    # The middle is prose more often than the top, which holds titles and lists.
    start = max(0, (len(text) - LANGUAGE_SAMPLE_CHARACTERS) // 2)
    language = py3langid.classify(text[start : start + LANGUAGE_SAMPLE_CHARACTERS])[0] if text else ""
    return {"text": text, "digest": digest(text), "language": language}


def digest(text: str) -> str:
    """Return the key under which a text's vectors are cached."""
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def _columns(held: Fields, arrived: Fields, name: str, prefix: str) -> str:
    fresh = {key.removeprefix(prefix): cell for key, cell in arrived.items() if key.startswith(prefix)}
    return json.dumps(json.loads(held.get(name, "{}")) | fresh, ensure_ascii=False, sort_keys=True)
