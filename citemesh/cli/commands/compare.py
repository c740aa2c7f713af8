import json
from typing import Annotated, Literal

import typer

import citemesh
from citemesh.cli.options import CandidatesOption, SignalsOption, WarehouseOption, WhereOption
from citemesh.cli.terminal import counted, notice, shown_progress
from citemesh.runtime.errors import InputError
from citemesh.writers.plain_text import print_table, printable


def command(
    first: Annotated[
        str | None,
        typer.Argument(
            metavar="[A]", help="A model, a file of predictions, or `mti` for MTI's loaded output."
        ),
    ] = None,
    second: Annotated[str | None, typer.Argument(metavar="[B]", help="The same kinds.")] = None,
    features: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B", help="Families, views or .sql files to try beside the default's."
        ),
    ] = None,
    signals: SignalsOption = None,
    candidates: CandidatesOption = None,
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
    """Show how B differs from A on the same documents, and whether it is more than chance.

    With --features, --signals or --candidates in place of A and B, train a quick default model
    without them and one with them, on a sample, and compare those.
    """
    store, additions = citemesh.open_warehouse(warehouse), features or signals or candidates
    with shown_progress() as progress:
        if first and second and not additions:
            found = store.compare(first, second, where, split, progress)
        elif additions and not first and not split:
            families = ",".join(features or ())
            found = store.try_out(families, signals or (), candidates or (), where, progress)
        else:
            raise InputError(
                "give A and B, or else --features, --signals or --candidates without --split"
            )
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
