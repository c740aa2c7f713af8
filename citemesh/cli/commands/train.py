from typing import Annotated

import typer

import citemesh
from citemesh.cli.options import (
    CandidatesOption,
    ModelOption,
    SignalsOption,
    WarehouseOption,
    WhereOption,
)
from citemesh.cli.terminal import counted, shown_progress
from citemesh.per_heading.settings import LEARNERS
from citemesh.writers.plain_text import printable


def command(
    where: WhereOption = None,
    model: ModelOption = None,
    split: Annotated[
        str | None, typer.Option(metavar="NAME", help="Train on the train part of this split.")
    ] = None,
    features: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B",
            help="Families from `citemesh features`, your own views or .sql files, and `default` "
            "for the default model's. Each may end in :tiab, :tf or :binary.",
        ),
    ] = None,
    learner: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help=f"Train one classifier per heading, not the default model: {', '.join(LEARNERS)}.",
        ),
    ] = None,
    top: Annotated[
        int | None,
        typer.Option(metavar="N", help="With --learner: the N most frequent headings (50)."),
    ] = None,
    heading: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="With --learner: this heading or id. Repeat it."),
    ] = None,
    fast: Annotated[
        bool, typer.Option("--fast", help="A quicker default model, a little less accurate.")
    ] = False,
    descriptors_only: Annotated[
        bool,
        typer.Option(
            "--descriptors-only",
            help="Learn no major topics, qualifiers, publication types or supplementary concepts.",
        ),
    ] = False,
    from_scratch: Annotated[
        bool,
        typer.Option("--from-scratch", help="Train anew, even if only a few documents are new."),
    ] = False,
    cited_headings: Annotated[
        bool,
        typer.Option(
            "--cited-headings",
            help="Also learn from the headings of cited papers that were loaded without text.",
        ),
    ] = False,
    vocabulary: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Which to learn, if the labels come from several."),
    ] = None,
    signals: SignalsOption = None,
    candidates: CandidatesOption = None,
    embeddings: Annotated[
        str | None,
        typer.Option(
            metavar="[MODEL]",
            help="Also use a sentence encoder: a small general one, or this folder or model on "
            "Hugging Face. It needs the extra `embeddings`.",
        ),
    ] = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Train a model on the labelled documents, and print its held-out scores."""
    with shown_progress() as progress:
        trained = citemesh.open_warehouse(warehouse).train(
            where,
            model,
            progress=progress,
            split=split,
            features=",".join(features) if features else None,
            learner=learner,
            top=top,
            headings=heading or (),
            fast=fast,
            descriptors_only=descriptors_only,
            from_scratch=from_scratch,
            cited_headings=cited_headings,
            vocabulary=vocabulary,
            signals=signals or (),
            candidates=candidates or (),
            embeddings=embeddings or embeddings is not None,
        )
    print_card(trained)


def print_card(trained: citemesh.TrainedModel) -> None:
    from citemesh.model.held_out import details_sentences, held_out_sentences

    card = trained.card
    corpus, held_out = card["trained_on"], card["held_out"]
    years = f" of {corpus['first_year']}-{corpus['last_year']}" if corpus["first_year"] else ""
    headings = counted(card.get("count_headings", corpus["count_descriptors"]), "heading")
    if (vocabulary := corpus.get("vocabulary", "MeSH")) != "MeSH":
        headings += f" from the vocabulary `{vocabulary}`"
    if "count_features" in card:
        sizes = ", ".join(f"{label} ({size:,})" for label, size in card["count_features"].items())
        headings += f": {card['learner']} on {sizes}"
    print(
        f"Trained on {counted(corpus['count_documents'], 'document')}{years} with {headings}.\n"
        f"Held-out estimate: micro-F {held_out['micro_f']:.3f}, "
        f"precision {held_out['micro_precision']:.3f}, "
        f"recall {held_out['micro_recall']:.3f}; cut-off {card['cut_off']:.2f}.",
        *map(printable, held_out_sentences(card)),
        *details_sentences(card),
        f"Saved to {trained.path}",
        sep="\n",
    )
