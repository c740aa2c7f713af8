"""The paper's section 4: what the words of citation contexts are like."""

import altair as alt
import polars as pl

from citemesh.experiments.cells import Cells
from citemesh.experiments.papers.citation_contexts import published
from citemesh.experiments.papers.citation_contexts.corpus import Corpus
from citemesh.experiments.papers.citation_contexts.features import Features
from citemesh.writers.report import Block, Cell, Figure, Listing, Table

_NO_THESAURUS = "the warehouse has no thesaurus; ingest MeSH or UMLS."
_TARGET_GROUPS = {"all targets": None, "targets with a body": True, "targets without": False}
_MOST_POINTS = 3000


def corpus_table(corpus: Corpus) -> Table:
    contexts, words = corpus.documents.select("count_contexts", "count_context_words").sum().row(0)
    count = len(corpus.doc_ids)
    rows = [
        ("Targets", count, published.COUNT_TARGETS, ","),
        ("Targets with a body", corpus.count_bodies, published.COUNT_TARGETS, ","),
        ("Held-out targets", int(corpus.is_held_out.sum()), None, ","),
        ("Contexts", contexts, published.COUNT_CONTEXTS, ","),
        ("Contexts per target", contexts / count, published.CONTEXTS_PER_TARGET, ".2f"),
        ("Words per context", words / contexts, published.WORDS_PER_CONTEXT, ".1f"),
    ]
    return Table(
        "corpus",
        "The corpus",
        [Cell(row, "Count", ours, theirs, format=shape) for row, ours, theirs, shape in rows],
        note="A target is a labelled document that a full text in the warehouse cites. "
        "Words include stop words here.",
    )


def table_1(corpus: Corpus) -> Listing:
    columns = ["published_heading", "published_development", "published_held_out"]
    theirs = pl.DataFrame(published.TABLE_1, columns, orient="row").with_row_index("rank", 1)
    ours = corpus.classes.with_row_index("rank", 1).select(
        "rank",
        pl.col("name").alias("heading"),
        (pl.col("development") + pl.col("held_out")).alias("total"),
        "development",
        "held_out",
    )
    return Listing(
        "table_1",
        "Table 1. The classes",
        ours.join(theirs, on="rank", how="left").sort("rank"),
        "The most frequent headings of the development set, and their numbers of documents.",
    )


def _profile_cells(
    row: str, found: pl.DataFrame, theirs: tuple[float, ...] | None, has_thesaurus: bool
) -> list[Cell]:
    count, novel, synonyms, hypernyms = found.drop("section").row(0) if len(found) else (0,) * 4
    figures = theirs or (None,) * 4
    cells = [Cell(row, "Distinct terms", count, figures[0], format=",")]
    shares = {"New": (novel, count), "Synonyms": (synonyms, novel), "Hypernyms": (hypernyms, novel)}
    for (column, (part, whole)), figure in zip(shares.items(), figures[1:], strict=True):
        reason = "" if whole else "there is no such term."
        reason = reason if has_thesaurus or column == "New" else _NO_THESAURUS
        share = None if reason else part / whole
        cells.append(Cell(row, column, share, figure, reason=reason, format=".1%"))
    return cells


def _profile(cells: Cells, features: Features, is_random: bool, body: bool | None) -> pl.DataFrame:
    return cells.get(("profile", is_random, body), lambda: features.profile(is_random, body))


def table_2(cells: Cells, features: Features) -> Table:
    rows = {}
    for source in ("Random", "Real"):
        for group, has_body in _TARGET_GROUPS.items():
            found = _profile(cells, features, source == "Random", has_body).filter(section="all")
            theirs = published.TABLE_2[source] if has_body else None
            row = f"{source} citations, {group}"
            rows[group, source] = _profile_cells(row, found, theirs, features.has_thesaurus)
    return Table(
        "table_2",
        "Table 2. Terms of real and random citations",
        [
            cell
            for group in _TARGET_GROUPS
            for side in ("Real", "Random")
            for cell in rows[group, side]
        ],
        note="The random control gives each target the contexts of another. Synonyms and hypernyms "
        "are shares of the new terms. Every published target had a body.",
    )


def table_3(cells: Cells, features: Features) -> Table:
    profile = _profile(cells, features, False, None)
    weights = cells.get("section weights", features.section_weights)
    table = []
    for section in [*published.TABLE_3, "other"]:
        row, theirs = section.capitalize(), published.TABLE_3.get(section)
        table += _profile_cells(
            row, profile.filter(section=section), theirs, features.has_thesaurus
        )
        weight = weights.filter(section=section).select("weight", "published_weight").rows()
        table.append(Cell(row, "Weight", *(weight[0] if weight else (0.0, 0.0))))
    return Table("table_3", "Table 3. Terms by citing section", table, "Section")


def entropy_blocks(cells: Cells, features: Features) -> list[Block]:
    quality = cells.get("term quality", features.term_quality)
    theirs = pl.DataFrame(published.TABLE_4, ["published_term", "published_entropy"], orient="row")
    lowest = (
        quality.head(len(theirs))
        .drop("mean_section_weight", "mean_distance")
        .rename({"count_classes": "classes", "count_documents": "documents"})
    )
    cited = quality.drop_nulls("mean_distance")
    return [
        Listing(
            "table_4",
            "Table 4. The terms of lowest entropy",
            lowest.hstack(theirs.head(len(lowest))),
            "Among the words of at least 1% of the development documents that have a class.",
        ),
        _scatter(3, cited, "mean_section_weight", published.SECTION_CORRELATION),
        _scatter(4, cited, "mean_distance", published.DISTANCE_CORRELATION),
        Table(
            "correlations",
            "Correlation with entropy",
            [
                _correlation(cited, "mean_section_weight", published.SECTION_CORRELATION),
                _correlation(cited, "mean_distance", published.DISTANCE_CORRELATION),
            ],
        ),
    ]


def _correlation(terms: pl.DataFrame, column: str, theirs: float) -> Cell:
    row = column.replace("_", " ").capitalize()
    if min(terms[column].round(9).n_unique(), terms["entropy"].round(9).n_unique()) < 2:
        return Cell(row, "Pearson's r", None, theirs, reason="the terms do not vary.", format=".2f")
    measured = terms.select(pl.corr(column, "entropy")).item()
    return Cell(row, "Pearson's r", measured, theirs, format=".2f")


def _scatter(number: int, terms: pl.DataFrame, column: str, theirs: float) -> Figure:
    frame = terms.select("term", column, "entropy")
    cell = _correlation(frame, column, theirs)
    name, title = f"figure_{number}", f"Figure {number}. Entropy and {cell.row.lower()}"
    if cell.reason:
        return Figure(name, title, None, frame, f"Not measured: {cell.reason}")
    shown = frame.sort("term").gather_every(-(-len(frame) // _MOST_POINTS)).drop("term")
    axes = alt.Chart(shown, width=620, height=320).encode(
        alt.X(f"{column}:Q", title=cell.row), alt.Y("entropy:Q", title="Class entropy")
    )
    trend = axes.transform_regression(column, "entropy").mark_line(color="#c2571a")
    note = (
        f"{len(shown):,} of the {len(frame):,} words that both contexts and 1% of the development "
        f"documents use. r = {cell.measured:.2f}; published {theirs:.2f}."
    )
    chart = axes.mark_circle(size=14, opacity=0.35, color="#1f5fa8", aria=False) + trend
    return Figure(name, title, chart, frame, note)
