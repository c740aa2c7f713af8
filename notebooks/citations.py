import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="How others describe a paper")


@app.cell
def _():
    import altair as alt
    import marimo as mo
    import polars as pl

    from citemesh.notebook_support import (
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
        first_of,
        mo,
        need,
        notebook_warehouse,
        pl,
        shown_errors,
        side_by_side,
        table,
        text,
    )


@app.cell
def _(mo):
    mo.md("""
    # How others describe a paper

    The words around a citation often say what the cited paper itself does not
    (Aljaber et al. 2011).
    """)


@app.cell
def _(first_of, mo, need, notebook_warehouse, table):
    warehouse = notebook_warehouse()
    _most_cited = warehouse.sql("""
        select
            title, pmid as PMID, count(distinct citing_id) as citers, count(*) as passages, doc_id,
            count(*) over () as total
        from citation_mentions join documents on cited_id = doc_id
        where cited_id != citing_id
        group by title, pmid, doc_id order by citers desc, passages desc, doc_id limit 10000
    """)
    need(
        len(_most_cited),
        "This needs papers together with the full text of articles that cite them, and the "
        "warehouse has no such pair. Get one with `citemesh fetch pubmed` and then "
        "`citemesh fetch citing`, or `citemesh ingest` JATS files and the records that they cite.",
    )
    # Whichever was used last, the table or the box, says which paper is shown.
    chosen, choose = mo.state(str(_most_cited["doc_id"][0]))
    papers = table(
        _most_cited.drop("total").cast({"doc_id": str}),
        "title",
        selection="single",
        hidden_columns=["doc_id"],
        page_size=5,
        on_change=lambda ticked: len(ticked) and choose(ticked["doc_id"][0]),
    )
    other_paper = mo.ui.text(
        label="Or give a PMID, PMCID or DOI, or its web address",
        full_width=True,
        on_change=lambda typed: typed.strip() and choose(typed),
    )
    _listed = first_of(len(_most_cited), _most_cited["total"][0], "paper")
    mo.vstack(
        [
            mo.md(
                f"## Choose a paper\n{_listed} that other full texts here cite, most cited first."
            ),
            papers,
            other_paper,
        ]
    )
    return chosen, warehouse


@app.cell
def _(chosen, first_of, mo, need, shown_errors, table, text, warehouse):
    with shown_errors():
        _identifier, doc_id, _name = warehouse.sql(
            """
            select paper_identifier($1), paper_id($1), (
                select concat_ws(' ', title, '(PMID ' || pmid || ')') from documents
                where doc_id = paper_id($1)
            )
            """,
            [chosen()],
        ).row(0)
        need(_identifier, "That is not a PMID, PMCID or DOI. Give one, or tick a paper.")
        _passages = warehouse.sql(
            """
            select
                sentence, coalesce(title, doi, 'Untitled') as "cited by", citing_year as year,
                section, citing_id
            from citing_passages(?) join documents on citing_id = doc_id
            order by year desc, citing_id, section, sentence
            """,
            [chosen()],
        )
    by_section = _passages["section"].value_counts(sort=True, name="passages")
    _heading = text(_name or f"{_identifier}, which is not in the warehouse", "h2")
    mo.stop(
        _passages.is_empty(),
        mo.vstack([_heading, text("No full text in the warehouse cites this paper.")]),
    )
    _count_citers = _passages["citing_id"].n_unique()
    _counts = (
        f"{first_of(len(_passages), len(_passages), 'passage')} in "
        f"{first_of(_count_citers, _count_citers, 'full text')} cite it."
    )
    _shown = table(_passages.drop("citing_id"), "sentence", "cited by", page_size=6)
    mo.vstack([_heading, text(_counts), _shown])
    return by_section, doc_id


@app.cell
def _(bars, by_section, doc_id, mo, need, pl, side_by_side, warehouse):
    need(doc_id, "Load this paper's own record to compare its words with those of its citers.")
    words = warehouse.sql(
        """
        select
            term,
            count(*) as uses,
            case when term in (select term from novel_terms where doc_id = $1)
                then 'only its citers' else 'the paper too' end as used_by
        from citation_contexts anti join stop_words using (term)
        where cited_id = $1 and regexp_matches(term, '\\pL{3}')
        group by term order by uses desc, term
        """,
        [doc_id],
    ).cast({"used_by": pl.Enum(["the paper too", "only its citers"])})
    _window = warehouse.sql("select window_words from current_citation_settings").item()
    _reach = f"within {_window} words of" if _window else "in the paragraph of"
    _novel = words.filter(used_by="only its citers")
    mo.vstack(
        [
            mo.md(f"""
            ## Novelty
            {len(_novel):,} of the {len(words):,} different words {_reach} a citation are not in
            its own text. Stop words, and those without three letters in a row, are left out.
            """),
            side_by_side(
                [
                    bars(words.head(20), "term", "uses", "The commonest words", colour="used_by"),
                    bars(by_section, "section", "passages", "Where it is cited"),
                ]
            ),
        ]
    )
    return (words,)


@app.cell
def _(mo, warehouse):
    # A cell that reads the whole corpus does not depend on the paper, so that it runs only once.
    with mo.status.spinner("Counting words by heading"):
        entropies = warehouse.sql("from term_entropy")
    return (entropies,)


@app.cell
def _(BLUE, alt, entropies, mo, need, words):
    _entropy = entropies.join(words.head(25), on="term", how="semi")
    need(len(_entropy), "Entropy needs MeSH headings. `citemesh ingest` PubMed records.")
    _points = (
        alt.Chart(_entropy.sort("entropy"), width="container", height=alt.Step(16))
        .mark_circle(color=BLUE, size=70, opacity=1)
        .encode(
            alt.X("entropy", scale={"zero": False}, axis={"tickCount": 5}),
            alt.Y("term", sort=None, title=None, axis={"grid": True}),
        )
    )
    mo.vstack(
        [
            mo.md("""
            ## Entropy
            The lower it is, the more a word tells of the commonest headings. These are those of
            the citers' 25 commonest words that indexed documents use.
            """),
            _points,
        ]
    )


@app.cell
def _(bars, need, pl, warehouse):
    has_thesaurus = warehouse.sql("select exists (from concept_terms)").item()
    need(
        has_thesaurus,
        "Dictionaries and section weights need a thesaurus. Load one with `citemesh fetch mesh`.",
    )

    def pairs_chart(query, value, title):
        """The commonest pairs of a dictionary that are more than a word and its plural."""
        pairs = warehouse.sql(f"""
            select citation_term || ' → ' || document_term as pair, relation, {value}
            from ({query})
            where (document_term, citation_term) not in (
                select (one.term, other.term) from words as one join words as other using (stem)
            )
            order by {value} desc, pair limit 15
        """).cast({"relation": pl.Enum(["synonym", "hypernym"])})
        return bars(pairs, "pair", value, title, "relation") if len(pairs) else f"{title}: no pair."

    return has_thesaurus, pairs_chart


@app.cell
def _(mo, pairs_chart):
    with mo.status.spinner("Looking up the thesaurus"):
        joint = pairs_chart(
            "select *, count_documents as papers from joint_dictionary",
            "papers",
            "Joint, for all cited papers",
        )
    return (joint,)


@app.cell
def _(doc_id, joint, mo, pairs_chart, side_by_side):
    mo.stop(not doc_id)
    _single = pairs_chart(
        f"select *, count as uses_in_the_paper from single_dictionary where doc_id = {doc_id}",
        "uses_in_the_paper",
        "Single, for this paper",
    )
    mo.vstack(
        [
            mo.md("""
            ## Dictionaries
            A citer's novel word → its synonym or broader term (hypernym) in the paper. Each chart
            has the 15 commonest pairs, leaving out two forms of one word.
            """),
            side_by_side([_single, joint]),
        ]
    )


@app.cell
def _(bars, has_thesaurus, mo, warehouse):
    mo.stop(not has_thesaurus)
    with mo.status.spinner("Weighing the sections"):
        _weights = warehouse.sql("""
            select section, weight as "this corpus", published_weight as published
            from section_weights order by weight desc, section
        """).unpivot(index="section", value_name="weight")
    mo.vstack(
        [
            mo.md("""
            ## Section weights
            The share of a section's novel words that the thesaurus links to the cited paper.
            The published weights rest on UMLS, which links far more words than MeSH does.
            """),
            bars(_weights, "section", "weight", colour="variable"),
        ]
    )


if __name__ == "__main__":
    app.run()
