"""The folder through which the steps of a training hand on their results."""

import contextlib
import shutil
import tempfile
import uuid
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
from filelock import FileLock, Timeout
from scipy import sparse

from citemesh.learners.stored_matrices import Rows
from citemesh.model.folder import WORK_PREFIX


@dataclass(frozen=True, eq=False)
class Shelf(Mapping[str, pa.Table]):
    """Tables by name, as Arrow files. Each appears whole, so a task can safely run twice."""

    folder: Path
    hidden: frozenset[str] = frozenset()

    def part(self, name: str | int) -> Shelf:
        (self.folder / str(name)).mkdir(exist_ok=True)
        return Shelf(self.folder / str(name))

    def put(self, name: str, table: pa.Table | pl.DataFrame) -> None:
        table = table if isinstance(table, pa.Table) else table.to_arrow()
        draft = self.folder / uuid.uuid4().hex
        with pa.ipc.new_file(str(draft), table.schema) as file:
            file.write_table(table)
        draft.replace(self._file(name))

    def remove(self, *names: str) -> None:
        for name in names:
            self._file(name).unlink(missing_ok=True)

    def put_rows(self, name: str, numbers: np.ndarray, rows: sparse.csr_array) -> None:
        """Some rows of a matrix, for `save_stacked`."""
        columns = pa.ListArray.from_arrays(rows.indptr, rows.indices.astype(np.int32, copy=False))
        values = pa.ListArray.from_arrays(rows.indptr, rows.data)
        self.put(name, pa.table({"number": numbers, "columns": columns, "values": values}))

    def rows(self, name: str, count_columns: int) -> Rows:
        numbers, columns, values = (column.combine_chunks() for column in self[name].columns)
        arrays = (part.to_numpy() for part in (values.values, columns.values, columns.offsets))
        return numbers.to_numpy(), sparse.csr_array((*arrays,), (len(numbers), count_columns))

    def __getitem__(self, name: str) -> pa.Table:
        if name not in self:
            raise KeyError(name)
        with pa.memory_map(str(self._file(name))) as file:
            return pa.ipc.open_file(file).read_all()

    def __contains__(self, name: object) -> bool:
        return name not in self.hidden and self._file(str(name)).exists()

    def __iter__(self) -> Iterator[str]:
        names = (file.stem for file in self.folder.iterdir() if file.suffix == ".arrow")
        return (name for name in names if name not in self.hidden)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _file(self, name: str) -> Path:
        return self.folder / f"{name}.arrow"


@contextlib.contextmanager
def temporary_shelf(near: Path) -> Iterator[Shelf]:
    """In or above the folder `near`, since the system's own may be small or not shared."""
    parent, *above = (
        place for place in (near.absolute(), *near.absolute().parents) if place.is_dir()
    )
    # A training that was killed left these, perhaps before `near` and its parent were made.
    for lock in [
        file for place in (parent, *above[:2]) for file in place.glob(f"{WORK_PREFIX}*/in-use")
    ]:
        with contextlib.suppress(Timeout, OSError):
            with FileLock(lock.with_name("lock"), blocking=False):
                pass
            shutil.rmtree(lock.parent)
    with (
        tempfile.TemporaryDirectory(
            prefix=WORK_PREFIX, dir=parent, ignore_cleanup_errors=True
        ) as name,
        FileLock(Path(name, "lock")),
    ):
        Path(name, "in-use").touch()
        yield Shelf(Path(name))
