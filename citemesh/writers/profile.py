"""A profile of articles: as text, as a page that runs no script, or as a workbook."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import quote

import polars as pl

from citemesh.workflows.profile import Profile
from citemesh.writers.destination import text_output
from citemesh.writers.frames import write_frame
from citemesh.writers.links import concept_link, paper_link
from citemesh.writers.plain_text import print_table, printable

PRINTED_HEADINGS, PAGE_GRID_ARTICLES = 25, 100
_HEADERS = {
    **{"name": "heading", "assigned": "articles", "major": "as major topic"},
    **{"suggested": "suggested for", "exploded": "with narrower"},
    **{"background_share": "other documents", "ui": "id"},
}
_KEY = "* major topic, x assigned, ? suggested by the model, with its score"


def write_profile(profile: Profile, format_name: str, output: Path | None) -> None:
    if output and format_name == "xlsx":
        _write_workbook(profile, output)
    elif format_name == "csv":
        qualifiers = pl.col("qualifiers").list.join("; ")
        write_frame(profile.grid.drop("number").with_columns(qualifiers), "csv", output)
    else:
        with text_output(output) as stream:
            (_write_page if format_name == "html" else _print)(profile, stream)


def _summary(profile: Profile) -> str:
    counts = profile.articles.group_by("status").len().sort("status").iter_rows()
    parts = ", ".join(f"{count:,} {status}" for status, count in counts)
    count = len(profile.articles)
    return f"{count:,} article{'s' * (count != 1)}: {parts}."


def _verdict(profile: Profile) -> str:
    if not profile.search:
        return "These articles have no MeSH heading to search for."
    found_by = profile.articles["found_by"].drop_nulls()
    by_heading, by_words = map(found_by.to_list().count, ("heading", "words"))
    return (
        f"It finds {by_heading + by_words:,} of {len(found_by):,}: {by_heading:,} by a heading, "
        f"and {by_words:,} more by words of the title or abstract."
    )


def _counts(profile: Profile) -> pl.DataFrame:
    counts = profile.headings.select(*_HEADERS).rename(_HEADERS)
    return counts if profile.headings["suggested"].sum() else counts.drop("suggested for")


def _cells(profile: Profile) -> dict[str, dict[int, Mapping[str, Any]]]:
    """The grid by heading, commonest first, and then by the article's number."""
    cells: dict[str, dict[int, Mapping[str, Any]]] = {ui: {} for ui in profile.headings["ui"]}
    for cell in profile.grid.iter_rows(named=True):
        cells[cell["ui"]][cell["number"]] = cell
    return cells


def _suggestions(profile: Profile) -> dict[int, list[str]]:
    suggested = profile.grid.drop_nulls("score").group_by("number", maintain_order=True)
    return dict(suggested.agg("name").iter_rows())


def _print(profile: Profile, stream: TextIO) -> None:
    def say(*lines: str) -> None:
        print("", *map(printable, lines), sep="\n", file=stream)

    print(_summary(profile), file=stream)
    counts = _counts(profile).with_columns(
        pl.col("other documents").map_elements(_percent, pl.String).str.pad_start(15)
    )
    if len(counts):
        say()
        print_table(counts.columns, counts.head(PRINTED_HEADINGS).iter_rows(), stream)
    if len(counts) > PRINTED_HEADINGS:
        more = len(counts) - PRINTED_HEADINGS
        say(f"{more:,} more, and the grid: add -o profile.html or -o profile.xlsx")
    ids = profile.articles["id"]
    if suggested := _suggestions(profile):
        lines = (f"  {ids[number - 1]}  {'; '.join(names)}" for number, names in suggested.items())
        say("Suggested for those that are not indexed:", *lines)
    say(
        *(["A search for PubMed:", f"  {profile.search}"] * bool(profile.search)), _verdict(profile)
    )
    if profile.search and len(profile.missed):
        missed = profile.missed.select("id", "title").iter_rows()
        say("It would miss:", *(f"  {id_}  {title or 'Untitled'}" for id_, title in missed))


def _percent(share: float | None) -> str:
    if share is None:
        return ""
    return "<0.01%" if 0 < share < 0.0001 else f"{share:.2%}"


def _write_page(profile: Profile, stream: TextIO) -> None:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("citemesh.writers"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(concept_link=concept_link, paper_link=paper_link, percent=_percent)
    articles = profile.articles.to_dicts()
    page = environment.get_template("profile.html").generate(
        profile=profile,
        summary=_summary(profile),
        verdict=_verdict(profile),
        pubmed=f"https://pubmed.ncbi.nlm.nih.gov/?term={quote(profile.search)}",
        articles=articles,
        columns=[one for one in articles if one["status"] != "unknown"][:PAGE_GRID_ARTICLES],
        headings=profile.headings.to_dicts(),
        cells=_cells(profile),
        by_article=profile.grid.rows_by_key("number", named=True),
        suggestions=_suggestions(profile),
    )
    stream.writelines(page)


def _write_workbook(profile: Profile, path: Path) -> None:
    from citemesh.writers.sheets import add_sheet, new_workbook, write_text

    with new_workbook(path) as book:
        add_sheet(book, "Headings", _counts(profile), {"other documents": "0.00%"})
        _add_grid(book, profile)
        add_sheet(book, "Articles", profile.articles.rename({"found_by": "found by"}))
        lines = profile.search_lines.rename({"alone": "found by no other line"})
        sheet = add_sheet(book, "Search", lines)
        missed = (f"Missed: {id_} {title}" for id_, title in profile.missed["id", "title"].rows())
        texts = [profile.search, _verdict(profile), *profile.notes, *missed]
        for row, text in enumerate(texts, len(lines) + 2):
            write_text(sheet, row, 0, text)


def _add_grid(book: Any, profile: Profile) -> None:
    from citemesh.writers.sheets import write_text

    sheet, plain = book.add_worksheet("Grid"), {"text_wrap": True, "valign": "top"}
    bold, wrapped = book.add_format(plain | {"bold": True}), book.add_format(plain)
    colours = {"*": "#9cc2ee", "x": "#e1ecf9", "?": "#fff3c4"}
    fills = {mark: book.add_format(plain | {"bg_color": fill}) for mark, fill in colours.items()}
    sheet.set_column(0, 0, 40)
    sheet.set_column(1, len(profile.articles), 22)
    sheet.freeze_panes(2, 1)
    sheet.set_row(1, 78)
    for row, (corner, name, style) in enumerate(
        [("heading", "id", bold), (_KEY, "title", wrapped)]
    ):
        write_text(sheet, row, 0, corner, style)
        for column, text in enumerate(profile.articles[name], 1):
            write_text(sheet, row, column, text or "", style)
    names = profile.headings["name"]
    for row, (name, cells) in enumerate(zip(names, _cells(profile).values(), strict=True), 2):
        write_text(sheet, row, 0, name, wrapped)
        for number, cell in cells.items():
            mark = "?" if cell["score"] is not None else "*" if cell["major"] else "x"
            detail = f"{cell['score']:.2f}" if mark == "?" else "; ".join(cell["qualifiers"])
            write_text(sheet, row, number, f"{mark} {detail}".strip(), fills[mark])
