from pathlib import Path
from typing import Annotated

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
from citemesh.cli.terminal import counted, notice
from citemesh.runtime import locations
from citemesh.runtime.errors import InputError
from citemesh.writers.destination import format_for
from citemesh.writers.formats import SUFFIXES, FormatName
from citemesh.writers.plain_text import printable


def command(
    source: Annotated[
        Path | None,
        typer.Argument(
            metavar="[BATCH|WORKBOOK]",
            help="The number of a batch, or a workbook from `predict` whose headings you "
            "corrected. Leave it out to list the batches.",
        ),
    ] = None,
    format_: Annotated[
        FormatName | None, typer.Option("--format", help="Default: as --output ends, else table.")
    ] = None,
    output: OutputOption = None,
    with_undecided: Annotated[
        bool,
        typer.Option(
            "--with-undecided", help="Also write the suggestions that nobody has decided on."
        ),
    ] = False,
    model: ModelOption = None,
    warehouse: WarehouseOption = None,
    sheet: SheetOption = None,
    column: ColumnOption = None,
) -> None:
    """Write reviewed headings for a catalogue: MARC, DSpace and more."""
    from citemesh.api.reviews import open_reviews

    reviews = open_reviews(warehouse)
    if source is None:
        if output or format_:
            raise InputError("say what to export: give a batch's number, or a workbook")
        for batch in (batches := reviews.batches()):
            done = f"{batch['count_done']:,} of {counted(batch['count_records'], 'record')} done"
            print(
                printable(f"{batch['id']:>4}  {batch['created_at'][:10]}  {batch['name']}: {done}")
            )
        if not batches:
            print("There are no batches. Upload one on the page of `citemesh serve`.")
        return
    format_name = format_ or format_for(output, SUFFIXES)
    if str(source).isdecimal():
        notes = reviews.export(int(str(source)), format_name, output, with_undecided)
    else:
        has_model = model or locations.model_path(None, warehouse).exists()
        trained = citemesh.load_model(model, warehouse) if has_model else None
        options = read_options(sheet, column)
        notes = reviews.export_workbook(source, format_name, output, trained, options)
    for note in notes:
        notice(f"note: {note}")
