import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="A tour of the warehouse")


@app.cell
def _():
    import altair as alt
    import marimo as mo

    from citemesh.notebook_support import need, notebook_warehouse, shown_errors, table
    from citemesh.writers.charts import BLUE, bars

    return BLUE, alt, bars, mo, need, notebook_warehouse, shown_errors, table


@app.cell
def _(mo):
    mo.md("""
    # A tour of the warehouse

    Everything here is a SQL query that `citemesh sql` or any DuckDB client can run too.
    """)


@app.cell
def _(mo, notebook_warehouse):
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
    mo.hstack(
        [mo.stat(f"{status[name]:,}", name.replace("_", " "), bordered=True) for name in _shown],
        widths="equal",
    )
    return status, warehouse


@app.cell
def _(BLUE, alt, bars, mo, warehouse):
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
        alt.Chart(_years, title="Documents by year", width=340, height=216)
        .mark_bar(color=BLUE)
        .encode(alt.X("year:O", title=None, axis=_axis), alt.Y("documents"))
    )
    mo.hstack(
        [_by_year, bars(_journals, "journal", "documents", "The largest journals")], wrap=True
    )


@app.cell
def _(mo, need, status, warehouse):
    need(
        status["with_headings"], "No document has MeSH headings. `citemesh ingest` PubMed records."
    )
    _topic = warehouse.sql("""
        select name from headings join descriptors using (descriptor_ui)
        group by name order by count_if(is_major) desc, count(*) desc, name limit 1
    """).item()
    heading = mo.ui.text(_topic, label="Heading, by name, entry term or id")
    mo.vstack([mo.md("## A heading and its company"), heading])
    return (heading,)


@app.cell
def _(bars, heading, mo, shown_errors, status, table, warehouse):
    with shown_errors():
        _papers = warehouse.sql(
            "select doc_id, year, title from documents_under(?) order by year desc", [heading.value]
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
            bars(_shares, "name", "share", "Other headings that set them apart", "variable", 600),
            table(_papers, "title", page_size=5),
            mo.md("" if status["mesh_descriptors"] else _without_trees),
        ]
    )


@app.cell
def _(mo):
    word = mo.ui.text("insulin", label="Word or phrase; end it in `*` for any ending")
    mo.vstack([mo.md("## A word in context"), word])
    return (word,)


@app.cell
def _(shown_errors, table, warehouse, word):
    with shown_errors():
        _uses = warehouse.sql(
            """
            select doc_id, trim(text_before) as text_before, found, trim(text_after) as text_after
            from word_in_context(?, width := 48) order by doc_id desc limit 1000
            """,
            [word.value],
        )
    table(
        _uses,
        text_justify_columns={"text_before": "right", "found": "center"},
        column_widths={"text_before": 410, "text_after": 410},
    )


@app.cell
def _(mo):
    _example = """select name, count(*) as documents
    from headings join descriptors using (descriptor_ui)
    group by name order by documents desc limit 100"""
    query = mo.ui.code_editor(_example, language="sql").form(submit_button_label="Run")
    mo.vstack([mo.md("## Your own query"), query])
    return (query,)


@app.cell
def _(mo, query, shown_errors, table, warehouse):
    mo.stop(not query.value)
    with shown_errors():
        _result = warehouse.sql(query.value)
    table(_result)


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
