"""Each résumé's years of work. Finding its dates is slow, so the result is cached until the month changes it."""

from datetime import date

import numpy as np

from matcher import __version__
from matcher.arrays import Floats
from matcher.criteria.experience import years_of_experience
from matcher.encoding.derived import derived
from matcher.store.corpus import load_texts
from matcher.store.database import Database
from matcher.store.settings import get_setting, put_setting
from matcher.store.vectors import delete_vectors

CURRENT_KEY = "years_key"


def years_of_work(database: Database, digests: list[str], today: date) -> Floats:
    """Return the years of each stored résumé, or NaN where it dates no job."""
    key = f"years {today:%Y-%m} {__version__}"
    if (earlier := get_setting(database, CURRENT_KEY, "")) != key:
        with database.if_free() as cache:
            delete_vectors(cache, earlier)
            put_setting(cache, CURRENT_KEY, key)

    def tenths(some: list[str]) -> Floats:  # whole numbers, which half precision keeps exactly
        texts = load_texts(database, some)
        found = (years_of_experience(texts.get(digest, ""), today) for digest in some)
        return np.array([[np.nan if each is None else round(10 * each)] for each in found], float)

    years: Floats = derived(database, key, digests, tenths).ravel().astype(float) / 10
    return years
