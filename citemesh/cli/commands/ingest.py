import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import citemesh
from citemesh.cli.options import ColumnOption, SheetOption, WarehouseOption, read_options
from citemesh.cli.terminal import counted, notice, shown_progress

if TYPE_CHECKING:
    from citemesh.workflows.ingest import IngestReport

EXIT_FAILED, EXIT_INCOMPLETE = 1, 3
_SHOWN = 5


def command(
    paths: Annotated[list[Path] | None, typer.Argument(help="Files, folders or archives.")] = None,
    warehouse: WarehouseOption = None,
    sheet: SheetOption = None,
    column: ColumnOption = None,
    text_where: Annotated[
        str | None,
        typer.Option(
            metavar="CONDITION",
            help='Keep the text only of the records that meet this, such as "year >= 2020". '
            "The others keep their ids, title, headings and references.",
        ),
    ] = None,
    prune: Annotated[
        bool,
        typer.Option("--prune", help="Remove the records that your files no longer hold."),
    ] = False,
    recount: Annotated[
        bool,
        typer.Option("--recount", help="Store the statistics that make tf_idf and its kin quick."),
    ] = False,
) -> None:
    """Load articles and vocabularies into the warehouse.

    Each file's format is told from its content. The exit status is 1 if a named file failed,
    and 3 if some records, or some files in a folder or archive, were rejected.
    """
    from citemesh.cli.warm_up import workers_for

    if not (paths := paths or []) and not recount:
        raise typer.BadParameter("name the files, folders or archives to load")
    # Loading multiplies no matrices, and idle BLAS threads would spin while the workers start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with workers_for(paths), shown_progress() as progress:
        store = citemesh.open_warehouse(warehouse)
        options = read_options(sheet, column)
        report = store.ingest(
            paths, options, progress, text_where=text_where, prune=prune, recount=recount
        )
    if report.count_absent_records:
        absent = f"{counted(report.count_absent_records, 'record')} that the files no longer hold"
        notice(f"Removed {absent}" if prune else f"Kept {absent}; --prune removes those")
    conclude(report, store.path)


def conclude(report: IngestReport, warehouse: Path) -> None:
    """Say what was loaded and what was not, and exit accordingly."""
    if report.count_files:
        kinds = [kind for kind in sorted(report.counts) if kind != "rejection"]
        items = [counted(report.counts[kind], kind.replace("_", " ")) for kind in kinds]
        files = counted(report.count_files, "file")
        print(f"Loaded {', '.join(items) or 'no records'} from {files} into {warehouse}")
        if report.vocabularies:
            print(f"Vocabulary: {', '.join(report.vocabularies)}")
        if names := report.unresolved_headings:
            notice(
                f"{counted(len(names), 'heading name')} matched no descriptor "
                f"({'; '.join(names[:_SHOWN])}); the view `unresolved_headings` lists them"
            )
    if report.count_unchanged_files:
        print(f"Skipped {counted(report.count_unchanged_files, 'file')} already loaded")
    for clash in report.clashes[:_SHOWN]:
        notice(f"clash: {clash}")
    if report.clashes:
        notice(
            "Different works that share an identifier are kept apart; "
            f"the view `clashes` lists all {len(report.clashes):,}"
        )
    for rejection in report.rejections[:_SHOWN]:
        notice(f"rejected: {rejection}")
    if report.rejections:
        notice(
            f"The load is incomplete: {len(report.rejections):,} rejected; see `citemesh status`"
        )
    for failure in report.failures:
        notice(f"error: {failure}")
    if report.failures or report.rejections:
        raise typer.Exit(EXIT_FAILED if report.failures else EXIT_INCOMPLETE)
