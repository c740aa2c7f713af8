import json
from pathlib import Path
from typing import Annotated, Literal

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
from citemesh.cli.terminal import shown_progress
from citemesh.writers.destination import format_for, text_output


def command(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Labelled files. Default: the warehouse.")
    ] = None,
    where: WhereOption = None,
    format_: Annotated[
        Literal["table", "json", "html"] | None,
        typer.Option("--format", help="Default: as --output ends, else table."),
    ] = None,
    output: OutputOption = None,
    headings: Annotated[
        int, typer.Option(min=0, help="How many headings a table lists. JSON has them all.")
    ] = 20,
    allow_training_documents: Annotated[
        bool,
        typer.Option("--allow-training-documents", help="Score what the model was trained on too."),
    ] = False,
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
    """Score a model against the headings that indexers assigned."""
    from citemesh.writers.scores import write_scores

    format_name = format_ or format_for(output, {".json": "json", ".html": "html"})
    store = citemesh.open_warehouse(warehouse)
    trained = chosen_model(model, warehouse, contexts, cited_headings)
    with text_output(output) as stream:
        with shown_progress() as progress:
            evaluation = trained.evaluate(
                paths or store,
                where,
                allow_training_documents,
                read_options(sheet, column),
                progress,
                limit=limit,
                threshold=threshold,
                preset=preset,
                exclude=exclude,
                exclude_subtrees=exclude_subtree,
                exclude_check_tags=exclude_check_tags,
            )
        if format_name == "json":
            print(json.dumps(evaluation.to_dict(), ensure_ascii=False), file=stream)
        elif format_name == "html":
            from citemesh.writers.scores_page import write_scores_page

            write_scores_page(evaluation, stream, headings)
        else:
            write_scores(evaluation, stream, headings)
