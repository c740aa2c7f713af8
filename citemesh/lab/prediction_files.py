"""Suggestions that another system wrote to a file."""

import glob
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from citemesh.errors import InputError, QueryError
from citemesh.readers.fields import parse_heading
from citemesh.readers.identifiers import parse_doi, parse_pmid
from citemesh.store import sql_files
from citemesh.store.database import Database

_ID_KEYS = ("pmid", "id", "doc_id", "document_id", "doi")
_LIST_KEYS = ("headings", "labels", "results", "mesh")
_HEADING_KEYS = ("ui", "descriptor_ui", "uri", "name", "heading", "label")
_SHAPES = (
    "give JSON, JSON Lines, CSV or Parquet with `pmid` or `id`, and `headings` or `ui`, "
    "as `citemesh predict` writes them"
)


def read_predictions(warehouse: Database, path: Path) -> pl.DataFrame:
    """doc_id and descriptor_ui, which is null for a document that got no heading.

    Documents that the warehouse lacks are left out. An unknown heading stands for itself.
    """
    rows = [pair for entry in _entries(warehouse, path) for pair in _pairs(entry, path)]
    schema = {"pmid": pl.Int64, **dict.fromkeys(("doi", "id", "descriptor_ui", "name"), pl.String)}
    with warehouse.lend(given_predictions=pl.DataFrame(rows, schema, orient="row")):
        return warehouse.frame(sql_files.script("collecting/resolved_predictions"))


def _entries(warehouse: Database, path: Path) -> list[Any]:
    with path.open("rb") as stream:
        head = stream.read(1000).decode("utf-8-sig", "ignore").lstrip()
    try:
        if head.startswith("PAR1"):
            return pl.read_parquet(path, glob=False).to_dicts()
        if re.match(r"\d+\|", head):
            raise InputError(
                f"{path} looks like MTI's output; ingest it, and compare with the word `mti`"
            )
        if not head.startswith(("{", "[")):
            query = "from read_csv(?, all_varchar = true, header = true)"
            return warehouse.frame(query, [glob.escape(str(path))]).to_dicts()
        text = path.read_text("utf-8-sig")
        try:
            whole = json.loads(text)
        except json.JSONDecodeError:
            return [json.loads(line) for line in text.split("\n") if line.strip()]
        return whole if isinstance(whole, list) else whole.get("documents", [whole])
    except (ValueError, QueryError, pl.exceptions.PolarsError) as error:
        raise InputError(f"{path} cannot be read ({str(error)[:100]}); {_SHAPES}") from None


def _pairs(entry: Any, path: Path) -> Iterator[tuple[Any, ...]]:
    fields = _lower_keys(entry) if isinstance(entry, dict) else {}
    if fields.keys().isdisjoint(_ID_KEYS) or fields.keys().isdisjoint(_LIST_KEYS + _HEADING_KEYS):
        raise InputError(f"{path} is not a file of predictions; {_SHAPES}")
    identifier = str(_first(fields, _ID_KEYS) or "").strip()
    identity = (parse_pmid(identifier), parse_doi(str(fields.get("doi") or identifier)), identifier)
    listed = _first(fields, _LIST_KEYS) or [fields]
    yield *identity, None, None
    for item in re.split("[;|]", listed) if isinstance(listed, str) else listed:
        text = _first(_lower_keys(item), _HEADING_KEYS) if isinstance(item, dict) else item
        if text := str(text or "").strip("<> "):
            heading = parse_heading(text)
            yield *identity, heading.descriptor_ui, heading.name


def _lower_keys(fields: dict[str, Any]) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in fields.items()}


def _first(fields: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((fields[key] for key in keys if fields.get(key)), None)
