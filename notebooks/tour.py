import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="A tour of the warehouse")


@app.cell
def _():
    import altair as alt
    import marimo as mo

    from citemesh.notebook_support import (
        figures,
        first_of,
        need,
        notebook_warehouse,
        shown_errors,
        side_by_side,
        table,
        text,
    )
    from citemesh.writers.charts import BLUE, bars

    return (
        BLUE,
        alt,
        bars,
        figures,
        first_of,
        mo,
        need,
        notebook_warehouse,
        shown_errors,
        side_by_side,
        table,
        text,
    )


@app.cell
def _(mo):
    mo.md("""
    # A tour of the warehouse

    Everything here is a SQL query that `citemesh sql` or any DuckDB client can run too.
    """)


@app.cell
def _(figures, notebook_warehouse):
    warehouse = notebook_warehouse()
    status = warehouse.status()
    _shown = [
        "documents",
        "with_abstract",
        "with_full_text",
        "with_headings",
        "tokens",
        "citations",
    ]
    figures({name.replace("_", " "): f"{status[name]:,}" for name in _shown})
    return status, warehouse


@app.cell
def _(BLUE, alt, bars, side_by_side, warehouse):
    _years = warehouse.sql("""
        select year, count(doc_id) as documents
        from (select unnest(range(min(year), max(year) + 1)) as year from documents)
        left join documents using (year) group by year
    """)
    _journals = warehouse.sql("""
        select mode(journal) as journal, count(*) as documents from documents
        where journal is distinct from journal_id and journal is not null
        group by lower(journal) order by documents desc, 1 limit 12
    """)
    _axis = alt.Axis(labelOverlap=True, labelAngle=0, labelSeparation=8, ticks=False)
    _by_year = (
        alt.Chart(_years, title="Documents by year", width="container", height=216)
        .mark_bar(color=BLUE)
        .encode(alt.X("year:O", title=None, axis=_axis), alt.Y("documents"))
    )
    side_by_side([_by_year, bars(_journals, "journal", "documents", "The largest journals")])


@app.cell
def _(mo, need, status, warehouse):
    need(
        status["with_headings"], "No document has MeSH headings. `citemesh ingest` PubMed records."
    )
    _topic = warehouse.sql("""
        select name from headings join descriptors using (descriptor_ui)
        group by name order by count_if(is_major) desc, count(*) desc, name limit 1
    """).item()
    heading = mo.ui.text(_topic, label="Heading, by name, entry term or id", full_width=True)
    mo.vstack([mo.md("## A heading, and those that go with it"), heading])
    return (heading,)


@app.cell
def _(bars, heading, mo, need, shown_errors, status, table, warehouse):
    need(heading.value.strip(), "Type a heading.")
    with shown_errors():
        _papers = warehouse.sql(
            "select doc_id, title, year, pmid as PMID from documents_under(?) order by 3 desc, 1",
            [heading.value],
        )
        _profile = warehouse.sql(
            """
            from mesh_profile($1::bigint[]) where descriptor_ui not in (
                select ancestor_ui from heading_ancestors where descriptor_ui = heading_id($2)
                union select descriptor_ui from subtree($2)
            ) order by share * ln(lift) desc
            """,
            [_papers["doc_id"].to_list(), heading.value],
        )
    _without_trees = "*Narrower headings count only once MeSH is loaded: `citemesh fetch mesh`.*"
    _company = _profile.head(15).rename(
        {"share": "its documents", "background_share": "all documents"}
    )
    _shares = _company.unpivot(["its documents", "all documents"], index="name", value_name="share")
    mo.vstack(
        [
            mo.md(f"{len(_papers):,} documents carry it or a heading under it."),
            bars(_shares, "name", "share", "Other headings that set them apart", "variable"),
            table(_papers.drop("doc_id"), "title", page_size=5),
            mo.md("" if status["mesh_descriptors"] else _without_trees),
        ]
    )


@app.cell
def _(mo):
    word = mo.ui.text(
        "insulin", label="Word or phrase; end it in `*` for any ending", full_width=True
    )
    mo.vstack([mo.md("## A word in context"), word])
    return (word,)


@app.cell
def _(first_of, mo, need, shown_errors, table, text, warehouse, word):
    need(word.value.strip(" *"), "Type a word.")
    with shown_errors():
        _uses = warehouse.sql(
            """
            select
                trim(text_before) as "before", found, trim(text_after) as "after", pmid as PMID,
                count(*) over () as total
            from word_in_context(?, width := 44) join documents using (doc_id)
            order by doc_id desc, paragraph_id limit 5000
            """,
            [word.value],
        )
    need(len(_uses), "No document uses it.")
    mo.vstack(
        [
            text(first_of(len(_uses), _uses["total"][0], "use") + "."),
            table(_uses.drop("total"), text_justify_columns={"before": "right", "found": "center"}),
        ]
    )


@app.cell
def _(mo):
    _example = """select name, count(*) as documents
    from headings join descriptors using (descriptor_ui)
    group by name order by documents desc limit 100"""
    # Not a form, which does nothing when the same query is run again.
    asked, ask = mo.state("")
    query = mo.ui.code_editor(_example, language="sql")
    run = mo.ui.button(label="Run", on_click=lambda _: ask(query.value))
    mo.vstack([mo.md("## Your own query"), query, run])
    return (asked,)


@app.cell
def _(asked, mo, shown_errors, table, warehouse):
    mo.stop(not asked().strip())
    with shown_errors("ask for less"):
        _result = warehouse.sql(asked())
    table(_result) if len(_result) else mo.md("The query gives no rows.")


@app.cell
def _(mo, table, warehouse):
    _relations = warehouse.sql("""
        select view_name as relation, comment from duckdb_views() where comment is not null
        union select table_name, comment from duckdb_tables() where comment is not null
        order by relation
    """)
    mo.vstack([mo.md("## What there is to query"), table(_relations, "comment")])


if __name__ == "__main__":
    app.run()
