"""What body text, cited papers and citing passages each add to the default model."""

import tempfile
from pathlib import Path

import polars as pl

import citemesh
from benchmarks.harness import parser, publish, with_interval
from citemesh.scoring.significance import paired_bootstrap

_HAS_CONTEXTS = "doc_id in (select cited_id from citation_contexts)"
_LABELLED = "abstract is not null and doc_id in (select doc_id from headings)"
# Half of the documents with the new evidence, and a twentieth of the others.
_IS_TEST = f"text_key % (case when has_body or {_HAS_CONTEXTS} then 2 else 20 end) = 0"
_RECORDS = f"""
    select
        pmid, pmcid, doi, title, abstract, year, coalesce(journal_id, journal) as journal,
        has_body, {_HAS_CONTEXTS} as has_contexts,
        array(
            select coalesce(cited_pmid::varchar, cited_doi) from citations
            where citing_id = doc_id and coalesce(cited_pmid::varchar, cited_doi) is not null
        ) as "references"
    from documents where {_LABELLED} and {_IS_TEST} and pmid is not null
"""
# The papers to load as stubs cite no indexed paper themselves, so their row scores none of them.
_STUB_LINKS = """
    with links as (
        select citing_id, cited_id from citations
        where citing_id in (select doc_id from headings)
            and cited_id in (select doc_id from headings)
    )
    from links where cited_id > 0 and cited_id not in (select citing_id from links)
"""


def suggested(batches) -> pl.DataFrame:
    frames = (batch.suggestions.join(batch.documents, on="doc_id") for batch in batches)
    return pl.concat(frames).select("descriptor_ui", doc_id=pl.col("pmid").cast(pl.Int64))


def through_stubs(
    full: citemesh.Warehouse, sources: list[Path], training: str, records: pl.DataFrame
) -> tuple[pl.Expr, pl.DataFrame, pl.DataFrame]:
    links = full.sql(_STUB_LINKS)
    warehouse = citemesh.open_warehouse(full.path.with_name("stubs.duckdb"))
    warehouse.ingest(sources, text_where=f"coalesce(pmid, 0) not in {links['cited_id'].to_list()}")
    model = warehouse.train(training, full.path.with_name("stubs"), cited_headings=True)
    applies = pl.col("pmid").is_in(links["citing_id"].to_list())
    citing = records.filter(applies).to_dicts()
    before = suggested(model.predict_records(citing))
    return applies, before, suggested(model.with_cited_headings(warehouse).predict_records(citing))


def measure(data: Path, folder: Path) -> list[list[str]]:
    warehouse = citemesh.open_warehouse(folder / "citemesh.duckdb")
    sources = [data / "mesh", data / "abstracts", data / "fulltext"]
    warehouse.ingest(sources[:-1])
    plain_path = folder / "abstracts.duckdb"
    plain_path.write_bytes(warehouse.path.read_bytes())
    warehouse.ingest(sources[-1])

    records = warehouse.sql(_RECORDS)
    trained_pmids = warehouse.sql(
        f"select pmid from documents where {_LABELLED} and not {_IS_TEST}"
    )
    training = f"pmid in {trained_pmids['pmid'].drop_nulls().to_list()}"
    model = warehouse.train(where=training)
    plain = citemesh.open_warehouse(plain_path).train(where=training, model=folder / "plain")

    bare = records.drop("references").to_dicts()
    full_text = f"has_body and {_LABELLED} and {_IS_TEST}"
    without = suggested(model.predict_records(bare))
    with_references = suggested(model.predict_records(records.to_dicts()))
    with_body = suggested(model.predict_documents(warehouse, full_text))
    with_contexts = suggested(model.with_contexts(warehouse).predict_records(bare))
    comparisons = [
        ("Cited papers' headings", pl.col("references").list.len() > 0, without, with_references),
        (
            "The same, looked up in stubs",
            *through_stubs(warehouse, sources, training, records),
        ),
        (
            "The body, and the titles in its reference list",
            pl.col("has_body"),
            with_references,
            with_body,
        ),
        ("Citing passages", pl.col("has_contexts"), without, with_contexts),
        (
            "None: a model trained with full text, against one trained without",
            pl.lit(True),
            suggested(plain.predict_records(bare)),
            without,
        ),
    ]
    gold = warehouse.sql("select doc_id, descriptor_ui from headings")
    rows = []
    for name, applies, before, after in comparisons:
        doc_ids = records.filter(applies)["pmid"].cast(pl.Int64).to_numpy()
        change = paired_bootstrap(gold, before, after, doc_ids)
        interval = with_interval(change, 4)
        rows.append(
            [name, f"{len(doc_ids):,}", f"{change.first:.3f}", f"{change.second:.3f}", interval]
        )
    return rows


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        table = measure(parser(__doc__).parse_args().data, Path(scratch))
    header = ["Evidence", "Documents", "Micro-F without", "With", "Gain (95% interval)"]
    publish("results.md", "evidence", header, table)
