"""The relations that features are made of, and which of them a user's SQL may read."""

from functools import cache

from citemesh.features import annotators
from citemesh.features.inputs import LABELS, THESAURUS, stored_inputs
from citemesh.store import sql_files
from citemesh.store.graph import Graph, needed

LEARNED = {*THESAURUS, *annotators.LEARNED, "vocabulary"}  # From the training documents.


def built_in_families() -> dict[str, str]:
    return sql_files.warehouse("features") | sql_files.model("annotated_features")


@cache
def feature_graph() -> Graph:
    """The warehouse's tables are not in it, so only what the inputs allow can be built."""
    return {
        **_views(),
        **sql_files.model("documents"),
        "vocabulary": sql_files.script("features/plain_vocabulary"),
        **dict(annotators.annotator_steps()),
        **stored_inputs(),
    }


@cache
def readable_relations() -> frozenset[str]:
    """The inputs, and all that can be made from them alone."""
    inputs = sql_files.model("inputs").keys()
    hidden = {*sql_files.warehouse("schema"), LABELS} - inputs
    return frozenset(
        name
        for name in [*inputs, *_views(), *annotators.ANNOTATORS]
        if hidden.isdisjoint(needed(feature_graph(), [name], annotators.LEARNED))
    )


def _views() -> dict[str, str]:
    stored = sql_files.warehouse(*sql_files.WAREHOUSE_LAYERS[1:])
    return stored | sql_files.model("annotations", "annotated_features")
