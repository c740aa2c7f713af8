import datetime
import json
import math
import re
import shutil
from pathlib import Path

import openpyxl
import pytest
from corpus import VOCABULARY, json_lines, mesh_xml

from citemesh.runtime.errors import InputError
from citemesh.workflows import given_articles, similar

ARTICLES = [
    {"pmid": 1, "title": "Heart attack and aspirin", "mesh": ["*D900002", "D900006"]},
    {"pmid": 2, "title": "Heart attacks in winter", "mesh": ["D900002"], "doi": "10.1000/two"},
    {"pmid": 3, "title": "Murmurs", "mesh": ["*D900001"]},
    {"pmid": 4, "title": "Wheeze & winter < 5", "mesh": ["D900003"]},
    {"pmid": 5, "title": "Cardiac diseases of the aged"},
    {"id": "own-6", "title": "=Aspirin", "abstract": "Tumours."},
]


@pytest.fixture
def small(load, warehouse):
    load(mesh_xml(), json_lines(ARTICLES))
    return warehouse


def cells(path, sheet):
    return [*openpyxl.load_workbook(path)[sheet].iter_rows(values_only=True)]


def test_similar_scores_are_those_of_bm25_worked_by_hand(small):
    def match(tf, length):
        return tf / (tf + 1.2 * (0.25 + 0.75 * length / (19 / 6)))

    # The query has heart, attack and aspirin, each in two documents and twice for the title.
    found = small.similar(1).documents
    assert found["id"].to_list() == ["2", "own-6"]
    assert found["score"].to_list() == pytest.approx(
        [2 / 3, match(2, 2) / match(2, 4) / 3], abs=1e-4
    )
    assert found["headings"].to_list() == [
        [{"ui": "D900002", "name": "Myocardial Infarction", "major": False}],
        [],
    ]
    # The rarer word weighs more.
    rare, common = (math.log(1 + (6.5 - df) / (df + 0.5)) for df in (1, 2))
    found = small.similar(text="Murmurs aspirin").documents
    assert found.filter(id="own-6")["score"].item() == pytest.approx(
        common / (rare + common), abs=1e-4
    )
    assert small.similar(text=ARTICLES[0]["title"]).documents.row(0)[:4] == ("text 1", 1, 1, "1")
    assert small.similar(text="tumor").documents["id"].to_list() == ["own-6"]


def test_an_article_is_found_however_it_is_named(small, write):
    expected = small.similar(2).documents
    assert expected["pmid"].to_list() == [1, 4]
    for named in [
        "PMID: 2",
        "https://pubmed.ncbi.nlm.nih.gov/2/",
        ["https://doi.org/10.1000/TWO", 2],
        write("ids.txt", "\ufeff2\r\n\r\n"),
        str(write("table.csv", "Title;PMID\nShortened;2\n")),
        write("export.ris", "TY  - JOUR\nTI  - Other words\nDO  - 10.1000/two\nER  - \n"),
        {"doi": "10.1000/two", "title": "Other words"},
    ]:
        assert small.similar(named).documents.equals(expected), named
    assert small.similar("own-6").documents["pmid"].to_list() == [1]


def test_batches_conditions_and_one_list_for_all(small, monkeypatch):
    whole = small.similar([1, 2, 4]).documents
    monkeypatch.setattr(similar, "_PAIRS_AT_ONCE", 1)
    assert small.similar([1, 2, 4]).documents.equals(whole)
    narrowed = small.similar(2, where="pmid > 1", limit=1).documents
    assert narrowed["score"].to_list() == whole.filter(query="2", pmid=4)["score"].to_list()
    assert set(small.similar([1, 2], together=True).documents["id"]) == {"4", "own-6"}


def test_no_article_is_dropped_in_silence(small, cli, monkeypatch):
    outcome = cli("similar 1 3 99 --limit 1 --format jsonl")
    assert [json.loads(line)["pmid"] for line in outcome.out.splitlines()] == [2]
    assert "not in the warehouse: 99" in outcome.err and "a word with: 3" in outcome.err
    assert "*Myocardial Infarction; Aspirin" in cli("similar 2").out
    assert "a word with: text 1" in cli("similar --text 'of the'").err
    for line, cause in {
        "similar": "say what to look for",
        "similar 99": "not in the warehouse: 99",
        "similar 1 --limit 0": "--limit cannot be 0",
        "profile idz.txt": "neither a file nor",
        "profile 1 --heading Hart": "no heading has",
        "profile 1 --format xlsx": "name a file",
        "profile input-1 -o input-1": "which is an input",
    }.items():
        outcome = cli(line)
        assert outcome.status == 1 and cause in outcome.err, line
    monkeypatch.setattr(given_articles, "MAX_ARTICLES", 2)
    with pytest.raises(InputError, match="over 2 articles"):
        small.profile([1, 2, 3])


def test_a_profile_worked_by_hand(small):
    profile = small.profile([1, 2, 3, 5, "own-6", 99, 1])
    assert profile.headings.drop("ui").rows() == [
        ("Myocardial Infarction", 2, 1, 0, 2, 0),
        ("Heart Diseases", 1, 1, 0, 3, 0),
        ("Aspirin", 1, 0, 0, 1, 0),
    ]
    assert profile.search == (
        '"Heart Diseases"[Mesh] OR "cardiac diseases"[tiab]'  # It takes in the narrower heading.
    )
    assert profile.articles["found_by"].to_list() == [*["heading"] * 3, "words", "nothing", None]
    assert profile.missed["id"].to_list() == ["own-6"]
    assert "99" in profile.notes[0] and "not indexed: 5, own-6" in profile.notes[1]

    chosen = small.profile([1, 2, 3, "own-6"], headings=["acetylsalicylic acid"])
    assert chosen.search_lines.rows() == [('"Aspirin"[Mesh]', 1, 0), ('"aspirin"[tiab]', 2, 1)]
    assert chosen.missed["pmid"].to_list() == [2, 3]
    assert small.profile(5).search == ""


def test_further_words_are_only_for_articles_that_would_be_missed(small, load):
    load(mesh_xml([*VOCABULARY, ("D900011", "Pacemaker, Artificial", "E07", [])]))
    headings, texts = ["Heart Diseases", "D900011"], ["A heart attack", "A pacemaker"]
    assert "tiab" not in small.profile([1, 2], headings=headings).search
    profile = small.profile([1, *({"title": text} for text in texts)], headings=headings)
    assert profile.search_lines.rows()[2:] == [
        ('"heart attack"[tiab]', 2, 1),
        ('"pacemaker"[tiab]', 1, 1),
    ]


def test_an_export_of_pubmed_needs_no_loading(small, write):
    export = "PMID- 77\nTI  - Wheeze.\nMH  - Asthma/*drug therapy/diagnosis\nMH  - Lung\n"
    profile = small.profile(write("pubmed.nbib", export))
    assert profile.grid.select("ui", "major", "qualifiers").sort("ui").rows() == [
        ("D900003", True, ["*drug therapy", "diagnosis"]),
        ("D900010", False, []),
    ]
    assert profile.headings["background_share"].to_list() == [1 / 4, 0]


def test_suggestions_are_marked_and_find_nothing_in_pubmed(trained, warehouse, load, cli):
    shutil.copy(trained.warehouse.path, warehouse.path)
    load(json_lines([{"pmid": 900, "title": "Wheeze", "abstract": "Inhaler, airway spasm."}]))
    profile = warehouse.profile(900, model=trained.model)
    asthma = profile.headings.filter(name="Asthma").row(0, named=True)
    assert (asthma["assigned"], asthma["suggested"]) == (0, 1)
    assert profile.grid["score"].null_count() == 0
    assert profile.missed["pmid"].to_list() == [900]
    assert "900  Asthma" in cli("profile 900 --model", trained.model.path).out


def test_the_page_and_the_workbook(small, cli, tmp_path):
    for name in ("p.html", "p.xlsx", "p.csv"):
        assert cli(f"profile 1 2 4 own-6 99 -o {name}").status == 0
    page = (tmp_path / "p.html").read_text("utf-8")
    assert "Wheeze &amp; winter &lt; 5" in page
    assert "It would miss" in page and "Not in the warehouse: 99" in page
    grid = cells(tmp_path / "p.xlsx", "Grid")
    assert grid[0] == ("heading", "1", "2", "4", "own-6", "99")
    assert grid[2] == ("Myocardial Infarction", "*", "x", None, None, None)
    assert openpyxl.load_workbook(tmp_path / "p.xlsx")["Grid"]["E2"].data_type == "s"
    assert "1,D900002,Myocardial Infarction,true" in (tmp_path / "p.csv").read_text()


def test_a_query_as_a_workbook_loses_nothing(small, cli, tmp_path):
    values = {
        "'=1+1'": "=1+1",
        "'007'": "007",
        "'<r>a</r>'": "<r>a</r>",
        "0.000467::double": 0.000467,
        "1.50": 1.5,
        "9254694": 9254694,
        "-1234567890123456789": "-1234567890123456789",
        "'nan'::double": "nan",
        "true": True,
        "null": None,
        "date '2020-02-03'": datetime.datetime(2020, 2, 3),
        "date '1850-02-03'": "1850-02-03",
        "[1, 2]": "[1, 2]",
    }
    assert cli("sql -o x.xlsx", f"select {', '.join(values)}").status == 0
    assert cells(tmp_path / "x.xlsx", "Results")[1] == (*values.values(),)
    assert "a cell holds only" in cli("sql -o x.xlsx", "select repeat('a', 40000)").err
    assert "a sheet holds only" in cli("sql -o x.xlsx", "from range(1048576)").err
    assert len(cells(tmp_path / "x.xlsx", "Results")) == 2  # The earlier file is still whole.


def test_the_example_of_the_manual(small):
    page = (Path(__file__).parents[1] / "docs/how-to/build-a-search.md").read_text("utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert set(names["profile"].articles["id"]) == {"4", "own-6"}
