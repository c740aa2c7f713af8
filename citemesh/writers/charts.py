"""Altair charts that the evaluation report and the notebooks share."""

from typing import Any

import altair as alt
import polars as pl

from citemesh.workflows.evaluate import Evaluation

BLUE, GREY = "#1f5fa8", "#8a94a3"
_COLOURS = alt.Scale(range=[BLUE, "#e69f00", "#4a9d7c"])
_LEGEND = alt.Legend(orient="bottom", title=None)
_STACKED = alt.Legend(orient="bottom", direction="vertical", title=None)
_LABELS = alt.Axis(labelLimit=alt.ExprRef("min(240, 0.45 * containerSize()[0])"))
_UNIT = alt.Scale(domain=[0, 1])


def bars(
    frame: pl.DataFrame,
    label: str,
    value: str,
    title: str = "",
    colour: str | None = None,
) -> alt.Chart:
    """Horizontal bars in the frame's own order, as wide as the page lets them be.

    Those of one label stand side by side. The values of an Enum keep their colours,
    whichever of them the frame holds.
    """
    extra: dict[str, Any] = {}
    if colour:
        scale = _COLOURS.copy()
        if isinstance(kinds := frame.schema[colour], pl.Enum):
            scale.domain = list(kinds.categories)
        extra["color"] = alt.Color(colour, type="nominal", sort=None, scale=scale, legend=_STACKED)
        if frame[label].is_duplicated().any():
            extra["yOffset"] = alt.YOffset(colour, sort=None)
    height = alt.Step(10 if "yOffset" in extra else 18)
    ticks = alt.Axis(tickMinStep=1, format=",d") if frame[value].dtype.is_integer() else alt.Axis()
    return (
        alt.Chart(
            frame,
            title=alt.Title(title, anchor="start", frame="bounds"),
            width="container",
            height=height,
        )
        .mark_bar(color=BLUE)
        .encode(
            alt.X(value, title=value.replace("_", " "), axis=ticks),
            alt.Y(label, type="nominal", sort=None, title=None, axis=_LABELS),
            tooltip=frame.columns,
            **extra,
        )
    )


def reliability_chart(evaluation: Evaluation) -> alt.LayerChart | alt.FacetChart:
    """Probabilities should follow the dashed line. Other scores get none."""
    curve = alt.Chart(evaluation.reliability, width=320, height=320).encode(
        alt.X("mean_score", title="score", scale=_UNIT),
        alt.Y("share_right", title="share that indexers assigned", scale=_UNIT),
    )
    lines = [curve.mark_line(color=BLUE, point={"color": BLUE})]
    if evaluation.scores_are_probabilities:
        ideal = pl.DataFrame({"mean_score": [0.0, 1.0], "share_right": [0.0, 1.0]})
        lines.insert(0, curve.properties(data=ideal).mark_line(color=GREY, strokeDash=[4, 4]))
    return alt.layer(*lines)


def trade_off_chart(evaluation: Evaluation) -> alt.Chart:
    return (
        alt.Chart(evaluation.by_threshold.unpivot(index="threshold"), width=420, height=320)
        .mark_line()
        .encode(
            alt.X("threshold", scale=_UNIT),
            alt.Y("value", title="micro average", scale=_UNIT),
            alt.Color("variable", sort=None, scale=_COLOURS, legend=_LEGEND),
        )
    )


def frequency_chart(evaluation: Evaluation) -> alt.Chart:
    scores = evaluation.by_frequency.unpivot(["precision", "recall", "f"], index="frequency")
    title = "training documents with the heading"
    return (
        alt.Chart(scores, width=420, height=240)
        .mark_bar()
        .encode(
            alt.X("frequency", title=title, sort=None, axis=alt.Axis(labelAngle=0)),
            alt.XOffset("variable", sort=None),
            alt.Y("value", title="micro average", scale=_UNIT),
            alt.Color("variable", sort=None, scale=_COLOURS, legend=_LEGEND),
        )
    )
