import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import citemesh
from citemesh.cli.choice_options import (
    ExcludeCheckTagsOption,
    ExcludeOption,
    ExcludeSubtreeOption,
    LimitOption,
    PresetOption,
    ThresholdOption,
)
from citemesh.cli.models import CitedHeadingsOption, ContextsOption, chosen_model
from citemesh.cli.options import (
    ColumnOption,
    ModelOption,
    OutputOption,
    SheetOption,
    WarehouseOption,
    WhereOption,
    read_options,
)
from citemesh.cli.terminal import counted, notice, shown_progress
from citemesh.runtime.errors import InputError
from citemesh.writers.destination import format_for
from citemesh.writers.formats import REBUILDING, SUFFIXES, FormatName, Inputs, write_predictions

if TYPE_CHECKING:
    from citemesh.model.choices import PredictOptions
    from citemesh.model.predictions import Predictions
    from citemesh.vocabulary.search import Thesaurus


def command(
    paths: Annotated[list[Path] | None, typer.Argument(help="Files, folders or archives.")] = None,
    text: Annotated[
        str | None,
        typer.Option(help="A text to index, or - for standard input. Put a title on line one."),
    ] = None,
    where: WhereOption = None,
    explain: Annotated[
        bool,
        typer.Option("--explain", help="Give the evidence for each heading, as html and xlsx do."),
    ] = False,
    format_: Annotated[
        FormatName | None, typer.Option("--format", help="Default: as --output ends, else table.")
    ] = None,
    output: OutputOption = None,
    store_as: Annotated[
        str | None,
        typer.Option(
            "--store",
            metavar="NAME",
            help="With --where: keep the suggestions for SQL to read as `predictions`, in place "
            "of an earlier set of this name.",
        ),
    ] = None,
    limit: LimitOption = None,
    threshold: ThresholdOption = None,
    preset: PresetOption = None,
    exclude: ExcludeOption = None,
    exclude_subtree: ExcludeSubtreeOption = None,
    exclude_check_tags: ExcludeCheckTagsOption = False,
    contexts: ContextsOption = False,
    cited_headings: CitedHeadingsOption = False,
    model: ModelOption = None,
    warehouse: WarehouseOption = None,
    sheet: SheetOption = None,
    column: ColumnOption = None,
) -> None:
    """Suggest headings for files, a pasted text or warehouse documents."""
    if [bool(paths), text is not None, where is not None].count(True) != 1:
        raise InputError("say what to index: give exactly one of files, --text and --where")
    if store_as is not None and (where is None or format_ or output):
        raise InputError("--store is for warehouse documents; give --where, and no other output")
    format_name = format_ or format_for(output, SUFFIXES)
    if explain and format_name in (*REBUILDING, "bioasq"):
        raise InputError(f"{format_name} has no place for reasons; leave out --explain")
    store = citemesh.open_warehouse(warehouse)
    trained = chosen_model(model, warehouse, contexts, cited_headings)
    if format_name == "xlsx":
        explain = explain or trained.model.can_explain
    choices: PredictOptions = {
        "limit": limit,
        "threshold": threshold,
        "preset": preset,
        "exclude": exclude,
        "exclude_subtrees": exclude_subtree,
        "exclude_check_tags": exclude_check_tags,
        "explain": explain or format_name == "html",
        "with_authors": format_name in REBUILDING,
    }
    if store_as is not None:
        with shown_progress() as progress:
            count = trained.store_predictions(store, store_as, where, progress, **choices)
        print(f"Stored {counted(count, 'heading')}: from predictions where set_name = '{store_as}'")
        return
    notes: list[str] = []
    vocabulary = partial(_vocabulary, trained)
    inputs = Inputs(paths or (), read_options(sheet, column), notes.append, vocabulary)
    if paths and not (format_name == "xlsx" and len(paths) == 1 and not paths[0].is_dir()):
        from citemesh.workflows.corrections import check_nothing_is_lost

        notes += check_nothing_is_lost(paths, inputs.options, vocabulary)
    warnings: Counter[str] = Counter()
    with shown_progress() as progress:
        if paths:
            batches = trained.predict_files(paths, inputs.options, progress, **choices)
        elif text is not None:
            batches = trained.predict_records(sys.stdin.read() if text == "-" else text, **choices)
        else:
            batches = trained.predict_documents(store, where, progress, **choices)
        write_predictions(_counting(batches, warnings), format_name, output, inputs)
    for note in notes:
        notice(f"note: {note}")
    _report(warnings)


def _vocabulary(model: citemesh.TrainedModel) -> Thesaurus:
    from citemesh.api.reviews import open_reviews

    return open_reviews(model.warehouse_path).vocabulary(model)


def _counting(batches: Iterable[Predictions], warnings: Counter[str]) -> Iterator[Predictions]:
    for batch in batches:
        warnings.update(batch.documents["warning"].drop_nulls())
        yield batch


def _report(warnings: Counter[str]) -> None:
    from citemesh.model.predictions import WARNINGS

    for warning, count in warnings.items():
        notice(f"warning: {counted(count, 'document')} flagged {warning}: {WARNINGS[warning]}")
