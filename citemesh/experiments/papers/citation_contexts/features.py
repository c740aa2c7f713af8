"""The citation views, built for one corpus in a sealed database under changing settings."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import polars as pl
from scipy import sparse

from citemesh.experiments.cells import Unsupported
from citemesh.experiments.papers.citation_contexts.corpus import CitationStudySettings, Corpus
from citemesh.features.matrices import to_sparse
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.sealed import SealedDatabase


class Contexts(NamedTuple):
    """The choices that change which terms are novel, and so all that follows from them."""

    document_text: str = "full"
    window_words: int | None = None  # None for the experiment's own.
    is_random: bool = False


class Representation(NamedTuple):
    contexts: Contexts = Contexts()
    with_citations: bool = False
    expansion: str = "none"
    relations: tuple[str, ...] = ()
    weighting: str = "none"
    combining: str | None = None  # None for the experiment's own.
    is_filtered: bool = True


class Features:
    def __init__(
        self,
        warehouse: Database,
        sealed: SealedDatabase,
        corpus: Corpus,
        settings: CitationStudySettings,
    ) -> None:
        self._warehouse, self._sealed = warehouse, sealed
        self._corpus, self._settings = corpus, settings
        self._contexts: Contexts | None = None
        self.has_thesaurus = bool(warehouse.value("select count(*) from concept_terms"))

    def matrix(self, representation: Representation) -> sparse.csr_array:
        if representation.expansion != "none" and not self.has_thesaurus:
            raise Unsupported("the warehouse has no thesaurus; ingest MeSH or UMLS.")
        self._prepare(representation.contexts)
        self._sealed.database.execute(
            "update current_citation_settings set weighting = ?, combining = ?",
            [representation.weighting, representation.combining or self._settings.combining],
        )
        arguments = [*representation[1:3], [*representation.relations], representation.is_filtered]
        cells = self._query("matrix", arguments)
        if cells.is_empty():
            raise Unsupported("the frequency filter leaves no term.")
        count_columns = cells["column_no"].n_unique()
        return to_sparse(cells, self._corpus.doc_ids, count_columns)

    def profile(self, is_random: bool, has_body: bool | None) -> pl.DataFrame:
        self._prepare(Contexts(is_random=is_random))
        return self._query("profile", [has_body])

    def term_quality(self) -> pl.DataFrame:
        """Labels enter the sealed database for this query alone, and no feature reads them."""
        self._prepare(Contexts())
        self._sealed.build("term_counts", "citation_term_statistics")
        labels = self._corpus.development_labels.join(
            self._corpus.classes, on="descriptor_ui", how="semi"
        )
        self._sealed.give(
            headings=labels.select("doc_id", "descriptor_ui"),
            class_names=self._corpus.classes.select("descriptor_ui", "name"),
        )
        quality = self._query("term_quality")
        self._sealed.forget("headings", "class_names")
        return quality

    def section_weights(self) -> pl.DataFrame:
        self._prepare(Contexts())
        return self._sealed.query("from section_weights")

    def _query(self, name: str, arguments: Sequence[Any] = ()) -> pl.DataFrame:
        return self._sealed.query(sql_files.script(f"citation_experiment/{name}"), arguments)

    def _prepare(self, contexts: Contexts) -> None:
        if contexts.window_words is None:
            contexts = contexts._replace(window_words=self._settings.window_words)
        if contexts == self._contexts:
            return
        self._sealed.forget("citation_contexts", "current_citation_settings")
        self._warehouse.set_variable("window_words", 0)  # So that it serves every window.
        self._sealed.build("documents", "related_terms")
        for name, value in {
            "window_words": contexts.window_words,
            "document_text": contexts.document_text,
            "section_weights": self._settings.section_weights,
            "count_classes": self._settings.top,
        }.items():
            self._warehouse.set_variable(name, value)
        self._sealed.build("tokens", "citation_contexts", "current_citation_settings")
        if contexts.is_random:
            self._sealed.database.run("citation_experiment/shuffle_contexts")
        self._contexts = contexts
