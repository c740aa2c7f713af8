"""Training again after a few documents were added."""

import json
import shutil
import zipfile

import numpy as np
import pytest
from corpus import VOCABULARY, json_lines, labelled_records, mesh_xml

import citemesh
from citemesh.indexer import growth
from citemesh.model.folder import read_model

AIDS, ASTHMA = "D900009", "D900003"
WHERE = "pmid <= 300 or pmid > 1000"
# Nothing in them names their heading.
NEW = [
    {"pmid": 1001 + number, "title": f"Retrovirus cohort {word}", "mesh": [AIDS, "D900007"]}
    | {"abstract": f"Zidovudine {word} lymphocytes in patients."}
    for number, word in enumerate(map("".join, zip("bcdfghjklmnp", "aeiouaeiouae", strict=True)))
]
PROBE = "Zidovudine and retrovirus in lymphocytes of patients"


@pytest.fixture(autouse=True)
def earlier(trained, warehouse, monkeypatch):
    monkeypatch.setattr(growth, "MIN_DOCUMENTS", 100)
    shutil.copy(trained.warehouse.path, warehouse.path)
    shutil.copytree(trained.model.path, "models/default")
    return trained.model


def suggested(model, text):
    return {heading["ui"] for heading in model.predict(text)[0]["headings"]}


def test_a_few_documents_teach_a_new_heading_and_nothing_is_forgotten(
    earlier, trained, warehouse, load, cli
):
    load(json_lines(NEW))
    assert "without a full training: 12." in cli("train --where", WHERE).out
    model = citemesh.load_model()
    assert AIDS in suggested(model, PROBE) - suggested(earlier, PROBE)
    assert model.card["trained_on"]["count_documents"] == 312
    assert model.model.parts["second_ranker"].text == earlier.model.parts["second_ranker"].text
    scores = [m.evaluate(warehouse, "pmid between 301 and 360").metrics for m in (earlier, model)]
    assert scores[1].overall["micro_f"] >= scores[0].overall["micro_f"] - 0.01
    with pytest.raises(citemesh.CitemeshError, match="train"):
        model.evaluate(warehouse, "pmid > 1000")


def test_updates_count_what_a_full_training_counts(warehouse, load):
    load(json_lines(NEW[:5]))
    warehouse.train(WHERE)
    load(json_lines(NEW[5:]))
    updated = warehouse.train(WHERE)
    full = warehouse.train(WHERE, from_scratch=True)
    assert [model.card["count_added_documents"] for model in (updated, full)] == [12, 0]
    for name in ("fold_sizes", "label_signals", "label_pairs", "journal_priors"):
        assert updated.model.parts[name].to_pylist() == full.model.parts[name].to_pylist()
    columns = updated.model.parts["vocabulary"]["column_no"].to_numpy()
    assert np.array_equal(np.sort(columns), np.arange(len(columns)))


CHANGES = {
    "a heading": json_lines([labelled_records(1)[0] | {"mesh": [AIDS]}]),
    "a text": json_lines([labelled_records(1)[0] | {"abstract": "Another text altogether."}]),
    "a year": json_lines([labelled_records(1)[0] | {"year": 2020}]),
    "the vocabulary": mesh_xml([*VOCABULARY, ("D900011", "Gout", "C05.550", [])]),
    "an entry term": mesh_xml(
        [(*entry[:3], [f"{term} x" for term in entry[3]]) for entry in VOCABULARY]
    ),
    "too many": json_lines(labelled_records(20, first_pmid=2000, seed=1)),
}


class FullTrainingError(Exception):
    pass


@pytest.fixture
def no_full_training(monkeypatch):
    def refuse(*arguments):
        raise FullTrainingError

    monkeypatch.setattr("citemesh.indexer.training.TrainingRun", refuse)


@pytest.mark.parametrize("change", CHANGES)
def test_any_other_change_of_the_data_calls_for_a_full_training(
    warehouse, load, no_full_training, change
):
    load(json_lines(NEW), CHANGES[change])
    with pytest.raises(FullTrainingError):
        warehouse.train(WHERE)


@pytest.mark.parametrize(
    "options", [{"fast": True}, {"features": "stems"}, {"where": f"pmid > 1 and ({WHERE})"}]
)
def test_so_do_other_options(warehouse, load, no_full_training, options):
    load(json_lines(NEW))
    with pytest.raises(FullTrainingError):
        warehouse.train(**{"where": WHERE} | options)


def test_so_do_synonyms_as_any_thesaurus_may_have_changed(warehouse, load, write):
    family = "select doc_id, term as feature, 1 as value from tokens"
    family += " anti join related_terms using (term)"
    features = write("without_synonyms.sql", family)
    warehouse.train(WHERE, features=features, model="models/default", fast=True)
    load(json_lines(NEW))
    model = warehouse.train(WHERE, features=features, model="models/default", fast=True)
    assert model.card["count_added_documents"] == 0


def test_pack_leaves_out_an_added_private_document(warehouse, load, cli):
    load(json_lines([{"id": "a", "title": "Quokkamycin trial", "mesh": [ASTHMA]}]))
    model = warehouse.train("pmid is null or pmid <= 300")
    assert model.card["count_added_documents"] == 1
    assert "quokkamycin" in model.model.parts["vocabulary"]["feature"].to_pylist()
    assert cli("pack packed.zip").status == 0
    packed = read_model(warehouse.path.with_name("packed.zip"))
    assert "quokkamycin" not in repr(packed.parts["vocabulary"].to_pylist()).lower()
    assert "Quokkamycin trial" not in packed.training_documents["title"]
    assert json.loads(zipfile.ZipFile("packed.zip").read("card.json"))["sources_digest"] is None
