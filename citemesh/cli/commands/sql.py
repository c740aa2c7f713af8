from typing import Annotated, Literal

import typer

import citemesh
from citemesh.cli.options import OutputOption, WarehouseOption
from citemesh.writers.destination import check_not_input, format_for, text_output
from citemesh.writers.plain_text import print_table


def command(
    query: Annotated[str, typer.Argument(help="DuckDB SQL.")],
    warehouse: WarehouseOption = None,
    format_: Annotated[
        Literal["table", "csv", "jsonl"] | None,
        typer.Option("--format", help="Default: as --output ends, else table."),
    ] = None,
    output: OutputOption = None,
) -> None:
    """Run a read-only query on the warehouse."""
    from citemesh.writers.tables import write_csv, write_json_lines

    store = citemesh.open_warehouse(warehouse)
    check_not_input(output, store.path)
    frame = store.sql(query)
    with text_output(output) as stream:
        match format_ or format_for(output, {".csv": "csv", ".jsonl": "jsonl"}):
            case "csv":
                write_csv(frame, stream)
            case "jsonl":
                write_json_lines(frame.iter_rows(named=True), stream)
            case _:
                print_table(frame.columns, frame.iter_rows(), stream)
