"""The address of a concept."""

import polars as pl

MESH_PREFIX = "http://id.nlm.nih.gov/mesh/"


def uri_of(concept_id: pl.Expr) -> pl.Expr:
    """Null for a label that is known by its name alone."""
    return (
        pl.when(concept_id.str.contains(r"^[DQC]\d{6,9}$"))
        .then(MESH_PREFIX + concept_id)
        .when(concept_id.str.contains("^https?://"))
        .then(concept_id)
    )
