import csv
import io
import json

import polars as pl
import pytest
from corpus import article, article_set, json_lines


def lines(outcome):
    assert outcome.status == 0, outcome.err
    return [json.loads(line) for line in outcome.out.splitlines()]


def test_a_file_scores_the_same_as_the_warehouse(trained, write, cli):
    path = write("test.jsonl", json_lines(trained.test_records))
    from_file = lines(cli("predict --format jsonl", path, *trained.options))
    stored = lines(cli("predict --format jsonl --where 'pmid > 300'", *trained.options))
    assert from_file == stored
    assert from_file[:1] == trained.model.predict(trained.test_records[:1])


def test_labels_in_the_input_are_ignored(trained):
    relabelled = [{**record, "mesh": {"not even": "a list"}} for record in trained.test_records]
    assert trained.model.predict(relabelled) == trained.model.predict(trained.test_records)


def test_one_line_per_record_in_input_order(trained, write, cli):
    records = [
        {"pmid": 9, "title": "Asthma"},
        {"id": "x", "title": ""},
        {"pmid": 9, "title": "Rats"},
    ]
    found = lines(cli("predict --format jsonl", write("a", json_lines(records)), *trained.options))
    assert [(record["id"], record["pmid"], record["title"]) for record in found] == [
        ("9", 9, "Asthma"),
        ("x", None, None),
        ("9", 9, "Rats"),
    ]
    assert found[0]["headings"][0].keys() == {"ui", "name", "score", "uri"}
    assert (found[1]["headings"], found[1]["warning"]) == ([], "blank")


@pytest.mark.parametrize(
    ("text", "warning"), [(" \n", "blank"), ("?!", "blank"), ("Galaxies redshift", "unfamiliar")]
)
def test_odd_texts_are_flagged(trained, cli, text, warning):
    outcome = cli("predict --format jsonl --text", text, *trained.options)
    assert lines(outcome)[0]["warning"] == warning
    assert warning in outcome.err


def test_ordinary_texts_are_seldom_flagged(trained):
    assert sum(bool(r["warning"]) for r in trained.model.predict(trained.test_records)) <= 3


def test_table_and_csv(trained, write, cli, tmp_path):
    assert "D900003     Asthma" in cli("predict --text 'Asthma and wheeze'", *trained.options).out
    path = write("a", json_lines([{"id": "=1+1", "title": "Asthma and wheeze"}]))
    assert cli("predict --output out.csv", path, *trained.options).out == ""
    found = list(csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text())))
    assert ("'=1+1", "Asthma") in [(row["id"], row["name"]) for row in found]


def test_bad_requests_get_one_line(trained, write, cli):
    good, bad = write("good", '{"title": "Asthma"}'), write("bad", "<PubmedArticleSet>")
    output = write("out.jsonl", "earlier")
    for outcome, cause in [
        (cli("predict --text asthma"), "no model at"),
        (cli("predict", *trained.options), "say what to index"),
        (cli("predict", good, bad, "--output", output, *trained.options), "cut short"),
        (cli("predict", good, "--output", good, *trained.options), "would overwrite"),
    ]:
        assert (outcome.status, outcome.err.count("\n")) == (1, 1)
        assert cause in outcome.err
    assert output.read_text() == "earlier"


def test_evaluate_refuses_training_documents(trained, write, cli):
    assert "300 of these 360" in cli("evaluate", *trained.options).err
    assert "360 documents" in cli("evaluate --allow-training-documents", *trained.options).out
    copy = trained.warehouse.sql("select title, abstract from documents where pmid = 1").to_dicts()
    path = write("copy", json_lines([{**copy[0], "mesh": ["Asthma"]}]))
    assert "1 of these 1" in cli("evaluate", path, *trained.options).err


def test_evaluate_counts_unseen_headings_as_misses(trained, write, cli):
    record = {"title": "Asthma, wheeze and airway", "mesh": ["asthma", "D999999", "No Such Name"]}
    path = write("a", json_lines([record]))
    scores = json.loads(cli("evaluate --format json", path, *trained.options).out)
    assert scores["micro_recall"] == pytest.approx(1 / 3)
    right = {row["name"]: row["count_right"] for row in scores["headings"] if row["count_gold"]}
    assert right == {"Asthma": 1, "D999999": 0, "No Such Name": 0}


def test_evaluate_scores_machine_indexing_apart(trained, write):
    by_machine = article(902, "Asthma", mesh=["D900005"], attributes='IndexingMethod="Automated"')
    path = write("a", article_set(article(901, "Asthma and wheeze", mesh=["D900003"]), by_machine))
    groups = trained.model.evaluate(path).by_indexing
    assert (groups["human"]["micro_recall"], groups["machine"]["micro_recall"]) == (1, 0)


def test_sql_formats_and_errors(trained, cli):
    query = "select pmid, 1.50 as half, [1] as list from documents where pmid = 7"
    assert cli("sql --format csv", query, *trained.options).out == "pmid,half,list\n7,1.50,[1]\n"
    assert lines(cli("sql --format jsonl", query, *trained.options)) == [
        {"pmid": 7, "half": 1.5, "list": [1]}
    ]
    for wrong, cause in [("from nowhere", "nowhere"), ("delete from documents", "read-only")]:
        status, _, err = cli("sql", wrong, *trained.options)
        assert (status, err.count("\n"), cause in err) == (1, 1, True)


def test_sql_from_standard_input_to_parquet(trained, cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("select pmid from documents where pmid = 7"))
    assert cli("sql - --output out.parquet", *trained.options).status == 0
    assert pl.read_parquet("out.parquet").rows() == [(7,)]


def test_without_a_model_the_demo_s_is_pointed_out(cli, write):
    assert "demo" not in cli("predict --text asthma").err.rpartition(";")[2]
    demo = write("demo/citemesh.duckdb", "")
    assert f'--warehouse "{demo}"' in cli("predict --text asthma").err
    assert f'--warehouse "{demo}"' in cli("status").err
