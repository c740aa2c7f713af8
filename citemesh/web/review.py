"""What the page asks for. It changes with the page, so it is not on the OpenAPI page."""

import json
import ntpath
import re
import tempfile
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from citemesh.api import ReadOptions
from citemesh.api.reviews import EXPORT_FORMATS
from citemesh.runtime.errors import InputError
from citemesh.web.batches import Batches
from citemesh.web.problems import json_reply

router = APIRouter(prefix="/api", include_in_schema=False)

_LONGEST_FILE_NAME = 60


async def _batches(request: Request) -> Batches:
    return request.state.batches


Stored = Annotated[Batches, Depends(_batches)]


class Upload(BaseModel):
    project: str
    file_name: str
    name: str | None = None
    sheet: str | None = None
    # The columns to read these from.
    title: str | None = None
    abstract: str | None = None
    id: str | None = None


class Seen(BaseModel):
    version: int


class Decision(Seen):
    changes: list[dict[str, Any]] = []
    done: bool | None = None


@router.get("/batches")
def list_batches(batches: Stored) -> Response:
    return json_reply([*map(batches.shown, batches.reviews.batches())])


@router.post("/batches")
async def create_batch(
    request: Request, batches: Stored, upload: Annotated[Upload, Query()]
) -> Response:
    """The body is the file."""
    columns = {
        field: [name] for field, name in upload if name and field in ("title", "abstract", "id")
    }

    def create(file: Path) -> Any:
        model, options = batches.project(upload.project), ReadOptions(upload.sheet, columns)
        return batches.reviews.create_batch(file, model, upload.name or upload.file_name, options)

    with batches.long_request(), tempfile.TemporaryDirectory(prefix="citemesh-") as folder:
        file = Path(folder, _plain_name(upload.file_name))
        with file.open("wb") as stream:
            async for chunk in request.stream():
                stream.write(chunk)
        batch = await run_in_threadpool(create, file)
    batches.index(batch["id"])
    return json_reply(batches.shown(batch), 201)


def _plain_name(given: str) -> str:
    """A name that stays inside its folder on any system. Readers go by its suffix."""
    name = re.sub(r"[^\w.() -]", "_", given[-_LONGEST_FILE_NAME:]).strip(". ")
    return f"_{name}" if not name or ntpath.isreserved(name) else name


@router.get("/batches/{batch}")
def show_batch(batches: Stored, batch: int) -> Response:
    return json_reply(batches.shown(batches.reviews.batch(batch)))


@router.delete("/batches/{batch}", status_code=204)
def delete_batch(batches: Stored, batch: int) -> None:
    batches.reviews.delete_batch(batch)


@router.get("/batches/{batch}/records")
def list_records(batches: Stored, batch: int, start: int = 1) -> Response:
    return json_reply(batches.reviews.records(batch, start))


@router.get("/batches/{batch}/records/{position}")
def show_record(batches: Stored, batch: int, position: int) -> Response:
    return json_reply(batches.reviews.record(batch, position))


@router.post("/batches/{batch}/records/{position}/decide")
def decide(batches: Stored, batch: int, position: int, decision: Decision) -> Response:
    model = batches.model_of(batch)
    return json_reply(batches.reviews.decide(batch, position, **dict(decision), model=model))


@router.post("/batches/{batch}/records/{position}/undo")
def undo(batches: Stored, batch: int, position: int, seen: Seen) -> Response:
    return json_reply(batches.reviews.undo(batch, position, seen.version))


@router.get("/batches/{batch}/concepts")
def search(batches: Stored, batch: int, text: Annotated[str, Query(max_length=300)]) -> Response:
    return json_reply(batches.reviews.vocabulary(batches.model_of(batch)).search(text))


@router.get("/batches/{batch}/concept")
def show_concept(batches: Stored, batch: int, ui: str) -> Response:
    return json_reply(batches.reviews.vocabulary(batches.model_of(batch)).concept(ui))


@router.get("/export-formats")
def list_formats() -> Response:
    return json_reply([{"name": name, **kind._asdict()} for name, kind in EXPORT_FORMATS.items()])


@router.get("/batches/{batch}/export")
def export(batches: Stored, batch: int, format: str, with_undecided: bool = False) -> Response:
    if not (kind := EXPORT_FORMATS.get(format)):
        raise InputError(f"there is no such format; use {', '.join(EXPORT_FORMATS)}")
    with batches.long_request(), tempfile.TemporaryDirectory(prefix="citemesh-") as folder:
        file = Path(folder, f"batch-{batch}{kind.suffix}")
        notes = batches.reviews.export(batch, format, file, with_undecided)
        headers = {
            "Content-Disposition": f'attachment; filename="{file.name}"',
            "Citemesh-Notes": json.dumps(notes[:10]),
        }
        return Response(file.read_bytes(), headers=headers, media_type=kind.media_type)
