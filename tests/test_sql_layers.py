"""The layers of sql/, as sql/README.md states them, and the parser that tells what reads what."""

import pytest

from citemesh.features.inputs import LABELS
from citemesh.indexer.pipeline import OUTPUTS, Pipeline, learned_names
from citemesh.store import sql_files
from citemesh.store.graph import needed, reads
from citemesh.store.parsing import names_read

MODEL_LAYERS = ["documents", "candidates", "sources", "ranking", "signals", "scores", "explanation"]
GRAPH = Pipeline(["stems"]).graph({})


@pytest.mark.parametrize(
    ("query", "tables"),
    [
        ("select * from a, b", "a b"),
        ("from main.tokens", "tokens"),
        ("select 'from x', (from \"Y\") -- join z", "y"),
        ("with a as (from b) from a", "b"),
        ("with a as (from a) from a", "a"),
        ("with a as (select 1) from main.a", "a"),
        ("from (with a as (select 1) from a), a", "a"),
        ("with recursive a as (from b union all from a) from a", "b"),
        ("with recursive a as (from a union all from a) from a", "a"),
        ("from (summarize a)", "a"),
    ],
)
def test_the_parser_finds_what_a_query_reads(query, tables):
    assert names_read(query).tables == {*tables.split()}


def test_a_layer_of_the_warehouse_reads_only_itself_and_earlier_ones():
    layers, everything = sql_files.WAREHOUSE_LAYERS, sql_files.warehouse()
    for number, layer in enumerate(layers, 1):
        allowed = sql_files.warehouse(*layers[:number]).keys()
        for name in sql_files.warehouse(layer):
            assert {*reads(everything, name)} <= allowed, name


def test_a_layer_of_the_model_reads_no_later_one_but_through_a_statistic():
    for number, layer in enumerate(MODEL_LAYERS, 1):
        later = sql_files.model(*MODEL_LAYERS[number:]).keys()
        for name in sql_files.model(layer):
            assert later.isdisjoint(needed(GRAPH, [name], learned_names())), name


def test_prediction_and_explanation_read_no_label():
    used = needed(GRAPH, [*OUTPUTS, "evidence", "explained_texts"], learned_names())
    assert {"tokens", "first_signals", "match_evidence"} <= {*used}
    assert not {LABELS, *sql_files.model("labels"), *sql_files.warehouse("schema")} & {*used} - {
        *sql_files.model("inputs")
    }


def test_every_file_of_the_model_is_used():
    graph = Pipeline(["stems"]).training_graph({})
    outputs = [*OUTPUTS, "evidence", "explained_texts", "label_terms"]
    used = {
        *needed(graph, outputs),
        "author_lists",
        "predicted_documents",
        "plain_vectors",
        "candidates",
        "corpus_term_profile",
        "tf_idf",
    }
    assert sql_files.model(*MODEL_LAYERS, "labels", "statistics", "hiding").keys() <= used
