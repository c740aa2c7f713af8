import os
import runpy
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

import typer

from citemesh.cli.options import ModelOption, WarehouseOption
from citemesh.cli.terminal import notice
from citemesh.runtime import locations
from citemesh.runtime.errors import InputError

NotebookName = Literal["tour", "citations", "features", "errors"]


def notebook_folder() -> Path:
    from citemesh.store.sql_files import SQL_ROOT

    return SQL_ROOT.with_name("notebooks")  # Beside the SQL, in a wheel as in a checkout.


def command(
    name: Annotated[
        NotebookName | None, typer.Argument(help="Default: a page that offers them all.")
    ] = None,
    edit: Annotated[
        bool,
        typer.Option("--edit", help="Work on copies of your own, kept beside the warehouse."),
    ] = False,
    port: Annotated[int | None, typer.Option(help="Default: the first free one from 2718.")] = None,
    headless: Annotated[
        bool, typer.Option("--headless", help="Print the address and open no browser.")
    ] = False,
    model: ModelOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Open the notebooks in a browser.

    tour: what the warehouse holds. citations: how others describe a paper. features: write a
    feature in SQL and test it. errors: where a model goes wrong.
    """
    if not find_spec("marimo"):
        raise InputError("the notebooks need marimo; run `pip install marimo`")
    path = locations.warehouse_path(warehouse)
    demo = locations.demo_path(path)
    is_default = not (warehouse or model or os.environ.get("CITEMESH_WAREHOUSE"))
    if is_default and not path.exists() and demo.exists():
        notice("You have no warehouse yet, so the notebooks show the demo, which is of the 1970s.")
        path = demo
    folder = _own_copies(path.parent / "my-notebooks") if edit else notebook_folder()
    environment = {
        "CITEMESH_WAREHOUSE": str(path.resolve()),
        "CITEMESH_NOTEBOOK_MODEL": str(locations.model_path(model, path).resolve()),
        "MARIMO_SERVER_SKIP_UPDATE_CHECK": "1",
    }
    arguments = [
        *(["edit"] if edit else ["run", "--include-code"]),
        str(folder / f"{name}.py" if name else folder),
        "--token",  # The notebooks run SQL, so other users of the machine must stay out.
        *(["--port", str(port)] if port else []),
        *(["--headless"] if headless else []),
    ]
    os.environ.update(environment)
    sys.argv[1:] = arguments
    runpy.run_module("marimo", run_name="__main__", alter_sys=True)


def _own_copies(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for notebook in notebook_folder().glob("*.py"):
        if not (folder / notebook.name).exists():
            shutil.copyfile(notebook, folder / notebook.name)
    return folder
