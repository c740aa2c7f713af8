"""Choosing which vocabulary a warehouse's `headings` and `descriptors` show to one connection."""

from collections.abc import Iterable

from citemesh.readers.vocabulary_names import vocabulary_name
from citemesh.runtime.errors import InputError
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.selection import select_documents
from citemesh.vocabulary.current import Vocabulary

_HAS_ONLY_MESH = "select not exists (from heading_names where vocabulary != 'MeSH')"


def use_labelled_vocabulary(
    warehouse: Database, where: str | None, wanted: str | None, min_documents: int = 1
) -> None:
    """The one that is `wanted`, or else the only one that enough of the documents carry."""
    if wanted is None and warehouse.value(_HAS_ONLY_MESH):
        return
    counts = dict(
        warehouse.rows(
            sql_files.script("training/labelled_vocabularies"),
            selected_documents=select_documents(warehouse, where),
        )
    )
    listed = " or ".join(f"{name} ({count:,} documents)" for name, count in counts.items())
    if wanted is not None:
        if (name := _among(counts, wanted)) is None:
            cure = f"give --vocabulary {listed}" if counts else "load labelled documents"
            raise InputError(f"no document here has labels from {wanted!r}; {cure}")
    elif len(usable := [name for name in counts if counts[name] >= min_documents]) > 1:
        raise InputError(
            f"the documents have labels from several vocabularies; give --vocabulary {listed}"
        )
    else:
        name = next(iter(usable or counts), None)
    warehouse.set_variable("vocabulary", name)


def use_model_vocabulary(warehouse: Database, known: Vocabulary) -> str:
    """Returns what the warehouse calls it."""
    name = known.name
    if not (known.is_mesh and warehouse.value(_HAS_ONLY_MESH)):
        script = sql_files.script("evaluation/model_vocabulary")
        name = warehouse.value(script, [name], model_terms=known.concepts.select("descriptor_ui"))
    warehouse.set_variable("vocabulary", name)
    return name


def _among(names: Iterable[str], wanted: str) -> str | None:
    """In any letter case, or by the name of its file."""
    by_key = {name.lower(): name for name in names}
    return by_key.get(wanted.strip().lower()) or by_key.get(vocabulary_name(wanted))
