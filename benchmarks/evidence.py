"""What body text, cited papers and citing passages each add to the default model."""

import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import polars as pl

import citemesh
from benchmarks.harness import parser, publish, with_interval
from citemesh.scoring.significance import paired_bootstrap

_WAREHOUSES = ("full.duckdb", "stubs.duckdb", "abstracts.duckdb")
_HAS_CONTEXTS = "doc_id in (select cited_id from citation_contexts)"
_LABELLED = "abstract is not null and doc_id in (select doc_id from headings)"
# Folds 0 and 1 each hold half of the documents with any evidence, and a twentieth of the others.
_FOLD = f"text_key % (case when has_body or {_HAS_CONTEXTS} then 2 else 20 end)"
_RECORDS = f"""
    select
        pmid, pmcid, doi, title, abstract, year, coalesce(journal_id, journal) as journal,
        has_body, {_HAS_CONTEXTS} as has_contexts,
        array(
            select coalesce(cited_pmid::varchar, cited_doi) from citations
            where citing_id = doc_id and coalesce(cited_pmid::varchar, cited_doi) is not null
        ) as "references"
    from documents where {_LABELLED} and {_FOLD} = ? and pmid is not null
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


def comparisons(
    warehouses: list[citemesh.Warehouse], fold: int, citing: list[int]
) -> Iterator[tuple[str, pl.DataFrame, pl.DataFrame, pl.DataFrame]]:
    """Each kind of evidence, the fold's records that have it, and headings without and with it."""
    warehouse, stubs, abstracts = warehouses
    records = warehouse.sql(_RECORDS, [fold])
    others = warehouse.sql(f"select pmid from documents where {_LABELLED} and {_FOLD} != {fold}")
    training = f"pmid in {others['pmid'].drop_nulls().to_list()}"

    def train(source: citemesh.Warehouse, **options: bool) -> citemesh.TrainedModel:
        place = source.path.with_name(f"{source.path.stem}-{fold}")
        return source.train(training, place, descriptors_only=True, **options)

    def scored(model: citemesh.TrainedModel, given: pl.DataFrame) -> pl.DataFrame:
        return suggested(model.predict_records(given.to_dicts()))

    model, bare = train(warehouse), records.drop("references")
    without, with_references = scored(model, bare), scored(model, records)
    referring = records.filter(pl.col("references").list.len() > 0)
    yield "Cited papers' headings", referring, without, with_references
    titles = referring.drop("abstract")
    before, after = scored(model, titles.drop("references")), scored(model, titles)
    yield "The same, for a title without its abstract", titles, before, after

    lending, given = train(stubs, cited_headings=True), records.filter(pl.col("pmid").is_in(citing))
    before, after = scored(lending, given), scored(lending.with_cited_headings(stubs), given)
    yield "Cited papers' headings, looked up in stubs", given, before, after

    cited = bare.filter("has_contexts")
    with_contexts = scored(model.with_contexts(warehouse), cited)
    yield "Citing passages", cited, without, with_contexts
    if fold == 0:  # The weights of a body's excerpts were fitted on the other fold.
        full_text = f"has_body and {_LABELLED} and {_FOLD} = 0"
        with_body = suggested(model.predict_documents(warehouse, full_text))
        yield (
            "The body, and the titles in its reference list",
            records.filter("has_body"),
            with_references,
            with_body,
        )
        yield (
            "None: a model trained with full text, against one trained without",
            records,
            scored(train(abstracts), bare),
            without,
        )


def measure(data: Path, folder: Path) -> Iterator[list[str]]:
    warehouses = [citemesh.open_warehouse(folder / name) for name in _WAREHOUSES]
    warehouse, stubs, abstracts = warehouses
    sources = [data / "mesh", data / "abstracts", data / "fulltext"]
    abstracts.ingest(sources[:-1])
    shutil.copy(abstracts.path, warehouse.path)
    warehouse.ingest(sources[-1])
    links = warehouse.sql(_STUB_LINKS)
    stubs.ingest(sources, text_where=f"coalesce(pmid, 0) not in {links['cited_id'].to_list()}")

    pooled = defaultdict(list)
    for fold in (0, 1):
        for name, records, *sides in comparisons(warehouses, fold, links["citing_id"].to_list()):
            ids = records.select(doc_id=pl.col("pmid").cast(pl.Int64))
            pooled[name].append([ids, *(side.join(ids, "doc_id", "semi") for side in sides)])
    gold = warehouse.sql("select doc_id, descriptor_ui from headings")
    for name, folds in pooled.items():
        ids, before, after = map(pl.concat, zip(*folds, strict=True))
        change = paired_bootstrap(gold, before, after, ids["doc_id"].to_numpy())
        scores = (f"{score:.3f}" for score in (change.first, change.second))
        yield [name, f"{len(ids):,}", *scores, with_interval(change, 4)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        table = [*measure(parser(__doc__).parse_args().data, Path(scratch))]
    header = ["Evidence", "Documents", "Micro-F without", "With", "Gain (95% interval)"]
    publish("results.md", "evidence", header, table)
