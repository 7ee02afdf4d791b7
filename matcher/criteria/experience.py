"""Count years of work from the date ranges in a résumé."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from datetime import date

from matcher.criteria.terms import merged
from matcher.criteria.words import LETTER, LISTS, Span, any_of, fold
from matcher.intake.redaction.vocabulary import one_of

LONGEST_JOB = 50 * 12
MID_YEAR = 6  # stands in for a missing month, so that 2015-2018 is three years
CONTEXT = 100

_DATES = LISTS["dates"]
_MONTHS = {name: int(number) for number, names in LISTS["months"].items() for name in names}
_YEAR = r"(?:19[5-9]|20\d)\d(?!\d)"
_MONTH_NUMBER = r"(?<!\d)(?P<number>1[0-2]|0?[1-9]) ?[./-] ?(?:\d\d?/)?"
_MONTH_NAME = rf"(?P<name>{any_of(_MONTHS)})[.,/ -]{{0,2}}(?:\d\d?,? )?\s?"
_MONTH = rf"(?:{_MONTH_NAME}|{_MONTH_NUMBER})"
_DAY = rf"(?:\d\d?(?:[./](?=\d\d?[./])|\.? (?={LETTER})))"
_MONTH_AFTER = r"(?:[./-](?P<{}>0[1-9]|1[0-2])(?:-\d\d)?(?![\d/]|\.\d))?"
_DASH = r"(?:-{1,2}|~|\S?[^\x00-\x7f]{1,2})"  # any mark beyond ASCII, since PDFs garble dashes
_UNTIL = rf"(?: ?r\.?)?\s{{0,2}}(?:{_DASH}|{any_of(_DATES['until'])})\s{{0,2}}"
_END = rf"(?:{_DAY}?{_MONTH}?(?P<year>{_YEAR}){_MONTH_AFTER.format('after')}|(?P<short>\d\d)(?![\d./%-]))"
_NOW = rf"(?:{_UNTIL}| )(?:{any_of(_DATES['until'])} )?{any_of(_DATES['now'])}"

_START_YEAR = re.compile(_YEAR)
_START_MONTH = re.compile(rf"{_MONTH}\Z")
_REST = re.compile(rf"{_MONTH_AFTER.format('first')}(?:(?P<now>{_NOW})|{_UNTIL}{_END})?")
_SINCE = re.compile(rf"{any_of(_DATES['since'])}:? {_DAY}?\Z")
_HEADING = re.compile(
    rf"\n(?:\w++ )??(?:(?P<work>{one_of(_DATES['work_headings'])})|{one_of(_DATES['other_headings'])})"
    r"(?: (?:and|i|und|&|/) [\w ]{1,25})? ?:? ?(?=\n)"
)
_STUDIES, _SCHOOL = (re.compile(any_of(_DATES[name])) for name in ("studies", "schools"))


def years_of_experience(resume: str, today: date) -> float | None:
    """Return the years that the résumé's jobs cover, overlaps counted once, or None if it dates none."""
    periods = merged(_periods(f"\n{fold(resume)}\n", 12 * today.year + today.month))
    return round(sum(end - start for start, end in periods) / 12, 1) if periods else None


def _periods(text: str, now: int) -> Iterator[Span]:
    """Yield the first month of each job and the month after its last, counted from the year 0."""
    headings = list(_HEADING.finditer(text))
    heading_starts, done = [heading.start() for heading in headings], 0
    for year in _START_YEAR.finditer(text):
        rest = _REST.match(text, year.end())
        if rest is None or year.start() < done or text[year.start() - 1].isdigit():
            continue
        month = _START_MONTH.search(text, max(year.start() - 18, done), year.start())
        opening = month.start() if month else year.start()
        first = 12 * int(year[0]) + (_month(month) or int(rest["first"] or MID_YEAR))
        last = _last_month(rest, int(year[0]), now)
        if last is None and _SINCE.search(text, max(opening - 12, 0), opening):
            last = now
        if last is None:
            continue
        done = rest.end()
        above = bisect_right(heading_starts, opening)
        if above and not headings[above - 1]["work"]:
            continue
        line = _label(text, opening, done)
        # Under a heading for work, a university is an employer.
        if _STUDIES.search(line) or (not above and _SCHOOL.search(line)):
            continue
        if 0 <= min(last, now) - first <= LONGEST_JOB:
            yield first, min(last, now) + 1


def _label(text: str, start: int, end: int) -> str:
    """Return the rest of a date's line, or the next line if the date stands alone."""
    before, after = text[max(start - CONTEXT, 0) : start].rpartition("\n")[2], text[end : end + CONTEXT]
    return before + " " + (after if before else after.lstrip()).partition("\n")[0]


def _last_month(rest: re.Match[str], first_year: int, now: int) -> int | None:
    if rest["now"]:
        return now
    if not (rest["year"] or rest["short"]):
        return None
    year = int(rest["year"] or first_year // 100 * 100 + int(rest["short"]))
    return 12 * year + (_month(rest) or int(rest["after"] or (12 if year == first_year else MID_YEAR - 1)))


def _month(match: re.Match[str] | None) -> int:
    return _MONTHS.get(match["name"]) or int(match["number"] or 0) if match else 0
