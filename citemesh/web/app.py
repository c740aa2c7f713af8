"""The application: its routes, behind the guard."""

import contextlib
import mimetypes
from collections.abc import AsyncIterator
from importlib import metadata
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from citemesh.web import annif, predictions, review
from citemesh.web.batches import Batches
from citemesh.web.dispatch import Dispatcher
from citemesh.web.guard import Guard
from citemesh.web.problems import HANDLERS, documented
from citemesh.web.settings import Settings

_PAGE = Path(__file__).with_name("page")
mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say text/plain.


def build_app(settings: Settings, dispatcher: Dispatcher, batches: Batches) -> FastAPI:
    @contextlib.asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Any]]:
        async with dispatcher.running():
            yield {"settings": settings, "dispatcher": dispatcher, "batches": batches}

    app = FastAPI(
        title="citemesh",
        version=metadata.version("citemesh"),
        lifespan=lifespan,
        exception_handlers=HANDLERS,
        # With "4XX" named, FastAPI does not promise a 422 that is never sent.
        responses=documented(400, 401, 403, 429, 503) | {"4XX": documented(400)[400]},
        openapi_url="/v1/openapi.json",
        docs=None,  # FastAPI's viewers load scripts from the network.
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.add_middleware(Guard, token=settings.token)
    app.include_router(annif.router)
    app.include_router(predictions.router)
    app.include_router(review.router)
    app.mount("/page", StaticFiles(directory=_PAGE))

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_PAGE / "index.html")

    @app.get("/health", tags=["citemesh"])
    async def health() -> dict[str, str]:
        """It needs no token, and answers once the models are ready."""
        return {"status": "ok"}

    return app
