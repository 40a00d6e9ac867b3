"""A recruiter's day, in a real browser."""

import csv
import re
from pathlib import Path

from playwright.sync_api import Locator, Page, expect
from python_calamine import CalamineWorkbook

from app.workflows import jobs, shortlisting
from app.workspace import Workspace
from tests.explorer.browsing import settle, visit


def names(page: Page) -> Locator:
    return page.locator(".who .name")


def card(page: Page, name: str) -> Locator:
    return page.locator("[class*=st-key-card-]", has=page.locator(".name", has_text=name))


def press(within: Page | Locator, label: str) -> None:
    within.get_by_role("button").filter(has_text=label).last.click()
    settle(within if isinstance(within, Page) else within.page)


def choose(page: Page, label: str, option: str) -> None:
    page.get_by_role("combobox", name=label).fill(option)
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def download(page: Page, label: str) -> Path:
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    return started.value.path()


def test_from_a_pasted_description_to_an_exported_shortlist(page: Page, home: Workspace) -> None:
    visit(page, "/")
    press(page, "Paste a description")
    page.get_by_role("textbox", name="Description").fill("Pipeline Builder\nYou know Spark and SQL.")
    page.get_by_role("textbox", name="Location").fill("Berlin")
    press(page, "Find people")
    expect(card(page, "Ana Ribeiro")).to_contain_text("✓ Spark")
    expect(card(page, "Hana Novák")).to_have_count(0)  # in Lisbon

    press(page, "Save as a job")
    choose(page, "Company", "Northwind")
    press(page, "Save job")
    expect(card(page, "Chidi Okafor")).to_contain_text("Works here")
    job = jobs.read(home, page.url.partition("job=")[2])
    assert (job.title, job.company, job.skills) == ("Pipeline Builder", "Northwind", ("SQL", "Spark"))

    press(page, "Filters")
    page.get_by_text("Reachable through our people").click()
    expect(names(page)).to_have_text(["Ana Ribeiro", "Bo Lindqvist"])
    choose(page, "Must-have skills", "Spark")
    expect(names(page)).to_have_text(["Ana Ribeiro"])
    page.mouse.click(700, 20)  # away from the filters

    card(page, "Ana Ribeiro").get_by_role("link", name="Why this match").click()
    expect(page.locator(".chain .person")).to_have_text(["Chidi Okafor", "Ana Ribeiro"])
    expect(page.locator(".bars").first).to_contain_text("Skills")
    expect(page.locator(".profile mark").first).to_be_visible()
    expect(page.locator("body")).not_to_contain_text("Ivo Marsh")  # not discoverable
    press(page, "Save")

    page.get_by_role("link", name="Shortlists").click()
    page.get_by_role("textbox", name="Note").fill("=1+1")
    page.keyboard.press("Enter")
    settle(page)
    choose(page, "Stage", "Contacted")
    page.reload()
    expect(page.get_by_text("Approached on")).to_be_visible()
    with download(page, "CSV").open(encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)
    assert (row["Name"], row["Stage"], row["Note"]) == ("Ana Ribeiro", "contacted", "'=1+1")
    with download(page, "Excel").open("rb") as file:
        header, cells = (
            CalamineWorkbook.from_filelike(file).get_sheet_by_index(0, load_merged_cells=False).to_python()
        )
    assert dict(zip(header, cells, strict=True)) == row | {"Note": "=1+1"}
    press(page, "Ask for an introduction")
    expect(page.get_by_role("dialog")).to_contain_text("Hi Chidi Okafor,")

    visit(page, f"/?job={job.id}")
    press(page, "Edit")
    press(page, "Close job")
    expect(page.get_by_text("This job is closed")).to_be_visible()


def test_working_through_a_list(page: Page, home: Workspace) -> None:
    visit(page, "/")
    page.get_by_role("searchbox").fill("northw eng")
    expect(page.locator("[class*=st-key-found] button")).to_have_count(1)  # the other one is closed
    press(page, "Data Engineer")
    expect(card(page, "Dana Weiß")).to_contain_text("Chidi Okafor can introduce, through Bo Lindqvist")
    expect(card(page, "Bo Lindqvist").locator(".chips")).to_have_text(re.compile("^Does not list"))
    assert page.url.endswith("?job=j1")

    for name in ("Ana Ribeiro", "Dana Weiß"):
        card(page, name).get_by_text("Compare").click()
        settle(page)
    press(page, "Compare 2")
    expect(page.locator(".compare")).to_contain_text("Analytics Engineer")
    page.keyboard.press("Escape")

    press(card(page, "Dana Weiß"), "Reject")
    page.get_by_role("dialog").get_by_text("Too junior").click()
    press(page.get_by_role("dialog"), "Reject")
    expect(card(page, "Dana Weiß")).to_have_count(0)
    assert [(entry.member_id, entry.reason) for entry, _ in shortlisting.shortlist(home, "j1")] == [
        ("007", "Too junior")
    ]

    page.get_by_text("Use the network").click()
    expect(page.get_by_role("alert").or_(page.get_by_role("status"))).to_contain_text(["the network"])
    press(card(page, "Ana Ribeiro"), "More like this")
    expect(card(page, "Ana Ribeiro")).to_have_count(0)
    expect(card(page, "Chidi Okafor")).to_be_visible()


def test_a_shortlist_names_the_same_introducer_as_the_list(page: Page, home: Workspace) -> None:
    shortlisting.move(home, "j1", "007", "saved")
    visit(page, "/shortlists?job=j1")
    expect(page.locator(".introducers")).to_have_text("Chidi Okafor can introduce, through Bo Lindqvist")


def test_blind_mode_hides_names_from_page_to_page(page: Page, home: Workspace) -> None:
    shortlisting.move(home, "j1", "m2", "saved")
    everyone = [row["name"] for row in home.graph.read("MATCH (m:Member) RETURN m.name AS name")]

    def named() -> list[str]:
        settle(page)
        expect(names(page).first).to_contain_text("Person ")
        return [name for name in everyone if name in page.inner_text("body")]

    visit(page, "/?job=j1")
    page.get_by_text("Blind mode").click()
    assert named() == []
    page.locator(".st-key-card-1").get_by_role("link", name="Why this match").click()
    expect(page.get_by_text("Who can introduce you")).to_be_visible()
    assert named() == []
    page.get_by_role("link", name="Shortlists").click()
    exported = download(page, "CSV").read_text("utf-8-sig")
    assert named() == []
    assert not any(word in exported for word in ("Lindqvist", "Okafor", "m2"))


def test_markup_in_the_data_stays_text(page: Page, home: Workspace) -> None:
    name = "<img src=//example.com/a.png onerror=document.title='run'> **Bold** :smile:"
    title = "<i>Florist</i> *A/B testing* www.example.com"
    for member in ("x1", "x2"):
        shortlisting.move(home, "x&1", member, "saved")
    for address, texts in {
        "/": [title],
        "/?job=x%261": [name, title, "<u>Bouquets</u>", "[link](http://example.com) :red[Florist]"],
        "/why?job=x%261&member=x1": [name, title, "<b>flowers</b>", "works at <b>Petals</b> & Co"],
        "/shortlists?job=x%261": [name, title, "javascript:document.title='run'"],
    }.items():
        visit(page, address)
        main = page.get_by_test_id("stMain")
        shown = main.inner_text().replace("\u2060", "")
        assert [text for text in texts if text not in shown] == []
        expect(main.locator("img, u, em, a[href*='example.com'], a[href^=javascript]")).to_have_count(0)
        assert page.title() != "run"
    assert "\n'=1+1,x2," in download(page, "CSV").read_text("utf-8-sig")


def test_a_failure_is_a_message(page: Page) -> None:
    visit(page, "/why?job=j3&member=m1")
    expect(page.get_by_role("alert")).to_contain_text("is closed")
    visit(page, "/why?job=j1&member=m6")
    expect(page.get_by_role("alert")).to_contain_text("not available")
    visit(page, "/")
    press(page, "Paste a description")
    press(page, "Find people")
    expect(page.get_by_role("alert")).to_contain_text("The job description is empty.")
    expect(page.get_by_test_id("stException")).to_have_count(0)


def test_the_next_click_works_after_neo4j_has_stopped(page: Page, home: Workspace) -> None:
    visit(page, "/?job=j1")
    home.server.stop()
    press(card(page, "Ana Ribeiro"), "Save")
    expect(card(page, "Ana Ribeiro").locator(".who")).to_contain_text("Saved")
