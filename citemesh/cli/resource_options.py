"""`--memory`, `--threads` and `--scheduler`, for the commands that can do much work."""

import functools
import inspect
import os
from collections.abc import Callable
from typing import Annotated, Any

import typer

from citemesh.runtime.resources import using

_OPTIONS = {
    "memory": Annotated[
        str | None,
        typer.Option(
            metavar="SIZE",
            envvar="CITEMESH_MEMORY",
            help="Keep within this, such as 8GB. Default: half of the machine's.",
        ),
    ],
    "threads": Annotated[
        int | None,
        typer.Option(metavar="N", envvar="CITEMESH_THREADS", help="Use so many cores, not all."),
    ],
    "scheduler": Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Spread the work over this Dask scheduler's workers."),
    ],
}
_OPTIONS_OF = {
    **dict.fromkeys(("ingest", "train", "predict", "evaluate", "experiment"), tuple(_OPTIONS)),
    **dict.fromkeys(("setup", "sql", "features", "compare", "similar"), ("memory", "threads")),
}
# These libraries size their thread pools once, when they are imported.
_THREAD_VARIABLES = ("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")


def with_resource_options(name: str, command: Callable[..., None]) -> Callable[..., None]:
    if not (options := _OPTIONS_OF.get(name)):
        return command

    @functools.wraps(command)
    def limited(**arguments: Any) -> None:
        chosen = {option: arguments.pop(option) for option in options}
        with using(**chosen):
            if chosen["threads"]:
                os.environ.update(dict.fromkeys(_THREAD_VARIABLES, str(chosen["threads"])))
            command(**arguments)

    signature, kind = inspect.signature(command), inspect.Parameter.KEYWORD_ONLY
    added = [
        inspect.Parameter(key, kind, default=None, annotation=_OPTIONS[key]) for key in options
    ]
    widened = signature.replace(parameters=[*signature.parameters.values(), *added])
    vars(limited)["__signature__"] = widened
    limited.__annotations__ = command.__annotations__ | {key: _OPTIONS[key] for key in options}
    return limited
