"""The notebooks in a real browser."""

import contextlib
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from browser import browser, page  # noqa: F401
from cited_corpus import citing_article
from corpus import json_lines, labelled_records, mesh_xml
from playwright.sync_api import expect

import citemesh

PATIENCE = 120_000  # Milliseconds.


@contextlib.contextmanager
def notebooks(warehouse):
    """Yields a function from a notebook's name to its address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["notebook", "--headless", "--port", str(port), "--warehouse", warehouse]
    with subprocess.Popen(
        [sys.executable, "-u", "-m", "citemesh", *command],
        env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[1])},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            found = (re.search(r"http://\S+access_token=[\w-]+", line) for line in process.stdout)
            address = next(filter(None, found))[0]
            yield lambda name: f"{address}&file={name}.py"
        finally:
            process.kill()


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebooks")
    records = [
        record | {"title": f"Paper {record['pmid']}", "abstract": "Insulin works. " * 103}
        for record in labelled_records(11)
    ]
    records[0]["body"] = "Often " * 5001
    (folder / "mesh.xml").write_text(mesh_xml())
    (folder / "articles.jsonl").write_text(json_lines(records))
    for pmid, cited in ((900, 1), (901, 1), (902, 2), (903, 3)):
        (folder / f"{pmid}.xml").write_text(citing_article(pmid, cited))
    warehouse = citemesh.open_warehouse(folder / "citemesh.duckdb")
    warehouse.ingest([*folder.iterdir()])
    with notebooks(warehouse.path) as address:
        yield address, folder


def shows(tab, text):
    expect(tab.get_by_text(text).first).to_be_visible(timeout=PATIENCE)


def enter(tab, label, text):
    box = tab.locator("marimo-text").filter(has_text=label).locator("input")
    box.fill(text, timeout=PATIENCE)
    box.press("Enter")


def test_the_tour_counts_every_use_and_runs_every_query(served, page):  # noqa: F811
    address, folder = served
    page.goto(address("tour"))
    shows(page, "1,133 uses.")
    enter(page, "Word or phrase", "often")
    shows(page, "The first 5,000 of 5,001 uses.")
    enter(page, "Word or phrase", "insulin ")
    shows(page, "1,133 uses.")

    def run(query=None):
        if query:
            page.locator("marimo-code-editor .cm-content").fill(query)
        page.get_by_role("button", name="Run", exact=True).click()

    run("select a.doc_id, b.doc_id, 467e-6 as share from documents a join documents b using (pmid)")
    shows(page, "doc_id_1")
    shows(page, "0.000467")
    run(f"from '{folder / 'later.csv'}'")
    shows(page, "No files found")
    for word in ("earlier result", "fresh result"):
        (folder / "later.csv").write_text(f"a,b\n1,{word}\n")
        run()
        shows(page, word)


def test_the_paper_chosen_last_is_shown_and_named(served, page):  # noqa: F811
    page.goto(served[0]("citations"))
    shows(page, "Paper 1 (PMID 1)")
    shows(page, "4 passages in 2 full texts")
    shows(page, "A later study")
    enter(page, "Or give a PMID", "PMID: 3")
    shows(page, "Paper 3 (PMID 3)")
    shows(page, "2 passages in 1 full text")
    page.get_by_role("row").filter(has_text="Paper 2").get_by_role("checkbox").click()
    shows(page, "Paper 2 (PMID 2)")
