"""The server's side of the stored reviews: their models, and indexing in the background."""

import contextlib
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from citemesh.api.reviews import NotFoundError, open_reviews
from citemesh.runtime.errors import ModelError
from citemesh.web.errors import BusyError, NoProjectError, reported
from citemesh.web.projects import Project, load_project, model_paths, model_stamp
from citemesh.web.settings import LONG_REQUESTS, Settings


class _Stopping(BaseException):
    """Ends indexing between two chunks. The next start takes it up there."""


class Batches:
    def __init__(self, settings: Settings) -> None:
        self.reviews = open_reviews(settings.warehouse)
        self._settings = settings
        self._models: dict[Path, tuple[object, Project]] = {}
        self._loading = threading.Lock()
        self._places = threading.Semaphore(LONG_REQUESTS)
        self._indexer = ThreadPoolExecutor(1)
        self._failures: dict[int, str] = {}
        self._is_closed = False

    def resume(self) -> None:
        for batch in reversed(self.reviews.batches()):
            if batch["state"] != "ready":
                self.index(batch["id"])

    def close(self) -> None:
        self._is_closed = True
        self._indexer.shutdown(cancel_futures=True)

    def index(self, batch_id: int) -> None:
        self._failures.pop(batch_id, None)
        self._indexer.submit(self._index, batch_id)

    def shown(self, batch: dict[str, Any]) -> dict[str, Any]:
        """With any failure that the store could not note, and without this machine's paths."""
        facts = {key: value for key, value in batch.items() if key != "model_path"}
        if message := self._failures.get(batch["id"]):
            facts |= {"state": "failed", "message": message}
        return facts

    def project(self, project_id: str) -> Project:
        if path := model_paths(self._settings).get(project_id):
            return self._latest(path)
        raise NoProjectError(project_id)

    def model_of(self, batch_id: int) -> Project | None:
        """For its vocabulary, so any version will do. A batch outlives its model."""
        path = Path(self.reviews.batch(batch_id)["model_path"])
        with contextlib.suppress(ModelError):
            return self._models[path][1] if path in self._models else self._latest(path)
        return None

    @contextlib.contextmanager
    def long_request(self) -> Iterator[None]:
        if not self._places.acquire(blocking=False):
            raise BusyError(
                "too many uploads, exports or `learn` calls are running; try again soon"
            )
        try:
            yield
        finally:
            self._places.release()

    def _latest(self, path: Path) -> Project:
        with self._loading:
            stamp = model_stamp(path)
            if path not in self._models or self._models[path][0] != stamp:
                self._models[path] = stamp, load_project(path, self._settings.warehouse)
            return self._models[path][1]

    def _index(self, batch_id: int) -> None:
        def go_on(step: str, share_done: float | None = None) -> None:
            if self._is_closed:
                raise _Stopping

        try:
            model = self._latest(Path(self.reviews.batch(batch_id)["model_path"]))
            model.follow_warehouse()
            self.reviews.index_batch(batch_id, model, go_on)
        except _Stopping, NotFoundError:  # The second: it was deleted meanwhile.
            pass
        except Exception as error:
            self._failures[batch_id] = str(reported(error))
