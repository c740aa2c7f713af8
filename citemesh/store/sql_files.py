"""The files under sql/, which sql/README.md maps."""

import hashlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from citemesh.runtime.locations import SQL_ROOT

# Each reads only itself and those before it.
WAREHOUSE_LAYERS = ("schema", "text", "thesaurus", "subjects", "citations", "features", "analysis")

type Definitions = Mapping[str, str]  # From a relation's name to the SQL that creates it.


def read_folder(path: Path) -> dict[str, str]:
    return {file.stem: file.read_text("utf-8") for file in sorted(path.glob("*.sql"))}


def write_folder(path: Path, definitions: Definitions) -> None:
    path.mkdir()
    for name, sql in definitions.items():
        (path / f"{name}.sql").write_text(sql, "utf-8")


@cache
def folder(name: str) -> Definitions:
    """The files of one folder, such as "model/signals"."""
    return read_folder(SQL_ROOT / name)


def warehouse(*layers: str) -> dict[str, str]:
    """What these layers of the warehouse define, or all of them."""
    return _folders("warehouse", layers or WAREHOUSE_LAYERS)


def model(*layers: str) -> dict[str, str]:
    return _folders("model", layers)


def script(path: str) -> str:
    """A file under sql/scripts, such as "load/begin_unit"."""
    place, _, name = path.rpartition("/")
    return folder(f"scripts/{place}")[name]


def digest(definitions: Definitions) -> str:
    return hashlib.sha256(repr(sorted(definitions.items())).encode()).hexdigest()[:16]


def _folders(top: str, names: tuple[str, ...]) -> dict[str, str]:
    return {name: sql for inner in names for name, sql in folder(f"{top}/{inner}").items()}
