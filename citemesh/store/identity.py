"""Telling revisions and copies of a work from different works that share an identifier."""

from citemesh.store.database import Database


def find_obsolete_records(database: Database) -> None:
    """List in `removed_records` those that a revision replaces or a deletion ends."""
    database.run("load/find_rivals")
    database.execute("create or replace temp table removed_records (record_id bigint)")
    if _has_texts(database):
        database.run("load/pair_rivals")
        _compare(database)
        database.run("load/find_revised_records")
    database.run("load/find_obsolete_records")


def settle_clashes(database: Database) -> None:
    """Renew `record_clashes` for the identifiers of the records that have come or gone."""
    database.run("load/find_claims")
    if _has_texts(database):
        database.run("load/pair_claims")
        _compare(database)
        database.run("load/store_clashes")


def _has_texts(database: Database) -> bool:
    """Fill `record_texts`, unless there are no `wanted_records`, as in most loads."""
    if is_needed := bool(database.value("select exists (from wanted_records)")):
        database.run("load/gather_texts")
    return is_needed


def _compare(database: Database) -> None:
    database.run("load/describe_records")
    database.run("load/compare_records")
