"""citemesh's own endpoint: whole records in, and all that `predict` knows out."""

from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from citemesh.web.problems import documented, json_reply
from citemesh.web.settings import REQUEST_RECORDS

router = APIRouter(prefix="/api", tags=["citemesh"])


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    records: list[str | dict[str, Any]] = Field(
        max_length=REQUEST_RECORDS,
        description="Texts, or objects with the keys of citemesh's JSON Lines.",
    )
    explain: bool | None = Field(None, description="By default, if the model can.")
    limit: int | None = Field(None, ge=1, lt=2**31)
    threshold: float | None = Field(None, ge=0, le=1)
    preset: Literal["precision", "balanced", "recall"] | None = None
    exclude: list[str] = Field([], max_length=100)
    exclude_subtrees: list[str] = Field([], max_length=100)
    exclude_check_tags: bool = False


class Answer(BaseModel):
    records: list[dict[str, Any]] = Field(description="The lines of `predict --format jsonl`.")


@router.post(
    "/projects/{project_id}/predict", response_model=Answer, responses=documented(404, 413)
)
async def predict(request: Request, project_id: str, question: Question) -> Response:
    """Suggest headings for records, with the evidence for each."""
    choices = {name: value for name, value in question if name != "records"}
    records, size = question.records, len(await request.body())
    lines = await request.state.dispatcher.ask(
        "predict", records, len(records), size, project_id=project_id, **choices
    )
    return json_reply({"records": lines})
