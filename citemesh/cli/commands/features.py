from typing import Annotated, Literal

import typer

import citemesh
from citemesh.cli.options import WarehouseOption, WhereOption
from citemesh.cli.terminal import counted, notice, shown_progress
from citemesh.writers.plain_text import print_table


def command(
    families: Annotated[
        list[str] | None,
        typer.Argument(help="Families, your own views or .sql files. Default: all built-in ones."),
    ] = None,
    where: WhereOption = None,
    sample: Annotated[
        int, typer.Option(min=0, metavar="N", help="Measure on N documents; 0 for all.")
    ] = 1000,
    relations: Annotated[
        bool, typer.Option("--relations", help="List what a feature's SQL may read instead.")
    ] = False,
    format_: Annotated[Literal["table", "jsonl"], typer.Option("--format")] = "table",
    warehouse: WarehouseOption = None,
) -> None:
    """List the feature families, with their size and the share of documents that they cover."""
    if relations:
        from citemesh.features.relations import readable_relations

        print(*sorted(readable_relations()), sep="\n")
        return
    with shown_progress() as progress:
        listed = citemesh.open_warehouse(warehouse).families(
            ",".join(families) if families else None, where, sample, progress
        )
    if format_ == "jsonl":
        print(listed.write_ndjson(), end="")
        return
    notice(f"Measured on {counted(listed['count_documents'][0], 'document')}")
    rows = [
        (name, size, None, None, f"{text} Unavailable: {reason}.")
        if reason
        else (name, size, round(per_document), f"{coverage:8.0%}", text)
        for name, size, per_document, coverage, text, reason, _ in listed.rows()
    ]
    print_table(["family", "features", "a document", "coverage", "description"], rows)
