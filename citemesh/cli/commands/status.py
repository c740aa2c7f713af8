import citemesh
from citemesh.cli.options import WarehouseOption
from citemesh.store import sql_files
from citemesh.writers.plain_text import print_table

_SHOWN = 20
_LISTS = ("vocabularies", "rejections", "clashes", "unresolved_headings")


def command(warehouse: WarehouseOption = None) -> None:
    """Show what the warehouse holds, and what was rejected."""
    store = citemesh.open_warehouse(warehouse)
    status = store.status()
    print(store.path, end="\n\n")
    print_table(["holds", "count"], [(name.replace("_", " "), status[name]) for name in status])
    lists = store.sql(sql_files.script("reports/status_lists"))
    if lists["are_statistics_stale"].item():
        print("\nThe stored statistics are out of date, so tf_idf and its kin count afresh.")
        print("`citemesh ingest --recount` makes them quick again.")
    tables = {name: lists[name].explode().drop_nulls().struct.unnest() for name in _LISTS}
    vocabularies = tables.pop("vocabularies")
    if set(vocabularies["vocabulary"]) - {"MeSH"}:
        print()
        print_table(["vocabulary", "concepts", "labelled documents"], vocabularies.rows())
    for name, table in tables.items():
        rows = table.drop("load_id", strict=False)
        if len(rows):
            print(f"\n{name} ({min(len(rows), _SHOWN)} of {len(rows):,})")
            print_table(rows.columns, rows.head(_SHOWN).rows())
