import subprocess
import sys

import pytest
from corpus import article, article_set, json_lines, labelled_records, mesh_xml

import citemesh
from citemesh.features.sealing import sealed_for
from citemesh.model import folder
from citemesh.runtime.errors import QueryError
from citemesh.store import warehouse_file
from citemesh.store.selection import select_documents


def predictions(model, warehouse, where):
    return [r for batch in model.predict_documents(warehouse, where) for r in batch.records()]


def test_the_model_learns_and_its_estimate_is_near_the_test_score(trained):
    scores = trained.model.evaluate(trained.warehouse, "pmid > 300").metrics.overall
    assert scores["micro_f"] > 0.9
    assert trained.model.card["held_out"]["micro_f"] == pytest.approx(scores["micro_f"], abs=0.06)


def test_headings_unrelated_to_the_text_get_a_low_estimate(warehouse, load):
    records = labelled_records(300)
    for record in records:
        record["mesh"] = [f"D8000{record['pmid'] * 7919 % 20:02}"]
    load(json_lines(records))
    assert warehouse.train().card["held_out"]["micro_f"] < 0.2


@pytest.mark.parametrize("with_mesh", [True, False])
def test_changing_test_labels_changes_no_prediction(tmp_path, write, with_mesh):
    outcomes = []
    for name in ("true", "false"):
        records = labelled_records(130)
        if name == "false":
            for record in records[100:]:
                record["mesh"] = ["D900001", "D999999", "Glucose"]
        warehouse = citemesh.open_warehouse(tmp_path / name / "w.duckdb")
        files = [write("mesh.xml", mesh_xml())] * with_mesh
        warehouse.ingest([*files, write(f"{name}.jsonl", json_lines(records))])
        outcomes.append(predictions(warehouse.train("pmid <= 100"), warehouse, "pmid > 100"))
    assert outcomes[0] == outcomes[1]
    assert all(record["headings"] for record in outcomes[0])


@pytest.mark.parametrize(
    "query", ["from headings", "from citemesh.main.headings", "from read_text('x')"]
)
def test_feature_sql_reaches_no_labels_and_no_files(trained, write, query):
    write("x", "text")
    with warehouse_file.reading(trained.warehouse.path) as database:
        doc_ids = select_documents(database, None)
        with sealed_for(database, doc_ids) as sealed:
            sealed.build("stems")
            with pytest.raises(QueryError):
                sealed.database.rows(query)


def test_python_m_train_works_on_the_fewest_documents_without_mesh(load, warehouse):
    records = labelled_records(20)
    load(article_set(*(article(r["pmid"], r["title"], r["abstract"], r["mesh"]) for r in records)))
    done = subprocess.run([sys.executable, "-m", "citemesh.train"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Trained on 20 documents" in done.stdout
    assert "micro-F" in done.stdout
    headings = citemesh.load_model().predict("Asthma and wheeze in the airway")[0]["headings"]
    assert "Asthma" in [heading["name"] for heading in headings]


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("pmid < 5", "too few labelled documents"),
        ("pmid < 0", "no document matches"),
        ("no_such_column = 1", "no_such_column"),
        ("true; select 1", "not a condition"),
        ("year >", "not a condition"),
    ],
)
def test_a_wrong_selection_gets_one_line_and_keeps_the_model(trained, cli, where, cause):
    card = (trained.model.path / "card.json").read_text()
    status, _, err = cli("train --where", where, *trained.options)
    assert (status, err.count("\n")) == (1, 1)
    assert cause in err
    assert (trained.model.path / "card.json").read_text() == card


def test_an_absent_or_empty_warehouse_is_named(cli, load):
    assert "no warehouse at" in cli("train").err
    load(mesh_xml())
    assert "holds no documents" in cli("train").err


def test_a_folder_of_other_files_is_not_overwritten(trained, write, cli):
    notes = write("mine/notes.txt", "keep")
    assert "holds other files" in cli("train --model mine", *trained.options).err
    assert list(notes.parent.iterdir()) == [notes]


def test_a_failed_save_leaves_the_earlier_model(trained, tmp_path, monkeypatch):
    model, place = trained.model.model, tmp_path / "model"
    folder.save_model(model, place)
    folder.save_model(model, place)
    before = sorted(place.rglob("*"))
    assert len(list(place.glob("parts-*"))) == 1
    monkeypatch.setattr(type(model), "write", lambda self, parts: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        folder.save_model(model, place)
    assert sorted(place.rglob("*")) == before
    assert citemesh.load_model(place).predict("asthma") == trained.model.predict("asthma")


def test_a_damaged_model_is_named(trained, tmp_path, cli):
    folder.save_model(trained.model.model, tmp_path / "model")
    next(tmp_path.glob("model/*/second_ranker.txt")).write_text("tree")
    assert "is damaged" in cli("predict --text asthma --model model").err
