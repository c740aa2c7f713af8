"""Finding an experiment, running it, and saving its report."""

import dataclasses
import hashlib
from collections.abc import Callable, Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from citemesh.experiments import experiment_names
from citemesh.experiments.cells import Cells
from citemesh.runtime import locations
from citemesh.runtime.errors import InputError
from citemesh.runtime.files import replacing
from citemesh.runtime.fingerprint import code_fingerprint
from citemesh.runtime.locations import StrPath
from citemesh.runtime.progress import Progress, silent
from citemesh.runtime.tasks import keeping_workers
from citemesh.store import warehouse_file
from citemesh.store.database import Database
from citemesh.writers import report_page
from citemesh.writers.report import Report


class Run(NamedTuple):
    """What an experiment is given."""

    warehouse: Database  # Read-only.
    where: str | None
    settings: Any
    cells: Cells
    progress: Progress


class Experiment(NamedTuple):
    run: Callable[[Run], Report]
    # A dataclass of defaults. `--set NAME=VALUE` replaces an int, float or str field.
    settings: Any = None


class Outcome(NamedTuple):
    report: Report
    page: Path
    count_reused_cells: int


def run_experiment(
    name: str,
    warehouse: StrPath | None = None,
    where: str | None = None,
    output: StrPath | None = None,
    settings: Mapping[str, object] | None = None,
    is_fresh: bool = False,
    progress: Progress = silent,
) -> Outcome:
    """Write report.html and Parquet files to `output`, by default runs/<name> by the warehouse."""
    name = name.lower().replace("_", "-")
    if name not in experiment_names():
        raise InputError(f"there is no experiment {name!r}; choose {', '.join(experiment_names())}")
    experiment = resolve_name(f"citemesh.experiments.papers.{name.replace('-', '_')}:EXPERIMENT")
    chosen = _replaced(experiment.settings, settings or {})
    path = locations.warehouse_path(warehouse)
    folder = Path(output or path.parent / "runs" / name).expanduser()
    if folder.is_file():
        raise InputError(f"{folder} is a file; give --output a folder")
    with keeping_workers(), warehouse_file.reading(path) as database:
        cells = Cells(folder / ".cells", _fingerprint(path, name, where, chosen), is_fresh)
        report = experiment.run(Run(database, where, chosen, cells, progress))
    progress("Writing the report")
    for stem, frame in report.frames().items():
        with replacing(folder / f"{stem}.parquet") as draft:
            frame.write_parquet(draft)
    with replacing(folder / "report.html") as draft:
        draft.write_text(report_page.render(report), "utf-8")
    return Outcome(report, folder / "report.html", cells.count_reused)


def _replaced(defaults: Any, changes: Mapping[str, object]) -> Any:
    known = vars(defaults) if defaults else {}
    for key, value in changes.items():
        if key not in known:
            raise InputError(f"this experiment has no setting {key!r}; it has: {', '.join(known)}")
        kind = type(known[key])
        try:
            typed = kind(value) if kind in (int, float, str) else value
        except ValueError:
            raise InputError(f"{key} cannot be {value!r}; give it like {known[key]}") from None
        defaults = dataclasses.replace(defaults, **{key: typed})
    return defaults


def _fingerprint(warehouse: Path, *choices: object) -> str:
    """Changes with the warehouse, the user's choices or citemesh itself."""
    files = [file for file in (warehouse, Path(f"{warehouse}.wal")) if file.exists()]
    states = [(file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return hashlib.sha256(repr((states, choices, code_fingerprint())).encode()).hexdigest()[:16]
