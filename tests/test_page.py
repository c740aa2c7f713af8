# ruff: noqa: F811
import json
import re

import pytest
from browser import browser, page  # noqa: F401
from corpus import json_lines, labelled_records
from playwright.sync_api import expect
from serving import SCOPE_NOTE, server, serving  # noqa: F401

from citemesh.api.reviews import open_reviews

expect.set_options(timeout=60_000)

MARKUP = "<img src=x onerror=alert(1)>"
RECORDS = [
    {"id": "a", "title": "Asthma in women", "abstract": "Wheeze and an inhaler in patients."},
    {"id": "b", "title": "Diabetes in rats", "abstract": "Glucose in the pancreas of rodents."},
]


def upload(page, server, name="records.jsonl", content=None):
    page.goto(f"{server.address}#/batches")
    expect(page.locator("#batches-view")).to_be_visible()
    content = content or json_lines(RECORDS)
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content.encode()}
    page.set_input_files("#file", file)


@pytest.fixture
def batch(page, server):
    """The page at the first record of a new batch."""
    upload(page, server)
    expect(page.locator("#place")).to_have_text("1 of 2")
    return re.search(r"batches/(\d+)", page.url)[1]


def row(page, name):
    return page.locator(
        "main:visible .heading", has=page.locator(f".name > span:text-is('{name}')")
    )


def select(page, name):
    row(page, name).locator(".name").click()


def stored(server, batch, position=1):
    record = server.get(f"api/batches/{batch}/records/{position}").json()
    return {heading["name"]: heading for heading in record["headings"]}


def test_a_pasted_text_stays_text_and_shows_its_evidence(page, server):
    page.goto(server.address)
    text = f"😀 {MARKUP} in women\nWheeze 😀 and asthma eased with an inhaler in patients."
    page.get_by_label("Suggest headings for a text").fill(text)
    page.keyboard.press("Control+Enter")
    select(page, "Asthma")
    expect(page.locator("main:visible article mark.named")).to_have_text(["asthma"])
    expect(page.locator("main:visible article h2")).to_contain_text(MARKUP)
    page.get_by_role("button", name="Review and export").click()
    expect(page.locator("#record-rows")).to_contain_text(MARKUP)
    expect(page.locator("#batch-name")).to_contain_text(MARKUP)
    assert page.locator("main img").count() == 0


def test_a_batch_is_reviewed_and_exported_by_keyboard(page, server, batch):
    names = [*stored(server, batch)]
    page.keyboard.type("j" * names.index("Asthma") + "sqdrug\n")
    expect(row(page, "Asthma")).to_contain_text("/drug therapy")
    page.keyboard.press("Escape")
    page.keyboard.type("k" * len(names) + "j" * names.index("Humans") + "r/heart attack")
    expect(page.locator("#concept")).to_contain_text(SCOPE_NOTE)
    expect(page.locator("#concept .tree").first).to_contain_text("Heart Diseases")
    page.keyboard.press("Enter")
    expect(row(page, "Myocardial Infarction")).to_contain_text("added")
    page.keyboard.type("ff")
    expect(page.locator("#export-state")).to_have_text("Every record is done.")
    expect(page.locator("#record-rows .done")).to_have_count(2)

    page.get_by_label("JSON Lines").check()
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert download.value.suggested_filename == "records reviewed.jsonl"
    first, second = map(json.loads, download.value.path().read_text("utf-8").splitlines())
    headings = {heading["name"]: heading for heading in first["headings"]}
    assert headings.keys() == {*names, "Myocardial Infarction"} - {"Humans"}
    assert headings["Asthma"]["major"]
    assert [each["name"] for each in headings["Asthma"]["qualifiers"]] == ["drug therapy"]
    assert "Rats" in [heading["name"] for heading in second["headings"]]


def test_undo_returns_to_a_finished_record(page, server, batch):
    page.keyboard.type("rf")
    expect(page.locator("#place")).to_have_text("2 of 2")
    page.keyboard.type("uu")
    expect(page.locator("#place")).to_have_text("1 of 2")
    expect(page.locator("#undo")).to_be_disabled()
    assert {heading["status"] for heading in stored(server, batch).values()} == {"suggested"}


def test_a_heading_is_replaced_by_one_from_its_tree(page, server, batch):
    page.keyboard.type("/myocardial\n")
    expect(row(page, "Myocardial Infarction")).to_be_visible()
    page.keyboard.press("t")
    page.locator("#concept").get_by_role("button", name="Heart Diseases").click()
    page.get_by_role("button", name="Replace Myocardial Infarction").click()
    expect(row(page, "Heart Diseases")).to_have_attribute("data-status", "accepted")
    assert stored(server, batch)["Myocardial Infarction"]["status"] == "rejected"


def test_a_stale_tab_is_told_and_overwrites_nothing(page, server, batch):
    change = {"version": server.get(f"api/batches/{batch}/records/1").json()["version"]}
    change["changes"] = [{"ui": "D900003", "status": "rejected"}]
    assert server.post(f"api/batches/{batch}/records/1/decide", json=change).ok
    page.keyboard.press("f")
    expect(page.get_by_role("alert")).to_contain_text("changed in another tab")
    expect(row(page, "Asthma")).to_have_attribute("data-status", "rejected")
    assert stored(server, batch)["Asthma"]["status"] == "rejected"
    assert stored(server, batch)["Humans"]["status"] == "suggested"


def test_it_fits_a_phone_and_follows_the_dark_theme(page, batch):
    ground = "getComputedStyle(document.body).backgroundColor.match(/\\d+/g).map(Number)"
    assert min(page.evaluate(ground)) > 200
    page.emulate_media(color_scheme="dark")
    assert max(page.evaluate(ground)) < 60
    page.set_viewport_size({"width": 340, "height": 700})
    page.get_by_role("button", name="Accept Asthma").click()
    expect(row(page, "Asthma")).to_have_attribute("data-status", "accepted")
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    page.get_by_role("button", name="List of records").click()
    page.get_by_role("link", name="Diabetes in rats").click()
    expect(page.locator("#records")).to_be_hidden()
    expect(page.locator("#place")).to_have_text("2 of 2")


def test_a_file_that_cannot_be_read_is_named_and_its_columns_can_be_given(page, server):
    table = "Rubrik,Tiivistelma\nAsthma in women,Wheeze in patients\n"
    upload(page, server, "sheet.csv", table)
    expect(page.locator("#notice.bad")).to_contain_text("sheet.csv")
    page.get_by_text("Name the sheet or the columns").click()
    page.get_by_label("Title column").fill("Rubrik")
    upload(page, server, "sheet.csv", table)
    expect(page.locator("#review-record h2")).to_have_text("Asthma in women")


def test_a_batch_is_deleted_only_after_asking(page, server, batch):
    page.get_by_role("link", name="Batches").click()
    delete = page.get_by_role("button", name="Delete records.jsonl").first
    delete.click()  # Playwright dismisses the question.
    assert server.get(f"api/batches/{batch}").ok
    page.once("dialog", lambda question: question.accept())
    delete.click()
    expect(page.locator(f"#batches a[href$='/{batch}']")).to_have_count(0)
    page.goto(f"{server.address}#/batches/{batch}/1")
    expect(page.locator("#notice.bad")).to_contain_text("batch")
    expect(page.locator("#batches-view")).to_be_visible()


@pytest.mark.parametrize("name", ["../../out.jsonl", "..\\out.jsonl", "..", "NUL.jsonl", "é" * 300])
def test_the_name_of_an_upload_is_no_path(server, name):
    query = {"project": "default", "file_name": name}
    made = server.post("api/batches", params=query, data=json_lines(RECORDS)).json()
    assert (made["name"], made["count_records"]) == (name, 2)
    assert re.fullmatch(r"\w[\w.]{0,60}", made["file_name"]) and made["file_name"] != name


def test_decisions_and_indexing_survive_a_kill(page, trained, tmp_path, write):
    with serving(tmp_path, "--model", trained.model.path) as first:
        upload(page, first)
        expect(page.locator("#place")).to_have_text("1 of 2")
        page.get_by_role("button", name="Reject Asthma").click()
        expect(page.locator("#saved")).to_have_text("Saved")
    page.get_by_role("button", name="Accept Humans").click()
    expect(page.locator("#saved")).to_have_text("Not saved")
    expect(row(page, "Humans")).to_have_attribute("data-status", "suggested")

    more = write("more.jsonl", json_lines(labelled_records(12)))
    open_reviews(tmp_path / "citemesh.duckdb").create_batch(more, trained.model)
    with serving(tmp_path, "--model", trained.model.path) as second:
        page.goto(f"{second.address}#/batches/1")
        expect(row(page, "Asthma")).to_have_attribute("data-status", "rejected")
        page.goto(f"{second.address}#/batches/2")
        expect(page.locator("#batch-state")).to_have_text("0 of 12 done")
