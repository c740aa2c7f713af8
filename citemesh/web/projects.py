"""The models that a worker holds, kept up to date while it answers with the earlier ones."""

import contextlib
import logging
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import override

from citemesh.api import TrainedModel, load_model
from citemesh.api.queries import ReadableWarehouse
from citemesh.model.folder import has_model
from citemesh.runtime.errors import CitemeshError
from citemesh.runtime.resources import using
from citemesh.vocabulary.current import Vocabulary
from citemesh.web.errors import NoProjectError, reported
from citemesh.web.settings import Settings, project_id_of

_CHECK_SECONDS = 1.0
_WARM_UP_CALLS = 3  # The first two plan and prepare the model's SQL.
_WARM_UP_TEXT = "Insulin in diabetes\nInsulin lowered the blood glucose of rats and of patients."
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Project(TrainedModel):
    """A model that never makes a request wait for the warehouse, which `ingest` may hold."""

    _latest: list[Vocabulary] = field(default_factory=list, repr=False, compare=False)

    @override
    def vocabulary(self, warehouse: ReadableWarehouse | None = None) -> Vocabulary:
        return self._latest[0]

    def follow_warehouse(self) -> None:
        self._latest[:] = [super().vocabulary()]


def load_project(path: Path, warehouse: Path) -> Project:
    project = Project(path, load_model(path, warehouse).model, warehouse)
    project.follow_warehouse()
    return project


def model_paths(settings: Settings) -> dict[str, Path]:
    beside = sorted(settings.warehouse.parent.glob("models/[!.]*"))
    return {project_id_of(path): path for path in settings.models or filter(has_model, beside)}


def model_stamp(path: Path) -> object:
    """It changes when the model is trained again."""
    return _stamp(path / "card.json" if path.is_dir() else path)


class Projects:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._loaded: dict[str, Project] = {}
        self._stamps: dict[str, object] = {}
        self._turn = threading.Lock()
        faults = self._refresh()
        if faults and (settings.models or not self._loaded):
            raise faults[0]
        _warn(faults)
        if not self._loaded:  # Says where it looked, and how to make a model.
            load_model(None, settings.warehouse)
        threading.Thread(target=self._watch, daemon=True).start()

    def __iter__(self) -> Iterator[tuple[str, Project]]:
        return iter(sorted(self._loaded.copy().items()))

    def __getitem__(self, project_id: str) -> Project:
        if project_id not in self._loaded and project_id in model_paths(self._settings):
            _warn(self._refresh())  # Another worker may have listed it already.
        if project := self._loaded.get(project_id):
            return project
        raise NoProjectError(project_id)

    def _watch(self) -> None:
        warehouse = self._settings.warehouse
        files, followed = (warehouse, Path(f"{warehouse}.wal")), None
        with using(threads=1):
            while True:
                before = [*map(_stamp, files)]
                time.sleep(_CHECK_SECONDS)
                try:
                    _warn(self._refresh())
                    if followed != before == [*map(_stamp, files)]:  # Changed, and now at rest.
                        followed = before
                        for _, project in self:
                            project.follow_warehouse()
                except Exception as error:
                    _warn([reported(error)])

    def _refresh(self) -> list[CitemeshError]:
        """A model that cannot be loaded leaves its forerunner in service."""
        faults = []
        with self._turn:
            paths = model_paths(self._settings)
            for project_id in self._stamps.keys() - paths.keys():
                del self._stamps[project_id]
                self._loaded.pop(project_id, None)
            for project_id, path in paths.items():
                stamp = model_stamp(path)
                if self._stamps.get(project_id, False) != stamp:
                    try:
                        self._loaded[project_id] = _warm(
                            load_project(path, self._settings.warehouse)
                        )
                    except CitemeshError as error:
                        faults.append(error)
                    finally:
                        self._stamps[project_id] = stamp
        return faults


def _warm(project: Project) -> Project:
    """For Annif's clients, and for the page."""
    for _ in range(_WARM_UP_CALLS):
        project.predict(_WARM_UP_TEXT, with_details=False, threshold=0, limit=10)
        project.predict(_WARM_UP_TEXT, explain=project.model.can_explain, threshold=0, limit=10)
    return project


def _stamp(file: Path) -> object:
    with contextlib.suppress(OSError):
        status = file.stat()
        return status.st_mtime_ns, status.st_size, status.st_ino
    return None


def _warn(faults: list[CitemeshError]) -> None:
    for fault in faults:
        _log.warning("warning: %s", fault)
