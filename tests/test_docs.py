import re
from pathlib import Path

import pytest
from corpus import TOPICS, json_lines, labelled_records, mesh_xml

from citemesh.store import sql_files, warehouse_file
from docs.generate import pages

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), ROOT / "sql/README.md", *ROOT.glob("docs/**/*.md")])


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)


def links(page):
    """The file and the anchor of each relative link."""
    for target in re.findall(r"\]\(([^):]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        file, _, anchor = target.partition("#")
        yield (page.parent / file if file else page).resolve(), anchor


def anchors(page):
    """As GitHub makes them."""
    titles = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_resolves(page):
    broken = [
        f"{file}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_index_lists_every_page():
    index = ROOT / "docs/README.md"
    listed = {index.resolve(), *(file for file, _ in links(index))}
    assert [page.name for page in ROOT.glob("docs/**/*.md") if page.resolve() not in listed] == []


def test_every_source_file_that_the_manual_names_exists():
    paths = {
        path
        for page in ROOT.glob("docs/**/*.md")
        for path in re.findall(r"`(\w+/[\w/]+\.py|sql/[\w/]+)`", prose(page))
    }
    assert "indexer/pipeline.py" in paths
    folders = [ROOT, ROOT / "citemesh"]
    assert [path for path in paths if not any((top / path).exists() for top in folders)] == []


def test_generated_pages_are_current():
    def gist(page):
        """Each version of Typer has its own way to show what an option takes."""
        usages = r"^    citemesh .*|^\| `[^`]*`(?= )"
        return re.sub(usages, "", page, flags=re.MULTILINE), re.findall(r"--\w[\w-]*", page)

    outdated = [
        path.name for path, text in pages().items() if gist(path.read_text("utf-8")) != gist(text)
    ]
    assert not outdated, "run `python -m docs.generate`"


def test_every_relation_and_macro_has_a_comment():
    with warehouse_file.in_memory() as database:
        entries = database.frame(sql_files.script("reports/data_dictionary"))
    assert [name for name, comment in entries.select("name", "comment").rows() if not comment] == []


def test_the_examples_of_the_python_api(write):
    write("mesh.xml", mesh_xml())
    write("articles.jsonl", json_lines(labelled_records(100)))
    names = {}
    page = (ROOT / "docs/reference/python-api.md").read_text("utf-8")
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    assert names["weightiest"].removeprefix("unigrams=") in TOPICS["D900003"]
    assert "Asthma" in [heading["name"] for heading in names["document"]["headings"]]
    assert len(names["stored"]) and names["suggested"]["id"].n_unique() == 100


def test_the_signal_and_the_candidates_of_the_guide_are_learned(trained, write):
    page = (ROOT / "docs/how-to/add-a-signal.md").read_text("utf-8")
    signal, candidates = re.findall(r"```sql\n(.*?)```", page, re.DOTALL)
    files = {"signals": write("ending.sql", signal), "candidates": write("parents.sql", candidates)}
    model = trained.warehouse.train("pmid <= 100", "model", fast=True, **files)
    inputs = " ".join(model.model.parts["second_ranker"].inputs)
    assert "ending" in inputs and "parents" in inputs
