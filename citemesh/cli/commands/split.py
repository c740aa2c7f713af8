from typing import Annotated, Literal

import typer

import citemesh
from citemesh.cli.options import WarehouseOption, WhereOption
from citemesh.cli.terminal import notice
from citemesh.writers.plain_text import print_table


def command(
    name: Annotated[str | None, typer.Argument(help="The new split. Without it, list all.")] = None,
    where: WhereOption = None,
    by: Annotated[
        Literal["random", "date"],
        typer.Option(
            case_sensitive=False,
            help="By date, the newest are test, and documents with no year are left out.",
        ),
    ] = "random",
    dev: Annotated[float, typer.Option(metavar="SHARE", help="For comparisons.")] = 0.15,
    test: Annotated[float, typer.Option(metavar="SHARE", help="For the final score.")] = 0.15,
    seed: int = 0,
    warehouse: WarehouseOption = None,
) -> None:
    """Freeze a train/dev/test split of the labelled documents."""
    store = citemesh.open_warehouse(warehouse)
    listed = store.splits() if name is None else store.split(name, where, by, dev, test, seed)
    if listed.is_empty():
        notice("There are no splits; make one with `citemesh split NAME`")
    else:
        print_table(listed.columns, listed.rows())
