"""The record of each training and experiment, which SQL shows as `runs`."""

import datetime
import json
import os
import time
import uuid
from collections.abc import Mapping
from importlib import metadata
from typing import Any

import polars as pl

from citemesh.runtime.files import replacing
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.outputs import output_folder
from citemesh.store.selection import DocIds


class RunRecord:
    """Made when a run starts, and saved when it has succeeded, even with the warehouse closed."""

    def __init__(self, warehouse: Database, kind: str, where: str | None, doc_ids: DocIds) -> None:
        self._started = time.monotonic()
        self._folder = output_folder(warehouse, "runs")
        self.facts: dict[str, Any] = {
            "run_id": uuid.uuid4().hex[:12],
            "kind": kind,
            "condition": where,
            "count_documents": len(doc_ids),
            "data_fingerprint": warehouse.value(
                sql_files.script("training/data_fingerprint"), selected_documents=doc_ids
            ),
            "citemesh_version": metadata.version("citemesh"),
        }

    def save(
        self, name: str, settings: Mapping[str, Any], scores: Mapping[str, Any], **facts: Any
    ) -> None:
        """`facts` are further columns of `runs`, such as sql_digest."""
        if self._folder is None:
            return
        row = self.facts | {
            "name": name,
            "finished_at": datetime.datetime.now(datetime.UTC).replace(tzinfo=None, microsecond=0),
            "seconds": round(time.monotonic() - self._started, 1),
            "settings": json.dumps(settings),
            "scores": json.dumps(scores),
            **facts,
        }
        frame = pl.DataFrame([{key: value for key, value in row.items() if value is not None}])
        try:
            self._folder.mkdir(exist_ok=True)
            with replacing(self._folder / f"{row['run_id']}.parquet") as draft:
                frame.write_parquet(draft)
        except OSError:
            # A shared warehouse may lie in a folder that its readers cannot write to. The model's
            # card holds the same facts.
            if os.access(self._folder if self._folder.exists() else self._folder.parent, os.W_OK):
                raise
