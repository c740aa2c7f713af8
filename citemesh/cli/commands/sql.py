import sys
from typing import Annotated, Literal

import typer

import citemesh
from citemesh.cli.options import OutputOption, WarehouseOption
from citemesh.runtime.errors import InputError
from citemesh.writers.destination import (
    check_not_input,
    files_named_in,
    format_for,
    replacing,
    text_output,
)
from citemesh.writers.plain_text import print_table

_SUFFIXES = {f".{name}": name for name in ("csv", "tsv", "jsonl", "parquet")}


def command(
    query: Annotated[str, typer.Argument(help="DuckDB SQL, or - for standard input.")],
    warehouse: WarehouseOption = None,
    format_: Annotated[
        Literal["table", "csv", "tsv", "jsonl", "parquet"] | None,
        typer.Option("--format", help="Default: as --output ends, else table."),
    ] = None,
    output: OutputOption = None,
) -> None:
    """Run a read-only query on the warehouse.

    Try "show tables", "describe documents" or "from documents_under('Asthma')".
    """
    from citemesh.writers.tables import write_csv, write_json_lines

    format_name = format_ or format_for(output, _SUFFIXES)
    if format_name == "parquet" and not output:
        raise InputError("parquet is not text; name a file with --output")
    query = sys.stdin.read() if query == "-" else query
    if not query.strip():
        raise InputError('the query is empty; try "show tables"')
    if output:
        check_not_input(output, *files_named_in(query))
    frame = citemesh.open_warehouse(warehouse).sql(query)
    if output and format_name == "parquet":
        with replacing(output) as draft:
            frame.write_parquet(draft)
        return
    with text_output(output) as stream:
        match format_name:
            case "csv" | "tsv":
                write_csv(frame, stream, separator="," if format_name == "csv" else "\t")
            case "jsonl":
                write_json_lines(frame.iter_rows(named=True), stream)
            case _:
                print_table(frame.columns, frame.iter_rows(), stream)
