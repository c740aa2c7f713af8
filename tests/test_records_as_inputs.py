"""Records that are only scored must look as they would in a warehouse."""

import pyarrow as pa
from articles import jats, section
from corpus import article, article_set

from citemesh.features.inputs import of_records
from citemesh.features.relations import feature_graph
from citemesh.features.sealing import sealed_for
from citemesh.readers.format import ReadOptions
from citemesh.readers.sources import find_sources
from citemesh.readers.units import read_units
from citemesh.runtime.progress import silent
from citemesh.store import warehouse_file
from citemesh.store.sealed import SealedDatabase
from citemesh.workflows.predict import record_tables


def test_staged_records_equal_loaded_ones(warehouse, write):
    body = section("Methods", "As in [1], and [2].", "Next one.", section("Deeper", "End [1]"))
    abstract = "<abstract><p>First [2].</p><p>Second.</p></abstract>"
    files = [
        write("a.xml", article_set(article(1, "One, two", "Some text."), article(2, ""))),
        write("b.xml", jats(body, [101, 102], meta=abstract, pmid=3)),
    ]
    warehouse.ingest(files)
    units = [read_units(find_sources([file]), ReadOptions(), silent) for file in files]
    records = pa.concat_tables(table for each in units for table in record_tables(each))
    values, graph = of_records(records, first_id=1)
    with (
        warehouse_file.reading(warehouse.path) as database,
        sealed_for(database, values["doc_ids"]) as stored,
        SealedDatabase({**feature_graph(), **graph}, values) as given,
    ):
        for name in ("documents", "sections", "paragraphs", "tokens", "citations"):
            rows = sorted(given.get(name).to_pylist(), key=repr)
            assert rows and rows == sorted(stored.get(name).to_pylist(), key=repr)
