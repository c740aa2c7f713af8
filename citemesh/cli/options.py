"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from citemesh.readers.format import ReadOptions
from citemesh.runtime.errors import InputError

WarehouseOption = Annotated[
    Path | None,
    typer.Option(
        "--warehouse",
        metavar="FILE",
        help="The warehouse. Default: CITEMESH_WAREHOUSE, else warehouse/citemesh.duckdb if "
        "that folder is here, else one in your data folder.",
    ),
]
ModelOption = Annotated[
    Path | None,
    typer.Option(
        "--model",
        metavar="DIR",
        help="The model's folder, or a packed file. Default: models/default beside the warehouse.",
    ),
]
WhereOption = Annotated[
    str | None,
    typer.Option(
        "--where",
        metavar="CONDITION",
        help='A SQL condition on `documents`, such as "year >= 2000".',
    ),
]
OutputOption = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Write here, not to standard output."),
]
SheetOption = Annotated[
    str | None, typer.Option("--sheet", metavar="NAME", help="The sheet of a workbook to read.")
]
ColumnOption = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="FIELD=COLUMN",
        help="Read a field from a column or key of another name, such as abstract=Summary. "
        "Repeat it to join several columns.",
    ),
]


def read_options(sheet: str | None, mappings: list[str] | None) -> ReadOptions:
    columns: dict[str, list[str]] = {}
    for mapping in mappings or ():
        field, found, column = mapping.partition("=")
        if not found:
            raise InputError(f"--column {mapping!r} has no '='; write it like abstract=Summary")
        columns.setdefault(field.strip().lower(), []).append(column.strip())
    return ReadOptions(sheet, columns)


SignalsOption = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE.sql",
        help="A query over `candidates` that yields doc_id, descriptor_ui and numbers, for the "
        "rankers. Repeat it.",
    ),
]
CandidatesOption = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE.sql",
        help="A query that yields doc_id and descriptor_ui, for the shortlist. Repeat it.",
    ),
]
