import json
from typing import Annotated, Any, Literal

import typer

import citemesh
from citemesh.cli.options import ModelOption, WarehouseOption
from citemesh.writers.plain_text import print_table, printable

_SIGNALS_SHOWN = 12
_MEASURES = ("cut_off", "micro_precision", "micro_recall", "micro_f")


def command(
    model: ModelOption = None,
    warehouse: WarehouseOption = None,
    format_: Annotated[
        Literal["table", "json"], typer.Option("--format", help="JSON has the whole card.")
    ] = "table",
) -> None:
    """Show what a model was trained on, its presets, and how far its scores can be trusted."""
    trained = citemesh.load_model(model, warehouse)
    if format_ == "json":
        print(json.dumps(trained.card, indent=2, ensure_ascii=False))
    else:
        print(trained.path, end="\n\n")
        _print_tables(trained.card)


def _print_tables(card: dict[str, Any]) -> None:
    import polars as pl

    from citemesh.model.held_out import gives_probabilities, held_out_sentences
    from citemesh.scoring.details import KINDS
    from citemesh.writers.scores import meaning_of_scores, reliability_table

    facts = {"trained_at": card["trained_at"], **card["trained_on"]}
    pipeline = card.get("pipeline", {})
    for name in ("own_signals", "own_candidates", "annotators"):
        facts[name] = ", ".join(pipeline.get(name, ())) or None
    facts["encoder"] = pipeline.get("encoder")
    rows = [
        (name.removeprefix("count_").replace("_", " "), str(value))
        for name, value in facts.items()
        if value is not None and name != "text_fingerprint"
    ]
    print_table(["training", "value"], rows)
    print("", *map(printable, held_out_sentences(card)), "", sep="\n")
    usual = {"balanced": {"cut_off": card["cut_off"], **card["held_out"]}}
    presets = [(name, *map(row.get, _MEASURES)) for name, row in (card["presets"] | usual).items()]
    print_table(["preset", "threshold", "precision", "recall", "F"], presets)
    if details := card.get("details"):
        print()
        measured = [
            (
                KINDS[kind],
                entry["held_out"]["count_documents"],
                entry["cut_off"],
                *map(entry["held_out"].get, _MEASURES[1:]),
            )
            for kind, entry in details.items()
        ]
        print_table(
            ["also learned", "documents", "threshold", "precision", "recall", "F"], measured
        )
    if card["reliability"]:
        print(f"\n{meaning_of_scores(gives_probabilities(card))}\n")
        curve = reliability_table(pl.DataFrame(card["reliability"]))
        print_table(curve.columns, curve.rows())
    if importance := card.get("importance"):
        print()
        print_table(["family", "share of the SVMs' weight"], importance["families"].items())
        print()
        # A user's own signals have a dot in their names.
        signals = enumerate(importance["signals"].items())
        shown = [row for place, row in signals if place < _SIGNALS_SHOWN or "." in row[0]]
        print_table(["signal", "share of the ranker's gain"], shown)
