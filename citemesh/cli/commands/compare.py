import json
from typing import Annotated, Literal

import typer

import citemesh
from citemesh.cli.options import WarehouseOption, WhereOption
from citemesh.cli.terminal import counted, notice, shown_progress
from citemesh.writers.plain_text import print_table, printable


def command(
    first: Annotated[
        str,
        typer.Argument(
            metavar="A", help="A model, a file of predictions, or `mti` for MTI's loaded output."
        ),
    ],
    second: Annotated[str, typer.Argument(metavar="B", help="The same kinds.")],
    split: Annotated[
        str | None,
        typer.Option(
            metavar="NAME[:PART]",
            help="Default: the dev part of the models' split. NAME:test is for the final score.",
        ),
    ] = None,
    where: WhereOption = None,
    headings: Annotated[
        int, typer.Option(min=0, help="How many headings the table lists. JSON has them all.")
    ] = 10,
    format_: Annotated[Literal["table", "json"], typer.Option("--format")] = "table",
    warehouse: WarehouseOption = None,
) -> None:
    """Show how B differs from A on the same documents, and whether it is more than chance."""
    with shown_progress() as progress:
        found = citemesh.open_warehouse(warehouse).compare(first, second, where, split, progress)
    if found.count_uncovered:
        notice(f"Left out {counted(found.count_uncovered, 'document')} that a side does not cover")
    if format_ == "json":
        print(json.dumps(found.to_dict(), ensure_ascii=False))
        return
    print(*map(printable, found.measured_on.sentences()), "", sep="\n")
    rows = [(letter, *row) for letter, row in zip("AB", found.scores.rows(), strict=True)]
    print_table(["", "system", "precision", "recall", "micro-F"], rows)
    print(f"\n{printable(found.verdict)}")
    moved = found.by_heading.filter(found.by_heading["errors_saved"] != 0).head(headings)
    if len(moved):
        print()
        header = ["id", "heading", "gold", "F of A", "F of B", "errors saved by B"]
        print_table(
            header,
            moved.select(
                "descriptor_ui", "name", "count_gold", "first_f", "second_f", "errors_saved"
            ).rows(),
        )
