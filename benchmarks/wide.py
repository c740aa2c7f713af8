"""Time every command, API call, notebook, view and macro: on one document, and on two corpora."""

import _thread
import os
import re
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import citemesh
from benchmarks import harness
from citemesh.cli.commands.demo import demo_file
from citemesh.cli.commands.notebook import notebook_folder

QUERY_LIMIT, LIMIT = 2.0, 30.0  # Seconds.
ONE, MANY = "one document", "many"
CORPORA = ("1970s", "Recent")
COLUMNS = [(corpus, scope) for corpus in CORPORA for scope in (ONE, MANY)]
# From how many seconds an item is listed by name.
SLOW = {
    "commands": {ONE: 0.0, MANY: 0.0},
    "api": {ONE: 0.5, MANY: 1.0},
    "notebooks": {MANY: 0.0},
    "sql": {ONE: 0.5, MANY: QUERY_LIMIT},
}

_LABELLED = "abstract is not null and headings_record_id is not null"
_SAMPLE = f"select doc_id from documents where {_LABELLED} order by text_key, doc_id"
_MOST_CITED = f"""
    select doc_id from documents left join citations on doc_id = cited_id where {_LABELLED}
    group by doc_id, has_body order by has_body desc, count(cited_id) desc, doc_id limit 1
"""
_MOST_CITING = """
    select citing_id from citations group by citing_id order by count(*) desc, citing_id limit 1
"""
_VIEWS = """
    select view_name, list(column_name) from duckdb_views()
    inner join duckdb_columns() on view_oid = table_oid
    where view_name not like 'stored_%' and not duckdb_views.internal group by all order by all
"""
_MACROS = """
    select distinct function_name, function_type = 'table_macro', parameters
    from duckdb_functions() where not internal order by all
"""
# A macro is called with these, by the names of its parameters. A new name needs a line here.
_ARGUMENTS = {
    "heading": "'Neoplasms'",
    "major_only": "false",
    "paper": "{doc_id}",
    "doc_ids": "(select list(doc_id) from chosen)",
    "chosen_documents": "'chosen'",
    "word": "'insulin'",
    "width": "40",
    "roll_up": "false",
    "with_citations": "true",
    "expansion": "'single'",
    "relations": "['synonym']",
    "marked_mentions": "'marked'",
    "phrases": "'some_phrases'",
    "searched_tokens": "'chosen_tokens'",
    "marked_text": "marked_text",
    "incoming_sections": "[{{'part': part, 'paragraphs': [marked_text]}}]",
    "text": "marked_text",
    "name": "left(marked_text, 20)",
    "some_words": "split_words(marked_text)",
    "words": "left(marked_text, 9)",
    "concept_id": "'D009369'",
    "other_words": "['insulin']",
    "title": "marked_text",
    "abstract": "marked_text",
    "term": "left(marked_text, 9)",
    "word_no": "3",
    "document_id": "doc_id",
    "split_name": "'timed'",
    "part_name": "'dev'",
    "part": "part",
    "record_sections": "[{{'part': part, 'paragraphs': [marked_text]}}]",
    "path": "[left(marked_text, 20)]",
    "category": "null::varchar",
    "patterns": "rules.patterns",
    "kinds": "rules.kinds",
}
_OWN_ARGUMENTS = {"nlm_number": {"path": "marked_text"}}  # A file's path, not a section's.
_OF_DOCUMENTS = {"doc_ids", "chosen_documents", "searched_tokens", "marked_mentions"}
_OF_NO_DOCUMENT = {"heading", "paper", "word"}
_PRELUDE = """
    with chosen as (select doc_id from documents where {chosen}),
    chosen_tokens as (from own_tokens where {chosen}),
    marked as (
        from (select citing_id as doc_id, * from citation_mentions)
        inner join paragraphs using (doc_id, paragraph_id) where {chosen}
    ),
    some_phrases as (select unnest(['insulin', 'blood pressure']) as phrase)
"""


class Job(NamedTuple):
    name: str
    scope: str
    run: Callable[[], object]


class Corpus:
    """A warehouse with a small model, and the documents and files that the jobs use."""

    def __init__(self, folder: Path, sources: list[Path]) -> None:
        self.folder = folder
        self.warehouse = citemesh.open_warehouse(folder / "citemesh.duckdb")
        self.loading_seconds = seconds(partial(self.warehouse.ingest, sources), None)
        self.doc_id = self.warehouse.sql(_MOST_CITED).item()
        self.citing_id = self.warehouse.sql(_MOST_CITING).item()
        others = self.warehouse.sql(f"{_SAMPLE} limit 2251")["doc_id"]
        others = others.filter(others != self.doc_id)
        self.training = f"doc_id in {others[250:2250].to_list()}"
        self.where = {ONE: f"doc_id = {self.doc_id}", MANY: f"doc_id in {others[:250].to_list()}"}
        self.files = {ONE: folder / "one.csv", MANY: folder / "many.csv"}
        for scope, path in self.files.items():
            query = f"select pmid, title, abstract from documents where {self.where[scope]}"
            self.warehouse.sql(query).write_csv(path)

    def model(self) -> citemesh.TrainedModel:
        if not (self.folder / "models" / "default").exists():
            self.warehouse.train(self.training)
        return citemesh.load_model(warehouse=self.warehouse.path)

    def process(self, *command: object) -> None:
        environment = {**os.environ, "CITEMESH_WAREHOUSE": str(self.warehouse.path)}
        subprocess.run(
            list(map(str, command)),
            cwd=self.folder,
            env=environment,
            stdout=subprocess.DEVNULL,
            check=True,
        )


def commands(corpus: Corpus) -> Iterator[Job]:
    def job(name: str, scope: str, *arguments: object) -> Job:
        words = [word for word in name.split() if word != "FILE"]
        return Job(name, scope, partial(corpus.process, *harness.CITEMESH, *words, *arguments))

    yield job("train", MANY, "--where", corpus.training)
    yield job("train --learner svm", MANY, "--where", corpus.training)
    corpus.model()
    yield job("status", MANY)
    yield job("card", MANY)
    yield job("pack", MANY, f"{time.time_ns()}.zip")
    yield job("split", MANY, f"at{time.time_ns()}")
    yield job("compare", MANY, "default", "per-heading", "--where", corpus.where[MANY])
    for scope, where in corpus.where.items():
        yield job("sql", scope, f"from documents where {where}")
        yield job("predict FILE", scope, corpus.files[scope], "--output", "out.xlsx")
        yield job("predict --where", scope, where)
        yield job("evaluate", scope, "--where", where, "--output", "out.html")
        yield job("export FILE", scope, "out.xlsx", "--output", "out.mrc")
        yield job("similar FILE", scope, corpus.files[scope])
        yield job("profile FILE", scope, corpus.files[scope], "--output", "profile.html")
        yield job("features", scope, "--where", where)
    copy = shutil.copy(corpus.warehouse.path, corpus.folder / "copy.duckdb")
    yield job("ingest", ONE, corpus.files[ONE], "--warehouse", copy)


def api(corpus: Corpus) -> Iterator[Job]:
    warehouse, model = corpus.warehouse, corpus.model()
    model.predict("The first call imports what the others need.")
    yield Job("load_model", MANY, corpus.model)
    yield Job("warehouse.status", MANY, warehouse.status)
    yield Job("warehouse.split", MANY, partial(warehouse.split, f"at{time.time_ns()}"))
    yield Job("warehouse.splits", MANY, warehouse.splits)
    yield Job("model.vocabulary", MANY, corpus.model().vocabulary)
    for scope, where in corpus.where.items():
        query = f"select title, abstract from documents where {where}"
        calls = {
            "warehouse.sql": partial(warehouse.sql, query),
            "warehouse.features": partial(warehouse.features, "stems", where),
            "warehouse.families": partial(warehouse.families, "stems", where),
            "warehouse.compare": partial(warehouse.compare, model, model, where),
            "warehouse.similar": partial(warehouse.similar, corpus.files[scope]),
            "warehouse.profile": partial(warehouse.profile, corpus.files[scope]),
            "model.predict": partial(model.predict, warehouse.sql(query).to_dicts()),
            "model.predict_files": partial(_drain, model.predict_files, corpus.files[scope]),
            "model.predict_documents": partial(_drain, model.predict_documents, warehouse, where),
            "model.store_predictions": partial(model.store_predictions, warehouse, "set", where),
            "model.evaluate": partial(model.evaluate, warehouse, where),
        }
        if warehouse.status()["with_full_text"]:
            cited = model.with_contexts(warehouse)
            calls["model.with_contexts"] = partial(_drain, cited.predict_files, corpus.files[scope])
        yield from (Job(name, scope, call) for name, call in calls.items())


def _drain(batches: Callable[..., Iterator[object]], *arguments: object) -> None:
    list(batches(*arguments))


def notebooks(corpus: Corpus) -> Iterator[Job]:
    corpus.model()
    for path in sorted(notebook_folder().glob("*.py")):
        yield Job(path.stem, MANY, partial(corpus.process, sys.executable, path))


def sql(corpus: Corpus) -> Iterator[Job]:
    if "timed" not in corpus.warehouse.splits()["split"]:
        corpus.warehouse.split("timed")
    for name, scope, query in [*_view_queries(corpus), *_macro_queries(corpus)]:
        # A bare count would let DuckDB skip the columns.
        hashed = f"select sum(hash(columns(*))) from ({query})"
        yield Job(name, scope, partial(corpus.warehouse.sql, hashed))


def _view_queries(corpus: Corpus) -> Iterator[tuple[str, str, str]]:
    keys = {"doc_id": corpus.doc_id, "cited_id": corpus.doc_id, "citing_id": corpus.citing_id}
    for name, columns in corpus.warehouse.sql(_VIEWS).rows():
        if key := next((key for key in keys if key in columns), None):
            yield name, ONE, f"from {name} where {key} = {keys[key]}"
        yield name, MANY, f"from {name}"


def _macro_queries(corpus: Corpus) -> Iterator[tuple[str, str, str]]:
    for name, is_table, parameters in corpus.warehouse.sql(_MACROS).rows():
        arguments = _ARGUMENTS | _OWN_ARGUMENTS.get(name, {})
        call = f"{name}({', '.join(arguments[parameter] for parameter in parameters)})"
        scopes = [ONE, MANY]
        if _OF_NO_DOCUMENT.intersection(parameters):
            query = f"from {call}" if is_table else f"select {call}"
            scopes = [ONE if "paper" in parameters else MANY]
        elif _OF_DOCUMENTS.intersection(parameters):
            query = f"{_PRELUDE} from {call}"
        elif is_table:
            query = f"from {call} where {{chosen}}"
        else:
            query = f"select {call} from paragraphs, ordered_section_rules rules where {{chosen}}"
        for scope in scopes:
            chosen = corpus.where[ONE] if scope == ONE else "true"
            yield f"{name}()", scope, query.format(chosen=chosen, doc_id=corpus.doc_id)


def seconds(run: Callable[[], object], limit: float | None) -> float:
    """Infinite if it had to be stopped at the limit, as by Ctrl-C."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    alarm = threading.Timer(limit or threading.TIMEOUT_MAX, _thread.interrupt_main)
    started = time.perf_counter()
    alarm.start()
    try:
        run()
        return time.perf_counter() - started
    except KeyboardInterrupt, RuntimeError:
        if limit is None or time.perf_counter() - started < limit:
            raise
        return float("inf")
    finally:
        alarm.cancel()


def table(kind: str, times: dict[str, dict[tuple[str, str], float]]) -> list[list[str]]:
    def cell(time: float | None) -> str:
        limit = QUERY_LIMIT if kind == "sql" else LIMIT
        return "" if time is None else f"over {limit:.0f}" if time > limit else f"{time:.2f}"

    columns = [column for column in COLUMNS if column[1] in SLOW[kind]]
    rows, rest = [[""] + [f"{corpus}, {scope}" for corpus, scope in columns]], []
    for name, cells in times.items():
        if any(time >= SLOW[kind][scope] for (_, scope), time in cells.items()):
            rows.append([f"`{name}`", *(cell(cells.get(column)) for column in columns)])
        else:
            rest.append(cells)
    for label, summary in (("median", statistics.median), ("slowest", max)) if rest else ():
        found = ([cells[column] for cells in rest if column in cells] for column in columns)
        summed = (cell(summary(some) if some else None) for some in found)
        rows.append([f"The other {len(rest)}: {label}", *summed])
    return rows


def main() -> None:
    kinds = {jobs.__name__: jobs for jobs in (commands, api, notebooks, sql)}
    parser = harness.parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=kinds, default=kinds, help="these tables")
    parser.add_argument("--match", default="", help="a pattern, such as `Recent.*tf_idf`")
    parser.add_argument("--folder", type=Path, help="keep the warehouses here for the next run")
    arguments = parser.parse_args()
    data = arguments.data.resolve()
    sources = [[demo_file()], [data / "abstracts", data / "fulltext"]]
    results = {kind: {} for kind in arguments.only}
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.folder or Path(scratch)).resolve()
        for name, files in zip(CORPORA, sources, strict=True):
            corpus = Corpus(folder / name, [data / "mesh", *files])
            if "commands" in results and not arguments.folder:  # A kept folder is loaded already.
                results["commands"].setdefault("ingest", {})[name, MANY] = corpus.loading_seconds
            for kind, times in results.items():
                for job in kinds[kind](corpus):
                    label = f"{name} {kind} {job.name}, {job.scope}"
                    if re.search(arguments.match, label):
                        took = seconds(job.run, QUERY_LIMIT if kind == "sql" else LIMIT)
                        times.setdefault(job.name, {})[name, job.scope] = took
                        print(f"{took:6.2f} {label}", flush=True)
    for kind, times in results.items():
        header, *rows = table(kind, times)
        print(f"\n{kind}\n\n{harness.markdown(header, rows)}")


if __name__ == "__main__":
    main()
