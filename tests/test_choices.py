import json
import shutil

import polars as pl
import pytest
from corpus import VOCABULARY, json_lines, mesh_xml

import citemesh
from citemesh.model.held_out import estimate_held_out

TEXT = "Heart attack in women\nPatients with myocardial infarction and chest pain took aspirin."


def names(model, **choices):
    return [heading["name"] for heading in model.predict(TEXT, **choices)[0]["headings"]]


@pytest.fixture
def model(trained):
    return citemesh.load_model(warehouse=trained.warehouse.path)


def test_limit_and_threshold(model):
    usual, everything = names(model), names(model, threshold=0)
    assert sorted(usual) == ["Aspirin", "Humans", "Myocardial Infarction"]
    assert everything[:3] == usual and len(everything) > 3
    assert names(model, limit=2) == usual[:2]
    assert names(model, limit=4) == usual
    assert names(model, limit=4, threshold=0) == everything[:4]


@pytest.mark.parametrize(
    "choices",
    [
        {"exclude": ["d900002"]},
        {"exclude": "heart  ATTACK"},
        {"exclude_subtrees": ["Heart Diseases"]},
        {"exclude_subtrees": ["c14.280"]},
        {"exclude_subtrees": ["C"]},
    ],
)
def test_a_heading_left_out_gives_up_its_place(model, choices):
    assert sorted(names(model, limit=2, **choices)) == ["Aspirin", "Humans"]


def test_check_tags_are_left_out(model, monkeypatch):
    monkeypatch.setattr("citemesh.model.choices.CHECK_TAGS", ["D900007"])
    assert sorted(names(model, exclude_check_tags=True)) == ["Aspirin", "Myocardial Infarction"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--limit 0", "leaves no heading"),
        ("--threshold 50", "no score"),
        ("--threshold 0.5 --preset recall", "give only one"),
        ("--exclude Humanz", "knows no heading"),
        ("--exclude-subtree C14.28", "knows no heading"),
        ("--output out.docx", "no format goes with .docx"),
        ("--format xlsx", "name a file"),
        ("--format bioasq", "needs a PMID"),
    ],
)
def test_bad_choices_get_one_line(trained, cli, options, cause):
    status, _, err = cli(f"predict --text asthma {options}", *trained.options)
    assert (status, err.count("\n"), cause in err) == (1, 1, True)


def test_presets_trade_precision_for_recall():
    # In each document the scores 0.9, 0.5 and 0.25 are right 4 in 4, 2 in 4 and 1 in 4 times.
    rows = [
        (doc_id, f"{score}-{number}", score, number < count_right)
        for doc_id in range(10)
        for score, count_right in ((0.9, 4), (0.5, 2), (0.25, 1), (0.01, 0))
        for number in range(4)
    ]
    scored = pl.DataFrame(rows, ["doc_id", "descriptor_ui", "score", "right"], orient="row")
    card = estimate_held_out(scored.drop("right"), scored.filter("right"))
    presets = card["presets"]
    assert presets["precision"] == pytest.approx(
        {"cut_off": 0.7, "micro_precision": 1, "micro_recall": 4 / 7, "micro_f": 8 / 11}
    )
    assert (presets["recall"]["micro_recall"], presets["recall"]["cut_off"]) == (1, 0.13)
    assert card["cut_off"] == presets["balanced"]["cut_off"] == 0.375
    assert [tenth["share_right"] for tenth in card["reliability"]] == [0, 0.25, 0.5, 1]


def test_a_preset_sets_the_cut_off(trained, model, cli):
    model.card["presets"]["recall"]["cut_off"] = 0.0
    assert names(model, preset="recall") == names(model, threshold=0)
    shown = cli("card", *trained.options).out
    assert "precision" in shown and "share right" in shown


def test_evaluate_forgets_headings_that_are_left_out(trained, cli):
    line = "evaluate --format json --where 'pmid > 300' --exclude-subtree B01"
    scores = json.loads(cli(line, *trained.options).out)
    assert {"Humans", "Rats"}.isdisjoint(row["name"] for row in scores["headings"])
    assert scores["micro_recall"] > 0.8


def test_the_model_follows_a_newer_mesh(trained, warehouse, load, write):
    shutil.copy(trained.warehouse.path, warehouse.path)
    model = citemesh.load_model(trained.model.path)
    assert "Aspirin" in names(model)
    kept = [entry for entry in VOCABULARY if entry[1] != "Aspirin"]
    load(mesh_xml(kept).replace("Myocardial Infarction", "Cardiac Infarct"))
    headings = model.predict(TEXT, threshold=0, explain=True)[0]["headings"]
    by_id = {heading["ui"]: heading["name"] for heading in headings}
    assert by_id["D900002"] == "Cardiac Infarct" and "D900006" not in by_id
    assert names(model, exclude="cardiac infarct") == ["Humans"]
    labelled = write("new.jsonl", json_lines([{"title": TEXT, "mesh": ["Cardiac Infarct"]}]))
    assert model.evaluate(labelled).metrics.overall["micro_recall"] == 1


@pytest.mark.parametrize(("edition", "is_followed"), [(2031, True), (2029, False)])
def test_a_warehouse_that_never_held_the_models_edition(
    trained, warehouse, write, edition, is_followed
):
    kept = [entry for entry in VOCABULARY if entry[1] != "Aspirin"]
    warehouse.ingest(write(f"desc{edition}.xml", mesh_xml(kept).replace("Humans", "People")))
    model = citemesh.load_model(trained.model.path)
    model.card["trained_on"]["mesh_edition"] = 2030
    changed = ["People"] if is_followed else ["Aspirin", "Humans"]
    assert sorted(names(model)) == sorted([*changed, "Myocardial Infarction"])


def test_a_warehouse_that_cannot_be_read_does_not_stop_the_model(trained, write, caplog):
    model = citemesh.load_model(trained.model.path, write("broken.duckdb", "not a database"))
    assert "Aspirin" in names(model)
    assert "the model's own edition" in caplog.text


def test_a_model_knows_the_trees_without_a_warehouse(trained):
    alone = citemesh.load_model(trained.model.path)
    assert not alone.warehouse_path.exists()
    assert sorted(names(alone, exclude_subtrees="Heart Diseases")) == ["Aspirin", "Humans"]
