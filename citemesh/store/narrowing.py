"""Reading the selected documents from the warehouse's views without joining all the others.

DuckDB chooses from a view only after its joins, unless the ids are a range. Batch by batch, that
would take time as the square of the corpus. So the choice is made first, in the view's tables.
"""

from collections.abc import Iterable

from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.parsing import names_read, parse_definition
from citemesh.store.warehouse_file import reviews_folder

# For each view, the relations in which it needs only the selected documents' rows.
_NARROWED = {
    "affiliations": ["documents"],
    "authors": ["documents"],
    "citation_contexts": ["reference_contexts"],
    "citation_mentions": ["record_references"],
    "citations": ["documents"],
    "given_headings": ["given_labels"],
    "given_labels": ["documents", "labelled_records"],
    "paragraphs": ["document_paragraphs"],
    "reference_contexts": ["citation_mentions"],
    "sections": ["document_sections"],
    "tokens": ["document_paragraphs"],
}
_ID_COLUMNS = {"record_references": "cited_id"}  # Any other table has doc_id.


def narrowed(warehouse: Database, query: str) -> str:
    """A query that gives the same, if it keeps only the rows of `selected_documents` anyway."""

    def with_narrowed(names: Iterable[str], query: str) -> str:
        steps = ", ".join(f"{name} as not materialized ({selected_rows(name)})" for name in names)
        return f"with {steps} from ({query}\n)"

    def selected_rows(name: str) -> str:
        if name in _NARROWED and name in replaced:
            return f"from {name}"
        if name in _NARROWED:
            definition = parse_definition(sql_files.warehouse()[name])
            return with_narrowed(_NARROWED[name], definition.query)
        key = _ID_COLUMNS.get(name, "doc_id")
        return f"from {name} semi join selected_documents as chosen on {name}.{key} = chosen.doc_id"

    if not (views := sorted(names_read(query).tables & _NARROWED.keys())):
        return query
    # The views that add reviews must be read as they stand, not by the stored ones' definitions.
    replaced = sql_files.folder("scripts/reviewed") if reviews_folder(warehouse) else {}
    return with_narrowed(views, query.strip().removesuffix(";"))
