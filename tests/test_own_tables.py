"""Which of a user's tables a feature may read."""

import pytest
from corpus import json_lines, labelled_records, mesh_xml

import citemesh
from citemesh.features.own_tables import lookup_list
from citemesh.runtime.errors import InputError
from citemesh.store import warehouse_file


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own_tables")
    records = labelled_records(40) + labelled_records(40, first_pmid=30_000_000, seed=1)
    for number, record in enumerate(records):
        record |= {"doi": f"10.1000/a{number}", "id": f"G-{number}"}
    (folder / "mesh.xml").write_text(mesh_xml())
    (folder / "articles.jsonl").write_text(json_lines(records))
    warehouse = citemesh.open_warehouse(folder / "citemesh.duckdb")
    warehouse.ingest([folder / "mesh.xml", folder / "articles.jsonl"])
    with warehouse_file.writing(warehouse.path) as opened:
        yield opened


@pytest.mark.parametrize(
    "query",
    [
        "select term from tokens",
        "select term, count(*) as n, random() as weight, n > 9 as common from tokens group by 1",
        "values ('heart attack', 'myocardial infarction'), ('heart attack', 'MI'), ('p53', 'TP53')",
        "values ('good', '+', ['fine', 'well']), ('bad', '-', null)",
        "select descriptor_ui, name, 2 as weight from descriptors",
        "select journal, year, count(*) as n from documents group by all",
        "select 0.5 as threshold",
    ],
)
def test_a_lookup_list_is_allowed(database, query):
    database.execute(f"create or replace table mine as {query}")
    assert lookup_list(database, "mine") == database.arrow("from mine")


@pytest.mark.parametrize(
    "key",
    [
        *("doc_id", "pmid::varchar", "doc_id / 7", "'n' || text_key", "text_key", "-text_key"),
        *("[text_key]", "{'a': doc_id}", "title", "upper(title) || '.'", "doi", "md5(title)"),
        *("own_id", "abstract", "encode(title)", "dense_rank() over (order by text_key)"),
    ],
)
def test_a_table_about_documents_is_refused(database, key):
    database.execute(f"""
        create or replace table mine as
        select {key} as word, descriptor_ui from documents join headings using (doc_id)
    """)
    with pytest.raises(InputError, match="could be their labels"):
        lookup_list(database, "mine")
