import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import citemesh
from citemesh.cli.commands.ingest import EXIT_INCOMPLETE
from citemesh.cli.commands.train import print_card
from citemesh.cli.fetching import NLM_NOTICE, parse_span, print_report, shown_size
from citemesh.cli.options import ModelOption, WarehouseOption
from citemesh.cli.terminal import counted, notice, shown_progress
from citemesh.runtime import locations
from citemesh.runtime.errors import InputError, ModelError

if TYPE_CHECKING:
    from citemesh.fetch import Sample


def command(
    size: Annotated[
        int | None,
        typer.Option(
            help="How many articles to learn from. Default: as many as this machine trains on in "
            "about half an hour."
        ),
    ] = None,
    years: Annotated[
        str | None, typer.Option(metavar="FIRST-LAST", help="Default: the last eight full years.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Another number draws another sample.")] = 0,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Start without asking.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Replace an existing model.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only state the costs.")] = False,
    model: ModelOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Make a model for today's literature: fetch MeSH and a sample of PubMed, and train.

    It states the time and disk space first. If it is interrupted, run it again to go on.
    """
    from citemesh.fetch import Sample, fetch_sample
    from citemesh.fetch.costs import largest_affordable
    from citemesh.model.folder import check_destination, has_model

    given: dict[str, Any] = {"size": size, "years": years and parse_span("--years", years)}
    sample = Sample(seed=seed, **{name: given[name] for name in given if given[name] is not None})
    store = citemesh.open_warehouse(warehouse)
    if size is None:
        sample = largest_affordable(sample, store.path)
    folder = locations.model_path(model, warehouse)
    check_destination(folder)
    if has_model(folder) and not (replace or dry_run):
        raise ModelError(f"there is a model at {folder} already; add --replace, or give --model")
    _state_costs(sample, store.path, folder)
    if dry_run:
        return
    if not yes and sys.stdin.isatty():
        typer.confirm("Start?", default=True, abort=True, err=True)
    notice(NLM_NOTICE)
    with shown_progress() as progress:
        report = fetch_sample(store, sample, progress)
    print_report(report)
    with shown_progress() as progress:
        trained = store.train(sample.where, folder, progress=progress)
    print_card(trained)
    place = f' --model "{folder}"' if model or warehouse else ""
    print(
        "\nPrecision is the share of suggested headings that NLM assigned too, and recall the\n"
        "share of NLM's headings that were suggested. Try it:\n"
        f'  citemesh predict{place} --text "Metformin and kidney function in type 2 diabetes"\n'
        f"  citemesh predict{place} my-articles.csv --output headings.csv"
    )
    if report.faults:
        raise typer.Exit(EXIT_INCOMPLETE)


def _state_costs(sample: Sample, warehouse: Path, model: Path) -> None:
    from citemesh.fetch.costs import estimate, free_bytes

    costs = estimate(sample)
    print(
        f"citemesh will fetch current MeSH and {sample.size:,} articles of all subjects from "
        f"{sample.years[0]}-{sample.years[-1]},\nand learn from the headings that NLM gave them. "
        "As a rough estimate, that takes:\n"
        f"  downloading  {counted(costs.download_minutes, 'minute')}, "
        f"for up to {shown_size(costs.download_bytes)}\n"
        f"  computing    {counted(costs.computing_minutes, 'minute')}, "
        f"with {shown_size(costs.memory_bytes)} of memory\n"
        f"  disk space   {shown_size(costs.disk_bytes)}, in {warehouse} and {model}\n",
        flush=True,
    )
    used = warehouse.stat().st_size if warehouse.exists() else 0
    if (free := free_bytes(warehouse)) < costs.disk_bytes - used:
        raise InputError(
            f"the disk of {warehouse} has only {shown_size(free)} free; "
            "free some space, lower --size, or put --warehouse on another disk"
        )
