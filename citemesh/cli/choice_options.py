"""The options by which `predict` and `evaluate` choose among candidates."""

from typing import Annotated, Literal

import typer

LimitOption = Annotated[
    int | None, typer.Option("--limit", metavar="N", help="At most this many headings a document.")
]
ThresholdOption = Annotated[
    float | None,
    typer.Option(
        "--threshold",
        metavar="SCORE",
        help="The lowest score to suggest, from 0 to 1. Default: the model's own cut-off.",
    ),
]
PresetOption = Annotated[
    Literal["precision", "balanced", "recall"] | None,
    typer.Option("--preset", help="Fewer and surer headings, or more. See `citemesh card`."),
]
ExcludeOption = Annotated[
    list[str] | None,
    typer.Option(
        "--exclude", metavar="HEADING", help="Leave out a heading, by id or name. Repeat for more."
    ),
]
ExcludeSubtreeOption = Annotated[
    list[str] | None,
    typer.Option(
        "--exclude-subtree",
        metavar="HEADING",
        help="Leave out a heading or tree number, such as Z01, and all under it. Repeat for more.",
    ),
]
ExcludeCheckTagsOption = Annotated[
    bool,
    typer.Option("--exclude-check-tags", help="Leave out Humans, Female, Adult and their like."),
]
