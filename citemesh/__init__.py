"""citemesh assigns MeSH headings to biomedical articles."""

from typing import TYPE_CHECKING, Any

from citemesh.runtime.errors import CitemeshError
from citemesh.runtime.resources import using

if TYPE_CHECKING:
    from citemesh.api import ReadOptions, TrainedModel, Warehouse, load_model, open_warehouse

__all__ = [
    "CitemeshError",
    "ReadOptions",
    "TrainedModel",
    "Warehouse",
    "load_model",
    "open_warehouse",
    "using",
]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `--help` and the parsing workers start without DuckDB.
    if name in __all__:
        from citemesh import api

        return getattr(api, name)
    raise AttributeError(f"module 'citemesh' has no attribute {name!r}")
