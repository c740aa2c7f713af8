"""A user's own SQL as a feature family."""

import pytest
from corpus import json_lines, labelled_records, mesh_xml

import citemesh
from citemesh.indexer.settings import FAST
from citemesh.runtime.errors import InputError
from citemesh.store import warehouse_file

LENGTHS = "select doc_id, 'length' as feature, length(title) / 2 as value from documents"


@pytest.mark.parametrize(
    "text",
    [
        LENGTHS,
        f"\ufeff-- Mine.\r\n{LENGTHS.upper().replace('LENGTH' + chr(39), 'length' + chr(39))};\r\n",
        f"/* Mine. */ CREATE VIEW other AS\n{LENGTHS};\ncomment on view other is 'Mine; all.';",
        f"with labels as ({LENGTHS}), headings as (from labels) from headings -- done",
        "create view v (doc_id, feature, value) as select d.doc_id, 'length', length(title) / 2 "
        "from (select 1), main.documents as d",
    ],
)
def test_a_file_as_people_write_it_keeps_its_values(trained, write, text):
    found = trained.warehouse.features(write("My feature.SQL", text), "pmid = 1")
    assert found.column_names == ["my_feature=length"]
    assert found.matrix.toarray().tolist() == [[len(labelled_records(1)[0]["title"]) / 2]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("select doc_id, term from tokens", "lacks feature and value"),
        ("select doc_id, term as feature, stem as value from tokens", "yield a number"),
        ("select title as doc_id, 1 as feature, 1 as value from documents", "doc_id as VARCHAR"),
        ("select -doc_id as doc_id, 1 as feature, 1 as value from documents", "none of the chosen"),
        ("select doc_id, [title] as feature, 1 as value from documents", "unnest"),
        ("select doc_id, 1 as feature, 0 / 0 as value from documents", "NaN"),
        ("select doc_id, nope as feature, 1 as value from documents", "nope"),
        ("from nothing", "does not exist"),
        ("selec 1", "not valid SQL"),
        ("", "one query"),
        (f"{LENGTHS}; delete from tokens", "one query"),
        ("select doc_id, descriptor_ui as feature, 1 as value from headings", "labels"),
        ("from documents, citemesh.main.record_headings", "labels"),
        ("from training_labels", "labels"),
        ("from related_documents", "labels"),
        ("select p.* from prc_headings as p, query_table('related_documents')", "reach"),
        ("select doc_id, publication_types[1] as feature, 1 as value from documents", "fails"),
        ("from read_csv('mine.sql')", "reach"),
    ],
)
def test_a_wrong_file_gets_one_line(trained, write, text, cause):
    with pytest.raises(InputError, match=cause) as caught:
        trained.warehouse.features(write("mine.sql", text), "pmid < 9")
    assert "\n" not in str(caught.value)
    assert "mine" in str(caught.value)


@pytest.mark.parametrize(
    ("features", "cause"),
    [
        ("unigram", "did you mean unigrams"),
        ("headings", "not a feature family"),
        ("absent.sql", "no file"),
        ("journal:tiab", "no column `part`"),
        ("unigrams:tfidf", "suffix"),
        (" , ", "1 to 100"),
    ],
)
def test_a_wrong_name_is_explained(trained, features, cause):
    with pytest.raises(InputError, match=cause):
        trained.warehouse.features(features)


def test_a_view_may_read_views_and_word_lists_but_no_copy_of_labels(load, warehouse):
    load(mesh_xml(), json_lines(labelled_records(60)))
    with warehouse_file.writing(warehouse.path) as database:
        database.execute("""
            create table wanted as select 'asthma' as term;
            create view hits as select doc_id, term from tokens semi join wanted using (term);
            create view Mine as select doc_id, term as feature, 1 as value from hits;
            create table copied as select doc_id, descriptor_ui as feature from headings;
            create view cheat as from copied;
        """)
    model = citemesh.load_model(warehouse.train(features="MINE", headings="Asthma").path)
    found = model.predict(["Asthma, more asthma", "Wheeze"])
    assert [len(record["headings"]) for record in found] == [1, 0]
    with pytest.raises(InputError, match="could be their labels"):
        warehouse.features("cheat")


def test_the_default_model_keeps_own_sql_and_what_annotators_learned(trained, write, tmp_path):
    mine = write("mine.sql", "select doc_id, term[:3] as feature, 1 as value from tokens")
    features = f"{mine},prc_headings,concept_parents,unigrams:tiab:binary:0.3"
    path = trained.warehouse.train(
        "pmid <= 300", tmp_path / "model", features=features, fast=True
    ).path
    mine.unlink()
    model = citemesh.load_model(path)
    assert model.card["settings"]["count_neighbours"] == FAST.count_neighbours
    assert model.card["settings"]["families"]["unigrams:tiab:binary"] == 0.3
    assert model.evaluate(trained.warehouse, "pmid > 300").metrics.overall["micro_f"] > 0.9
    assert "D900003" in [h["ui"] for h in model.predict("Asthma and wheeze")[0]["headings"]]


def test_changing_test_labels_changes_no_feature(tmp_path, write):
    """With no MeSH file, `descriptors` is made of labels."""
    query = "select doc_id, descriptor_ui as feature, 1 as value from documents, descriptors"
    matrices = []
    for name in ("true", "false"):
        records = labelled_records(60)
        if name == "false":
            for record in records[50:]:
                record["mesh"] = ["D900003"]
        warehouse = citemesh.open_warehouse(tmp_path / f"{name}.duckdb")
        warehouse.ingest(write(f"{name}.jsonl", json_lines(records)))
        learned = warehouse.features([write("all.sql", query), "prc_headings"], "pmid <= 50")
        matrices.append(warehouse.features(learned, "pmid > 50").matrix)
    assert matrices[0].nnz
    assert (matrices[0] != matrices[1]).nnz == 0
