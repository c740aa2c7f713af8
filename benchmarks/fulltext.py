"""Loading full texts against pubmed_parser, one document's contexts, and the whole experiment."""

import statistics
import sys
import tarfile
import tempfile
import time
from pathlib import Path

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


def seconds_for_contexts(warehouse, doc_id):
    """Opening the warehouse is included."""
    started = time.perf_counter()
    warehouse.sql("from citation_contexts where cited_id = ?", [doc_id])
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
        harness.timed(*ingest, arguments.data / "mesh", arguments.data / "abstracts")
        warehouse = citemesh.open_warehouse(path)
        cited = warehouse.sql(CITED)["cited_id"]
        times = [seconds_for_contexts(warehouse, doc_id) for doc_id in cited[:: len(cited) // 40]]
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
        ]
        if not arguments.no_experiment:
            run = harness.timed(
                *harness.CITEMESH, "experiment", "citation-contexts", "--warehouse", path
            )
            print(run.output)
            rows.append(("The experiment", f"{run.seconds:.0f} s", f"{run.peak_megabytes:,.0f} MB"))
    harness.publish("citation-contexts.md", "fulltext-speed", ["Job", "Time", "Memory"], rows)


if __name__ == "__main__":
    main()
