"""A user's own signals, candidates and annotators in the default model."""

import json
from importlib import metadata

import polars as pl
import pytest
from corpus import json_lines, labelled_records, mesh_xml

import citemesh
from citemesh.features.annotators import installed

SECRET = "D900003"


def count_capitals(paragraphs):
    capitals = pl.col("text").str.count_matches("[A-Z]").sum()
    return paragraphs.group_by("doc_id").agg(count_capitals=capitals)


@pytest.fixture
def annotator(monkeypatch):
    entry = metadata.EntryPoint("capitals", f"{__name__}:count_capitals", installed.GROUP)
    found = metadata.EntryPoints([entry])
    monkeypatch.setattr(installed.metadata, "entry_points", lambda **wanted: found.select(**wanted))


def test_a_signal_reaches_what_no_word_tells(warehouse, load, write, cli, annotator, monkeypatch):
    """Only the capitals, which every built-in feature ignores, tell who has the heading."""
    records = [r for r in labelled_records(400) if SECRET not in r["mesh"]][:200]
    for record in records[::2]:
        record["title"], record["mesh"] = record["title"].upper(), [*record["mesh"], SECRET]
    load(mesh_xml(), json_lines(records))
    signal = write(
        "Loud.sql",
        'select doc_id, descriptor_ui, count_capitals as value, true as "Is it" '
        f"from candidates join capitals using (doc_id) where descriptor_ui = '{SECRET}'",
    )
    source = write("all.sql", "select doc_id, descriptor_ui from documents, descriptors")
    assert cli("train --fast --signals", signal, "--candidates", source).status == 0
    signal.unlink()
    model = citemesh.load_model()
    title = records[1]["title"]
    loud, quiet = model.predict([records[1] | {"title": t} for t in (title.upper(), title)])
    assert SECRET in [heading["ui"] for heading in loud["headings"]]
    assert SECRET not in [heading["ui"] for heading in quiet["headings"]]
    (batch,) = model.predict_records("Nothing")
    assert len(batch.candidates) == len(model.model.parts["labels"])
    named = model.card["pipeline"]
    assert (named["own_signals"], named["annotators"]) == (["loud"], ["capitals"])
    assert {"loud.value", "loud.is_it", "all.proposes"} <= model.card["importance"][
        "signals"
    ].keys()
    assert sum(model.card["importance"]["families"].values()) == pytest.approx(1, abs=1e-3)

    monkeypatch.setattr(installed.metadata, "entry_points", lambda **_: metadata.EntryPoints())
    assert "needs the annotator capitals" in cli("predict --text asthma").err


@pytest.mark.parametrize(
    ("option", "query", "cause"),
    [
        ("signals", "select doc_id, descriptor_ui, 1 as value from headings", "labels"),
        ("signals", "from label_statistics", "labels"),
        ("signals", "from query_table('training_labels')", "labels"),
        ("candidates", "from candidates", "out of .* reach"),
        ("candidates", "select doc_id from documents", "lacks descriptor_ui"),
        ("signals", "select doc_id, title from documents", "numbers only"),
        ("signals", "select doc_id, position from tokens", "several rows"),
        ("signals", "select -doc_id as doc_id, 1 from documents", "none of the chosen"),
        ("signals", "select doc_id, nope from documents", "mine.*nope"),
    ],
)
def test_a_wrong_file_gets_one_line(trained, write, option, query, cause):
    with pytest.raises(citemesh.CitemeshError, match=cause):
        trained.warehouse.train("pmid <= 25", "model", **{option: write("mine.sql", query)})


def test_compare_tries_a_feature_on_the_default_model(trained, write, cli):
    length = write(
        "length.sql", "select doc_id, 'n' as feature, length(abstract) as value from documents"
    )
    runs = trained.warehouse.sql("select count(*) from runs").item()
    outcome = cli("compare --format json --features", length, *trained.options)
    found = json.loads(outcome.out)
    assert found["count_headings"] is None and 60 < found["count_documents"] < 120
    assert abs(found["micro_f"]["gain"]) < 0.03
    assert trained.warehouse.sql("select count(*) from runs").item() == runs


def test_a_large_value_does_not_drown_the_words(trained, write):
    length = write(
        "n.sql", "select doc_id, 'n' as feature, 99 * length(abstract) as value from documents"
    )
    model = trained.warehouse.train("pmid <= 300", "model", features=["unigrams", length], top=5)
    assert model.evaluate(trained.warehouse, "pmid > 300").metrics.overall["micro_f"] > 0.85


def test_embeddings_are_computed_once_and_open_to_sql(warehouse, load, cli, sql_rows, monkeypatch):
    from citemesh.features.annotators import embeddings

    load(mesh_xml(), json_lines(labelled_records(60)))
    assert cli("train --embeddings --fast").status == 0
    model = citemesh.load_model()
    assert model.card["pipeline"]["encoder"] == embeddings.DEFAULT_ENCODER
    assert {"likeness", "dense_vote_share"} <= model.card["importance"]["signals"].keys()
    assert SECRET in [h["ui"] for h in model.predict("Wheeze and asthma")[0]["headings"]]
    query = "select count(*), min(len(vector)), round(min(list_dot_product(vector, vector)), 3)"
    assert sql_rows(f"{query} from embeddings") == [(60, 384, 1)]
    heart, infarct, wheeze = embeddings.encode(
        ["heart attack", "myocardial infarction", "wheeze"], embeddings.DEFAULT_ENCODER, None
    ).to_numpy()
    assert heart @ infarct > heart @ wheeze + 0.2
    monkeypatch.setattr(embeddings, "_encoder", None)
    assert model.evaluate(warehouse, allow_training_documents=True).metrics.overall["micro_f"] > 0.8
