"""Records that are only scored must look as they would in a warehouse."""

import pyarrow as pa
from articles import jats, section
from corpus import article, article_set

from citemesh.runtime.progress import silent
from citemesh.readers.format import ReadOptions
from citemesh.readers.sources import find_sources
from citemesh.readers.units import read_units
from citemesh.store import sql_files, staging, warehouse_file


def test_staged_records_equal_loaded_ones(warehouse, write):
    body = section("Methods", "As in [1], and [2].", "Next one.", section("Deeper", "End [1]"))
    abstract = "<abstract><p>First [2].</p><p>Second.</p></abstract>"
    files = [
        write("a.xml", article_set(article(1, "One, two", "Some text."), article(2, ""))),
        write("b.xml", jats(body, [101, 102], meta=abstract, pmid=3)),
    ]
    warehouse.ingest(files)
    units = [read_units(find_sources([file]), ReadOptions(), silent) for file in files]
    records = pa.concat_tables(table for each in units for table in staging.record_tables(each))
    with staging.staged(records) as (staged, ids), warehouse_file.reading(warehouse.path) as loaded:
        staged.select(ids)
        loaded.select(ids)
        for name in ("documents", "sections", "paragraphs", "tokens", "citations"):
            query = sql_files.script(f"inputs/{name}")
            rows = sorted(staged.rows(query), key=repr)
            assert rows and rows == sorted(loaded.rows(query), key=repr)
