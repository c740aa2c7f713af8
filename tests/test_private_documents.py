"""What a packed model holds of training documents that have no PMID."""

import json

import numpy as np
import polars as pl
import pytest
from corpus import json_lines, labelled_records, mesh_xml
from scipy import sparse

import citemesh
from citemesh.indexer.settings import FAST
from citemesh.model.grouping import Grouping
from citemesh.model.packed import unpacked
from citemesh.per_heading.settings import LearnerSettings

WHERE = "own_id is distinct from 'grant-999'"
FEATURES = "default,prc_headings"
HUMANS = "D900007"


def private_records():
    """Thirty articles and ninety grants. One grant, alone in its subject, has a revised copy."""
    records = labelled_records(120)
    for record in records:
        record["references"] = []
        record["mesh"] = [ui for ui in record["mesh"] if ui != HUMANS]
    for record in records[30:]:
        number = record.pop("pmid")
        record |= {"id": f"grant-{number}", "title": f"{record['title']} zork{number}"}
    secret = {
        "title": "Zorkplan for quuxine in humans",
        "abstract": "Quuxine binds zorkase, and zorkase frees blorbs from wugs.",
        "journal": "Zork fund",
        "mesh": [HUMANS, "D900003"],
    }
    revised = secret | {"abstract": secret["abstract"] + " Revised."}
    return [*records, secret | {"id": "grant-a"}, revised | {"id": "grant-b"}]


@pytest.fixture
def grants(warehouse, load):
    load(mesh_xml(), json_lines(private_records()))
    return warehouse


def contents(file):
    with unpacked(file) as folder:
        tables = {path.stem: pl.read_parquet(path) for path in folder.rglob("*.parquet")}
        card = (folder / "card.json").read_text()
    return tables, (card + str([table.rows() for table in tables.values()])).lower()


def check_packing(grants, cli, tmp_path):
    keys = grants.sql("select text_key, doc_id from documents where pmid is null").rows()
    secrets = ["zork", "quuxin", "grant-", *map(str, keys[0]), *map(str, keys[-1])]
    assert "Left out" not in cli("pack whole.zip --model mine --keep-private-documents").out
    whole = contents(tmp_path / "whole.zip")[1]
    assert [secret for secret in secrets if secret not in whole] == []
    assert "without a PMID (92)" in cli("pack mine.zip --model mine").out
    tables, text = contents(tmp_path / "mine.zip")
    assert [secret for secret in secrets if secret in text] == []
    assert tables["training_documents"]["pmid"].drop_nulls().sort().to_list() == [*range(1, 31)]
    model = citemesh.load_model("mine.zip")
    assert model.card["trained_on"]["count_documents_that_evaluate_cannot_recognise"] == 92
    unseen = labelled_records(20, first_pmid=500, seed=1)
    found = [{heading["ui"] for heading in row["headings"]} for row in model.predict(unseen)]
    assert sum(record["mesh"][0] in uis for record, uis in zip(unseen, found, strict=True)) > 16
    return tables


def test_the_default_model_keeps_only_what_several_share(grants, cli, tmp_path):
    grants.train(WHERE, "mine", features=FEATURES, settings=FAST)
    tables = check_packing(grants, cli, tmp_path)
    humans = tables["labels"].filter(name="Humans")["label_id"].item()
    whole = contents(tmp_path / "whole.zip")[0]
    for name in ("label_signals", "label_pairs", "cue_statistics", "journal_priors"):
        assert humans in whole[name]["label_id"] and humans not in tables[name]["label_id"]
    for name, number in {"vocabulary": "column_no", "related_stems": "term_no"}.items():
        kept = tables[name]  # No gap shows where a private word stood.
        assert kept[number].sort().to_list() == [*range(len(kept.drop_nulls()))]
        assert len(kept) < len(whole[name])
    groups = tables["training_documents"].filter(pl.col("pmid").is_null())
    assert len(groups) > 10 and groups["title"].str.starts_with("A group of").all()
    explained = cli("predict --model mine.zip --explain --text 'Asthma and wheeze in mice'")
    assert explained.status == 0 and "Asthma" in explained.out


@pytest.mark.parametrize("learner", ["svm-f", "lightgbm"])
def test_a_model_of_the_other_kind_holds_none_either(warehouse, load, cli, tmp_path, learner):
    records = private_records()
    records[-1] = labelled_records(1, seed=5)[0] | {"pmid": None, "id": "grant-b"}
    records[-1]["mesh"] = records[-1]["mesh"][:1]
    load(mesh_xml(), json_lines(records))
    warehouse.train(WHERE, "mine", features=FEATURES, learner=learner)
    assert "Humans" not in check_packing(warehouse, cli, tmp_path)["headings"]["name"]


def test_one_private_document_is_dropped(grants, cli, tmp_path):
    grants.train("pmid is not null or own_id = 'grant-a'", "mine", features=FEATURES, settings=FAST)
    assert "without a PMID (1)" in cli("pack mine.zip --model mine").out
    tables, text = contents(tmp_path / "mine.zip")
    assert len(tables["training_documents"]) == 30 and "zork" not in text
    assert "Asthma" in cli("predict --model mine.zip --text 'Asthma, wheeze and inhaler'").out


def test_features_of_single_documents_are_not_packed(grants, cli, tmp_path):
    grants.train(None, "mine", top=3, settings=LearnerSettings(min_documents=1))
    assert "--keep-private-documents" in cli("pack mine.zip --model mine").err
    assert not (tmp_path / "mine.zip").exists()
    next(tmp_path.glob("mine/parts-*")).joinpath("tables", "role_weights.parquet").touch()
    assert "role_words keeps words" in cli("pack mine.zip --model mine").err


def test_a_model_of_articles_is_packed_as_it_is(trained, cli, tmp_path):
    assert "Left out" not in cli("pack model.zip", *trained.options).out
    with unpacked(tmp_path / "model.zip") as folder:
        packed = json.loads((folder / "card.json").read_text())
    assert packed == json.loads((trained.model.path / "card.json").read_text())


def test_a_group_keeps_what_two_different_texts_share():
    first = [1, 1, 0, 0, 0, 1]
    rows = [first, first, [1, 0, 1, 0, 0, 0], [1, 0, 0, 1, 0, 0], [1, 0, 1, 0, 3, 0], [1] * 5 + [0]]
    vectors = sparse.csr_array(rows, dtype=np.float32)
    grouping = Grouping.of(vectors, np.arange(6), np.arange(6) < 5)
    assert (grouping.shared_vectors(vectors).toarray() > 0).tolist() == [[1, 0, 1, 0, 0, 0]]
    assert grouping.lone_columns(vectors).tolist() == [0, 0, 0, 0, 0, 1]
