import citemesh
from citemesh.cli.options import WarehouseOption
from citemesh.writers.plain_text import print_table

_SHOWN = 20
_LISTS = {"rejections": "load_id desc", "clashes": "all", "unresolved_headings": "2 desc"}


def command(warehouse: WarehouseOption = None) -> None:
    """Show what the warehouse holds, and what was rejected."""
    store = citemesh.open_warehouse(warehouse)
    status = store.status()
    print(store.path, end="\n\n")
    print_table(["holds", "count"], [(name.replace("_", " "), status[name]) for name in status])
    if store.sql("from stored_statistics anti join statistics_state using (sources)").height:
        print("\nThe stored statistics are out of date, so tf_idf and its kin count afresh.")
        print("`citemesh ingest --recount` makes them quick again.")
    vocabularies = store.sql("from vocabularies order by count_documents desc, vocabulary")
    if set(vocabularies["vocabulary"]) - {"MeSH"}:
        print()
        print_table(["vocabulary", "concepts", "labelled documents"], vocabularies.rows())
    for relation, order in _LISTS.items():
        rows = store.sql(f"from {relation} order by {order}").drop("load_id", strict=False)
        if len(rows):
            print(f"\n{relation} ({min(len(rows), _SHOWN)} of {len(rows):,})")
            print_table(rows.columns, rows.head(_SHOWN).rows())
