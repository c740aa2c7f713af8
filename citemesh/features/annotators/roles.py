"""Argumentative roles: as a structured abstract gives them, else by logistic regression."""

import numpy as np
import polars as pl
from scipy import sparse

from citemesh.features.errors import FeatureError

_SENTENCE = ["doc_id", "paragraph_id", "sentence_no"]
_MIN_ABSTRACTS = 10
_MAX_ABSTRACTS = 10_000


def learn(sentences: pl.DataFrame, clues: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """One abstract in five is held out, to measure the very classifier that is kept."""
    from sklearn.linear_model import LogisticRegression

    sentences = sentences.drop_nulls("role").sort(_SENTENCE)
    texts = sentences["text_key"].unique().sort().head(_MAX_ABSTRACTS)
    is_held_out = pl.col("text_key").is_in(texts.gather_every(5).implode())
    sentences = sentences.filter(pl.col("text_key").is_in(texts.implode()))
    held_out, fitted = sentences.filter(is_held_out), sentences.filter(~is_held_out)
    if len(texts) < _MIN_ABSTRACTS or fitted["role"].n_unique() < 3:
        raise FeatureError(
            f"roles are learned from at least {_MIN_ABSTRACTS} structured abstracts with three "
            f"roles among them, and these documents have {len(texts)}; load PubMed XML from 2010 on"
        )
    clues = clues.join(sentences, on=_SENTENCE, how="semi")
    counts = clues.join(fitted, on=_SENTENCE, how="semi")["clue"].value_counts()
    known = counts.filter(pl.col("count") >= 2)["clue"].sort()
    regression = LogisticRegression(alpha=1 / 0.3, fit_intercept=False, max_iter=300, tol=1e-3)
    regression.fit(_matrix(fitted, clues, known), fitted["role"].to_numpy())
    by_role = zip(regression.classes_, regression.coef_.astype(np.float32), strict=True)
    weights = pl.DataFrame({"clue": known, **dict(by_role)})
    commonest = fitted["role"].mode().min()
    accuracy = held_out.select(
        count_abstracts=len(texts),
        count_held_out_sentences=pl.len(),
        accuracy=(pl.col("role") == _classified(held_out, clues, weights)).mean(),
        commonest_role_accuracy=(pl.col("role") == commonest).mean(),
    )
    return {"role_weights": weights, "role_accuracy": accuracy}


def annotate(
    sentences: pl.DataFrame,
    clues: pl.DataFrame,
    role_weights: pl.DataFrame,
    role_accuracy: pl.DataFrame,
) -> pl.DataFrame:
    """doc_id, paragraph_id, sentence_no, role, is_given."""
    guessed = _classified(sentences, clues, role_weights)
    return sentences.select(
        *_SENTENCE, role=pl.coalesce("role", guessed), is_given=pl.col("role").is_not_null()
    )


def _classified(sentences: pl.DataFrame, clues: pl.DataFrame, weights: pl.DataFrame) -> pl.Series:
    by_role = weights.drop("clue")
    scores = _matrix(sentences, clues, weights["clue"]) @ by_role.to_numpy()
    return pl.Series(by_role.columns).gather(scores.argmax(axis=1))


def _matrix(sentences: pl.DataFrame, clues: pl.DataFrame, known: pl.Series) -> sparse.csr_array:
    cells = clues.join(known.to_frame().with_row_index("column_no"), on="clue").join(
        sentences.select(_SENTENCE).with_row_index("row_no"), on=_SENTENCE
    )
    places = [cells[name].cast(pl.Int32).to_numpy() for name in ("row_no", "column_no")]
    return sparse.csr_array((np.ones(len(cells)), places), shape=(len(sentences), len(known)))
