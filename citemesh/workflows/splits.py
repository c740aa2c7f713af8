"""Named train/dev/test splits. Each is a file beside the warehouse, and never changes."""

import re
from pathlib import Path

import polars as pl

from citemesh.runtime.errors import InputError
from citemesh.runtime.files import replacing
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.outputs import output_folder
from citemesh.store.selection import select_documents

PARTS = ("train", "dev", "test")


def make_split(
    warehouse: Database, name: str, where: str | None, by: str, dev: float, test: float, seed: int
) -> pl.DataFrame:
    """Divide the labelled documents that match `where`. Returns split, part, doc_id, method."""
    path = _path(warehouse, name)
    if by not in ("random", "date"):
        raise InputError(f"a split cannot be made by {by!r}; choose random or date")
    if not (dev > 0 and test >= 0 and dev + test < 1):
        raise InputError("--dev and --test are shares that leave some for training; try 0.1 each")
    members = warehouse.frame(
        sql_files.script("evaluation/split_members"),
        [by == "date", seed, dev, test],
        selected_documents=select_documents(
            warehouse, where, labelled=True, in_any_vocabulary=True
        ),
    ).select(
        pl.lit(path.stem).alias("split"),
        "part",
        "doc_id",
        method=pl.lit("by date" if by == "date" else f"random, seed {seed}"),
    )
    if members["part"].n_unique() < 2 + (test > 0):
        dated = " and a year" * (by == "date")
        raise InputError(
            f"{len(members)} documents with headings{dated} cannot fill every part; load more"
        )
    if path.exists():
        if pl.read_parquet(path, glob=False).equals(members):
            return members
        raise InputError(f"the split {path.stem} exists and is frozen; choose another name")
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as draft:
        members.write_parquet(draft)
    return members


def split_names(warehouse: Database) -> list[str]:
    return sorted(path.stem for path in _folder(warehouse).glob("[!.]*.parquet"))


def parse_split(warehouse: Database, text: str, usual_part: str) -> tuple[str, str]:
    """The name and the part in `NAME` or `NAME:PART`."""
    name, _, part = text.lower().partition(":")
    path, part = _path(warehouse, name), part.strip() or usual_part
    if not path.exists():
        known = ", ".join(split_names(warehouse))
        cure = f"choose {known}, or make" if known else "make"
        raise InputError(f"there is no split {path.stem}; {cure} it with `citemesh split`")
    if part not in PARTS:
        raise InputError(f"a split has no part {part!r}; choose {', '.join(PARTS)}")
    return path.stem, part


def condition(warehouse: Database, split: str | None, part: str, where: str | None) -> str | None:
    """`where`, narrowed to a split's `part`, unless `split` names another."""
    if split is None:
        return where
    inside = "in_split(doc_id, '{}', '{}')".format(*parse_split(warehouse, split, part))
    return f"{inside} and ({where}\n)" if where else inside


def _folder(warehouse: Database) -> Path:
    folder = output_folder(warehouse, "splits")
    assert folder
    return folder


def _path(warehouse: Database, name: str) -> Path:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,63}", name := name.strip().lower()):
        raise InputError(f"{name!r} cannot name a split; use letters, digits, - and _")
    return _folder(warehouse) / f"{name}.parquet"
