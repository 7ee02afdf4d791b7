"""Start the app, and a Chromium to drive it."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

CHECKOUT = Path(__file__).parent.parent
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu", "--disable-sync"]


def find_browser():
    return next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome", "msedge"])), None)


@contextmanager
def serving(*arguments, headless=True):
    """Run `streamlit` with these arguments on a free port, and yield its address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [
        sys.executable,
        "-m",
        "streamlit",
        *map(str, arguments),
        f"--server.port={port}",
        f"--server.headless={headless}",
    ]
    environment = os.environ | {"STREAMLIT_BROWSER_GATHER_USAGE_STATS": "false"}
    server = subprocess.Popen(command, cwd=CHECKOUT, env=environment, stdout=subprocess.DEVNULL)
    try:
        for _ in range(3000):
            with suppress(OSError):
                urllib.request.urlopen(f"http://127.0.0.1:{port}/_stcore/health").close()
                break
            time.sleep(0.02)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()


@contextmanager
def browsing():
    """Yield a page that lists, as `outside`, each request to another host. None of them is sent."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=QUIET)
        context = browser.new_context(viewport={"width": 1366, "height": 768})
        context.set_default_timeout(120_000)
        expect.set_options(timeout=120_000)
        page = context.new_page()
        page.outside = []

        def refuse(route):
            page.outside.append(route.request.url)
            route.abort()

        context.route(lambda url: not url.startswith("http://127.0.0.1:"), refuse)
        yield page
        browser.close()


@pytest.fixture(name="page")
def checked_page(lacking):
    """A page that must end with no exception on it, and no request to another host."""
    if not find_browser():
        lacking("no Chromium, Chrome or Edge on PATH")
    with browsing() as page:
        yield page
        assert page.outside == []
        expect(page.get_by_test_id("stException")).to_have_count(0, timeout=1)


def see(page, text):
    expect(page.get_by_text(text).locator("visible=true").first).to_be_visible()


def enter(field, text):
    field.fill(text)
    field.press("Enter")
    settle(field.page)


def settle(page):
    """Wait until the script has finished running."""
    page.wait_for_timeout(400)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    settle(page)


def click_row(page, row, row_height=33):
    """Click a row of the first table. It is drawn on a canvas, so it can only be reached by position."""
    table = page.locator("[data-testid=stDataFrame]:visible canvas").first
    table.wait_for()
    settle(page)
    box = table.bounding_box()
    place = box["x"] + 150, box["y"] + 33 + row_height * (row + 0.5)
    page.mouse.move(*place)
    settle(page)  # on a busy machine, the table misses a click that comes with the pointer
    page.mouse.click(*place, delay=50)
    settle(page)


def lasso(page):
    """Draw around most of the first chart."""
    box = page.locator(".js-plotly-plot:visible .nsewdrag").first.bounding_box()
    corners = [
        (box["x"] + box["width"] * x, box["y"] + box["height"] * y)
        for x, y in [(0.02, 0.02), (0.98, 0.02), (0.98, 0.7), (0.02, 0.7)]
    ]
    page.mouse.move(*corners[0])
    page.mouse.down()
    for corner in corners[1:]:
        page.mouse.move(*corner, steps=5)
    page.mouse.up()
    settle(page)
