import sys
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

import typer

import citemesh
from citemesh import locations
from citemesh.cli.options import (
    ColumnOption,
    ModelOption,
    OutputOption,
    SheetOption,
    WarehouseOption,
    WhereOption,
    read_options,
)
from citemesh.cli.terminal import counted, notice, shown_progress
from citemesh.errors import InputError
from citemesh.writers.destination import check_not_input, format_for, text_output


def command(
    paths: Annotated[list[Path] | None, typer.Argument(help="Files, folders or archives.")] = None,
    text: Annotated[
        str | None,
        typer.Option(help="A text to index, or - for standard input. Put a title on line one."),
    ] = None,
    where: WhereOption = None,
    model: ModelOption = None,
    warehouse: WarehouseOption = None,
    format_: Annotated[
        Literal["table", "csv", "jsonl"] | None,
        typer.Option("--format", help="Default: as --output ends, else table."),
    ] = None,
    output: OutputOption = None,
    sheet: SheetOption = None,
    column: ColumnOption = None,
) -> None:
    """Suggest headings for files, a pasted text or warehouse documents."""
    from citemesh.prediction import WARNINGS
    from citemesh.writers.predictions import WRITERS

    if [bool(paths), text is not None, where is not None].count(True) != 1:
        raise InputError("say what to index: give exactly one of files, --text and --where")
    store = citemesh.open_warehouse(warehouse)
    check_not_input(output, store.path, *paths or ())
    trained = citemesh.load_model(locations.model_path(model, warehouse))
    write = WRITERS[format_ or format_for(output, {".csv": "csv", ".jsonl": "jsonl"})]
    warnings: Counter[str] = Counter()
    with shown_progress() as progress, text_output(output) as stream:
        if paths:
            batches = trained.predict_files(paths, read_options(sheet, column), progress)
        elif text is not None:
            batches = trained.predict_records(sys.stdin.read() if text == "-" else text)
        else:
            batches = trained.predict_documents(store, where, progress)
        for batch_no, batch in enumerate(batches):
            write(batch, stream, batch_no == 0)
            warnings.update(batch.documents["warning"].drop_nulls())
    for warning, count in warnings.items():
        notice(f"warning: {counted(count, 'document')} flagged {warning}: {WARNINGS[warning]}")
