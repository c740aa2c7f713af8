import sys
from pathlib import Path
from typing import Annotated

import typer

import citemesh
from citemesh.cli.options import (
    ColumnOption,
    OutputOption,
    SheetOption,
    WarehouseOption,
    WhereOption,
    read_options,
)
from citemesh.cli.terminal import notice, shown_progress
from citemesh.runtime.errors import InputError
from citemesh.writers.destination import check_not_input
from citemesh.writers.frames import FrameFormat, frame_format


def command(
    articles: Annotated[
        list[str] | None,
        typer.Argument(help="PMIDs, PMCIDs or DOIs, or files of them or of records."),
    ] = None,
    text: Annotated[
        str | None, typer.Option(help="A text, or - for standard input. Put a title on line one.")
    ] = None,
    limit: Annotated[int, typer.Option(help="How many to list for each.")] = 10,
    together: Annotated[
        bool, typer.Option("--together", help="One list, of those most like all the articles.")
    ] = False,
    where: WhereOption = None,
    format_: Annotated[
        FrameFormat | None, typer.Option("--format", help="Default: as --output ends, else table.")
    ] = None,
    output: OutputOption = None,
    warehouse: WarehouseOption = None,
    sheet: SheetOption = None,
    column: ColumnOption = None,
) -> None:
    """List the warehouse's documents that are most like yours, with their headings."""
    from citemesh.writers.similar import write_similar

    if not (articles or text):
        raise InputError("say what to look for: give PMIDs, PMCIDs, DOIs, files or --text")
    format_name = frame_format(format_, output)
    check_not_input(output, *map(Path, articles or ()))
    with shown_progress() as progress:
        found = citemesh.open_warehouse(warehouse).similar(
            articles or (),
            text=sys.stdin.read() if text == "-" else text or (),
            limit=limit,
            where=where,
            together=together,
            options=read_options(sheet, column),
            progress=progress,
        )
    write_similar(found, format_name, output)
    for note in found.notes:
        notice(f"warning: {note}")
