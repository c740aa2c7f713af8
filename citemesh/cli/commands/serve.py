import os
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from citemesh.cli.options import WarehouseOption
from citemesh.cli.terminal import notice
from citemesh.runtime import locations
from citemesh.runtime.errors import InputError
from citemesh.runtime.resources import count_cores, memory_bytes

_MEMORY_PER_WORKER = 1_500_000_000


def command(
    model: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="DIR",
            help="A model to serve. Repeat it for more. Default: all beside the warehouse.",
        ),
    ] = None,
    host: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS", help="Any but this machine's own needs a token in CITEMESH_TOKEN."
        ),
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")
    ] = 8000,
    workers: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Default: one for each core, as memory allows."),
    ] = None,
    allow_learn: Annotated[
        bool,
        typer.Option("--allow-learn", help="Keep what clients send to `learn`, for `train`."),
    ] = False,
    warehouse: WarehouseOption = None,
) -> None:
    """Serve a page to review and export headings, and Annif's REST API."""
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise InputError(
            "serving needs FastAPI and uvicorn; run `pip install fastapi uvicorn httptools`"
        )
    from citemesh.web.server import serve
    from citemesh.web.settings import Settings

    settings = Settings(
        locations.warehouse_path(warehouse).absolute(),
        tuple(Path(os.path.normpath(path.expanduser().absolute())) for path in model or ()),
        host,
        os.environ.get("CITEMESH_TOKEN") or None,
        allow_learn,
        workers or max(min(count_cores(), memory_bytes() // _MEMORY_PER_WORKER), 1),
    )
    notice("Loading the models…")
    serve(settings, port, _announce)


def _announce(address: str) -> None:
    print(f"Open {address} in a browser. Annif's clients use {address}v1/", flush=True)
    notice("Press Ctrl-C to stop.")
