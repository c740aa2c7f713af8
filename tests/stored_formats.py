"""Write the specimen of the current format versions: `python tests/stored_formats.py`.

A specimen is a small invented warehouse and model, with what they answered when they were written.
Once a release has a format version, its specimen must never be written again.
"""

import contextlib
import json
import os
import tarfile
import tempfile
from pathlib import Path

from corpus import article, article_set, deletion, json_lines, labelled_records, mesh_xml

import citemesh
from citemesh.model import folder
from citemesh.store import articles as stored_articles
from citemesh.store import warehouse_file

SPECIMENS = Path(__file__).parent / "specimens"
CURRENT = SPECIMENS / f"warehouse-{warehouse_file.FORMAT_VERSION}-model-{folder.FORMAT_VERSION}.txz"

TEXTS = ["Wheeze and asthma in patients", "Insulin and glucose in diabetic rats"]
QUERIES = [
    "select doc_id, pmid, pmcid, doi, title, abstract, year, journal from documents",
    "select doc_id, section_id, heading from sections",
    "select doc_id, section_id, paragraph_id, text from paragraphs",
    "select doc_id, position, term, stem from tokens",
    "select doc_id, descriptor_ui, is_major from headings",
    "select descriptor_ui, name from descriptors",
    "select concept_id, term from concept_terms",
    "select concept_id, relation, related_id from concept_relations",
    "select citing_id, cited_id, cited_pmid from citations",
    "select citing_id, cited_id, section_id, position from citation_mentions",
    "select name, doc_id from document_sets",
    "select * from users_view",
]
DELETED_PMID = 900
FULL_TEXT = """<article><front><article-meta><article-id pub-id-type="pmid">1</article-id>
</article-meta></front><body><sec><title>Methods</title>
<p>Rats were dosed as before [<xref ref-type="bibr" rid="r">1</xref>].</p></sec></body>
<back><ref-list><ref id="r"><mixed-citation><pub-id pub-id-type="pmid">2</pub-id></mixed-citation>
</ref></ref-list></back></article>"""


def answers(path):
    with warehouse_file.reading(path) as database:
        return {query: [*map(list, database.rows(f"{query} order by all"))] for query in QUERIES}


def suggestions(model):
    predictions = citemesh.load_model(model).predict(TEXTS)
    return [{entry["ui"]: entry["score"] for entry in text["headings"]} for text in predictions]


def write_specimen():
    sources = {
        "desc2024.xml": mesh_xml(),
        "own.jsonl": json_lines([*labelled_records(80), {"id": "x", "title": "No identifier"}]),
        "update.xml": article_set(article(500, revised="2020-01-01"), deletion(DELETED_PMID)),
        "article.nxml": FULL_TEXT,
    }
    for name, text in sources.items():
        Path(name).write_text(text, "utf-8")
    warehouse = citemesh.open_warehouse("citemesh.duckdb")
    warehouse.ingest(sources)
    stored_articles.freeze_set(
        warehouse.path, "seeds", "a list of ids", [stored_articles.Article(2)]
    )
    with warehouse_file.writing(warehouse.path) as database:
        database.execute("create table users_table as select 2 as pmid, 'kept' as note")
        database.execute(
            "create view users_view as from users_table semi join documents using (pmid)"
        )
    warehouse.train(model="model")
    Path("model", ".lock").unlink(missing_ok=True)
    expected = {"answers": answers(warehouse.path), "suggestions": suggestions("model")}
    assert all(expected["answers"].values()) and all(expected["suggestions"])
    Path("expected.json").write_text(json.dumps(expected), "utf-8")
    SPECIMENS.mkdir(exist_ok=True)
    with tarfile.open(CURRENT, "w:xz") as archive:
        for name in ("citemesh.duckdb", "model", "expected.json"):
            archive.add(name)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as place, contextlib.chdir(place):
        write_specimen()
    print(f"Wrote {os.path.relpath(CURRENT)}")
