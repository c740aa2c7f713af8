"""Leaving out of a model's files what they hold about single documents that have no PMID."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from citemesh.learners.stored_matrices import load_matrix, save_matrix
from citemesh.model.grouping import Grouping
from citemesh.runtime.errors import ModelError

_ASSIGNED, _MAJOR, _MATCHED = 1, 2, 4  # The bits of `label_flags`.
_SHARES_OF_ONE_MATCH = (0.15, 0.65)  # In `phrase_statistics`, for a wrong match and a right one.
_MATCH_SIGNALS = ("match_prior", "share_right", "strong_share_right", "share_named")
_MAX_RARE_DOCUMENTS = 100  # One text cannot make a cue of a feature that more documents have.
_NOT_PACKED = {
    "role_weights": "role_words keeps words",
    "training_embeddings": "--embeddings keeps vectors",
}


@dataclass(frozen=True)
class _Files:
    """Reads a model's files, and writes those that change into another folder."""

    source: Path
    changed: Path

    def table(self, name: str) -> pl.DataFrame:
        folder = self.changed if (self.changed / f"{name}.parquet").exists() else self.source
        return pl.read_parquet(folder / f"{name}.parquet", glob=False)

    def put_table(self, name: str, table: pl.DataFrame) -> None:
        (self.changed / name).parent.mkdir(exist_ok=True)
        table.write_parquet(self.changed / f"{name}.parquet")


def leave_out_private_documents(parts: Path, card: dict[str, Any], changed: Path) -> dict[str, Any]:
    """Write the files that must differ into `changed`, and return the card that goes with them."""
    files = _Files(parts, changed)
    documents = files.table("training_documents")
    private = documents.filter(pl.col("pmid").is_null())
    if private.is_empty():
        return card
    for name, fault in _NOT_PACKED.items():
        if any(parts.rglob(f"{name}.*")):
            raise ModelError(
                f"{fault} of single documents, and some of this model's have no PMID; "
                "train it without that feature, or pack it with --keep-private-documents"
            )
    if card["kind"] == "indexer":
        left_out = _from_default_model(files, documents, _uncounted(card))
    else:
        left_out = _from_per_heading_model(files, documents, card["settings"]["min_documents"])
        card = card | {"count_headings": card["count_headings"] - left_out["count_headings"]}
    for folder in ("", "tables/"):
        if (parts / f"{folder}related_documents.parquet").exists():
            _from_related_citations(files, folder, documents.drop_nulls("pmid")["text_key"])
    # A condition may name documents, and a fingerprint confirms a guess at them.
    where = card["trained_on"]["where"] and "(left out by pack)"
    trained_on = card["trained_on"] | {"where": where, "text_fingerprint": None}
    trained_on["count_documents_that_evaluate_cannot_recognise"] = len(private)
    return card | {
        "data_fingerprint": None,
        "sources_digest": None,
        "trained_on": trained_on,
        "left_out": {"count_documents": len(private), **left_out},
    }


def _uncounted(card: dict[str, Any]) -> slice:
    """The training documents that no statistic saw."""
    count_added = card.get("count_added_documents")
    return slice(card["settings"]["statistics_documents"], -count_added if count_added else None)


def _from_default_model(files: _Files, documents: pl.DataFrame, uncounted: slice) -> dict[str, int]:
    vectors = load_matrix(files.source, "neighbour_index").T.tocsr()
    flags = load_matrix(files.source, "label_flags")
    is_private = documents["pmid"].is_null().to_numpy()
    grouping = Grouping.of(vectors, documents["text_key"].to_numpy(), is_private)

    lone_features = grouping.lone_columns(vectors)
    index = sparse.vstack([vectors[~is_private], grouping.shared_vectors(vectors)])
    save_matrix(files.changed / "neighbour_index", index.T.tocsr()[~lone_features])
    shared = sum(bit * grouping.shared(_bit(flags, bit)) for bit in (_ASSIGNED, _MAJOR, _MATCHED))
    all_flags = sparse.vstack([flags[~is_private], shared], "csr", flags.dtype)
    save_matrix(files.changed / "label_flags", all_flags)
    listed = pl.concat(
        [documents.filter(~is_private), _group_rows(grouping, documents)], how="diagonal"
    )
    files.put_table("training_documents", _renumbered(listed))

    lone_labels = grouping.lone_columns(_bit(flags, _ASSIGNED))
    weights = load_matrix(files.source, "svm_weights")
    weights = weights[~lone_features].multiply(~lone_labels).tocsr()
    weights.eliminate_zeros()
    save_matrix(files.changed / "svm_weights", weights)
    biases = np.load(files.source / "svm_biases.npy")
    biases[lone_labels] = np.nan  # As for a label without an SVM.
    np.save(files.changed / "svm_biases.npy", biases)

    _from_details(files, grouping, lone_features)

    start, end, _ = uncounted.indices(len(documents))
    flags.data[flags.indptr[start] : flags.indptr[end]] = 0
    _drop_lone_statistics(files, grouping, documents, vectors, flags)
    for name in ("vocabulary", "cue_statistics"):
        files.put_table(name, _without_features(files.table(name), "column_no", lone_features))
    return {"count_groups": grouping.groups.shape[0], "count_headings": int(lone_labels.sum())}


def _from_details(files: _Files, grouping: Grouping, lone_features: np.ndarray) -> None:
    """Their other tables count only documents with a PMID, or only what three documents share."""
    for prefix in ("qualifier", "type"):
        if not any(files.source.glob(f"{prefix}_flags.*")):
            continue
        flags = load_matrix(files.source, f"{prefix}_flags")
        kept = [flags[~grouping.is_private], grouping.shared(flags)]
        save_matrix(files.changed / f"{prefix}_flags", sparse.vstack(kept, "csr", flags.dtype))
        weights = load_matrix(files.source, f"{prefix}_weights")
        save_matrix(files.changed / f"{prefix}_weights", weights[~lone_features])
        if prefix == "qualifier":
            _drop_lone_pairs(files, grouping, flags)


def _drop_lone_pairs(files: _Files, grouping: Grouping, flags: sparse.csr_array) -> None:
    assigned = _bit(load_matrix(files.source, "label_flags"), _ASSIGNED)
    pairs = files.table("qualifier_counts")
    column = pl.col("label_id") * (flags.shape[1] // assigned.shape[1]) + pl.col("class_id")
    pairs = pairs.filter(~grouping.lone_columns(flags)[pairs.select(column).to_numpy()[:, 0]])
    files.put_table("qualifier_counts", pairs)
    labels = files.table("qualifiable_counts")
    is_lone = grouping.lone_columns(assigned)[labels["label_id"].to_numpy()]
    files.put_table("qualifiable_counts", labels.filter(~is_lone))


def _group_rows(grouping: Grouping, documents: pl.DataFrame) -> pl.DataFrame:
    members = (grouping.groups @ grouping.texts).tocoo()
    year = pl.col("year")
    rows = (
        documents[members.col]
        .group_by(group_no=pl.Series(members.row, dtype=pl.Int64))
        .agg(
            title=pl.format("A group of {} similar training documents", pl.len()),
            year=pl.when(year.count() > 1).then(year.mean().round()),
            has_abstract=pl.col("has_abstract").any(),
        )
        .sort("group_no")
        .with_columns(text_key=-1 - pl.col("group_no"))  # No text has a negative key.
        .drop("group_no")
    )
    return rows.cast({name: documents.schema[name] for name in rows.columns})


def _drop_lone_statistics(
    files: _Files,
    grouping: Grouping,
    documents: pl.DataFrame,
    vectors: sparse.csr_array,
    flags: sparse.csr_array,
) -> None:
    assigned, matched = _bit(flags, _ASSIGNED), _bit(flags, _MATCHED)

    def among(labels: np.ndarray) -> pl.Expr:
        return pl.col("label_id").is_in(np.flatnonzero(labels).tolist())

    def drop_pairs(name: str, columns: pl.Expr, having: sparse.csr_array) -> None:
        table = files.table(name)
        if len(table):
            places = table.select(columns, "label_id").to_numpy().T
            is_lone = grouping.support(having, assigned)[*places] == 1
            files.put_table(name, table.filter(~is_lone))

    is_lone = among(grouping.lone_columns(assigned) | grouping.lone_columns(flags))
    is_named_once = among(grouping.lone_columns(matched))
    signals = files.table("label_signals").filter(~is_lone)
    signals = signals.with_columns(pl.when(~is_named_once).then(pl.col(_MATCH_SIGNALS)))
    files.put_table("label_signals", signals)
    if (files.source / "label_corrections.parquet").exists():  # In format 1.
        is_unseen = among(flags.sum(axis=0) == 0)  # Its row would tell these from the lone ones.
        corrections = files.table("label_corrections").filter(~is_lone, ~is_unseen)
        files.put_table("label_corrections", corrections)
    is_one_match = pl.col("share_right").cast(pl.Float64).round(5).is_in(_SHARES_OF_ONE_MATCH)
    is_private_match = is_one_match & among(grouping.is_private @ matched)
    phrases = files.table("phrase_statistics").filter(~is_lone, ~is_named_once, ~is_private_match)
    files.put_table("phrase_statistics", phrases)

    drop_pairs("label_pairs", pl.col("given_id"), assigned)
    is_rare = (vectors != 0).sum(axis=0) <= _MAX_RARE_DOCUMENTS
    drop_pairs("cue_statistics", pl.col("column_no"), vectors.multiply(is_rare).tocsr())
    journals, in_journal = _one_hot(documents.select(pl.concat_list("journal_key")).to_series())
    drop_pairs("journal_priors", pl.col("journal_key").cast(journals).to_physical(), in_journal)


def _from_per_heading_model(
    files: _Files, documents: pl.DataFrame, min_documents: int
) -> dict[str, int]:
    """Its files do not tell which document has which feature or heading."""
    copies = documents.group_by("text_key").agg(pl.len(), pl.col("pmid").count()).filter(pmid=0)
    if copies.filter(pl.col("len") >= min_documents).height:
        cure = "without repeated texts" if min_documents > 1 else "with min_documents of 2 or more"
        raise ModelError(
            "this model's features spell out single documents that have no PMID; "
            f"train it {cure}, or pack it with --keep-private-documents"
        )
    files.put_table("training_documents", documents.drop_nulls("pmid"))
    headings = files.table("headings")
    is_kept = (headings["count_documents"] > 1).to_numpy()
    if not is_kept.any():
        raise ModelError(
            "each heading of this model was learned from one document; "
            "train it on more, or pack it with --keep-private-documents"
        )
    files.put_table("headings", headings.filter(is_kept))
    if (trees := files.source / "trees.json").exists():
        ensembles = np.array(json.loads(trees.read_text("utf-8")))[is_kept]
        (files.changed / trees.name).write_text(json.dumps(ensembles.tolist()), "utf-8")
    else:
        weights = sparse.load_npz(files.source / "weights.npz")[:, is_kept]
        sparse.save_npz(files.changed / "weights.npz", weights, compressed=False)
        np.save(files.changed / "biases.npy", np.load(files.source / "biases.npy")[is_kept])
    return {"count_groups": 0, "count_headings": int((~is_kept).sum())}


def _from_related_citations(files: _Files, folder: str, public_keys: pl.Series) -> None:
    """The family prc_headings keeps neighbours of its own."""
    stems = "stems" if (files.source / f"{folder}related_stems.parquet").exists() else "terms"
    documents, postings, terms = (
        files.table(f"{folder}related_{name}") for name in ("documents", "postings", stems)
    )
    is_private = ~documents["text_key"].is_in(public_keys.implode()).to_numpy()
    if not is_private.any():
        return
    places = [postings[name].cast(pl.Int32).to_numpy() for name in ("row_no", "term_no")]
    weights = postings["weight"].cast(pl.Float32).to_numpy()
    vectors = sparse.csr_array((weights, places), (len(documents), len(terms)))
    grouping = Grouping.of(vectors, documents["text_key"].to_numpy(), is_private)
    names, assigned = _one_hot(documents["headings"])
    shared = [
        names.categories.gather(row).to_list() for row in grouping.shared(assigned).tolil().rows
    ]
    groups = {"text_key": -1 - np.arange(len(shared)), "headings": shared}
    listed = [documents.filter(~is_private), pl.DataFrame(groups, documents.select(*groups).schema)]
    files.put_table(f"{folder}related_documents", _renumbered(pl.concat(listed, how="diagonal")))
    cells = sparse.vstack([vectors[~is_private], grouping.shared_vectors(vectors)], "coo")
    kept = pl.DataFrame({"term_no": cells.col, "row_no": cells.row, "weight": cells.data})
    unused = np.bincount(cells.col, minlength=len(terms)) == 0
    for name, table in {"postings": kept.cast(postings.schema), stems: terms}.items():
        files.put_table(f"{folder}related_{name}", _without_features(table, "term_no", unused))


def _without_features(table: pl.DataFrame, number: str, lone: np.ndarray) -> pl.DataFrame:
    """The others close ranks. A gap in the alphabet would tell how a private word begins."""
    table = table.filter(~lone[table[number].to_numpy()])
    numbers = (~lone).cumsum()[table[number].to_numpy()] - 1
    return table.with_columns(pl.Series(number, numbers, table[number].dtype))


def _renumbered(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(
        row_no=pl.int_range(pl.len(), dtype=pl.Int64).cast(rows["row_no"].dtype)
    )


def _bit(flags: sparse.csr_array, bit: int) -> sparse.csr_array:
    cells = (flags.data & bit, flags.indices.copy(), flags.indptr.copy())
    return sparse.csr_array(cells, flags.shape) != 0


def _one_hot(lists: pl.Series) -> tuple[pl.Enum, sparse.csr_array]:
    """The values in these lists, and a matrix of the lists by those."""
    cells = lists.to_frame("value").with_row_index().explode("value").drop_nulls()
    values = pl.Enum(cells["value"].unique().sort())
    places = cells.select("index", pl.col("value").cast(values).to_physical()).to_numpy().T
    shape = (len(lists), len(values.categories))
    return values, sparse.csr_array((np.ones(len(cells), np.float32), (*places,)), shape)
