import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Write a feature and test it")


@app.cell
def _():
    import tempfile
    from dataclasses import replace
    from pathlib import Path

    import marimo as mo
    import polars as pl

    from citemesh.notebook_support import need, notebook_warehouse, shown_errors, table
    from citemesh.writers.charts import bars

    return (
        Path,
        bars,
        mo,
        need,
        notebook_warehouse,
        pl,
        replace,
        shown_errors,
        table,
        tempfile,
    )


@app.cell
def _(mo):
    mo.md("""
    # Write a feature and test it

    A feature family is a query that yields `doc_id`, `feature` and `value`. It can read
    `documents`, `tokens`, `descriptor_matches` and the other views of the text, never the headings.
    """)


@app.cell
def _(mo, need, notebook_warehouse):
    warehouse = notebook_warehouse()
    need(
        warehouse.status()["with_headings"] >= 100,
        "This needs 100 documents with MeSH headings. `citemesh ingest` PubMed records.",
    )
    _example = """-- How title words end: -itis, -oma, -ectomy.
    select doc_id, right(term, 4) as feature, 1 as value
    from tokens
    where part = 'title' and length(term) > 6"""
    query = mo.ui.code_editor(_example, language="sql", debounce=True)
    mo.vstack([query])
    return query, warehouse


@app.cell
def _(Path, bars, mo, pl, query, shown_errors, tempfile, warehouse):
    # The folder lasts as long as this cell's result.
    folder = tempfile.TemporaryDirectory(prefix="citemesh-")
    family = Path(folder.name, "my_feature.sql")
    family.write_text(query.value, "utf-8")
    sample = """doc_id in (
        select doc_id from documents semi join headings using (doc_id)
        order by abstract is null, text_key, doc_id limit 6000
    )"""
    with shown_errors():
        _found = warehouse.features(family, sample)
    _is_set = _found.matrix != 0
    _counts = _found.columns.select("feature", documents=pl.Series(_is_set.sum(axis=0)))
    _figures = {
        "documents sampled": f"{len(_found.doc_ids):,}",
        "have a value": f"{(_is_set.sum(axis=1) > 0).mean():.0%}",
        "distinct features": f"{len(_counts):,}",
    }
    _commonest = _counts.sort("documents", descending=True).head(12)
    _stats = [mo.stat(value, label, bordered=True) for label, value in _figures.items()]
    _chart = bars(_commonest, "feature", "documents", "The commonest features", width=600)
    mo.vstack([mo.hstack(_stats, widths="equal"), _chart])
    return family, folder, sample


@app.cell
def _(mo):
    baseline = mo.ui.text("unigrams", label="Baseline families")
    top = mo.ui.number(2, 200, value=30, label="Commonest headings")
    start = mo.ui.run_button(label="Train and compare")
    mo.vstack(
        [
            mo.md("""
            ## Does it help?

            One SVM per heading learns from three quarters of the sample, with and without your
            feature. The other quarter judges both.
            """),
            mo.hstack([baseline, top, start], justify="start", gap=2),
        ]
    )
    return baseline, start, top


@app.cell
def _(
    Path,
    bars,
    baseline,
    family,
    folder,
    mo,
    query,
    replace,
    sample,
    shown_errors,
    start,
    table,
    top,
    warehouse,
):
    mo.stop(not start.value and mo.app_meta().mode != "script")
    _families = baseline.value.split(",")
    with shown_errors(), mo.status.spinner("Training"):
        _models = [
            warehouse.train(
                f"{sample} and text_key % 4 != 0",
                Path(folder.name, name),
                features=features,
                learner="svm",
                top=top.value,
            )
            for name, features in (("baseline", _families), ("with-yours", [*_families, family]))
        ]
        _comparison = warehouse.compare(*_models, f"{sample} and text_key % 4 = 0")
    _measured_on = replace(_comparison.measured_on, where=None, kind="documents of the sample")
    _moved = _comparison.by_heading.head(15).select("name", "errors_saved")
    mo.vstack(
        [
            mo.callout(mo.plain_text(_comparison.verdict)),
            *map(mo.plain_text, _measured_on.sentences()),
            table(_comparison.scores.rename({"f": "micro-F"})),
            bars(
                _moved.sort("errors_saved", descending=True),
                "name",
                "errors_saved",
                "The headings that moved most",
                width=600,
            ),
            mo.md("To use it: `citemesh train --features default,my_feature.sql`"),
            mo.download(query.value.encode(), "my_feature.sql", label="Save the query").left(),
        ]
    )


if __name__ == "__main__":
    app.run()
