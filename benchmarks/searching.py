"""`citemesh similar` and `citemesh profile`: how good on the 1970s file, and at what cost."""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import TfidfVectorizer

import citemesh
from benchmarks.harness import CITEMESH, parser, publish, timed, with_interval
from citemesh.cli.commands.demo import demo_file
from citemesh.model.choices import CHECK_TAGS
from citemesh.scoring.significance import bootstrap

_QUERIES, _NEAREST = 500, 10
_INDEXED = "abstract is not null and doc_id in (select doc_id from headings)"


def shared_headings(warehouse: citemesh.Warehouse) -> None:
    """The share of a neighbour's and its query's headings that both have (Dice), pooled."""
    documents = warehouse.sql(f"""
        select doc_id, concat_ws(' ', title, title, abstract) as text, array(
            select descriptor_ui from headings where headings.doc_id = documents.doc_id
        ) as mesh
        from documents where {_INDEXED} order by text_key, doc_id
    """)
    ids = documents["doc_id"].to_numpy()
    mesh = {doc_id: set(uis) - {*CHECK_TAGS} for doc_id, _, uis in documents.iter_rows()}
    found = warehouse.similar(ids[:_QUERIES], limit=_NEAREST, where=_INDEXED).documents
    ours = dict(found.group_by(pl.col("query").cast(int)).agg("doc_id").iter_rows())
    vectors = TfidfVectorizer(sublinear_tf=True, stop_words="english").fit_transform(
        documents["text"]
    )
    cosines = (vectors[:_QUERIES] @ vectors.T).toarray()
    np.fill_diagonal(cosines, -1)
    nearest = {
        "`citemesh similar`": [ours[doc_id] for doc_id in ids[:_QUERIES]],
        "Cosine of tf-idf vectors (scikit-learn)": ids[np.argsort(-cosines)[:, :_NEAREST]],
        "Documents at random": np.random.default_rng(0).choice(ids, (_QUERIES, _NEAREST)),
    }
    counts = {
        name: np.array(
            [
                np.sum([[len(own), len(mesh[n]), len(own & mesh[n])] for n in neighbours], axis=0)
                for own, neighbours in zip(map(mesh.get, ids[:_QUERIES]), lists, strict=True)
            ]
        )
        for name, lists in nearest.items()
    }
    first = counts["`citemesh similar`"]
    rows = [
        [
            name,
            f"{2 * count[:, 2].sum() / count[:, :2].sum():.3f}",
            "" if count is first else with_interval(bootstrap(count, first), 3),
        ]
        for name, count in counts.items()
    ]
    header = ["The ten nearest by", "Headings shared", "citemesh's lead (95% interval)"]
    publish("results.md", "similar-quality", header, rows)


def costs(warehouses: list[citemesh.Warehouse], folder: Path) -> None:
    rows = []
    for warehouse in warehouses:
        query = f"select doc_id from documents where {_INDEXED} and pmid > 0 order by text_key"
        ids = warehouse.sql(f"{query} limit 100")["doc_id"].to_list()
        row = [f"{warehouse.sql('select count(*) from documents').item():,}"]
        for job in (["similar", ids[0]], ["similar", *ids], ["profile", *ids]):
            run = timed(*CITEMESH, *job, "-o", folder / "out.csv", "--warehouse", warehouse.path)
            row.append(f"{run.seconds:.1f} s, {run.private_megabytes / 1000:.1f} GB")
        rows.append(row)
    header = ["Documents", "`similar`, 1 article", "`similar`, 100", "`profile`, 100"]
    publish("results.md", "searching-costs", header, rows)


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--folder", type=Path, help="keep the warehouse here")
    options.add_argument("--also", type=Path, help="a further warehouse to time, such as scale's")
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        seventies = citemesh.open_warehouse((arguments.folder or Path(scratch)) / "citemesh.duckdb")
        seventies.ingest([arguments.data / "mesh" / "desc2024.xml.gz", demo_file()])
        shared_headings(seventies)
        larger = [citemesh.open_warehouse(arguments.also)] if arguments.also else []
        costs([seventies, *larger], Path(scratch))
