from pathlib import Path
from typing import Annotated

import typer

from citemesh.cli.options import ModelOption, WarehouseOption
from citemesh.runtime import locations


def command(
    file: Annotated[Path, typer.Argument(help="The file to write, such as my-model.zip.")],
    model: ModelOption = None,
    warehouse: WarehouseOption = None,
    keep_private_documents: Annotated[
        bool,
        typer.Option(
            "--keep-private-documents",
            help="Also pack the titles, ids, words and headings of training documents that have "
            "no PMID. Anyone with the file can read them.",
        ),
    ] = False,
) -> None:
    """Pack a model into one file, for use on another machine."""
    from citemesh.model.folder import pack_model

    folder = locations.model_path(model, warehouse)
    card = pack_model(folder, file.expanduser(), keep_private_documents)
    print(f'Packed {folder} into {file}. Use it with --model "{file}"')
    if left_out := card.get("left_out"):
        print(
            "Left out the titles, ids, words and headings of the training documents without a "
            f"PMID ({left_out['count_documents']:,}), and the training condition."
        )
        if count := left_out["count_groups"]:
            print(f"Groups of similar ones ({count:,}) stand in, with only what two or more share.")
        if count := left_out["count_headings"]:
            print(f"Left out what was learned about the headings of a single document ({count:,}).")
        print(
            "The packed model may be less accurate, and `evaluate` cannot recognise those "
            "documents. To keep them, add --keep-private-documents."
        )
