"""A report as one HTML page that needs no network and runs no script."""

from typing import Any

import jinja2
import vl_convert
from markupsafe import Markup

from citemesh.writers.report import Report, Table


def render(report: Report) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("citemesh.writers"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(svg=svg, grid=_grid, shown=_shown)
    return environment.get_template("report.html").render(report=report)


def svg(chart: Any) -> Markup:
    """An Altair chart, drawn here and now. Vega escapes the text in it."""
    import altair

    with altair.data_transformers.enable("default", max_rows=None):
        return Markup(vl_convert.vegalite_to_svg(chart.to_dict(), allowed_base_urls=[]))


def _grid(table: Table) -> dict[str, Any]:
    has_published = dict.fromkeys((cell.column for cell in table.cells), False)
    rows: dict[str, dict[str, Any]] = {}
    for cell in table.cells:
        has_published[cell.column] |= cell.published is not None
        rows.setdefault(cell.row, {})[cell.column] = cell
    reasons = list(dict.fromkeys(cell.reason for cell in table.cells if cell.reason))
    return {"columns": has_published, "rows": rows, "reasons": reasons}


def _shown(value: Any, specification: str | None = None) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    return format(value, specification or ("," if isinstance(value, int) else ".3f"))
