from pathlib import Path
from typing import Annotated

import typer

from citemesh.cli.options import WarehouseOption, WhereOption
from citemesh.cli.terminal import counted, notice, shown_progress
from citemesh.experiments import experiment_names
from citemesh.runtime.errors import InputError


def command(
    name: Annotated[str, typer.Argument(help=f"One of: {', '.join(experiment_names())}.")],
    where: WhereOption = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="DIR",
            help="The folder for the report. Default: runs/NAME beside the warehouse.",
        ),
    ] = None,
    setting: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Change a setting, such as top=10."),
    ] = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Reuse nothing from an earlier run.")
    ] = False,
    warehouse: WarehouseOption = None,
) -> None:
    """Run a published study on your warehouse.

    Writes one HTML page with the published figures beside the measured ones, and the numbers as
    Parquet. An interrupted run resumes where it stopped.
    """
    from citemesh.experiments.running import run_experiment

    settings = {}
    for text in setting or ():
        key, found, value = text.partition("=")
        if not found:
            raise InputError(f"--set {text!r} has no '='; write it like top=10")
        settings[key.strip().lower().replace("-", "_")] = value.strip()
    with shown_progress() as progress:
        outcome = run_experiment(name, warehouse, where, output, settings, fresh, progress)
    if outcome.count_reused_cells:
        notice(f"Reused {counted(outcome.count_reused_cells, 'result')} of an earlier run")
    print(*outcome.report.findings, f"Saved to {outcome.page}", sep="\n")
