"""Loading full texts against pubmed_parser, one document's contexts, and the whole experiment."""

import statistics
import sys
import tarfile
import tempfile
import time
from pathlib import Path

import polars as pl

import citemesh
from benchmarks import harness

PEER = """
import pathlib, sys, pubmed_parser
failures = 0
for path in map(str, sorted(pathlib.Path(sys.argv[1]).rglob("*.xml"))):
    for part in ("xml", "paragraph", "references"):
        options = {"all_paragraph": True} if part == "paragraph" else {}
        try:
            getattr(pubmed_parser, f"parse_pubmed_{part}")(path, **options)
        except Exception:
            failures += 1
print(failures)
"""
CITED = """
    select cited_id from citations where cited_id is not null
    group by cited_id order by count(*) desc, cited_id
"""
CONTEXTS = "from citation_contexts where cited_id = ?"
QUERIES = {
    "Opening the warehouse for any query": "from citation_settings",
    "`section_weights`": "from section_weights",
    **{
        f"`{view}` of one document": f"from {view} where doc_id = {{}}"
        for view in ("citation_tf", "weighted_tf", "tf_idf")
    },
}
BEST = "citations + Joint dictionary (syn)"
FINDINGS = {
    "Labelled documents with a context": ("corpus", "Targets", "Count", ",.0f"),
    "Of those, with a body": ("corpus", "Targets with a body", "Count", ",.0f"),
    "Contexts per document": ("corpus", "Contexts per target", "Count", ".1f"),
    "New terms with a synonym in the cited full text": (
        *("table_2", "Real citations, targets with a body", "Synonyms", ".1%"),
    ),
    "The same for random contexts": (
        *("table_2", "Random citations, targets with a body", "Synonyms", ".1%"),
    ),
    "Correlation of entropy and section weight": (
        *("correlations", "Mean section weight", "Pearson's r", ".2f"),
    ),
    "Cross-validated F: text alone": ("table_6", "Baseline", "F", ".3f"),
    "with contexts": ("table_6", "Citations", "F", ".3f"),
    "with random contexts": ("table_6", "Random citations (control)", "F", ".3f"),
    "with the paper's best run": ("table_8", "Section and distance", "F", ".3f"),
    "Held-out F: text alone": ("table_10", "SVM, baseline", "F", ".3f"),
    "with the paper's best run, held out": ("table_10", f"SVM, {BEST}", "F", ".3f"),
    "Documents with a body, F: full text": ("table_5b", "SVM, filtered", "Full text F", ".3f"),
    "abstract only": ("table_5b", "SVM, filtered", "Abstract F", ".3f"),
}


def publish_findings(path):
    cells = {row[:3]: row[3:5] for row in pl.read_parquet(path).rows()}
    rows = [
        (label, *("" if figure is None else format(figure, shape) for figure in cells[*key]))
        for label, (*key, shape) in FINDINGS.items()
    ]
    harness.publish("results.md", "findings", ["", "Measured", "Published"], rows)


def seconds_for(warehouse, query, *parameters):
    """Opening the warehouse is included."""
    started = time.perf_counter()
    warehouse.sql(query, parameters)
    return time.perf_counter() - started


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("--no-experiment", action="store_true", help="skip the longest part")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        articles, path = Path(name, "articles"), Path(name, "citemesh.duckdb")
        for archive_path in sorted((arguments.data / "fulltext").glob("*.tar.xz")):
            with tarfile.open(archive_path) as archive:
                archive.extractall(articles, filter="data")
        count = len([*articles.rglob("*.xml")])
        peer = harness.timed(sys.executable, "-W", "ignore", "-c", PEER, articles)
        ingest = (*harness.CITEMESH, "ingest", "--warehouse", path)
        load = harness.timed(*ingest, articles)
        harness.timed(*ingest, *(arguments.data / part for part in ("mesh", "abstracts", "mti")))
        warehouse = citemesh.open_warehouse(path)
        cited = warehouse.sql(CITED)["cited_id"]
        sample = cited.gather_every(len(cited) // 40 + 1)
        times = [seconds_for(warehouse, CONTEXTS, doc_id) for doc_id in sample]
        recount = harness.timed(*ingest, "--recount")
        rows = [
            (
                f"pubmed_parser: metadata, paragraphs and references of {count:,} articles "
                f"({peer.output.split()[-1]} calls fail)",
                f"{peer.seconds:.1f} s",
                f"{peer.peak_megabytes:,.0f} MB",
            ),
            (
                "`citemesh ingest` of the same, with tokens and commit",
                f"{load.seconds:.1f} s ({peer.seconds / load.seconds:.1f} times as fast)",
                f"{load.peak_megabytes:,.0f} MB",
            ),
            ("Contexts of one document, median", f"{statistics.median(times):.2f} s", ""),
            ("Contexts of the most cited document", f"{times[0]:.2f} s", ""),
            ("`ingest --recount`", f"{recount.seconds:.1f} s", f"{recount.peak_megabytes:,.0f} MB"),
        ]
        for job, query in QUERIES.items():
            times = [seconds_for(warehouse, query.format(one)) for one in sample[::4]]
            rows.append((f"{job}, median", f"{statistics.median(times):.2f} s", ""))
        if not arguments.no_experiment:
            run = harness.timed(
                *harness.CITEMESH, "experiment", "citation-contexts", "--warehouse", path
            )
            print(run.output)
            publish_findings(Path(name, "runs", "citation-contexts", "numbers.parquet"))
            rows.append(("The experiment", f"{run.seconds:.0f} s", f"{run.peak_megabytes:,.0f} MB"))
    harness.publish("results.md", "fulltext-speed", ["Job", "Time", "Memory"], rows)


if __name__ == "__main__":
    main()
