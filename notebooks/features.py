import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Write a feature and test it")


@app.cell
def _():
    import contextlib
    import tempfile
    from dataclasses import replace
    from pathlib import Path

    import marimo as mo
    import polars as pl

    from citemesh.notebook_support import (
        figures,
        need,
        notebook_warehouse,
        shown_errors,
        table,
        text,
        try_per_heading,
    )
    from citemesh.writers.charts import bars

    return (
        Path,
        bars,
        contextlib,
        figures,
        mo,
        need,
        notebook_warehouse,
        pl,
        replace,
        shown_errors,
        table,
        tempfile,
        text,
        try_per_heading,
    )


@app.cell
def _(mo):
    mo.md("""
    # Write a feature and test it

    A feature family is a query that yields `doc_id`, `feature` and `value`. A signal yields
    `doc_id`, `descriptor_ui` and `value` for the rows of `candidates`, and helps to rank them.
    Both can read `documents`, `tokens`, `descriptor_matches` and the other views of the text,
    never the headings.
    """)


@app.cell
def _(mo, need, notebook_warehouse, tempfile):
    warehouse = notebook_warehouse()
    need(
        warehouse.status()["with_headings"] >= 100,
        "This needs 100 documents with MeSH headings. `citemesh ingest` PubMed records.",
    )
    _kinds = {
        "A feature of the default model": "feature",
        "A signal of the default model": "signal",
        "A feature of one SVM per heading, which is quicker to try": "svm",
    }
    kind = mo.ui.radio(_kinds, next(iter(_kinds)))
    folder = tempfile.TemporaryDirectory(prefix="citemesh-")  # It lasts as long as the page.
    sample = """doc_id in (
        select doc_id from documents semi join headings using (doc_id)
        order by abstract is null, text_key, doc_id limit 6000
    )"""
    mo.vstack([kind])
    return folder, kind, sample, warehouse


@app.cell
def _(kind, mo, warehouse):
    _feature = """-- How title words end: -itis, -oma, -ectomy.
    select doc_id, right(term, 4) as feature, 1 as value
    from tokens
    where part = 'title' and length(term) > 6"""
    _signal = """-- Whether the end of the abstract names the heading.
    select doc_id, descriptor_ui, contains(lower(right(abstract, 200)), lower(name)) as value
    from candidates join documents using (doc_id) join descriptors using (descriptor_ui)"""
    _name, _example = ("my_signal", _signal) if kind.value == "signal" else ("my_feature", _feature)
    kept = warehouse.path.parent.absolute() / "my-notebooks" / f"{_name}.sql"
    _last = kept.read_text("utf-8") if kept.exists() else ""
    query = mo.ui.code_editor(_last if _last.strip() else _example, language="sql", debounce=True)
    mo.vstack([query])
    return kept, query


@app.cell
def _(Path, contextlib, folder, kept, query, text):
    file = Path(folder.name, kept.name)
    file.write_text(query.value, "utf-8")
    _fate = "cannot be kept"
    with contextlib.suppress(OSError):  # A shared warehouse's folder may be closed to its readers.
        kept.parent.mkdir(exist_ok=True)
        kept.write_text(query.value, "utf-8")
        _fate = "is kept"
    text(f"Your query {_fate} in {kept}")
    return (file,)


@app.cell
def _(bars, figures, file, kind, mo, pl, sample, shown_errors, warehouse):
    mo.stop(kind.value == "signal")
    with shown_errors("change the query"):
        _found = warehouse.features(file, sample)
    _is_set = _found.matrix != 0
    _counts = _found.columns.select("feature", documents=pl.Series(_is_set.sum(axis=0)))
    _figures = {
        "documents sampled": f"{len(_found.doc_ids):,}",
        "have a value": f"{(_is_set.sum(axis=1) > 0).mean():.0%}",
        "distinct features": f"{len(_counts):,}",
    }
    _commonest = _counts.sort("documents", descending=True).head(12)
    mo.vstack(
        [figures(_figures), bars(_commonest, "feature", "documents", "The commonest features")]
    )


@app.cell
def _(kind, mo):
    baseline = mo.ui.text("unigrams", label="Baseline families")
    top = mo.ui.number(2, 200, value=30, label="Commonest headings")
    start = mo.ui.run_button(label="Train and compare")
    mo.vstack(
        [
            mo.md("""
            ## Does it help?

            A model learns from three quarters of a sample, with and without your query. The other
            quarter judges both. Neither model is kept, nor listed in `runs`.
            """),
            *[mo.hstack([baseline, top], justify="start", wrap=True)] * (kind.value == "svm"),
            start,
        ]
    )
    return baseline, start, top


@app.cell
def _(baseline, file, kept, kind, mo, sample, shown_errors, start, top, try_per_heading, warehouse):
    mo.stop(not start.value and mo.app_meta().mode != "script")
    with shown_errors("change the query or the settings above"), mo.status.spinner("Training"):
        if kind.value == "feature":
            comparison, options = warehouse.try_out(features=file), f'--features "default,{kept}"'
        elif kind.value == "signal":
            comparison, options = warehouse.try_out(signals=file), f'--signals "{kept}"'
        else:
            comparison = try_per_heading(warehouse, baseline.value, file, top.value, sample)
            options = f'--features "{baseline.value},{kept}" --learner svm --top {top.value}'
    return comparison, options


@app.cell
def _(bars, comparison, kept, mo, options, query, replace, table, text, warehouse):
    _measured_on = replace(comparison.measured_on, where=None, kind="documents of the sample")
    _moved = comparison.by_heading.head(15).select("name", "errors_saved")
    _model = warehouse.path.parent / "models" / f"with-{kept.stem}"
    mo.vstack(
        [
            mo.callout(text(comparison.verdict)),
            *map(text, _measured_on.sentences()),
            table(comparison.scores.rename({"f": "micro-F"})),
            bars(
                _moved.sort("errors_saved", descending=True),
                "name",
                "errors_saved",
                "The headings that moved most",
            ),
            mo.md("To use it, run this. It makes a new model, and leaves your default one alone."),
            text(
                f'citemesh train {options} --model "{_model}" --warehouse "{warehouse.path}"',
                "code",
            ),
            mo.download(query.value.encode(), kept.name, label="Save the query").left(),
        ]
    )


if __name__ == "__main__":
    app.run()
