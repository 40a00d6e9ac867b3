"""People, Network, Insights, Data and models, and Cypher, in a real browser."""

import re

from playwright.sync_api import Browser, Frame, Page, expect

from app.workflows import loading
from app.workspace import Workspace
from graphdb import loads
from tests.explorer.browsing import serving, settle, visit

CY = "document.getElementById('cy')?._cyreg?.cy"
HOSTILE_NAME = "<img src=//example.com/a.png onerror=document.title='run'> **Bold**"


def graph_showing(page: Page, uid: str) -> Frame:
    frame = page.wait_for_selector("iframe").content_frame()
    frame.wait_for_function(f"uid => {CY}?.getElementById(uid).length", arg=uid)
    page.wait_for_timeout(400)  # the layout, and the fit that follows a resize
    return frame


def captions(frame: Frame) -> set[str]:
    return set(frame.evaluate(f"{CY}.nodes(':child').map(node => node.style('label'))"))


def click_node(page: Page, uid: str) -> None:
    frame = graph_showing(page, uid)
    place = frame.evaluate(f"uid => {CY}.getElementById(uid).renderedPosition()", uid)
    frame.locator("#cy").click(position=place)
    settle(page)


def test_a_profile_leads_to_its_network_where_a_click_opens_a_node(page):
    visit(page, "/people?member=m2")
    expect(page.get_by_text("Spark (2)")).to_be_visible()
    expect(page.get_by_role("link", name="Data Engineer")).to_be_visible()
    expect(page.locator("body")).not_to_contain_text("Ivo Marsh")

    page.get_by_role("link", name="3 connections").click()
    people = {"Bo Lindqvist", "Ana Ribeiro", "Chidi Okafor", "Dana Weiß"}
    assert captions(graph_showing(page, "Member:m1")) == people | {"TU Berlin"}
    click_node(page, "Member:m1")
    assert captions(graph_showing(page, "Member:m5")) == people | {"TU Berlin", "Hana Novák", "Contoso"}

    page.get_by_role("link", name="Open profile").click()
    expect(page.get_by_text("Contoso · 2019 to 2024")).to_be_visible()


def test_the_graph_fits_its_frame_in_a_tab_that_is_not_the_first(page):
    visit(page, "/network?member=m5&to=007")
    page.get_by_role("tab", name="Find a path").click()
    expect(page.get_by_role("heading", name="3 steps to Dana Weiß")).to_be_visible()
    frame = graph_showing(page, "Member:007")
    box, width, height = frame.evaluate(
        f"[{CY}.nodes(':child').renderedBoundingBox(), {CY}.width(), {CY}.height()]"
    )
    assert 44 < box["x1"] < box["x2"] < width and 0 < box["y1"] < box["y2"] < height
    assert box["w"] > width / 2 > 400

    click_node(page, "Member:m2")
    expect(page.get_by_role("heading", name="Bo Lindqvist")).to_be_visible()


def test_markup_stays_text(page):
    visit(page, "/people?member=x1")
    expect(page.locator("h2")).to_contain_text(HOSTILE_NAME)
    expect(page.get_by_text("Arranges <b>flowers</b>.")).to_be_visible()
    visit(page, "/network?member=x2")
    assert {"=1+1", "<b>Petals</b> & Co"} < captions(graph_showing(page, "Member:x1"))
    for address, label in {
        "/insights": "<u>Bouquets</u>",
        "/insights?view=A+job's+talent&job=x%261": "<b>Petals</b> & Co",
    }.items():
        visit(page, address)
        expect(page.locator(".ytick").get_by_text(label).first).to_be_visible()
    assert page.title() != "run"


def test_the_skill_map_names_what_is_looked_for(page):
    visit(page, "/insights?view=Skill+map")
    page.get_by_role("combobox").fill("Bouq")
    page.get_by_role("option", name="<u>Bouquets</u>").click()
    expect(page.locator(".annotation-text")).to_have_text(["<u>Bouquets</u>"])


def test_blind_mode_hides_names(page):
    for address in ("/people?member=m1", "/insights?view=Connectors", "/network?member=m1"):
        visit(page, f"{address}&blind=true")
        expect(page.get_by_test_id("stMain")).to_contain_text("Person ")
        assert not {"Ribeiro", "Lindqvist", "Okafor"} & set(page.inner_text("body").split())
    shown = captions(graph_showing(page, "Member:m2"))
    assert {name for name in shown if not name.startswith("Person ")} == {"TU Berlin", "Contoso"}
    visit(page, "/cypher?blind=true")
    expect(page.get_by_text("closed in blind mode")).to_be_visible()


def test_the_console_runs_an_example_and_refuses_a_write(page, home):
    visit(page, "/cypher")
    page.get_by_text("Referral paths").click()
    settle(page)
    page.get_by_label("$job").fill("j1")
    page.get_by_label("$member").fill("007")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("td", has_text='["m3", "m2", "007"]')).to_be_attached()

    page.get_by_role("textbox", name="Query").fill("MATCH (m:Member) SET m.touched = true")
    page.keyboard.press("Control+Enter")
    settle(page)
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_text("A query may only read the graph")).to_be_visible()
    assert home.graph.read("MATCH (m {touched: true}) RETURN m") == []


def test_the_data_page_describes_the_model(page):
    visit(page, "/data")
    expect(page.get_by_text(re.compile("Trained (just now|.* ago) on"))).to_be_visible()
    expect(page.get_by_text("a fixed blend of text, skills and network")).to_have_count(2)


def test_the_data_page_warns_of_an_unfinished_load_until_it_is_accepted(page, home):
    with home.publishing() as lease:
        loads.begin(lease, loads.Load("ats", ["members"], False, "digest", home.place))
    try:
        visit(page, "/data")
        expect(page.get_by_role("alert").first).to_contain_text(
            re.compile(r"members from the source 'ats'.* is unfinished.*nearhire db accept")
        )
    finally:
        loading.accept_unfinished(home)
    visit(page, "/data")
    expect(page.get_by_text("is unfinished")).to_have_count(0)


def test_an_empty_database_takes_an_upload_and_then_asks_for_training(
    browser: Browser, workspace: Workspace, small
):
    files = [{"name": f.name, "mimeType": "text/csv", "buffer": f.read_bytes()} for f in small.iterdir()]
    files.append(
        {"name": "more connections.csv", "mimeType": "text/csv", "buffer": b"member_id,other_id\nm1,zz"}
    )
    with serving(workspace.home) as url, browser.new_context(base_url=url) as context:
        page = context.new_page()
        visit(page, "/insights")
        expect(page.get_by_text("1. Upload")).to_be_visible()
        page.locator("input[type=file]").first.set_input_files(files)
        expect(page.get_by_text("1 record cannot be loaded")).to_be_visible()
        load = page.get_by_role("button", name="Load", exact=True)
        expect(load).to_be_disabled()
        assert workspace.graph.read("MATCH (m:Member) RETURN m") == []

        page.get_by_text("Leave the bad records out, and load the rest").click()
        load.click()
        expect(page.get_by_test_id("stMetricValue").first).to_have_text("11", timeout=180_000)
        visit(page, "/people?member=m2")
        page.get_by_role("link", name="Go to training").first.click()
        expect(page.get_by_role("button", name="Train the model")).to_be_visible()
    assert "Traceback" not in (workspace.home / "explorer.log").read_text()
