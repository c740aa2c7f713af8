"""`Warehouse.similar` and `Warehouse.profile`, from a program's arguments to the workflows."""

import os
from collections.abc import Iterable, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any

from citemesh.api.arguments import check_type
from citemesh.api.records import records_from
from citemesh.api.trained_model import TrainedModel, load_model
from citemesh.readers.items import Record
from citemesh.runtime import locations
from citemesh.runtime.errors import ModelError
from citemesh.workflows.given_articles import Reference
from citemesh.workflows.profile import Suggest

_ONE = str | Integral | os.PathLike | Mapping


def entries_from(articles: Any, texts: Any = ()) -> list[Reference | Record]:
    """Text among `articles` is an identifier or a path. A dict is a record."""
    if hasattr(articles, "columns"):
        check_type("articles", articles, _ONE, 'one column of the frame, such as frame["pmid"]')
    listed = [articles] if isinstance(articles, _ONE) else articles
    check_type("articles", listed, Iterable, "identifiers, paths or dicts")
    entries: list[Any] = []
    for entry in listed:
        check_type("an entry of articles", entry, _ONE, "an identifier, a path or a dict")
        entries += records_from(entry) if isinstance(entry, Mapping) else [entry]
    return [*entries, *records_from(texts)]


def suggester(model: Any, warehouse: Path) -> Suggest | None:
    """None if no model is named and there is no default one. It is loaded only if it is needed."""
    check_type("model", model, TrainedModel | str | os.PathLike | None, "a model, or its path")
    if model is None and not (locations.model_path(None, warehouse) / "card.json").exists():
        return None

    def suggest(records: list[dict[str, Any]], vocabulary: str) -> list[dict[str, Any]]:
        trained = model if isinstance(model, TrainedModel) else load_model(model, warehouse)
        if (own := trained.card["trained_on"].get("vocabulary", "MeSH")) != vocabulary:
            raise ModelError(
                f"the model at {trained.path} suggests {own}, and the articles are indexed with "
                f"{vocabulary}; give another --model"
            )
        return trained.predict(records)

    return suggest
