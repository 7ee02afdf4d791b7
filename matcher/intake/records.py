"""Work out the stored form of a record from what is held and what has arrived."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import islice

import py3langid

from matcher.errors import MatcherError
from matcher.intake.cleaning import plain_text
from matcher.intake.columns import DEMOGRAPHIC, KEPT
from matcher.intake.known import Fields
from matcher.intake.redaction import find_emails, find_name, redact
from matcher.intake.stages import Stages
from matcher.outcomes import PENDING

LANGUAGE_SAMPLE_CHARACTERS = 1000
MAX_ADVERT_CHARACTERS = 1_000_000
PARALLEL_FROM, RECORDS_AT_ONCE = 1000, 1000


def job_record(held: Fields, arrived: Fields) -> Fields:
    """Return a job whose text is its title and its description. A text edited in Matcher stays as edited."""
    job = {"title": "", "description": "", "edited": ""} | held | {"kept": _columns(held, arrived, "kept", KEPT)}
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


def candidate_record(held: Fields, arrived: Fields) -> Fields:
    """Return a candidate whose text is the résumé with all that identifies them taken out."""
    blank = dict.fromkeys(["name", "email", "resume", "resume_file", "hidden", "consent", "origin", "source"], "")
    person = blank | readable("") | {"added_on": date.today().isoformat()} | held
    person |= {name: arrived[name] for name in ("email", "resume_file", "consent") if name in arrived}
    if "asked_consent" in arrived:  # an empty cell is no consent, but takes none away
        person["consent"] = person["consent"] or "no"
    person["origin"] = min(person["origin"], arrived.get("origin", ""), key=["id", "row", "file", ""].index)
    person["kept"] = _columns(held, arrived, "kept", KEPT)
    person["demographics"] = _columns(held, arrived, "demographics", DEMOGRAPHIC)
    if _needs_reading(held, arrived):
        resume = arrived.get("document") or plain_text(arrived.get("resume", ""))
        if resume:
            person |= {"resume": resume, "hidden": arrived.get("hidden", "")}
        name = " ".join(plain_text(arrived.get("name", "")).split())
        person["name"] = name or person["name"] or find_name(person["resume"])
        person["email"] = person["email"] or next(iter(find_emails(person["resume"])), "")
        text = redact(person["resume"], person["name"])
        person |= readable(text if any(map(str.isalnum, text)) else "") | {"source": _source(arrived)}
    return person


def candidate_records(pairs: Iterable[tuple[Fields, Fields]], count: int) -> Iterator[tuple[Fields, Fields]]:
    """Yield what is held and the new record for each pair of held and arrived, on every core if there are many."""
    rest = iter(pairs)
    begun: Iterable[tuple[Fields, Fields]] = ()
    while some := list(islice(rest, RECORDS_AT_ONCE)):
        earlier, begun = begun, _begin(some, count)  # one batch ahead, so that no core waits for the next
        yield from earlier
    yield from begun


def _begin(pairs: list[tuple[Fields, Fields]], count: int) -> Iterator[tuple[Fields, Fields]]:
    held, arrived = zip(*pairs, strict=True)
    if count < PARALLEL_FROM or sum(_needs_reading(*pair) for pair in pairs) <= len(pairs) // 2:
        return zip(held, map(candidate_record, held, arrived), strict=True)
    from loky import get_reusable_executor

    workers = get_reusable_executor(timeout=5, env={"OPENBLAS_NUM_THREADS": "1"})
    return zip(held, workers.map(candidate_record, held, arrived, chunksize=50), strict=True)


def _needs_reading(held: Fields, arrived: Fields) -> bool:
    """Tell whether a name or a résumé has arrived that is not the one last read. Reading is the slow part."""
    return bool(arrived.keys() & {"name", "resume", "document"}) and _source(arrived) != held.get("source")


def application_record(held: Fields, arrived: Fields, stages: Stages) -> Fields:
    """Return an application. One that an earlier export showed at interview has advanced, whatever came of it."""
    application = {"outcome": PENDING, "reached": "", "applied_on": ""} | held
    application |= {name: arrived[name] for name in ("outcome", "applied_on") if name in arrived}
    if "reached" in arrived:
        application["reached"] = arrived["reached"] or application["reached"]
        if stages.meaning(application["reached"]) == "advanced" and application["outcome"] != "positive":
            application["outcome"] = "soft_positive"
    elif "outcome" in arrived:  # a label is taken as given
        application["reached"] = ""
    return application | {"kept": _columns(held, arrived, "kept", KEPT)}


def readable(text: str) -> Fields:
    """Return the text that rankers read, with its digest and its language."""
    # The middle is prose more often than the top, which holds titles and lists.
    start = max(0, (len(text) - LANGUAGE_SAMPLE_CHARACTERS) // 2)
    language = py3langid.classify(text[start : start + LANGUAGE_SAMPLE_CHARACTERS])[0] if text else ""
    return {"text": text, "digest": digest(text), "language": language}


def digest(text: str) -> str:
    """Return the key under which a text's vectors are cached."""
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def _source(arrived: Fields) -> str:
    return digest("\0".join(arrived.get(name, "") for name in ("name", "resume", "document", "hidden")))


def _columns(held: Fields, arrived: Fields, name: str, prefix: str) -> str:
    fresh = {key.removeprefix(prefix): cell for key, cell in arrived.items() if key.startswith(prefix)}
    return json.dumps(json.loads(held.get(name, "{}")) | fresh, ensure_ascii=False, sort_keys=True)
