from pathlib import Path
from typing import Annotated, Any

import typer

import citemesh
from citemesh.cli.commands.ingest import EXIT_INCOMPLETE
from citemesh.cli.fetching import NLM_NOTICE, parse_span, print_report
from citemesh.cli.options import WarehouseOption, WhereOption
from citemesh.cli.terminal import notice, shown_progress
from citemesh.runtime.errors import InputError

command = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Download MeSH, PubMed records and full text into the warehouse.\n\n"
    "What is already there is not fetched again, so a rerun finishes an interrupted fetch. "
    "Set NCBI_API_KEY to go faster. The exit status is 3 if the fetch is incomplete.",
)

IdsArgument = Annotated[list[str] | None, typer.Argument(help="PMIDs, PMCIDs or DOIs.")]
FileOption = Annotated[
    Path | None,
    typer.Option("--file", metavar="FILE", help="A list of ids, or PubMed's CSV export."),
]
QueryOption = Annotated[
    str | None, typer.Option("--query", metavar="SEARCH", help="A search, as NCBI's site takes it.")
]
SetOption = Annotated[
    str | None,
    typer.Option(
        "--set",
        metavar="NAME",
        help="Freeze the chosen articles under this name, or use those frozen under it.",
    ),
]
DryRunOption = Annotated[
    bool, typer.Option("--dry-run", help="Say how much would come, and change nothing.")
]
RefreshOption = Annotated[
    bool, typer.Option("--refresh", help="Also fetch again what is already here.")
]


@command.command()
def mesh(
    year: Annotated[int | None, typer.Option(help="The edition. Default: the current one.")] = None,
    refresh: RefreshOption = False,
    dry_run: DryRunOption = False,
    warehouse: WarehouseOption = None,
) -> None:
    """A year's MeSH: descriptors, qualifiers and supplementary concepts."""
    from citemesh.fetch import fetch_mesh

    _run(fetch_mesh, warehouse, dry_run, year, refresh)


@command.command()
def pubmed(
    ids: IdsArgument = None,
    file: FileOption = None,
    query: QueryOption = None,
    where: WhereOption = None,
    set_name: SetOption = None,
    baseline: Annotated[bool, typer.Option("--baseline", help="NLM's baseline files.")] = False,
    updates: Annotated[bool, typer.Option("--updates", help="NLM's update files.")] = False,
    numbers: Annotated[
        str | None, typer.Option(metavar="FIRST-LAST", help="Only the files with these numbers.")
    ] = None,
    refresh: RefreshOption = False,
    dry_run: DryRunOption = False,
    warehouse: WarehouseOption = None,
) -> None:
    """PubMed records: of chosen articles, or NLM's baseline and update files."""
    from citemesh.fetch import Choice, fetch_pubmed, fetch_pubmed_files

    if not (baseline or updates or numbers):
        choice = Choice(ids or (), file, query, where, set_name)
        _run(fetch_pubmed, warehouse, dry_run, choice, refresh)
    elif ids or file or query or where or set_name or refresh or not (baseline or updates):
        raise InputError(
            "NLM's files come whole; give --baseline, --updates or both, with at most --numbers"
        )
    else:
        span = parse_span("--numbers", numbers) if numbers else None
        _run(fetch_pubmed_files, warehouse, dry_run, baseline, updates, span)


@command.command()
def pmc(
    ids: IdsArgument = None,
    file: FileOption = None,
    query: QueryOption = None,
    where: WhereOption = None,
    set_name: SetOption = None,
    dry_run: DryRunOption = False,
    warehouse: WarehouseOption = None,
) -> None:
    """The full text of those chosen articles that are open, and their PubMed records."""
    from citemesh.fetch import Choice, fetch_pmc

    _run(fetch_pmc, warehouse, dry_run, Choice(ids or (), file, query, where, set_name))


@command.command()
def cited(
    ids: IdsArgument = None,
    file: FileOption = None,
    query: QueryOption = None,
    where: WhereOption = None,
    set_name: SetOption = None,
    dry_run: DryRunOption = False,
    warehouse: WarehouseOption = None,
) -> None:
    """The PubMed records of the papers that the chosen articles cite."""
    from citemesh.fetch import Choice, fetch_cited

    _run(fetch_cited, warehouse, dry_run, Choice(ids or (), file, query, where, set_name))


@command.command()
def citing(
    ids: IdsArgument = None,
    file: FileOption = None,
    query: QueryOption = None,
    where: WhereOption = None,
    set_name: SetOption = None,
    full_text: Annotated[bool, typer.Option(help="Fetch the open citers' full text.")] = True,
    dry_run: DryRunOption = False,
    warehouse: WarehouseOption = None,
) -> None:
    """The records of all papers that cite the chosen articles, and the open ones' full text."""
    from citemesh.fetch import Choice, fetch_citing

    choice = Choice(ids or (), file, query, where, set_name)
    _run(fetch_citing, warehouse, dry_run, choice, full_text)


def _run(fetch: Any, warehouse: Path | None, dry_run: bool, *choices: object) -> None:
    notice(NLM_NOTICE)
    with shown_progress() as progress:
        store = citemesh.open_warehouse(warehouse)
        report = fetch(store, *choices, dry_run=dry_run, progress=progress)
    print_report(report)
    if report.faults:
        raise typer.Exit(EXIT_INCOMPLETE)
