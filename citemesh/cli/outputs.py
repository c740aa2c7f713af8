"""No command overwrites one of its inputs."""

import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from citemesh.runtime import locations
from citemesh.store import sql_files
from citemesh.store.review_file import review_path
from citemesh.writers.destination import check_not_input, files_named_in


def sparing_inputs(command: Callable[..., None]) -> Callable[..., None]:
    """Check a command's `output` against its other arguments, before it starts."""

    @functools.wraps(command)
    def checked(**arguments: Any) -> None:
        others = dict(arguments)
        if (output := others.pop("output", None)) and output.is_file():
            check_not_input(output, *_inputs(others))
        command(**arguments)

    return checked


def _inputs(arguments: dict[str, Any]) -> Iterator[Path]:
    warehouse = locations.warehouse_path(arguments.get("warehouse"))
    yield from (warehouse, Path(f"{warehouse}.wal"), review_path(warehouse))
    for name in sql_files.warehouse("outputs"):
        yield from (warehouse.resolve().parent / name).glob("*.parquet")
    if "model" in arguments:
        model = locations.model_path(arguments.pop("model"), warehouse)
        # Reports may be kept in a model's folder, and written again.
        yield from [model / "card.json", *model.glob("parts-*")] if model.is_dir() else [model]
    yield from files_named_in(arguments.get("where") or "")
    for value in arguments.values():
        values = value if isinstance(value, list | tuple) else [value]
        yield from (path for path in values if isinstance(path, Path))
