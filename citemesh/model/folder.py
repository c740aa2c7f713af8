"""A model on disk: `card.json`, and the subfolder that it names.

A new model goes into a new subfolder, and the card is then replaced by one rename. Whenever a
process dies, the card names a whole model.
"""

import json
import os
import shutil
import uuid
import zipfile
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from filelock import FileLock

from citemesh.errors import ModelError
from citemesh.model.base import KINDS, Model

FORMAT_VERSION = 1

_CARD, _LOCK, _PARTS_PREFIX = "card.json", ".lock", "parts-"


def check_destination(folder: Path) -> None:
    """Refuse, before any training, a place where saving would fail or mix with other files."""
    if folder.exists() and not folder.is_dir():
        raise ModelError(f"{folder} is a file; give --model a folder")
    if (
        folder.exists()
        and not (folder / _LOCK).exists()
        and not (folder / _CARD).exists()
        and any(folder.iterdir())
    ):
        raise ModelError(f"{folder} holds other files; give --model a new or empty folder")


def save_model(model: Model, folder: Path) -> None:
    check_destination(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / _LOCK):
        parts = folder / f"{_PARTS_PREFIX}{uuid.uuid4().hex[:8]}"
        try:
            parts.mkdir()
            model.write(parts)
            files = {
                file.relative_to(parts).as_posix(): file.stat().st_size for file in _files(parts)
            }
            stored = {"format_version": FORMAT_VERSION, "kind": model.kind, "parts": parts.name}
            card = {**model.card, **stored, "files": files}
            (parts / _CARD).write_text(json.dumps(card, indent=2) + "\n", "utf-8")
            for file in _files(parts):
                with file.open("r+b") as stream:
                    os.fsync(stream.fileno())
        except BaseException:
            shutil.rmtree(parts, ignore_errors=True)
            raise
        (parts / _CARD).replace(folder / _CARD)
        for outdated in set(folder.glob(f"{_PARTS_PREFIX}*")) - {parts}:
            shutil.rmtree(outdated, ignore_errors=True)


def read_model(folder: Path) -> Model:
    if not (folder / _CARD).is_file():
        raise ModelError(
            f"there is no model at {folder}; make one with `citemesh train`, or give --model"
        )
    try:
        card: dict[str, Any] = json.loads((folder / _CARD).read_text("utf-8"))
        if card["format_version"] > FORMAT_VERSION or card["kind"] not in KINDS:
            raise ModelError(
                f"{folder} was written by a newer citemesh; upgrade citemesh to use it"
            )
        parts = folder / Path(card["parts"]).name
        for name, size in card["files"].items():
            if (parts / name).stat().st_size != size:
                raise ValueError(f"{name} has changed")
        kind: type[Model] = resolve_name(KINDS[card["kind"]])
        return kind.read(parts, card)
    except (OSError, ValueError, KeyError, TypeError, zipfile.BadZipFile) as error:
        raise ModelError(
            f"the model at {folder} is damaged ({error}); train or copy it again"
        ) from None


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())
