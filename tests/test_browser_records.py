"""Importing, merging and removing records in Chromium, also from two tabs at once."""

import io
import re
from pathlib import Path

from browsing import checked_page, click, enter, see, serving, settle  # noqa: F401
from playwright.sync_api import expect

from matcher.ui.shell import WATCH_SECONDS

HEADER = "candidate_id,name,email,job_id,job_title,applied on,resume\n"
ANNA = "1,Anna Nowak,anna@example.com,j1,Accountant,2019-01-05,Accountant with payroll and audit\n"
TOM = "2,Tom Baker,tom@example.com,j1,Accountant,2019-02-05,Bookkeeper with Sage\n"
IDA = "3,Ida Berg,ida@example.com,j1,Accountant,2019-03-05,Clerk who files invoices\n"
DIEGO = "1,Diego Alvarez,diego@example.com,j1,Accountant,2026-01-05,Accountant in a hotel\n"
MEI = "2,Mei Chen,mei@example.com,j1,Accountant,2026-02-05,Pastry cook\n"
IMPORT = re.compile("^Import$")


def load(workspace, write, *rows):
    workspace.import_files(write("held.csv", HEADER + "".join(rows)))
    workspace.embed()


def names(workspace):
    return workspace.corpus.all_candidates["name"].to_dict()


def upload(page, *paths):
    page.locator("input[type=file]").first.set_input_files(paths)
    settle(page)


def another_tab(page, address):
    tab = page.context.new_page()
    tab.goto(address)
    return tab


def test_conflicts_are_answered_and_the_import_is_undone(page, workspace, write):
    load(workspace, write, ANNA, TOM)
    before = names(workspace)
    with serving("run", "app.py") as address:
        page.goto(f"{address}/import")
        upload(page, write("april.csv", HEADER + DIEGO + MEI))
        see(page, "To answer: 2 of 2")
        click(page, "All 2 are different")
        page.get_by_text("Same person").last.click()
        see(page, "What will change")
        settle(page)
        page.get_by_role("combobox", name="Applying for").click()
        click(page, "Accountant", "option")

        upload(page, write("broken.pdf", b"%PDF-1.4 cut short"))
        see(page, "broken.pdf: ")
        see(page, "All answered")
        upload(page, write("may.csv", HEADER + TOM.replace("2,", "1,", 1).replace("Tom Baker,tom", "Zoe Ray,zoe")))
        see(page, "To answer: 1 of 3")
        expect(page.get_by_role("button", name=IMPORT)).to_be_disabled()
        page.get_by_text("These are different people").last.click()
        see(page, "Ready to import")
        click(page, IMPORT)
        see(page, "Imported.")
        arrived = {"1~2": "Diego Alvarez", "1~3": "Zoe Ray", "2": "Mei Chen", "broken": ""}
        assert names(workspace) == before | arrived
        assert "broken" in workspace.corpus.applicants("j1")

        click(page, "Undo the last import")
        see(page, "candidates 3")
        click(page, "Yes, undo it")
        see(page, "The import was undone")
        assert names(workspace) == before
        expect(page.get_by_role("button", name="Undo the last import")).to_have_count(0)

        upload(page, write("june.csv", "candidate_id,job_id,status,resume\n7,j1,Zork,Welder\n"))
        expect(page.get_by_role("alert").filter(has_text="Zork")).to_be_visible()
        see(page, "Fill in the empty meanings")
        expect(page.get_by_role("button", name=IMPORT)).to_be_disabled()


def test_a_file_is_given_away_and_two_records_are_merged_and_parted(page, workspace, write):
    later = "9,Anna Nowak,anna@example.com,j2,Controller,2026-11-05,Financial controller since 2020\n"
    lacking = "".join(f"{key},Al Poe{key},,j1,Accountant,2026-01-05,\n" for key in range(10, 16))
    table = HEADER + ANNA + later + lacking + "20,Ida Berg,,j1,Accountant,2026-01-05,\n"
    workspace.import_files(write("held.csv", table), write("scan001.txt", "Ledgers for Berg and sons"))
    workspace.embed()
    with serving("run", "app.py") as address:
        page.goto(f"{address}/import")
        expect(page.get_by_role("button", name="Give it to").first).to_have_text("Give it to Ida Berg (20)")
        enter(page.get_by_label("Search for its owner"), "poe15")
        click(page, "Give it to Al Poe15")
        see(page, "scan001.txt now belongs to Al Poe15 (15)")
        assert list(workspace.people.get("15").files.values()) == ["scan001.txt"]

        click(page, "Compare and merge")
        page.wait_for_timeout(WATCH_SECONDS * 1500)  # looking for removals must not close it
        dialog = page.get_by_role("dialog")
        for text in ("2019-01-05 · Accountant", "2026-11-05 · Controller", "payroll", "since 2020"):
            expect(dialog).to_contain_text(text)
        dialog.get_by_text("9", exact=True).click()
        click(page, "Merge them")
        see(page, "The record 1 was merged into Anna Nowak (9)")

        page.goto(f"{address}/candidates?person=1")
        click(page, "Original", "tab")
        see(page, re.compile("Résumé of 2026-11-05 Ranked"))
        see(page, re.compile("Résumé of 2019-01-05$"))
        click(page, "Duplicates", "tab")
        click(page, "Undo this merge")
        see(page, "Same email: Anna Nowak (1)")
        page.get_by_text("Blind review").click()
        settle(page)
        click(page, "Duplicates", "tab")
        see(page, "Turn blind review off")
        expect(page.get_by_text("Nowak")).to_have_count(0)


def test_an_erasure_reaches_other_tabs_and_a_job_is_deleted(page, workspace, write):
    load(workspace, write, ANNA, TOM, IDA)
    with serving("run", "app.py") as address:
        page.goto(f"{address}/?job=j1&person=2")
        page.get_by_placeholder("Note").press_sequentially("half a thou")
        eraser = another_tab(page, f"{address}/oversight")
        enter(eraser.get_by_label("Find a person"), "berg")
        click(eraser, "Erase this person")
        see(eraser, "This erases Ida Berg (3)")
        expect(page.get_by_text("Ida Berg")).not_to_have_count(0)
        click(eraser, "Yes, erase")
        expect(page.get_by_text("Ida Berg")).to_have_count(0)
        settle(page)
        page.keyboard.type("ght\n")
        settle(page)
        assert workspace.desk("j1").reviews() == {"2": ("", "half a thought")}
        click(page, "Hand over")
        with page.expect_download() as download:
            click(page, "Whole list as CSV")
        handed_over = Path(download.value.path()).read_text("utf-8")
        assert "Tom Baker" in handed_over
        assert "Berg" not in handed_over
        page.keyboard.press("Escape")
        eraser.goto(f"{address}/candidates?person=3")
        see(eraser, "That person is no longer in this workspace")

        eraser.goto(f"{address}/?job=j1")
        click(eraser, re.compile("^Job"))
        click(eraser, "Delete the job")
        see(eraser, "the job Accountant (j1), with its applications (2)")
        click(eraser, "Yes, delete")
        see(eraser, "The job was deleted")
        see(page, "That job is no longer in this workspace")
        see(page, "New job, or paste an advert")
        assert list(names(workspace)) == ["1", "2"]

        workspace.import_files(write("bare.csv", "candidate_id,job_id,resume\n1,j2,Welder\n"))
        page.goto(f"{address}/?job=j2")
        see(page, "no advert yet")
        click(page, "Delete the job")
        click(page, "Yes, delete")
        see(page, "The job was deleted")
        assert workspace.corpus.all_jobs.empty


def test_a_key_on_a_stale_screen_decides_on_nobody(page, workspace, write):
    load(workspace, write, ANNA, TOM)
    page.add_init_script("window.setInterval = () => 0")  # as in a tab that the browser has put to sleep
    with serving("run", "app.py") as address:
        page.goto(f"{address}/?job=j1&person=1")
        see(page, ". Anna Nowak")
        page.locator("canvas").first.wait_for()
        settle(page)
        workspace.oversight.erase("1")
        load(workspace, write, DIEGO)
        page.keyboard.press("n")
        see(page, "so that was not done")
        see(page, ". Diego Alvarez")
        assert workspace.desk("j1").reviews() == {}


def test_notes_and_the_retention_period_survive_haste_and_a_second_tab(page, workspace, write):
    load(workspace, write, ANNA, TOM, IDA)
    workspace.oversight.back_up(backup := io.BytesIO())
    with serving("run", "app.py") as address:
        page.goto(f"{address}/?job=j1&person=1")
        other = another_tab(page, page.url)
        see(other, ". Anna Nowak")
        enter(page.get_by_placeholder("Note"), "Call")
        enter(other.get_by_placeholder("Note"), "Visa")
        expect(other.get_by_placeholder("Note")).to_have_value("Call | Visa")
        other.get_by_placeholder("Note").fill("Call | Visa in May")
        click(other, re.compile("^Shortlist"))
        assert workspace.desk("j1").reviews()["1"] == ("shortlist", "Call | Visa in May")

        for tab in (other, page):
            tab.goto(f"{address}/oversight")
            see(tab, "Months to keep")
        for months in (12, 24, 36, 6):
            enter(page.get_by_label("Months to keep"), str(months))
            assert workspace.oversight.retention_months() == months
        enter(other.get_by_label("Find a person"), "tom")
        expect(other.get_by_label("Months to keep")).to_have_value("6")
        assert workspace.oversight.retention_months() == 6

        click(page, "Erase everyone who is due")
        see(page, "This erases Tom Baker (2), Ida Berg (3).")
        workspace.desk("j1").decide("2", "maybe")  # Tom is no longer due
        click(page, "Yes, erase")
        see(page, "Erased. People: 1.")
        click(page, "Backup", "tab")
        upload(page, write("monday.zip", backup.getvalue()))
        see(page, "its jobs (1), candidates (2)")
        click(page, "Replace everything")
        see(page, "Restored. Left out, as they were erased since: 1.")


def choose(page, label, option):
    page.get_by_role("combobox", name=label).last.click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def test_a_column_is_confirmed_a_file_is_passed_on_and_other_tabs_follow(page, workspace, write):
    rows = ["j,Cook,1,Ida Berg,Day", "j,Cook,2,Uma Kay,Night", "j,Cook,3,Leo Park,Night"]
    table = write("a.csv", "\n".join(["job_id,job_title,candidate_id,name,Shift", *rows]))
    workspace.import_files(table, write("1.txt", "Soups"), write("2.txt", "Soups"), write("3.txt", "Bread"))
    workspace.embed()
    with serving("run", "app.py") as address:
        page.goto(f"{address}/import")
        click(page, "Compare and merge")
        click(page, "They are different people")
        expect(page.get_by_text("Likely duplicates")).to_have_count(0)

        page.goto(f"{address}/?job=j&person=3")
        click(page, "Filters")
        page.get_by_text("Add a column").click()
        page.wait_for_timeout(1000)  # a list that opens while the panel unfolds is closed again
        choose(page, "Column", "Shift")
        click(page, "Offer it as a filter")
        assert list(workspace.desk("j").filter_values()) == ["Shift"]
        page.keyboard.press("Escape")

        click(page, "Original", "tab")
        choose(page, "somebody else's", "3.txt")
        enter(page.get_by_label("Search for its owner"), "uma")
        click(page, "Give it to Uma Kay")
        assert (workspace.people.get("3").files, len(workspace.people.get("2").files)) == ({}, 2)

        page.goto(f"{address}/?job=j&person=2")
        see(page, re.compile(r"\d\. Uma Kay"))
        workspace.people.merge("1", "2")
        see(page, re.compile(r"\d\. Ida Berg"))
        workspace.set_blind(True)
        see(page, re.compile(r"\d\. Candidate [0-9A-F]{6}"))
