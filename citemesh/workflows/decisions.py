"""From the changes that a person asks for to a record's decisions."""

from collections.abc import Iterable, Mapping
from typing import Any

from citemesh.runtime.errors import InputError
from citemesh.store.reviews import KINDS, Entry
from citemesh.vocabulary.search import Thesaurus

STATUSES = ("suggested", "accepted", "rejected")
_TYPES = {"ui": str, "status": str, "major": bool, "qualifiers": list | tuple}


def decisions_after(
    changes: Iterable[Mapping[str, Any]], thesaurus: Thesaurus, record: Entry
) -> list[Entry]:
    """Each decision is whole: it stands whatever becomes of the model or the vocabulary."""
    entries = {e["ui"]: e | {"kind": kind} for kind in KINDS for e in record.get(kind, ())}
    for change in map(_checked, changes):
        ui = thesaurus.id_of(change["ui"]) or change["ui"]
        entry = entries[ui] = entries.get(ui) or new_decision(thesaurus, ui)
        if entry["kind"] != "headings" and (change.get("major") or change.get("qualifiers")):
            raise InputError(f"{entry['name']} is no subject, so it takes no star or qualifier")
        if entry["kind"] == "headings" and "major" in change:
            entry["major"] = change["major"]
        if entry["kind"] == "headings" and "qualifiers" in change:
            entry["qualifiers"] = qualifiers_named(change["qualifiers"], entry, thesaurus)
        usual = "accepted" if entry["status"] == "suggested" else entry["status"]
        entry["status"] = change.get("status", usual)
    kept = ("kind", "ui", "name", "uri", "score", "status", "major", "qualifiers")
    return [
        {key: entry[key] for key in kept if key in entry}
        for entry in entries.values()
        if entry["status"] != "suggested"
    ]


def new_decision(thesaurus: Thesaurus, ui: str) -> Entry:
    """An accepted heading that no model suggested."""
    kind = "publication_types" if thesaurus.role(ui) == "form" else "headings"
    return {"kind": kind, **thesaurus.brief(ui), "status": "accepted"}


def qualifiers_named(names: Iterable[str], heading: Entry, thesaurus: Thesaurus) -> list[Entry]:
    """Each is given by its id or name, and must be one that the heading has or may take."""
    allowed = [*thesaurus.qualifiers(heading["ui"]), *heading.get("qualifiers", ())]
    known = {_plain(q[key]): {"score": None} | q for q in allowed for key in ("ui", "name")}
    chosen = {}
    for name in names:
        if not (qualifier := known.get(_plain(str(name)))):
            listed = ", ".join(sorted({q["name"] for q in allowed}))
            raise InputError(
                f"{heading['name']} takes no qualifier {str(name)[:80]!r}; "
                + (f"choose from {listed}" if listed else "leave it out, or ingest MeSH's XML")
            )
        chosen[qualifier["ui"]] = qualifier
    return [*chosen.values()]


def _plain(name: str) -> str:
    return " ".join(name.lower().replace("&", "and").split())


def _checked(change: Mapping[str, Any]) -> Entry:
    if not isinstance(change, Mapping) or change.get("ui") is None:
        raise InputError('a change names no heading; give a dict with "ui"')
    given = {key: value for key, value in change.items() if value is not None}
    for key, value in given.items():
        if not isinstance(value, _TYPES.get(key, ())):
            raise InputError(
                f"a change cannot have this {str(key)[:40]!r}; give ui and status as text, "
                "major as true or false, and qualifiers as a list"
            )
    if given.get("status", "accepted") not in STATUSES:
        raise InputError(f"there is no such status; use {', '.join(STATUSES)}")
    return given
