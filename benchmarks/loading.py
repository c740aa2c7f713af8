"""Ingest of PubMed XML, tokens and commit included, beside two libraries that only parse."""

import statistics
import tempfile
from pathlib import Path

from benchmarks.harness import CITEMESH, parser, publish, timed
from benchmarks.peers import programs_of
from citemesh.cli.commands.demo import demo_file

_ROUNDS = 5
# Asked for the same fields that citemesh keeps.
_PUBMED_PARSER = """
import sys, pubmed_parser
list(pubmed_parser.parse_medline_xml(sys.argv[1], author_list=True, reference_list=True))
"""
_PUBMEDPARSER2 = """
import sys, pubmedparser
citation = "/PubmedArticle/MedlineCitation"
fields = {
    "root": "/PubmedArticleSet",
    "key": f"{citation}/PMID",
    "Title": f"{citation}/Article/ArticleTitle",
    "Abstract": f"{citation}/Article/Abstract/AbstractText",
    "Journal": f"{citation}/Article/Journal/Title",
    "Year": f"{citation}/Article/Journal/JournalIssue/PubDate/Year",
    "Author": f"{citation}/Article/AuthorList/Author/LastName",
    "Heading": f"{citation}/MeshHeadingList/MeshHeading/DescriptorName/@UI",
    "Reference": "/PubmedArticle/PubmedData/ReferenceList/Reference/ArticleIdList/ArticleId",
}
pubmedparser.read_xml([sys.argv[1]], fields, "out", relative_to_default_data=False)
"""


def seconds_by_program(file: Path) -> list[float]:
    commands = [
        [*CITEMESH, "ingest", file, "--warehouse", "citemesh.duckdb"],
        [programs_of("pubmed_parser") / "python", "-c", _PUBMED_PARSER, file],
        [programs_of("pubmedparser2") / "python", "-c", _PUBMEDPARSER2, file],
    ]
    rounds = []
    for _ in range(_ROUNDS):
        with tempfile.TemporaryDirectory() as folder:
            rounds.append([timed(*command, cwd=Path(folder)).seconds for command in commands])
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


if __name__ == "__main__":
    parser(__doc__).parse_args()
    files = {
        "Baseline file, 30,000 records": demo_file(),
        "Update file, 20,788 records": demo_file().with_name("pubmed21n1298.xml.gz"),
    }
    rows = []
    for name, file in files.items():
        ours, *theirs = seconds_by_program(file)
        rows.append([name, f"{ours:.1f} s", *(f"{t:.1f} s ({t / ours:.2f}x)" for t in theirs)])
    header = ["File", "citemesh", "pubmed_parser", "pubmedparser2"]
    publish("results.md", "loading", header, rows)
