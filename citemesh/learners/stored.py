"""What a model has learned, as files that hold no pickle. The suffix tells what each holds."""

import uuid
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from citemesh.learners.ranker import Ranker
from citemesh.learners.stored_matrices import load_matrix, save_matrix


class StoredValues(Mapping[str, Any]):
    """A folder of tables, arrays, sparse matrices and rankers, by name."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def save(self, name: str, value: Any) -> None:
        """Compressed, for keeping."""
        if isinstance(value, pa.Table):
            pq.write_table(value, self.folder / f"{name}.parquet", compression="zstd")
        elif isinstance(value, sparse.csr_array):
            save_matrix(self.folder / name, value)
        elif isinstance(value, Ranker):
            (self.folder / f"{name}.txt").write_text(value.text, "utf-8")
        else:
            np.save(self.folder / f"{name}.npy", value)

    def hand_on(self, name: str, value: pa.Table | sparse.csr_array) -> None:
        """Quick to read again. The file appears whole, so that a task can safely run twice."""
        draft = self.folder / uuid.uuid4().hex
        with draft.open("wb") as file:
            if is_table := isinstance(value, pa.Table):
                with pa.ipc.new_file(file, value.schema) as writer:
                    writer.write_table(value)
            else:
                sparse.save_npz(file, value, compressed=False)
        draft.replace(self.folder / f"{name}.{'arrow' if is_table else 'npz'}")

    def remove(self, name: str) -> None:
        for file in self.folder.glob(f"{name}.*"):
            file.unlink()

    def __getitem__(self, name: str) -> Any:
        match sorted(self.folder.glob(f"{name}.*")):
            case []:
                raise KeyError(name)
            case [file] if file.suffix == ".arrow":
                with pa.memory_map(str(file)) as mapped:
                    return pa.ipc.open_file(mapped).read_all()
            case [file] if file.suffix == ".parquet":
                return pq.ParquetFile(file).read()
            case [file] if file.suffix == ".npz":
                return sparse.load_npz(file)
            case [file] if file.suffix == ".txt":
                return Ranker(file.read_text("utf-8"))
            case [file]:
                return np.load(file)
        return load_matrix(self.folder, name)

    def __contains__(self, name: object) -> bool:
        return any(self.folder.glob(f"{name}.*"))

    def __iter__(self) -> Iterator[str]:
        return iter(sorted({file.name.split(".")[0] for file in self.folder.glob("*.*")}))

    def __len__(self) -> int:
        return sum(1 for _ in self)
