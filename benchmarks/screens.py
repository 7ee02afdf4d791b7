"""Time the screens in Chromium, on the workspace in MATCHER_HOME."""

import re
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from time import perf_counter
from urllib.parse import urlencode

from playwright.sync_api import Page

from tests.browsing import browsing, serving, settle

EMPTY_PAGE = """import streamlit as st
st.button("Next")
st.session_state["runs"] = st.session_state.get("runs", 0) + 1
st.markdown(f"**{st.session_state['runs']}. run**")
"""
# Click a button, and wait for the frame in which the numbered heading has changed and the script has ended.
CLICK_AND_WAIT = """async label => {
    const find = (tags, start) => [...document.querySelectorAll(tags)].find(each => start.test(each.innerText))
    const heading = () => find("strong", /^\\d+\\./)?.innerText
    const idle = () => document.querySelector("[data-testid=stApp]").dataset.testScriptState === "notRunning"
    const before = heading(), started = performance.now()
    find("[data-testid=stButton] button", new RegExp("^" + label)).click()
    while (heading() === before || !idle()) await new Promise(requestAnimationFrame)
    return (performance.now() - started) / 1000
}"""
# Whole captions, since the open résumé may say "the first" or "the best" too.
LISTED, FOUND = (re.compile(rf"^The {word} [\d,]+ of [\d,]+ people") for word in ("first", "best"))
SCREENS: dict[str, str | re.Pattern[str]] = {
    "candidates": LISTED,
    "import": "In this workspace",
    "train": "Start training",
    "compare": re.compile("held-out jobs|Nothing has been trained"),
}
SCREENS |= {"map": "people nearest", "oversight": "Retention"}

Row = tuple[str, float, None, str]


def measure(job_id: str) -> Iterator[Row]:
    """Yield what was timed, its seconds, and how that compares with Streamlit's least."""
    with browsing() as page, tempfile.TemporaryDirectory() as scratch:
        page.set_default_timeout(600_000)
        hello = median(_launch(page, ["hello"], "Welcome to Streamlit") for _ in range(3))
        first = median(_launch(page, ["run", "app.py"], "Click a job") for _ in range(3))
        yield "First screen after launch", first, None, f"{first / hello:.2f} times streamlit hello's {hello:.2f} s"
        Path(scratch, "empty.py").write_text(EMPTY_PAGE)
        with serving("run", Path(scratch, "empty.py"), "--server.address=127.0.0.1") as address:
            _until(page, lambda: page.goto(address), "1. run")
            empty = _click(page, "Next")
        with serving("run", "app.py") as address:
            link = f"{address}/?{urlencode({'job': job_id, 'pool': 'all'})}"
            for visit in ("first", "again"):
                yield f"Shortlist of everyone, {visit}", _until(page, lambda: page.goto(link), "Evidence"), None, ""
            for label in ("Next", "Maybe"):
                seconds = _click(page, label)
                yield f"Clicking {label}", seconds, None, f"{seconds / empty:.2f} times an empty page's {empty:.3f} s"
            button = page.get_by_role("button", name="Re-rank the unread").first
            yield "Re-ranking the unread", _until(page, button.click, "would teach the most"), None, ""
            for path, text in SCREENS.items():
                yield f"Screen: {path}", _until(page, lambda: page.goto(f"{address}/{path}"), text), None, ""  # noqa: B023
            _until(page, lambda: page.goto(f"{address}/candidates"), LISTED)
            for query in ("payroll accountant", "night nurse"):
                page.get_by_label("Search", exact=True).first.fill(query)
                yield f"Search for {query}", _until(page, lambda: page.keyboard.press("Enter"), FOUND), None, ""
                _until(page, lambda: page.goto(f"{address}/candidates"), LISTED)


def _launch(page: Page, arguments: list[str], text: str) -> float:
    started = perf_counter()
    with serving(*arguments, "--server.address=127.0.0.1") as address:
        page.goto(address)
        page.get_by_text(text).first.wait_for()
        return perf_counter() - started


def _until(page: Page, act: Callable[[], object], text: str | re.Pattern[str]) -> float:
    started = perf_counter()
    act()
    page.get_by_text(text).first.wait_for()
    seconds = perf_counter() - started
    settle(page)
    return seconds


def _click(page: Page, label: str) -> float:
    seconds = []
    for _ in range(15):
        seconds.append(page.evaluate(CLICK_AND_WAIT, label))
        page.wait_for_timeout(300)
    return median(seconds)
