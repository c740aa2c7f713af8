"""Faults as replies in the form of RFC 9457, which Annif's clients expect."""

import json
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException

from citemesh.api.reviews import ConflictError, NotFoundError
from citemesh.runtime.errors import CitemeshError, InputError
from citemesh.web.errors import BusyError, NoProjectError

MEDIA_TYPE = "application/problem+json"


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


def json_reply(
    content: object,
    status: int = 200,
    headers: Mapping[str, str] | None = None,
    media_type: str = "application/json",
) -> Response:
    """In ASCII, since a client's JSON can hold half of a surrogate pair, which UTF-8 cannot."""
    return Response(json.dumps(content, separators=(",", ":")), status, headers, media_type)


def problem(
    status: int, detail: str, headers: Mapping[str, str] | None = None, **more: object
) -> Response:
    content = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail)
    return json_reply(content.model_dump() | more, status, headers, MEDIA_TYPE)


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """For a route's `responses`."""
    content = {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}
    return {code: {"description": HTTPStatus(code).phrase, "content": content} for code in statuses}


async def reply_to(_: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return problem(error.status_code, error.detail, error.headers)
        case RequestValidationError() | ValidationError():
            first = error.errors()[0]
            return problem(400, f"{'.'.join(map(str, first['loc']))}: {first['msg']}")
        case NoProjectError() | NotFoundError():
            return problem(404, str(error))
        case ConflictError():
            return problem(409, str(error), record=error.record)
        case BusyError():
            return problem(429, str(error), {"Retry-After": "1"})
    return problem(400 if isinstance(error, InputError) else 503, str(error))


HANDLERS: dict[Any, Any] = dict.fromkeys(
    (HTTPException, RequestValidationError, ValidationError, CitemeshError), reply_to
)
