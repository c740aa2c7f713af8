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
        need,
        notebook_model,
        notebook_warehouse,
        shown_errors,
        table,
    )
    from citemesh.writers import charts

    return (
        charts,
        evidence_view,
        mo,
        need,
        notebook_model,
        notebook_warehouse,
        pl,
        replace,
        shown_errors,
        table,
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
        label="Documents that the model has not seen, as SQL. Up to 1,000 are scored.",
        full_width=True,
    )
    mo.vstack([where])
    return model, warehouse, where


@app.cell
def _(mo, model, need, replace, shown_errors, warehouse, where):
    _sample = f"""doc_id in (
        select doc_id from documents semi join headings using (doc_id)
        where {where.value}
        order by text_key limit 1000
    )"""
    with shown_errors():
        need(
            # The condition may come from a model's card, and `query` runs nothing but one select.
            len(warehouse.sql("from query(?)", [f"select doc_id from documents where {_sample}"])),
            "No indexed document meets this condition. Change it, load more documents, or "
            'keep some back from training: `citemesh train --where "pmid % 5 != 0"`.',
        )
        evaluation = model.evaluate(warehouse, _sample)
    _scores = evaluation.metrics.overall
    _shown = {
        "precision": "micro_precision",
        "recall": "micro_recall",
        "micro-F": "micro_f",
        "right at rank 1, if any can be": "precision_at_1",
        "reach the shortlist": "shortlist_recall",
    }
    _stats = [mo.stat(f"{_scores[key]:.3f}", name, bordered=True) for name, key in _shown.items()]
    _sentences = replace(evaluation.measured_on, where=where.value).sentences()
    mo.vstack([*map(mo.plain_text, _sentences), mo.hstack(_stats, widths="equal")])
    return (evaluation,)


@app.cell
def _(charts, evaluation, mo):
    _question = (
        "Is a score of 0.7 right seven times in ten?"
        if evaluation.scores_are_probabilities
        else "Scores rank, and are not probabilities"
    )
    _titled = {
        "A higher threshold buys precision with recall": charts.trade_off_chart,
        _question: charts.reliability_chart,
        "Rare and common headings": charts.frequency_chart,
    }
    mo.hstack(
        [
            draw(evaluation).properties(title=title, width=230, height=230)
            for title, draw in _titled.items()
        ],
        wrap=True,
    )


@app.cell
def _(charts, evaluation, mo, pl):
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
    mo.vstack([mo.md("## Headings"), mo.hstack(_charts, wrap=True)])


@app.cell
def _(evaluation, mo, table, warehouse):
    _scores = evaluation.metrics.by_document.select("doc_id", "f", "precision", "recall")
    _titles = warehouse.sql(
        "select doc_id, title from documents where doc_id in (select unnest(?))",
        [_scores["doc_id"].to_list()],
    )
    documents = table(
        _scores.join(_titles, on="doc_id").sort("f", "doc_id"),
        "title",
        selection="single",
        initial_selection=[0],
        page_size=6,
    )
    mo.vstack([mo.md("## Documents, worst first\nChoose one to see why."), documents])
    return (documents,)


@app.cell
def _(documents, evaluation, mo, table, warehouse):
    mo.stop(documents.value.is_empty())
    doc_id = documents.value["doc_id"][0]
    _assigned = warehouse.sql(
        """
        select descriptor_ui, name from headings join descriptors using (descriptor_ui)
        where doc_id = ?
        """,
        [doc_id],
    )
    _candidates = evaluation.candidates.filter(doc_id=doc_id).drop("doc_id", "name")
    _found = _assigned.join(_candidates, on="descriptor_ui", how="left").sort(
        "rank", nulls_last=True
    )
    mo.vstack(
        [mo.md("What the indexers assigned. No rank means never shortlisted."), table(_found)]
    )
    return (doc_id,)


@app.cell
def _(doc_id, evidence_view, model, shown_errors, warehouse):
    with shown_errors():
        (_batch,) = model.predict_documents(warehouse, f"doc_id = {doc_id}", explain=True)
    evidence_view(_batch.records())


if __name__ == "__main__":
    app.run()
