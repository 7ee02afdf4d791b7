"""The app as a recruiter meets it, in Chromium."""

import re
import sys
import urllib.error
import urllib.request
from pathlib import Path

import pytest
from browsing import checked_page, click, click_row, lasso, see, serving, settle  # noqa: F401
from playwright.sync_api import expect
from test_tasks import wait_until

HOSTILE = (
    "![x](http://tracker.invalid/a.png) <img src=http://tracker.invalid/b.png> **bold** www.tracker.invalid :smile:"
)


def test_upload_train_compare_map_and_open_a_shortlist(page, workspace, company, write):
    with serving("run", "app.py") as address:
        page.goto(f"{address}/import")
        page.locator("input[type=file]").first.set_input_files(write("export.csv", company.to_csv(index=False)))
        see(page, "Ready to import")
        click(page, re.compile("^Import$"))
        see(page, re.compile(r"Imported\..*Candidates: 200 \(200 added"))
        settle(page)

        click(page, "Train", "link")
        click(page, "Start training")
        page.goto(f"{address}/train")  # a new session: the training must not depend on the old one
        see(page, "Training is finished")
        see(page, "Validation Top-20")

        click(page, "Compare the results", "link")
        see(page, "held-out jobs")
        click(page, "Shortlists", "tab")
        for head in ("GRU 1", "LSTM 1", "Transformer 1"):
            expect(page.get_by_role("heading", name=head)).to_be_visible()
        click(page, "Paper's tables", "tab")
        see(page, "Top-K accuracy")

        click(page, "Map", "link")
        click(page, "What the heads learned", "tab")
        expect(page.locator(".js-plotly-plot:visible")).to_have_count(3)
        settle(page)
        lasso(page)
        see(page, "Selected:")

        click(page, "Shortlist", "link")
        click_row(page, 0)
        see(page, f"1. {workspace.rank(workspace.jobs().index[0])['name'][0]}")


def test_a_day_on_one_job(page, demo):
    job, desk = "demo-job-40", demo.desk("demo-job-40")
    people, names = (demo.rank(job)[column].tolist() for column in ("candidate_id", "name"))
    with serving("run", "app.py") as address:
        page.goto(f"{address}/?job={job}")
        see(page, "musts found")
        for key, following in zip("snm", (2, 3, 4), strict=True):
            settle(page)
            page.keyboard.press(key)
            see(page, f"{following}. {names[following - 1]}")
        click(page, "Undo")
        see(page, f"3. {names[2]}")
        page.get_by_placeholder("Note").fill("Ask about on-call")
        page.keyboard.press("Enter")
        settle(page)
        assert desk.reviews() == {
            people[0]: ("shortlist", ""),
            people[1]: ("no", ""),
            people[2]: ("", "Ask about on-call"),
        }

        click_row(page, 6, row_height=28)
        see(page, f"7. {names[6]}")
        page.reload()  # the link reopens the same job and person
        see(page, f"7. {names[6]}")
        click(page, "Re-rank the unread")
        see(page, "would teach the most")

        click(page, "Side by side")
        expect(page.get_by_role("dialog").locator("th")).to_have_count(3)
        page.keyboard.press("Escape")
        click(page, "Filters")
        page.get_by_placeholder("C++, Kubernetes").fill("COBOL")
        page.keyboard.press("Enter")
        see(page, "Mentions COBOL hides 20")
        page.keyboard.press("Escape")
        page.get_by_text("Show who is hidden").click()
        see(page, "musts found")

        click(page, "Hand over")
        with page.expect_download() as download:
            click(page, "Report for the hiring manager")
        report = Path(download.value.path()).read_text("utf-8")
        assert names[0] in report
        assert names[1] not in report
        page.keyboard.press("Escape")

        page.get_by_text("Blind review").click()
        see(page, re.compile(r"\d\. Candidate [0-9A-F]{6}"))
        page.reload()
        see(page, re.compile(r"\d\. Candidate [0-9A-F]{6}"))
        click(page, "Résumé", "tab")
        assert "person" not in page.url
        assert not [name for name in names if name in page.locator("body").text_content()]

        page.goto(f"{address}/map")
        see(page, "people nearest the job")
        settle(page)
        lasso(page)
        click(page, "to the shortlist")
        assert demo.jobs()["shortlisted"].sum() > 10
        click_row(page, 4)
        see(page, re.compile(r"\d+\. Candidate"))
        assert "pool=all" in page.url


def test_users_text_stays_text_on_every_screen_until_it_is_erased(page, demo, write):
    header = "job_id,job_title,job_description,candidate_id,name,resume,gender"
    rows = f"{header}\ndemo-job-40,{HOSTILE},Requires {HOSTILE},x1,{HOSTILE},Zed Python,f"
    demo.import_files(
        write("people.csv", rows), write("![y](http:tracker.invalid).txt", f"Python {HOSTILE}"), job="demo-job-40"
    )
    demo.embed()
    with serving("run", "app.py") as address:
        for path in (
            "?job=demo-job-40&person=x1",
            "candidates?person=x1",
            "",
            "import",
            "train",
            "compare",
            "map",
            "oversight",
        ):
            page.goto(f"{address}/{path}")
            see(page, "Workspace:")
            settle(page)
            for tab in page.get_by_role("tab").all():
                tab.click()
                settle(page)
                expect(page.get_by_test_id("stException")).to_have_count(0, timeout=1)
            expect(page.locator("a[href*=tracker], img[src*=tracker]")).to_have_count(0, timeout=1)
        click(page, "Personal data", "tab")
        page.get_by_label("Find a person").fill("x1")
        page.keyboard.press("Enter")
        click(page, "Erase this person")
        click(page, "Yes, erase")
        see(page, "Erased.")
        assert "x1" not in demo.corpus.all_candidates.index


def test_a_foreign_host_header_is_refused(workspace):
    with serving("run", "app.py") as address:
        for path in ("", "media/x.csv", "_stcore/health"):
            with pytest.raises(urllib.error.HTTPError, match="400"):
                urllib.request.urlopen(
                    urllib.request.Request(f"{address}/{path}", headers={"Host": "elsewhere.invalid"})
                )


def test_on_another_interface_no_data_is_shown(page, demo):
    # Given the address to print, Streamlit does not go online to find out its own.
    with serving("run", "app.py", "--server.address=0.0.0.0", "--browser.serverAddress=127.0.0.1") as address:
        for path in ("candidates", "?job=demo-job-40"):
            page.goto(f"{address}/{path}")
            see(page, "Matcher has no passwords")
            assert "demo-" not in page.locator("body").text_content()


@pytest.mark.skipif(sys.platform == "win32", reason="BROWSER names a shell script")
def test_starting_the_app_opens_the_browser(workspace, write, monkeypatch):
    browser = write("browser", '#!/bin/sh\necho "$1" > "$0.part" && mv "$0.part" "$0.opened"\n')
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(browser))
    with serving("run", "app.py", headless=False) as address:
        assert wait_until(lambda: next(browser.parent.glob("*.opened"), None)).read_text().strip() == address
