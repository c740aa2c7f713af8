import re
from pathlib import Path

from corpus import TOPICS, json_lines, labelled_records, mesh_xml

from citemesh.store import sql_files, warehouse_file
from docs.generate import pages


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
    page = (Path(__file__).parents[1] / "docs/reference/python-api.md").read_text("utf-8")
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    assert names["weightiest"].removeprefix("unigrams=") in TOPICS["D900003"]
    assert "Asthma" in [heading["name"] for heading in names["document"]["headings"]]
    assert len(names["stored"]) and names["suggested"]["id"].n_unique() == 100
