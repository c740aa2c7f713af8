from dataclasses import replace

import numpy as np
import pytest
from corpus import json_lines, labelled_records, mesh_xml

from citemesh.indexer.settings import FAST
from citemesh.store import batches


def test_training_in_many_batches_learns_the_same(warehouse, load, monkeypatch):
    load(mesh_xml(), json_lines(labelled_records(120)))
    whole = warehouse.train(model="whole").model
    monkeypatch.setattr(batches, "_BATCH_WORDS", 20 * batches._WORDS_PER_DOCUMENT)
    batched = warehouse.train(model="batched").model
    for name in ("vocabulary", "label_signals", "cue_statistics", "phrase_stems"):
        assert batched.parts[name].equals(whole.parts[name]), name
    ours, theirs = (model.parts["svm_weights"].toarray() for model in (batched, whole))
    assert ours == pytest.approx(theirs, abs=1e-5)
    assert batched.card["held_out"]["count_documents"] == whole.card["held_out"]["count_documents"]


def test_predicting_in_many_batches_changes_nothing(trained, monkeypatch):
    whole = trained.model.predict(trained.test_records)
    monkeypatch.setattr(batches, "_BATCH_WORDS", 8 * batches._WORDS_PER_DOCUMENT)
    assert len(list(trained.model.predict_records(trained.test_records))) >= 3
    assert trained.model.predict(trained.test_records) == whole


def test_records_without_ids_are_numbered_through_all_batches(trained, monkeypatch):
    monkeypatch.setattr(batches, "_BATCH_WORDS", 8 * batches._WORDS_PER_DOCUMENT)
    parts = list(trained.model.predict_records([r["abstract"] for r in trained.test_records]))
    assert [record["id"] for part in parts for record in part.records()] == [
        str(number) for number in range(1, 61)
    ]
    assert parts[-1].candidates["doc_id"].max() == 60


def test_documents_past_the_samples_still_teach_the_svms_and_are_neighbours(warehouse, load):
    load(mesh_xml(), json_lines(labelled_records(300)))
    settings = replace(FAST, ranker_documents=100, statistics_documents=150, max_features=200)
    trained = warehouse.train(settings=settings)
    model = trained.model
    assert model.parts["fold_sizes"]["count_documents"].to_pylist() == [150]
    assert model.parts["neighbour_index"].shape == (200, 300)
    assert len(set(model.parts["neighbour_index"].indices)) == 300
    carried = warehouse.sql("select descriptor_ui, count(*) from headings group by all order by 1")
    assert model.heading_counts.rows() == carried.rows()
    assert trained.card["held_out"]["micro_f"] > 0.85


def test_short_texts_count_for_less_in_the_rankers_sample():
    assert batches.count_within(np.full(100, 10), 5) == 20
    assert batches.count_within(np.full(100, 5000), 5) == 5
