import sys
from typing import Annotated

import typer

import citemesh
from citemesh.cli.options import OutputOption, WarehouseOption
from citemesh.runtime.errors import InputError
from citemesh.writers.destination import check_not_input, files_named_in
from citemesh.writers.frames import FrameFormat, frame_format, write_frame


def command(
    query: Annotated[str, typer.Argument(help="DuckDB SQL, or - for standard input.")],
    warehouse: WarehouseOption = None,
    format_: Annotated[
        FrameFormat | None,
        typer.Option("--format", help="Default: as --output ends, else table."),
    ] = None,
    output: OutputOption = None,
) -> None:
    """Run a read-only query on the warehouse.

    Try "show tables", "describe documents" or "from documents_under('Asthma')".
    """
    format_name = frame_format(format_, output)
    query = sys.stdin.read() if query == "-" else query
    if not query.strip():
        raise InputError('the query is empty; try "show tables"')
    if output:
        check_not_input(output, *files_named_in(query))
    write_frame(citemesh.open_warehouse(warehouse).sql(query), format_name, output)
