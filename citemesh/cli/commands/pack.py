from pathlib import Path
from typing import Annotated

import typer

from citemesh import locations
from citemesh.cli.options import ModelOption, WarehouseOption


def command(
    file: Annotated[Path, typer.Argument(help="The file to write, such as my-model.zip.")],
    model: ModelOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Pack a model into one file, for use on another machine."""
    from citemesh.model.folder import pack_model

    folder = locations.model_path(model, warehouse)
    pack_model(folder, file.expanduser())
    print(f'Packed {folder} into {file}. Use it with --model "{file}"')
