import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Where a model goes wrong")


@app.cell
def _():
    from dataclasses import replace

    import marimo as mo
    import polars as pl

    from citemesh.notebook_support import (
        evidence_view,
        figures,
        need,
        notebook_model,
        notebook_warehouse,
        shown_errors,
        side_by_side,
        table,
        text,
    )
    from citemesh.writers import charts

    return (
        charts,
        evidence_view,
        figures,
        mo,
        need,
        notebook_model,
        notebook_warehouse,
        pl,
        replace,
        shown_errors,
        side_by_side,
        table,
        text,
    )


@app.cell
def _(mo):
    mo.md("""
    # Where a model goes wrong
    """)


@app.cell
def _(mo, notebook_model, notebook_warehouse):
    warehouse, model = notebook_warehouse(), notebook_model()
    _condition, _split = (model.card["trained_on"][key] for key in ("where", "split"))
    _unseen = f"({_condition}) is not true" if _condition else "false"
    if _split:
        _unseen = f"in_split(doc_id, '{_split.partition(':')[0].lower()}', 'dev')"
    where = mo.ui.text(
        f"abstract is not null and {_unseen}",
        label="Documents that the model has not seen, as a SQL condition",
        full_width=True,
    )
    score_all = mo.ui.checkbox(label="Score them all, and not only a sample of 1,000")
    mo.vstack([where, score_all])
    return model, score_all, warehouse, where


@app.cell
def _(figures, mo, model, need, replace, score_all, shown_errors, text, warehouse, where):
    _condition = where.value.strip() or "true"
    _indexed = f"""select doc_id from documents
        semi join headings using (doc_id) semi join document_sections using (doc_id)
        where ({_condition}
        )"""
    _sample = f"{_indexed} order by text_key, doc_id limit 1000"
    with shown_errors("change the condition above"), mo.status.spinner("Scoring"):
        # The condition may come from a model's card, and `query` runs nothing but one select.
        _count = warehouse.sql("select count(*) from query(?)", [_indexed]).item()
        need(
            _count,
            "No indexed document meets this condition. Change it, load more documents, or train "
            'a model that leaves some unseen: `citemesh train --where "pmid % 5 != 0"`.',
        )
        _scored = _indexed if score_all.value else _sample
        evaluation = model.evaluate(warehouse, f"doc_id in ({_scored})")
    _scores = evaluation.metrics.overall
    _shown = {
        "precision": "micro_precision",
        "recall": "micro_recall",
        "micro-F": "micro_f",
        "first suggestion right": "precision_at_1",
        "headings shortlisted": "shortlist_recall",
    }
    _measured_on = replace(evaluation.measured_on, where=_condition)
    _sampled = (
        f"This is a sample: {_measured_on.count_documents:,} of {_count:,} documents. Its figures "
        "differ a little from those of `citemesh evaluate`, which scores them all."
    )
    mo.vstack(
        [
            *[mo.md(_sampled)] * (_measured_on.count_documents < _count),
            *map(text, _measured_on.sentences()),
            figures(
                {name: f"{_scores[key]:.3f}" for name, key in _shown.items() if key in _scores}
            ),
            mo.md("""
            Precision is the share of the suggestions that the indexers assigned. Recall is the
            share of their headings that were suggested. Micro-F balances the two.
            """),
        ]
    )
    return (evaluation,)


@app.cell
def _(charts, evaluation, side_by_side):
    _question = (
        "Is a score of 0.7 right seven times in ten?"
        if evaluation.scores_are_probabilities
        else "Scores rank, and are not probabilities"
    )
    _titled = {
        "Precision and recall, by threshold": charts.trade_off_chart,
        _question: charts.reliability_chart,
        "Rare and common headings": charts.frequency_chart,
    }
    side_by_side(
        draw(evaluation).properties(title=title, width="container", height=230)
        for title, draw in _titled.items()
    )


@app.cell
def _(charts, evaluation, mo, pl, side_by_side):
    _errors = evaluation.metrics.by_heading.select(
        "name",
        missed=pl.col("count_gold") - pl.col("count_right"),
        wrong=pl.col("count_suggested") - pl.col("count_right"),
    )
    _charts = [
        charts.bars(
            _errors.sort(kind, "name", descending=[True, False]).head(15), "name", kind, title
        )
        for kind, title in (
            ("missed", "Most often missed"),
            ("wrong", "Most often suggested wrongly"),
        )
    ]
    mo.vstack([mo.md("## Headings"), side_by_side(_charts)])


@app.cell
def _(evaluation, mo, table, warehouse):
    _scores = evaluation.metrics.by_document.select("doc_id", "f", "precision", "recall")
    _titles = warehouse.sql(
        "select doc_id, title, pmid as PMID from documents where doc_id in (select unnest(?))",
        [_scores["doc_id"].to_list()],
    )
    documents = table(
        _titles.join(_scores, on="doc_id")
        .sort("f", "doc_id")
        .rename({"f": "F"})
        .cast({"doc_id": str}),
        "title",
        hidden_columns=["doc_id"],
        selection="single",
        initial_selection=[0],
        page_size=6,
    )
    mo.vstack([mo.md("## Documents, worst first\nChoose one to see why."), documents])
    return (documents,)


@app.cell
def _(documents, evaluation, mo, pl, table, text, warehouse):
    mo.stop(documents.value.is_empty())
    doc_id = int(documents.value["doc_id"][0])
    _assigned = warehouse.sql(
        """
        select descriptor_ui, name, true as is_assigned
        from headings join descriptors using (descriptor_ui) where doc_id = ?
        """,
        [doc_id],
    )
    _verdict = (
        pl.when("is_assigned", "is_suggested").then(pl.lit("right"))
        .when("is_suggested").then(pl.lit("wrong"))
        .when(pl.col("rank").is_null()).then(pl.lit("missed, not shortlisted"))
        .otherwise(pl.lit("missed"))
    )  # fmt: skip
    _judged = (
        evaluation.candidates.filter(doc_id=doc_id)
        .join(_assigned, on="descriptor_ui", how="full", coalesce=True)
        .filter(pl.col("is_assigned") | pl.col("is_suggested"))
        .sort("rank", "name_right", nulls_last=True)
        .select(
            verdict=_verdict, heading=pl.coalesce("name", "name_right"), score="score", rank="rank"
        )
    )
    _colours = {"right": "#4a9d7c33", "wrong": "#d6453d33"}

    def _style(row, column, value):
        return {"backgroundColor": _colours.get(value, "#e69f0033")} if column == "verdict" else {}

    mo.vstack(
        [
            text(documents.value["title"][0] or "Untitled", "h3"),
            mo.md("A wrong heading was suggested and not assigned. A missed one is the reverse."),
            table(_judged, pagination=False, style_cell=_style),
        ]
    )
    return (doc_id,)


@app.cell
def _(doc_id, evidence_view, model, shown_errors, warehouse):
    with shown_errors("to see it, start the notebook on a model of that kind"):
        (_batch,) = model.predict_documents(warehouse, f"doc_id = {doc_id}", explain=True)
    evidence_view(_batch.records())


if __name__ == "__main__":
    app.run()
