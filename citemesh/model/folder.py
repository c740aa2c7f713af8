"""A model on disk: `card.json`, and the subfolder that it names.

A new model goes into a new subfolder, and the card is then replaced by one rename. Whenever a
process dies, the card names a whole model.
"""

import contextlib
import json
import os
import shutil
import tempfile
import uuid
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from filelock import FileLock

from citemesh.model.base import KINDS, Model
from citemesh.model.packed import unpacked, write_archive
from citemesh.runtime.errors import ModelError
from citemesh.runtime.files import is_disk_full
from citemesh.runtime.locations import demo_hint

FORMAT_VERSION = 2
WORK_PREFIX = ".citemesh-training-"  # Of the folder in which a training works.

_CARD, _LOCK, _PARTS_PREFIX = "card.json", ".lock", "parts-"
_DAMAGE = (OSError, EOFError, ValueError, KeyError, TypeError, zipfile.BadZipFile, zlib.error)


def check_destination(folder: Path) -> None:
    """Refuse, before any training, a place where saving would fail or mix with other files."""
    if folder.exists() and not folder.is_dir():
        raise ModelError(f"{folder} is a file; give --model a folder")
    is_ours = (folder / _LOCK).exists() or (folder / _CARD).exists()
    others = (file for file in folder.glob("*") if not file.name.startswith(WORK_PREFIX))
    if not is_ours and any(others):
        raise ModelError(f"{folder} holds other files; give --model a new or empty folder")
    nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise ModelError(f"cannot write into {nearest}; give --model another folder")


def has_model(path: Path) -> bool:
    return path.is_file() or (path / _CARD).is_file()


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
        except BaseException as error:
            shutil.rmtree(parts, ignore_errors=True)
            if is_disk_full(error):
                raise ModelError(
                    f"there is no room on the disk for {folder}; any earlier model is safe, "
                    "so free some space and train again"
                ) from error
            raise
        (parts / _CARD).replace(folder / _CARD)
        for outdated in set(folder.glob(f"{_PARTS_PREFIX}*")) - {parts}:
            shutil.rmtree(outdated, ignore_errors=True)


def read_card(folder: Path) -> dict[str, Any]:
    with _explained(folder):
        return _card(folder, folder)


def read_model(path: Path) -> Model:
    """Read a model's folder, or the file that `pack_model` made of one."""
    model = _read_either(path)
    model.path = path.absolute()
    return model


def _read_either(path: Path) -> Model:
    with _explained(path):
        if path.is_file():
            if not zipfile.is_zipfile(path):
                raise ModelError(
                    f"{path} is not a whole packed model; give --model a model's folder "
                    "or a complete copy of the file that `citemesh pack` made"
                )
            with unpacked(path) as folder:
                return _read(folder, _card(folder, path))
        while True:
            card = _card(path, path)
            try:
                model = _read(path, card)
            except _DAMAGE:
                if _card(path, path)["parts"] == card["parts"]:
                    raise
            else:
                # Otherwise a training has replaced the model, and removed parts of this one.
                if _card(path, path)["parts"] == card["parts"]:
                    return model


def pack_model(
    folder: Path, destination: Path, keep_private_documents: bool = False
) -> dict[str, Any]:
    """Write the model in `folder` into one file, and return the card that it has there."""
    from citemesh.model.private_documents import leave_out_private_documents  # SciPy is slow.

    if folder.is_file():
        raise ModelError(f"{folder} is a file, so it needs no packing; give --model a folder")
    if destination.is_file() and destination.stat().st_size and not _is_packed(destination):
        raise ModelError(f"{destination} exists and is not a packed model; choose another name")
    card = read_card(folder)
    with _explained(folder):
        parts = _whole_parts(folder, card)
    with tempfile.TemporaryDirectory(prefix="citemesh-") as place:
        changed = Path(place)
        if not keep_private_documents:
            card = leave_out_private_documents(parts, card, changed)
        files = {
            name: changed / name if (changed / name).exists() else parts / name
            for name in card["files"]
        }
        card["files"] = {name: file.stat().st_size for name, file in files.items()}
        (changed / _CARD).write_text(json.dumps(card, indent=2) + "\n", "utf-8")
        members = {f"{parts.name}/{name}": file for name, file in files.items()}
        write_archive(destination, {_CARD: changed / _CARD, **members})
    return card


def _is_packed(file: Path) -> bool:
    if not zipfile.is_zipfile(file):
        return False
    with zipfile.ZipFile(file) as archive:
        return _CARD in archive.namelist()


@contextlib.contextmanager
def _explained(path: Path) -> Iterator[None]:
    if not has_model(path):
        raise ModelError(
            f"there is no model at {path}; make one with `citemesh train` or `citemesh setup`, "
            f"or give --model{demo_hint(path.parent)}"
        )
    try:
        yield
    except _DAMAGE as error:
        if isinstance(error, PermissionError) or is_disk_full(error):
            raise
        raise ModelError(
            f"the model at {path} is damaged ({error}); train or copy it again"
        ) from None


def _card(folder: Path, shown: Path) -> dict[str, Any]:
    if not (folder / _CARD).is_file():
        raise ValueError(f"it has no {_CARD}")
    card: dict[str, Any] = json.loads((folder / _CARD).read_text("utf-8"))
    if card["format_version"] > FORMAT_VERSION or card["kind"] not in KINDS:
        raise ModelError(f"{shown} was written by a newer citemesh; upgrade citemesh to use it")
    return card


def _whole_parts(folder: Path, card: dict[str, Any]) -> Path:
    parts = folder / Path(card["parts"]).name
    for name, size in card["files"].items():
        if Path(name).anchor or ".." in Path(name).parts:
            raise ValueError(f"{name!r} lies outside it")
        if not (parts / name).is_file() or (parts / name).stat().st_size != size:
            raise ValueError(f"{name} is missing or has changed")
    return parts


def _read(folder: Path, card: dict[str, Any]) -> Model:
    kind: type[Model] = resolve_name(KINDS[card["kind"]])
    return kind.read(_whole_parts(folder, card), card)


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())
