"""Annif's REST API, so that its clients need only a new address."""

from importlib import metadata
from typing import Annotated, Any, Literal
from urllib.parse import parse_qsl

from fastapi import APIRouter, HTTPException, Query, Request, Response
from pydantic import BaseModel, Field

from citemesh.web.errors import NoProjectError
from citemesh.web.problems import documented, json_reply
from citemesh.web.projects import model_paths

router = APIRouter(prefix="/v1", tags=["Annif"])

_FORM = "application/x-www-form-urlencoded"
_BATCH_DOCUMENTS = 32


class Info(BaseModel):
    title: str
    version: str


class Vocabulary(BaseModel):
    vocab_id: str
    languages: list[str]
    size: int
    loaded: bool


class Vocabularies(BaseModel):
    vocabs: list[Vocabulary]


class Backend(BaseModel):
    backend_id: str


class Project(BaseModel):
    project_id: str
    name: str
    language: str
    backend: Backend
    vocab: Vocabulary
    vocab_language: str
    is_trained: bool
    modification_time: str | None
    metadata_fields: list[str]


class Projects(BaseModel):
    projects: list[Project]


class Choices(BaseModel):
    limit: int = Field(10, ge=0, lt=2**31, description="At most this many results.")
    threshold: float = Field(0.0, ge=0, le=1, description="The lowest score to give.")
    language: Literal["en", ""] = Field("en", description="The language of the labels.")


class Form(Choices):
    text: str
    metadata_title: str = ""


class Document(BaseModel):
    text: str
    document_id: str | None = None
    metadata: dict[str, str] = {}


class Documents(BaseModel):
    documents: list[Document] = Field(max_length=_BATCH_DOCUMENTS)


class Result(BaseModel):
    uri: str
    label: str
    notation: str | None
    score: float


class Results(BaseModel):
    results: list[Result]


class DocumentResults(Results):
    document_id: str | None


class Subject(BaseModel):
    uri: str


class IndexedDocument(BaseModel):
    text: str = ""
    metadata: dict[str, str] = {}
    subjects: list[Subject] = []


@router.get("/")
async def show_info() -> Info:
    return Info(title="citemesh, with Annif's REST API", version=metadata.version("citemesh"))


@router.get("/vocabs", response_model=Vocabularies)
async def list_vocabularies(request: Request) -> Any:
    projects = await request.state.dispatcher.ask("describe", None)
    return {"vocabs": [*{each["vocab"]["vocab_id"]: each["vocab"] for each in projects}.values()]}


@router.get("/projects", response_model=Projects)
async def list_projects(request: Request) -> Any:
    return {"projects": await request.state.dispatcher.ask("describe", None)}


@router.get("/projects/{project_id}", response_model=Project, responses=documented(404))
async def show_project(request: Request, project_id: str) -> Any:
    return (await request.state.dispatcher.ask("describe", project_id))[0]


@router.post(
    "/projects/{project_id}/suggest",
    response_model=Results,
    responses=documented(404, 413, 415),
    openapi_extra={
        "requestBody": {"required": True, "content": {_FORM: {"schema": Form.model_json_schema()}}}
    },
)
async def suggest(request: Request, project_id: str) -> Response:
    """Suggest subjects for one text."""
    # FastAPI's own forms would take an empty text for a missing one, and stop at 1 MB.
    if not request.headers.get("content-type", _FORM).lower().startswith(_FORM):
        raise HTTPException(415, f"send the text as {_FORM}")
    fields = parse_qsl((await request.body()).decode(errors="replace"), keep_blank_values=True)
    form = Form.model_validate(dict(fields))
    [results] = await _results(request, project_id, [_entry(form.text, form.metadata_title)], form)
    return json_reply({"results": results})


@router.post(
    "/projects/{project_id}/suggest-batch",
    response_model=list[DocumentResults],
    responses=documented(404, 413),
)
async def suggest_batch(
    request: Request, project_id: str, body: Documents, choices: Annotated[Choices, Query()]
) -> Response:
    """Suggest subjects for up to 32 texts."""
    entries = [_entry(each.text, each.metadata.get("title")) for each in body.documents]
    found = await _results(request, project_id, entries, choices)
    pairs = zip(body.documents, found, strict=True)
    return json_reply([{"results": hits, "document_id": each.document_id} for each, hits in pairs])


@router.post("/projects/{project_id}/learn", status_code=204, responses=documented(404, 413))
def learn(request: Request, project_id: str, documents: list[IndexedDocument]) -> None:
    """Keep indexed texts for the next `citemesh train`. It needs `serve --allow-learn`."""
    state = request.state
    if project_id not in model_paths(state.settings):
        raise NoProjectError(project_id)
    if not state.settings.allow_learn:
        raise HTTPException(403, "learning is off; start `citemesh serve` with --allow-learn")
    given = [
        {
            "text": f"{each.metadata.get('title', '')}\n\n{each.text}".strip(),
            "subjects": [subject.uri for subject in each.subjects],
        }
        for each in documents
    ]
    with state.batches.long_request():
        state.batches.reviews.learn(state.batches.project(project_id), given)


def _entry(text: str, title: str | None) -> str | dict[str, str]:
    return {"title": title, "abstract": text} if title else text


async def _results(request: Request, project_id: str, entries: list[Any], choices: Choices) -> Any:
    wanted, size = (entries, choices.limit, choices.threshold), len(await request.body())
    return await request.state.dispatcher.ask(
        "suggest", wanted, len(entries), size, project_id=project_id
    )
