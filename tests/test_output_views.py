import polars as pl
import pytest
from corpus import json_lines, labelled_records

from citemesh.runtime.errors import QueryError
from citemesh.store import warehouse_file
from citemesh.store.selection import select_documents


def test_files_beside_the_warehouse_are_views_in_sql_and_in_where(
    load, sql_rows, warehouse, tmp_path
):
    load(json_lines(labelled_records(3)))
    assert sql_rows("select split, part, doc_id from splits") == []
    (tmp_path / "splits").mkdir()
    members = pl.DataFrame({"split": "s", "part": ["train", "dev"], "doc_id": [1, 3]})
    members.write_parquet(tmp_path / "splits" / "s [1].parquet")
    assert sql_rows("select part, doc_id, method from splits") == [
        ("train", 1, None),
        ("dev", 3, None),
    ]
    assert sql_rows("select doc_id from documents where in_split(doc_id, 's', 'dev')") == [(3,)]
    assert sql_rows("select count(*) from documents, query_table('splits')") == [(6,)]
    assert sql_rows("select count(*) from citation_term_profile('splits')") == sql_rows(
        "with chosen as (from splits) select count(*) from citation_term_profile('chosen')"
    )
    assert ("splits",) in sql_rows("show tables")
    with warehouse_file.reading(warehouse.path) as database:
        assert select_documents(database, "in_split(doc_id, 's', 'dev')").tolist() == [3]


def test_a_damaged_file_fails_only_the_queries_that_read_it(load, sql_rows, write):
    load(json_lines(labelled_records(3)))
    write("runs/broken.parquet", "not Parquet")
    assert sql_rows("select count(*) from documents") == [(3,)]
    with pytest.raises(QueryError, match=r"broken\.parquet.*move that file"):
        sql_rows("from runs")


def test_a_table_of_the_users_own_keeps_its_name(load, sql_rows, warehouse):
    load(json_lines(labelled_records(3)))
    with warehouse_file.writing(warehouse.path) as database:
        database.execute("create table runs as select 7 as mine")
    assert sql_rows("from runs") == [(7,)]
