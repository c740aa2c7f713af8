"""Reading the selected documents from the warehouse's views without joining all the others.

DuckDB chooses from a view only after its joins, unless the ids are a range. Batch by batch, that
would take time as the square of the corpus. So the choice is made first, in the view's tables.
"""

from collections.abc import Iterable

from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.parsing import names_read, parse_definition
from citemesh.store.warehouse_file import name_aside, reviews_folder

# For each view, the relations in which it needs only the selected documents' rows.
_NARROWED = {
    "affiliations": ["documents"],
    "authors": ["documents"],
    "citation_contexts": ["reference_contexts"],
    "citation_mentions": ["record_references"],
    "citations": ["paired_citations", "documents"],  # The first must see all cited documents.
    "given_headings": ["given_labels"],
    "given_labels": ["documents", "labelled_records"],
    "paired_citations": ["citation_pairs"],
    "paragraphs": ["document_paragraphs"],
    "reference_contexts": ["citation_mentions"],
    "sections": ["document_sections"],
    "tokens": ["document_paragraphs"],
}
# How to choose from a table that has no doc_id.
_CHOICES = {
    "citation_pairs": "(from documents semi join selected_documents using (doc_id)) as chosen "
    "on citing_pmid = chosen.pmid",
    "record_references": "selected_documents as chosen on cited_id = chosen.doc_id",
}


def narrowed(warehouse: Database, query: str) -> str:
    """A query that gives the same, if it keeps only the rows of `selected_documents` anyway."""

    def with_narrowed(names: Iterable[str], query: str) -> str:
        steps = ", ".join(f"{name} as not materialized ({selected_rows(name)})" for name in names)
        return f"with {steps} from ({query}\n)"

    def selected_rows(name: str) -> str:
        if name in _NARROWED:
            stored = parse_definition(sql_files.warehouse()[name])
            rows = with_narrowed(_NARROWED[name], stored.query)
            if name not in reviewed:
                return rows
            in_front = parse_definition(reviewed[name]).query
            return f"with {name_aside(name)} as not materialized ({rows}) from ({in_front}\n)"
        return f"from {name} semi join {_CHOICES.get(name, 'selected_documents using (doc_id)')}"

    if not (views := sorted(names_read(query).tables & _NARROWED.keys())):
        return query
    # These stand in front of the stored views, which they read under another name.
    reviewed = sql_files.folder("scripts/reviewed") if reviews_folder(warehouse) else {}
    return with_narrowed(views, query.strip().removesuffix(";"))
