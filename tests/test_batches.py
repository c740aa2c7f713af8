import pytest
from corpus import json_lines, labelled_records, mesh_xml

from citemesh.store import batches


def test_training_in_many_batches_learns_the_same(warehouse, load, monkeypatch):
    load(mesh_xml(), json_lines(labelled_records(120)))
    whole = warehouse.train(model="whole").model
    monkeypatch.setattr(batches, "_BATCH_WORDS", 40 * batches._WORDS_PER_DOCUMENT)
    batched = warehouse.train(model="batched").model
    for name in ("vocabulary", "label_statistics", "cue_statistics", "phrase_stems"):
        assert batched.tables[name].equals(whole.tables[name]), name
    assert batched.svms.weights.toarray() == pytest.approx(whole.svms.weights.toarray(), abs=1e-5)
    assert batched.card["held_out"]["count_documents"] == whole.card["held_out"]["count_documents"]


def test_predicting_in_many_batches_changes_nothing(trained, monkeypatch):
    whole = trained.model.predict(trained.test_records)
    monkeypatch.setattr(batches, "_BATCH_WORDS", 20 * batches._WORDS_PER_DOCUMENT)
    assert len(list(trained.model.predict_records(trained.test_records))) >= 3
    assert trained.model.predict(trained.test_records) == whole
