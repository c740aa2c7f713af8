"""Loading the model that a command names."""

import importlib
import sys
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


def chosen_model(
    model: Path | None, warehouse: Path | None, with_contexts: bool
) -> "citemesh.TrainedModel":
    _import_ranker_alone()
    trained = citemesh.load_model(model, warehouse)
    return trained.with_contexts(citemesh.open_warehouse(warehouse)) if with_contexts else trained


def _import_ranker_alone() -> None:
    """LightGBM imports scikit-learn if it can: half a second, for wrappers that we do not use."""
    if "sklearn" not in sys.modules:
        sys.modules["sklearn"] = None  # type: ignore[assignment]
        try:
            importlib.import_module("citemesh.learners.ranker")
        finally:
            del sys.modules["sklearn"]
