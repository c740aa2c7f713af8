import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="How others describe a paper")


@app.cell
def _():
    import altair as alt
    import marimo as mo
    import polars as pl

    from citemesh.notebook_support import need, notebook_warehouse, shown_errors, table
    from citemesh.writers.charts import BLUE, bars

    return BLUE, alt, bars, mo, need, notebook_warehouse, pl, shown_errors, table


@app.cell
def _(mo):
    mo.md("""
    # How others describe a paper

    The words around a citation often say what the cited paper itself does not
    (Aljaber et al. 2011).
    """)


@app.cell
def _(mo, need, notebook_warehouse, table):
    warehouse = notebook_warehouse()
    _most_cited = warehouse.sql("""
        select cited_id as doc_id, count(*) as passages, count(distinct citing_id) as citers, title
        from citation_mentions join documents on cited_id = doc_id
        where cited_id != citing_id
        group by all order by citers desc, passages desc, doc_id limit 2000
    """)
    need(
        len(_most_cited),
        "This needs papers together with the full text of articles that cite them, and the "
        "warehouse has no such pair. Get one with `citemesh fetch pubmed` and then "
        "`citemesh fetch citing`, or `citemesh ingest` JATS files and the records that they cite.",
    )
    papers = table(_most_cited, "title", selection="single", initial_selection=[0], page_size=5)
    other_paper = mo.ui.text(label="Or give a PMID, PMCID or DOI")
    mo.vstack([mo.md("## Choose a paper"), papers, other_paper])
    return other_paper, papers, warehouse


@app.cell
def _(mo, need, other_paper, papers, shown_errors, table, warehouse):
    need(other_paper.value.strip() or len(papers.value), "Choose a paper above.")
    _paper = other_paper.value.strip() or papers.value["doc_id"][0]
    with shown_errors():
        doc_id = warehouse.sql("select paper_id(?)", [_paper]).item()
        _passages = warehouse.sql(
            "select citing_id, citing_year, section, marker, sentence from citing_passages(?)",
            [_paper],
        )
    by_section = _passages["section"].value_counts(sort=True, name="passages")
    need(len(_passages), "No full text in the warehouse cites this paper.")
    mo.vstack([mo.md("## What its citers say"), table(_passages, "sentence", page_size=6)])
    return by_section, doc_id


@app.cell
def _(bars, by_section, doc_id, mo, need, pl, warehouse):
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
    _novel = words.filter(used_by="only its citers")
    mo.vstack(
        [
            mo.md(f"""
            ## Novelty
            {len(_novel):,} of the {len(words):,} words near its citations are not in its own text.
            """),
            mo.hstack(
                [
                    bars(words.head(20), "term", "uses", "The commonest words", colour="used_by"),
                    bars(by_section, "section", "passages", "Where it is cited"),
                ],
                wrap=True,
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
        alt.Chart(_entropy.sort("entropy"), width=600, height=alt.Step(16))
        .mark_circle(color=BLUE, size=70, opacity=1)
        .encode(
            alt.X("entropy", scale={"zero": False}),
            alt.Y("term", sort=None, title=None, axis={"grid": True}),
        )
    )
    mo.vstack(
        [
            mo.md("## Entropy\nThe lower it is, the more a word tells of the commonest headings."),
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
def _(doc_id, joint, mo, pairs_chart):
    mo.stop(not doc_id)
    _single = pairs_chart(
        f"select *, count as uses_in_the_paper from single_dictionary where doc_id = {doc_id}",
        "uses_in_the_paper",
        "Single, for this paper",
    )
    mo.vstack(
        [
            mo.md("## Dictionaries\nA citer's novel word → its synonym or hypernym in the paper."),
            mo.hstack([_single, joint], wrap=True),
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
            bars(_weights, "section", "weight", colour="variable", width=600),
        ]
    )


if __name__ == "__main__":
    app.run()
