"""Every score says what it was measured on."""

import json

import numpy as np
import polars as pl
import pytest
from corpus import json_lines, labelled_records, mesh_xml

from citemesh.experiments.papers.feature_engineering.conclusions import _higher
from citemesh.experiments.papers.feature_engineering.study import Result
from citemesh.scoring.cut_offs import peak_cut_off


@pytest.fixture
def top_two(load, warehouse):
    """Of the 40 records outside training, 10 are only a title."""
    records = labelled_records(140)
    load(mesh_xml(), json_lines(records[:130] + [r | {"abstract": None} for r in records[130:]]))
    return warehouse.train("pmid <= 100", "two", top=2), records[100:]


def test_a_model_of_few_headings_is_also_held_to_all(top_two, warehouse, cli):
    model, tested = top_two
    assigned = {(r["pmid"], ui) for r in tested for ui in r["mesh"]}
    evaluation = model.evaluate(warehouse, "pmid > 100")
    suggested = evaluation.candidates.filter("is_suggested").select("doc_id", "descriptor_ui")
    found = len(assigned & set(suggested.rows())) / len(assigned)
    assert 0 < found < evaluation.metrics.overall["micro_recall"] / 2
    assert evaluation.measured_on.systems[0].recall_of_all_headings == pytest.approx(found)
    command = "evaluate --model two --where 'pmid > 100'"
    for shown in (cli(command).out, cli(f"{command} --format html").out):
        assert f"the model two found {found:.1%}" in shown
        assert "Without an abstract: 10." in shown
        assert "not probabilities" in shown
        assert "seven in ten" not in shown
    assert json.loads(cli(f"{command} --format json").out)["scores_are_probabilities"] is False
    compared = cli("compare two two").out
    assert "40 labelled documents outside training" in compared
    assert "Without an abstract: 10." in compared
    assert f"two found {found:.1%}" in compared
    held_out = model.card["held_out"]
    assert 0 < held_out["recall_of_all_headings"] < held_out["micro_recall"]
    for shown in (cli("card --model two").out, cli("train --top 2 --where 'pmid <= 100'").out):
        assert "100 labelled documents where pmid <= 100" in shown
        assert f"the model found {held_out['recall_of_all_headings']:.1%}" in shown


@pytest.mark.parametrize("format_", ["table", "html"])
def test_a_report_names_every_choice(trained, cli, format_):
    ui = trained.test_records[0]["mesh"][0]
    name = trained.model.vocabulary().terms.filter("is_preferred", descriptor_ui=ui)["term"][0]
    shown = cli(
        f"evaluate --where 'pmid between 281 and 320' --allow-training-documents --limit 3 "
        f"--threshold 0.4 --exclude {ui} --format {format_}",
        *trained.options,
    ).out
    assert "trained on 20 of these documents" in shown
    assert "40 documents with headings in" in shown
    assert "where pmid between 281 and 320" in shown
    assert "the model default, at threshold 0.4, with a limit of 3" in shown
    assert f"Excluded: {name}." in shown
    assert "estimates a probability" in shown


def test_files_are_described_too(trained, write):
    path = write("mine.jsonl", json_lines(trained.test_records))
    measured_on = trained.model.evaluate(path).to_dict()["measured_on"]
    assert measured_on["source"] == "the given files"
    assert measured_on["count_training_documents"] == 0
    assert measured_on["share_of_headings_counted"] == 1


def test_a_difference_that_may_be_chance_is_undecided():
    def result(*right):
        counts = {"count_gold": 10, "count_suggested": 10, "count_right": right}
        return Result(pl.DataFrame(counts), 0)

    low, mixed, high = result(*[5] * 10), result(*[4, 7] * 5), result(*[8] * 10)
    pairs = [(high, low), (low, high), (mixed, low), (low, mixed)]
    verdicts = [_higher("", *pair).verdict for pair in pairs]
    assert verdicts == ["holds", "does not hold", "undecided", "undecided"]


def test_a_cut_off_never_parts_equal_scores():
    margins = np.array([2, 1, 1, 1, 1, -3], np.float32)
    assert peak_cut_off(margins, np.array([1, 1, 0, 0, 0, 0], bool)) == 1.5
