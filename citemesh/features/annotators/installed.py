"""Annotators that packages offer through the entry point group `citemesh.annotators`.

The entry's name is that of a table, and its object a function from a frame of paragraphs (doc_id,
paragraph_id, part, text) to that table's frame. A model names them, and holds none of their code.
"""

from collections.abc import Callable, Iterable
from functools import partial
from importlib import metadata
from typing import Any

import polars as pl
import pyarrow as pa

from citemesh.features.errors import FeatureError
from citemesh.runtime.errors import CitemeshError
from citemesh.store.graph import Step

GROUP = "citemesh.annotators"


def installed_names() -> set[str]:
    return metadata.entry_points(group=GROUP).names


def installed_steps(names: Iterable[str]) -> dict[str, Step]:
    return {name: Step(("paragraphs",), partial(annotated, name, load(name))) for name in names}


def load(name: str) -> Callable[..., Any]:
    for entry in metadata.entry_points(group=GROUP, name=name):
        try:
            return entry.load()
        except ImportError as error:
            raise FeatureError(
                f"the annotator {name} cannot be loaded ({error}); install what it needs"
            ) from None
    raise FeatureError(
        f"this model needs the annotator {name}, which is not installed; "
        "install the package that offers it"
    )


def annotated(
    name: str, annotate: Callable[..., Any], paragraphs: pa.Table, **options: Any
) -> pa.Table:
    texts = pl.DataFrame(paragraphs.select(["doc_id", "paragraph_id", "part", "text"]))
    texts = texts.cast({"part": pl.String}).sort("doc_id", "paragraph_id")
    try:
        table = pl.DataFrame(annotate(texts, **options))
    except CitemeshError:
        raise
    except Exception as error:
        raise FeatureError(f"the annotator {name} failed ({error!r}); mend it") from error
    if "doc_id" not in table.columns:
        raise FeatureError(f"the annotator {name} returned no column doc_id; mend it")
    return table.to_arrow()
