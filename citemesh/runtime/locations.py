"""Paths as users give them, and where things live when they give none."""

import os
from collections.abc import Iterable
from pathlib import Path

import platformdirs

StrPath = str | os.PathLike[str]
Paths = StrPath | Iterable[StrPath]

PACKAGE = Path(__file__).parents[1]
# A wheel carries the SQL inside the package; a checkout keeps it beside the package.
SQL_ROOT = PACKAGE / "sql" if (PACKAGE / "sql").is_dir() else PACKAGE.parent / "sql"


def listed(paths: Paths) -> list[StrPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def home() -> Path:
    local = Path("warehouse")
    return local if local.is_dir() else platformdirs.user_data_path("citemesh", appauthor=False)


def warehouse_path(given: StrPath | None = None) -> Path:
    chosen = given or os.environ.get("CITEMESH_WAREHOUSE") or home() / "citemesh.duckdb"
    return Path(chosen).expanduser()


def model_path(given: StrPath | None = None, warehouse: StrPath | None = None) -> Path:
    return Path(given or warehouse_path(warehouse).parent / "models" / "default").expanduser()


def demo_path(warehouse: Path) -> Path:
    """The demo has its own, so that nobody indexes modern text with a 1970s model by accident."""
    return warehouse.parent / "demo" / "citemesh.duckdb"


def demo_hint(warehouse: Path) -> str:
    """The end of a message that a warehouse or its model is missing."""
    demo = demo_path(warehouse)
    return f' (for the demo, give --warehouse "{demo}")' if demo.is_file() else ""
