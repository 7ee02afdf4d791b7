"""A recruiter corrects an import's tables, in Chromium."""

import re

from browsing import checked_page, click, see, serving, settle  # noqa: F401
from playwright.sync_api import expect
from test_browser import HOSTILE
from test_tables import delimited

ROW_HEIGHT = 35


def upload(page, *paths):
    page.locator("input[type=file]").first.set_input_files(paths)
    settle(page)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).first.click()
    settle(page)
    page.keyboard.press("Escape")


def set_meaning(page, editor, row, option):
    """Choose in the last column of an editor. It is drawn on a canvas, so it can only be reached by position."""
    canvas = page.locator("[data-testid=stDataFrame]:visible").nth(editor).locator("canvas").first
    canvas.scroll_into_view_if_needed()
    settle(page)
    box = canvas.bounding_box()
    place = box["x"] + box["width"] - 60, box["y"] + ROW_HEIGHT * (row + 1.5)
    page.mouse.move(*place)
    settle(page)
    page.mouse.dblclick(*place, delay=50)
    page.get_by_role("option", name=option).first.click()
    settle(page)


def test_corrections_last_for_one_import_whatever_files_are_added(page, workspace, write):
    rows = [["Spring", "round", "2026", "HR"], ["Who", "Post", "Status", "Pool"]]
    rows += [["Ida Moss", "Roofer", "Met", "On file"], ["Jon Reed", "Roofer", "Hired", "no"]]
    export = write("export.csv", delimited(rows))
    with serving("run", "app.py") as address:
        page.goto(f"{address}/import")
        upload(page, export, write("broken.xlsx", b"PK\x03\x04..."), write("__empty__.csv", ""))
        see(page, "Left out: broken.xlsx is damaged")
        see(page, "Left out: __empty__.csv is empty")
        choose(page, "Header row", "Row 2")
        set_meaning(page, 0, 0, "Full name")
        set_meaning(page, 0, 1, "Job title")
        set_meaning(page, 0, 3, "Consent to other jobs")
        set_meaning(page, 1, 0, "Advanced")
        set_meaning(page, 2, 0, "Consents")
        see(page, "New: jobs 1, candidates 2")

        upload(page, write("staff.csv", delimited([["Name", HOSTILE], ["Kai Lund", HOSTILE]])))
        see(page, "New: jobs 1, candidates 3")
        choose(page, "Files or sheets to skip", "staff.csv")
        see(page, "New: jobs 1, candidates 2")
        click(page, re.compile("^Import$"))
        see(page, "Imported.")
        assert sorted(workspace.corpus.applications["outcome"]) == ["positive", "soft_positive"]
        assert sorted(workspace.corpus.all_candidates["consent"]) == ["no", "yes"]

        upload(page, write("staff.csv", "Name,Email\nKai Lund,kai@example.com"))
        see(page, "New: jobs 0, candidates 1")
        expect(page.get_by_text("Left out:")).to_have_count(0)
