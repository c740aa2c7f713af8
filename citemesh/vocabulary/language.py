"""Stemming, stop words and the matching of terms are English's."""

from citemesh.runtime.errors import InputError
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.selection import DocIds

_SAMPLE = 1000


def check_english(warehouse: Database, doc_ids: DocIds) -> None:
    """A few texts in other languages, as any catalogue has, do no harm."""
    sample = doc_ids[:: len(doc_ids) // _SAMPLE + 1]
    share = warehouse.value(sql_files.script("training/foreign_share"), selected_documents=sample)
    if share > 0.5:
        raise InputError(
            f"most of these texts ({share:.0%}) are not in English, the only language that "
            "citemesh knows; load translations, or choose the English ones with --where"
        )
