"""A warehouse, as Python programs use it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from citemesh.api.arguments import check_type, checked
from citemesh.api.queries import ReadableWarehouse
from citemesh.api.trained_model import TrainedModel, load_model
from citemesh.readers.format import ReadOptions
from citemesh.runtime import locations
from citemesh.runtime.locations import Paths, StrPath, listed
from citemesh.runtime.progress import Progress, silent
from citemesh.store import sql_files, warehouse_file

# Methods import what they need, so that each command starts without the others' libraries.
if TYPE_CHECKING:
    import polars as pl

    from citemesh.features.families import FeatureNames
    from citemesh.features.space import FeatureMatrix
    from citemesh.indexer.settings import Settings
    from citemesh.per_heading.settings import LearnerSettings
    from citemesh.workflows.compare import Comparison
    from citemesh.workflows.given_articles import Reference
    from citemesh.workflows.ingest import IngestReport
    from citemesh.workflows.profile import Profile
    from citemesh.workflows.similar import Similar

    type Articles = Reference | Iterable[Reference | Mapping[str, Any]]


@checked
def open_warehouse(path: StrPath | None = None) -> Warehouse:
    """The warehouse at `path`, or the default one. The first `ingest` creates it."""
    return Warehouse(locations.warehouse_path(path))


class Warehouse(ReadableWarehouse):
    """Holds the file open only during a call, so that it never blocks another process."""

    @checked
    def ingest(
        self,
        paths: Paths,
        options: ReadOptions | None = None,
        progress: Progress = silent,
        *,
        text_where: str | None = None,
        prune: bool = False,
        recount: bool = False,
    ) -> IngestReport:
        """Load files, folders and archives. The report lists what did not load.

        Records outside the condition `text_where` keep only ids, title, headings and references.
        With `prune`, records that these files held before and no longer hold are removed.
        With `recount`, the statistics behind `tf_idf` and its kin are stored, whatever has changed.
        """
        from citemesh.workflows.ingest import ingest_into

        return ingest_into(self.path, listed(paths), options, progress, text_where, prune, recount)

    @checked
    def similar(
        self,
        articles: Articles = (),
        *,
        text: Iterable[str] | str = (),
        limit: int = 10,
        where: str | None = None,
        together: bool = False,
        options: ReadOptions | None = None,
        progress: Progress = silent,
    ) -> Similar:
        """The documents most like each article or text, with their headings. It needs no model.

        `articles` are PMIDs, PMCIDs, DOIs, files or dicts. `together` makes one list for all.
        """
        from citemesh.api.searching import entries_from
        from citemesh.workflows.given_articles import given_articles
        from citemesh.workflows.similar import similar

        entries = entries_from(articles, text)
        with warehouse_file.reading(self.path) as database:
            given = given_articles(database, entries, options or ReadOptions())
            return similar(database, given, limit, where, together, progress)

    def profile(
        self,
        articles: Articles,
        *,
        headings: Sequence[str] | str = (),
        model: TrainedModel | StrPath | None = None,
        options: ReadOptions | None = None,
    ) -> Profile:
        """The headings that these articles carry, and a PubMed search with those that it misses.

        The model suggests headings where there are none. `headings` are the ones to search for.
        """
        from citemesh.api.searching import entries_from, suggester
        from citemesh.workflows.given_articles import given_articles
        from citemesh.workflows.profile import profile

        entries, suggest = entries_from(articles), suggester(model, self.path)
        check_type("headings", headings, Sequence, "names or ids")
        wanted = [headings] if isinstance(headings, str) else headings
        with warehouse_file.reading(self.path) as database:
            given = given_articles(database, entries, options or ReadOptions())
            return profile(database, given, suggest, wanted)

    @checked
    def train(
        self,
        where: str | None = None,
        model: StrPath | None = None,
        settings: Settings | LearnerSettings | None = None,
        progress: Progress = silent,
        *,
        split: str | None = None,
        features: FeatureNames | None = None,
        learner: str | None = None,
        top: int | None = None,
        headings: Sequence[str] | str = (),
        fast: bool = False,
        cited_headings: bool = False,
        vocabulary: str | None = None,
        signals: Paths = (),
        candidates: Paths = (),
        embeddings: StrPath | bool = False,
        descriptors_only: bool = False,
        from_scratch: bool = False,
    ) -> TrainedModel:
        """Train on the labelled documents that match `where`, and save to the folder `model`.

        `features` are families, your own views or .sql files. With a `learner`, `top` or
        `headings`, the model is one classifier per heading, and not the default one.
        `fast` trains the default model with quicker settings. With `cited_headings`, it also
        learns from the headings of cited papers that were loaded without their text.
        Name the `vocabulary` if the documents have labels from several.
        `signals` and `candidates` are .sql files for its rankers and its shortlist. `embeddings`
        is True, or a sentence encoder's folder or name on Hugging Face. With `descriptors_only`,
        it learns no major topics, qualifiers, publication types or supplementary concepts.
        If the folder's model lacks only a few of the documents, they are added to it, unless
        you ask for one `from_scratch`.
        """
        from citemesh.workflows.train import Recipe, train

        wanted = [headings] if isinstance(headings, str) else headings
        recipe = Recipe(
            where,
            split,
            features,
            learner,
            top,
            wanted,
            settings,
            fast,
            cited_headings,
            vocabulary,
            listed(signals),
            listed(candidates),
            embeddings,
            descriptors_only,
            from_scratch,
        )
        # An experiment with a learner must not replace the model that `predict` uses by default.
        if model is None and recipe.is_per_heading:
            model = self.path.parent / "models" / "per-heading"
        folder = locations.model_path(model, self.path)
        train(self.path, recipe, folder, progress)
        return load_model(folder, self.path)

    @checked
    def try_out(
        self,
        features: FeatureNames = (),
        signals: Paths = (),
        candidates: Paths = (),
        where: str | None = None,
        progress: Progress = silent,
    ) -> Comparison:
        """Whether these additions help the default model, by two quick trainings on a sample."""
        from citemesh.features.families import entries
        from citemesh.workflows.train import Recipe
        from citemesh.workflows.trial import try_out

        added = entries(features)
        recipe = Recipe(
            where,
            features=["default", *added] if added else None,
            signals=listed(signals),
            candidates=listed(candidates),
        )
        return try_out(self.path, recipe, progress)

    @checked
    def features(
        self,
        features: FeatureNames | FeatureMatrix,
        where: str | None = None,
        min_documents: int = 1,
    ) -> FeatureMatrix:
        """Families as one sparse matrix, with the ids of its rows and the names of its columns.

        Give an earlier result as `features` to get its columns for other documents.
        """
        from citemesh.features.space import feature_matrix

        with warehouse_file.reading(self.path) as database:
            return feature_matrix(database, features, where, min_documents)

    @checked
    def families(
        self,
        features: FeatureNames | None = None,
        where: str | None = None,
        sample: int = 1000,
        progress: Progress = silent,
    ) -> pl.DataFrame:
        """Description, size and coverage of each family, on `sample` documents, or all if 0."""
        from citemesh.features.catalogue import describe_families

        with warehouse_file.reading(self.path) as database:
            return describe_families(database, features, where, sample, progress)

    @checked
    def split(
        self,
        name: str,
        where: str | None = None,
        by: str = "random",
        dev: float = 0.15,
        test: float = 0.15,
        seed: int = 0,
    ) -> pl.DataFrame:
        """Freeze a train/dev/test split, at random or by "date". Returns its row of `splits()`."""
        from citemesh.workflows.splits import make_split

        with warehouse_file.reading(self.path) as database:
            members = make_split(database, name, where, by, dev, test, seed)
        return self.splits().filter(split=members["split"][0])

    def splits(self) -> pl.DataFrame:
        """Each split, with the sizes of its parts."""
        return self.sql(sql_files.script("evaluation/split_sizes"))

    @checked
    def compare(
        self,
        first: TrainedModel | StrPath,
        second: TrainedModel | StrPath,
        where: str | None = None,
        split: str | None = None,
        progress: Progress = silent,
    ) -> Comparison:
        """Score two models, files of predictions or "mti" on the same documents.

        Those are the dev part of the models' split, unless `where` or `split` says otherwise.
        """
        from citemesh.workflows.compare import Side, compare, read_side

        names = [side.path.name for side in (first, second) if isinstance(side, TrainedModel)]
        are_names_distinct = len(names) == len(set(names))
        one, other = (
            Side(side.path.name if are_names_distinct else str(side.path), side.model)
            if isinstance(side, TrainedModel)
            else read_side(side, self.path.parent / "models")
            for side in (first, second)
        )
        with warehouse_file.reading(self.path) as database:
            return compare(database, (one, other), where, split, progress)
