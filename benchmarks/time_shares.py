"""Where the processor's time goes on "1970s", with one thread and descriptors only."""

import contextlib
import tarfile
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from unittest.mock import patch

import citemesh
from benchmarks.harness import parser, publish
from benchmarks.indexing import TEST_1970S, TRAIN_1970S
from benchmarks.scale import COUNTED_FAMILIES
from citemesh.cli.commands.demo import demo_file
from citemesh.store.database import Database

_ONE_AT_A_TIME = 100
_PARTS = {
    "SQL": [f"store.database.Database.{n}" for n in ("execute", "rows", "arrow", "small_arrow")],
    "SVMs": ["learners.svm_fitting._fit_block", "learners.svm.Svms.score"],
    "Rankers": ["learners.ranker.Ranker.fit", "learners.boosted_trees.Trees.probabilities"],
    "Neighbours": ["learners.neighbours.sp_matmul_topn"],
    "XML to records": [
        "readers.units.to_batch",
        "readers.formats.jats.parse_xml",
        "readers.formats.jats._record",
    ],
    "Words": ["store.tokenising.with_words"],
}


@contextlib.contextmanager
def _counting(seconds: Counter[str]) -> Iterator[None]:
    """A call within another counts for the outer one."""
    state = threading.local()

    def timed(part: str, function: Callable) -> Callable:
        def call(*arguments, **options):
            if getattr(state, "is_inside", False):
                return function(*arguments, **options)
            state.is_inside, started = True, time.thread_time()
            try:
                return function(*arguments, **options)
            finally:
                state.is_inside = False
                seconds[part] += time.thread_time() - started

        return call

    with contextlib.ExitStack() as stack:
        for part, names in _PARTS.items():
            for name in (f"citemesh.{name}" for name in names):
                stack.enter_context(patch(name, timed(part, resolve_name(name))))
        yield


def profiled(job: str, work: Callable[[], object], repeats: int = 1) -> list[str]:
    seconds = Counter[str]()
    with _counting(seconds):
        started = time.process_time()
        for _ in range(repeats):
            work()
        total = time.process_time() - started
    parts = [*(seconds[part] for part in _PARTS), total - seconds.total()]
    shares = (f"{part / total:.0%}" if part >= 0.005 * total else "" for part in parts)
    return [job, f"{total / repeats:.3g}", *shares]


def _with_one_row() -> Database:
    database = Database()
    database.execute("""
        create table one as select 1 as doc_id, 1 as label_id;
        set enable_optimizer = false;
        prepare joining as from one inner join one as other using (doc_id, label_id)
    """)
    return database


def _join(database: Database) -> None:
    for _ in range(100):
        database.rows("execute joining")


def measure(data: Path, folder: Path) -> Iterator[list[str]]:
    warehouse = citemesh.open_warehouse(folder / "citemesh.duckdb")
    yield profiled("Load the baseline file", partial(warehouse.ingest, demo_file()))
    full_texts = citemesh.open_warehouse(folder / "full-texts.duckdb")
    with tarfile.open(min((data / "fulltext").glob("articles-*.tar.xz"))) as archive:
        archive.extractall(folder / "jats", filter="data")
    yield profiled("Load a quarter of the JATS files", partial(full_texts.ingest, folder / "jats"))
    warehouse.ingest(data / "mesh" / "desc2024.xml.gz")
    for family in COUNTED_FAMILIES:
        count = partial(warehouse.families, family, sample=0)
        yield profiled(f"Count `{family}` in the baseline file", count)
    yield profiled("Train", partial(warehouse.train, TRAIN_1970S, descriptors_only=True))
    model = citemesh.load_model(warehouse=warehouse.path)
    records = warehouse.sql(f"select title, abstract from documents where {TEST_1970S}").to_dicts()
    yield profiled(f"Index {len(records):,} abstracts", partial(model.predict, records))
    singles = ([record] for record in records)
    for _ in range(3):  # Until its statements are prepared.
        model.predict(next(singles))
    yield profiled("Index one abstract", lambda: model.predict(next(singles)), _ONE_AT_A_TIME)
    join = partial(_join, _with_one_row())
    yield profiled("For scale: 100 prepared queries that each join one row", join, 20)


if __name__ == "__main__":
    options = parser(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as scratch, citemesh.using(threads=1):
        rows = [*measure(options.data, Path(scratch))]
    publish("results.md", "profile", ["Job", "CPU (s)", *_PARTS, "The rest"], rows)
