"""The address of a concept, which follows from its id."""

from functools import lru_cache

import polars as pl

MESH_PREFIX = "http://id.nlm.nih.gov/mesh/"
_OBO_PREFIX = "http://purl.obolibrary.org/obo/"
_MESH_ID, _OBO_ID = r"^[DQC]\d{6,9}$", r"^[A-Za-z][A-Za-z_]*:[A-Z]?\d+$"
_URI = r"(?i)^(?:[a-z][a-z\d+.-]*://|(?:urn|info|ark):)\S+$"


def uri_of(concept_id: pl.Expr) -> pl.Expr:
    """Null for a label that is known by its name alone."""
    return (
        pl.when(concept_id.str.contains(_MESH_ID))
        .then(MESH_PREFIX + concept_id)
        .when(concept_id.str.contains(_URI))
        .then(concept_id)
        .when(concept_id.str.contains(_OBO_ID))
        .then(_OBO_PREFIX + concept_id.str.replace(":", "_"))
    )


@lru_cache(maxsize=1 << 16)
def concept_uri(concept_id: str) -> str | None:
    uri: str | None = pl.select(uri_of(pl.lit(concept_id))).item()
    return uri
