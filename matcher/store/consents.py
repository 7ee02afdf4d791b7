"""Whether a person may be put forward for jobs that they did not apply for."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple


class Answer(NamedTuple):
    """'yes', 'no', or empty for an empty cell. `given_on` is the row's date, and `revision` the import's."""

    candidate_id: str
    answer: str
    given_on: str
    added_on: str
    revision: int


def load_consents(connection: sqlite3.Connection, merged: Mapping[str, str]) -> dict[str, str]:
    """Return 'yes' or 'no' for each person who has been asked."""
    answers: dict[str, list[Answer]] = defaultdict(list)
    for answer in map(Answer._make, connection.execute(f"SELECT {', '.join(Answer._fields)} FROM consents")):
        answers[merged.get(answer.candidate_id, answer.candidate_id)].append(answer)
    return {key: "yes" if consents(own) else "no" for key, own in answers.items()}


def consents(answers: Collection[Answer]) -> bool:
    """Tell whether there is a yes, and every no is known to have been followed by one."""
    agreements = [each for each in answers if each.answer == "yes"]
    refusals = [each for each in answers if each.answer == "no"]
    return bool(agreements) and all(any(_follows(yes, no) for yes in agreements) for no in refusals)


def _follows(yes: Answer, no: Answer) -> bool:
    refused_on = no.given_on or no.added_on
    if yes.given_on and yes.given_on != refused_on:
        return yes.given_on > refused_on
    return yes.candidate_id == no.candidate_id and yes.revision > no.revision
