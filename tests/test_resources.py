import pytest
from corpus import json_lines, labelled_records, mesh_xml

import citemesh
from citemesh.indexer.settings import FAST
from citemesh.indexer.work_folder import work_folder
from citemesh.runtime.resources import count_cores, memory_bytes
from citemesh.runtime.tasks import run_tasks
from citemesh.store.batches import count_batch_threads


@pytest.mark.parametrize(
    ("text", "size"), [("8GB", 8e9), (" 2.5 g ", 2.5e9), ("4GiB", 4 << 30), ("3000mb", 3e9)]
)
def test_sizes_as_people_write_them(text, size):
    with citemesh.using(memory=text):
        assert memory_bytes() == size


@pytest.mark.parametrize(
    ("options", "message"),
    [("--memory 8", "like 8GB"), ("--memory 500MB", "2GB or more"), ("--threads 0", "1 or more")],
)
def test_impossible_limits_are_refused(cli, options, message):
    assert message in cli(f"train {options}").err


def test_limits_reach_duckdb_and_the_batches(trained):
    query = (
        "select current_setting('threads'), parse_formatted_bytes(current_setting('memory_limit'))"
    )
    with citemesh.using(memory="4GB", threads=3):
        [(threads, limit)] = trained.warehouse.sql(query).rows()
        assert (threads, limit) == (3, pytest.approx(2e9, rel=0.1))
        assert count_batch_threads() == 2
        assert list(run_tasks(lambda _: count_cores(), range(4))) == [1] * 4
        assert list(run_tasks(lambda _: count_cores(), range(1))) == [3]


def test_the_model_does_not_depend_on_the_limits(warehouse, load):
    load(mesh_xml(), json_lines(labelled_records(100)))
    models = []
    for memory, threads in (("2GB", 1), ("16GB", 4)):
        with citemesh.using(memory, threads):
            [parts] = warehouse.train(model=memory, settings=FAST).path.glob("parts-*")
        models.append({file.name: file.read_bytes() for file in parts.glob("*.*")})
    assert models[0] == models[1]


def test_a_work_folder_goes_with_its_training_or_with_the_next(tmp_path):
    killed = tmp_path / ".citemesh-training-killed"
    killed.mkdir()
    (killed / "in-use").touch()
    with work_folder(tmp_path / "model") as running, work_folder(tmp_path / "other"):
        assert running.exists() and not killed.exists()
    assert not list(tmp_path.iterdir())


def test_rows_copied_in_pieces_give_the_same_matrix(trained, monkeypatch):
    def matrices():
        learned = trained.warehouse.features("unigrams:tf,bigrams", "pmid <= 300")
        others = trained.warehouse.features(learned, "pmid > 300")
        return (
            learned.column_names,
            learned.matrix.toarray().tolist(),
            others.matrix.toarray().tolist(),
        )

    whole = matrices()
    monkeypatch.setattr("citemesh.store.database._PIECE_ROWS", 100)
    monkeypatch.setattr("citemesh.features.inputs._DOCUMENTS_AT_ONCE", 10)
    assert matrices() == whole


def test_a_query_that_cannot_spill_names_the_option(trained, cli, monkeypatch):
    monkeypatch.setattr("citemesh.store.database.memory_bytes", lambda: 100_000_000)
    outcome = cli("sql 'select len(list(range)) from range(50000000)'", *trained.options)
    assert "give a larger --memory" in outcome.err


def test_a_matrix_beyond_the_memory_is_refused_but_can_be_counted(trained, cli, monkeypatch):
    matrix = trained.warehouse.features("unigrams:tiab").matrix
    monkeypatch.setattr("citemesh.features.matrices.memory_bytes", lambda: 10 * matrix.nnz)
    outcome = cli("train --learner svm --features unigrams:tiab", *trained.options[:2])
    assert "the matrix does not fit" in outcome.err
    [counted] = trained.warehouse.families("unigrams:tiab", sample=0).to_dicts()
    assert counted["count_features"] == matrix.shape[1]
    assert counted["features_per_document"] == matrix.nnz / matrix.shape[0]
