"""After a load: naming its vocabularies, and finding the concept that each label stands for."""

from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.records import number_words

_NEW_VOCABULARIES = """
    select distinct load_id from loaded_concepts
    where load_id >= getvariable('first_load_id') order by load_id
"""
_HAS_OPEN_LABELS = """
    select exists (from heading_names) or exists (
        from record_headings
        where record_id >= if($1, 0, getvariable('first_record_id'))
            and contains(coalesce(descriptor_ui, ':'), ':')
    )
"""


def name_vocabularies(database: Database) -> None:
    for (load_id,) in database.rows(_NEW_VOCABULARIES):
        name = database.value(sql_files.script("load/name_vocabulary"), [load_id])
        with database.arguments(load_id=load_id, new_name=name):
            database.run("load/rename_vocabulary")


def resolve_labels(database: Database, has_new_concepts: bool) -> None:
    """All anew, so that the order of loading does not matter. MeSH ids need none of it."""
    if is_needed := database.value(_HAS_OPEN_LABELS, [has_new_concepts]):
        for script in ("match_labels", "choose_file_vocabularies", "resolve_labels"):
            database.run(f"load/{script}")
    if is_needed or has_new_concepts:
        words = database.arrow(sql_files.script("load/label_words"))
        number_words(database, words["term"].combine_chunks())
