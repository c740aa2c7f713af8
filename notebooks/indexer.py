import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Index a text")


@app.cell
def _():
    import marimo as mo

    from citemesh.notebook_support import evidence_view, need, notebook_model, shown_errors

    return evidence_view, mo, need, notebook_model, shown_errors


@app.cell
def _(mo, notebook_model):
    model = notebook_model()
    _corpus = model.card["trained_on"]
    _years = f" of {_corpus['first_year']}-{_corpus['last_year']}" if _corpus["first_year"] else ""
    mo.md(f"""
    # Index a text

    Paste a title and an abstract.
    The model learned from {_corpus["count_documents"]:,} articles{_years}.
    """)
    return (model,)


@app.cell
def _(mo):
    title = mo.ui.text("Insulin and blood glucose in diabetic rats", label="Title", full_width=True)
    abstract = mo.ui.text_area(
        "Male rats were made diabetic with streptozotocin and given insulin or saline for three "
        "weeks. Insulin lowered blood glucose, restored liver glycogen and prevented the loss of "
        "body weight.",
        label="Abstract",
        rows=5,
        full_width=True,
    )
    preset = mo.ui.radio(
        {"Fewer and surer": "precision", "Balanced": "balanced", "More": "recall"},
        "Balanced",
        inline=True,
    )
    without_check_tags = mo.ui.checkbox(label="Leave out check tags, such as Humans and Female")
    mo.vstack([title, abstract, mo.hstack([preset, without_check_tags])])
    return abstract, preset, title, without_check_tags


@app.cell
def _(
    abstract,
    evidence_view,
    mo,
    model,
    need,
    preset,
    shown_errors,
    title,
    without_check_tags,
):
    need((title.value + abstract.value).strip(), "Give a title, an abstract or both.")
    with shown_errors():
        indexed = model.predict(
            [{"title": title.value, "abstract": abstract.value}],
            explain=True,
            preset=preset.value,
            exclude_check_tags=without_check_tags.value,
        )
    _names = "; ".join(heading["name"] for heading in indexed[0]["headings"])
    mo.vstack([mo.ui.text(_names, label="To copy", full_width=True), evidence_view(indexed)])


if __name__ == "__main__":
    app.run()
