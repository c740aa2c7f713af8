import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import citemesh
from citemesh import locations
from citemesh.cli.options import (
    ColumnOption,
    ModelOption,
    SheetOption,
    WarehouseOption,
    WhereOption,
    read_options,
)
from citemesh.cli.terminal import counted, shown_progress
from citemesh.writers.plain_text import print_table

if TYPE_CHECKING:
    from citemesh.evaluation import Evaluation


def command(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Labelled files. Default: the warehouse.")
    ] = None,
    where: WhereOption = None,
    model: ModelOption = None,
    warehouse: WarehouseOption = None,
    format_: Annotated[Literal["table", "json"], typer.Option("--format")] = "table",
    headings: Annotated[
        int, typer.Option(min=0, help="How many headings the table lists. JSON has them all.")
    ] = 20,
    allow_training_documents: Annotated[
        bool,
        typer.Option("--allow-training-documents", help="Score what the model was trained on too."),
    ] = False,
    sheet: SheetOption = None,
    column: ColumnOption = None,
) -> None:
    """Score a model against the headings that indexers assigned."""
    trained = citemesh.load_model(locations.model_path(model, warehouse))
    source = paths or citemesh.open_warehouse(warehouse)
    with shown_progress() as progress:
        options = read_options(sheet, column)
        evaluation = trained.evaluate(source, where, allow_training_documents, options, progress)
    if format_ == "json":
        print(json.dumps(evaluation.to_dict(), ensure_ascii=False))
    else:
        _print_tables(evaluation, headings)


def _print_tables(evaluation: "Evaluation", count_headings: int) -> None:
    overall = evaluation.metrics.overall
    print(counted(int(overall["count_documents"]), "document"), end="\n\n")
    rows = [(average, *_scores(overall, average)) for average in ("micro", "macro", "document")]
    if list(evaluation.by_indexing) != ["human"]:
        rows += [
            (f"micro, {scores['count_documents']:,} {group}-indexed", *_scores(scores, "micro"))
            for group, scores in evaluation.by_indexing.items()
        ]
    print_table(["average", "precision", "recall", "F"], rows)
    print()
    ranking = [
        "precision_at_1",
        "precision_at_5",
        "precision_at_10",
        "ndcg_at_10",
        "shortlist_recall",
    ]
    print_table(
        ["P@1", "P@5", "P@10", "nDCG@10", "shortlist recall"], [[overall[name] for name in ranking]]
    )
    if count_headings:
        print()
        header = ["id", "heading", "gold", "suggested", "right", "precision", "recall", "F"]
        print_table(header, evaluation.metrics.by_heading.head(count_headings).rows())


def _scores(scores: dict[str, float], average: str) -> list[float]:
    return [scores[f"{average}_{measure}"] for measure in ("precision", "recall", "f")]
