from pathlib import Path
from typing import Annotated, Literal

import typer

import citemesh
from citemesh.cli.options import (
    ColumnOption,
    ModelOption,
    OutputOption,
    SheetOption,
    WarehouseOption,
    read_options,
)
from citemesh.cli.terminal import notice
from citemesh.writers.destination import check_not_input
from citemesh.writers.frames import frame_format

ProfileFormat = Literal["table", "html", "xlsx", "csv"]


def command(
    articles: Annotated[
        list[str], typer.Argument(help="PMIDs, PMCIDs or DOIs, or files of them or of records.")
    ],
    heading: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Search for this heading, in place of those chosen. Repeatable."
        ),
    ] = None,
    format_: Annotated[
        ProfileFormat | None,
        typer.Option("--format", help="Default: as --output ends, else table."),
    ] = None,
    output: OutputOption = None,
    model: ModelOption = None,
    warehouse: WarehouseOption = None,
    sheet: SheetOption = None,
    column: ColumnOption = None,
) -> None:
    """Count the headings of known articles, and draft a PubMed search for them.

    A page or a workbook also has the grid of articles by headings. If there is a model, it
    suggests headings for the articles that are not indexed.
    """
    from citemesh.writers.profile import write_profile

    format_name = frame_format(format_, output, ProfileFormat)
    check_not_input(output, *map(Path, articles))
    profile = citemesh.open_warehouse(warehouse).profile(
        articles, headings=heading or (), model=model, options=read_options(sheet, column)
    )
    write_profile(profile, format_name, output)
    for note in profile.notes:
        notice(f"warning: {note}")
