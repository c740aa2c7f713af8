"""What SQL cannot do. An annotator makes one table, which feature SQL reads like any other.

Its module offers `annotate`, and if it learns from the training documents also `learn`, which
returns named frames for the model to keep. Each gets the frames that it declares, and no more.
"""

import importlib
from collections.abc import Iterator
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple

import polars as pl
import pyarrow as pa

from citemesh.store.graph import Step


class Annotator(NamedTuple):
    module: str
    reads: tuple[str, ...]
    learns: tuple[str, ...] = ()
    learns_from: tuple[str, ...] = ()


# By the table that each makes.
ANNOTATORS = {
    "noun_phrase_chunks": Annotator("noun_phrases", ("paragraphs",)),
    "sentence_roles": Annotator(
        "roles",
        reads=("abstract_sentences", "sentence_clues"),
        learns=("role_weights", "role_accuracy"),
        learns_from=("abstract_sentences", "sentence_clues"),
    ),
    "related_citation_votes": Annotator(
        "related_citations",
        reads=("pmra_weights", "documents"),
        learns=("related_postings", "related_stems", "related_documents"),
        learns_from=("pmra_weights", "documents", "training_headings"),
    ),
}
LEARNED = {part for annotator in ANNOTATORS.values() for part in annotator.learns}
LEARNED |= {f"{name}_learning" for name in ANNOTATORS}


def under_current_names(tables: dict[str, Any]) -> dict[str, Any]:
    """In a model of format 1, `related_stems` had the name of an input."""
    if "related_postings" in tables and "related_stems" not in tables:
        tables["related_stems"] = tables.pop("related_terms")
    return tables


def annotator_steps() -> Iterator[tuple[str, Step]]:
    for name, (module, reads, learns, learns_from) in ANNOTATORS.items():
        yield name, Step((*reads, *learns), partial(_call, module, "annotate"))
        if learns:
            yield f"{name}_learning", Step(learns_from, partial(_call, module, "learn"))
        for part in learns:
            yield part, Step((f"{name}_learning",), itemgetter(part))


def _call(module: str, function: str, *tables: pa.Table) -> Any:
    call = getattr(importlib.import_module(f"{__name__}.{module}"), function)
    made = call(*map(pl.DataFrame, tables))
    if isinstance(made, dict):
        return {name: frame.to_arrow() for name, frame in made.items()}
    return made.to_arrow()
