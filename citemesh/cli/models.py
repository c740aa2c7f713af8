"""Loading the model that a command names."""

from pathlib import Path
from typing import Annotated

import typer

import citemesh

ContextsOption = Annotated[
    bool,
    typer.Option(
        "--contexts", help="Also use the passages in the warehouse that cite each article."
    ),
]
CitedHeadingsOption = Annotated[
    bool,
    typer.Option(
        "--cited-headings", help="Also use the headings of cited papers that the warehouse holds."
    ),
]


def chosen_model(
    model: Path | None, warehouse: Path | None, with_contexts: bool, with_cited_headings: bool
) -> citemesh.TrainedModel:
    trained, store = citemesh.load_model(model, warehouse), citemesh.open_warehouse(warehouse)
    if with_cited_headings:
        trained = trained.with_cited_headings(store)
    return trained.with_contexts(store) if with_contexts else trained
