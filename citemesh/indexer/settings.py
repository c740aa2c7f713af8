"""The default model's settings. They were chosen on documents held out from training sets."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pyarrow as pa

from citemesh.features.families import DEFAULT_FAMILIES
from citemesh.learners.ranker import RankerSettings
from citemesh.learners.svm import SvmSettings

COUNT_FOLDS = 8  # They fill the processor's vector lanes.
HELD_OUT_FOLD = 0
_LONE_FAMILIES = ("stems", "title_stems", "matched_descriptors")


@dataclass(frozen=True)
class Settings:
    families: Mapping[str, float] = field(default_factory=DEFAULT_FAMILIES.copy)
    count_neighbours: int = 40
    cited_headings: bool = False  # Also learn from those of the warehouse's stubs.
    descriptors_only: bool = False  # Learn no major topics, qualifiers, types or concepts.
    # The limits that bound the cost of a large training set. The SVMs and the neighbour search
    # draw on every document; statistics and rankers on a random sample.
    ranker_documents: int = 24_000  # Abstracts. A title counts for about a quarter.
    statistics_documents: int = 200_000
    max_features: int = 1_000_000
    max_postings: int = 500  # A feature lists only the documents in which it weighs most.
    max_search_features: int = 90  # A search uses only the weightiest of a document's.
    # Past the rankers' documents, a rough search finds the SVMs' wrong examples.
    example_neighbours: int = 12
    example_weight_floor: float = 0.08
    svm: SvmSettings = field(default_factory=SvmSettings)
    first_ranker: RankerSettings = RankerSettings(trees=30, leaves=31, learning_rate=0.25)
    second_ranker: RankerSettings = RankerSettings(trees=180, leaves=63, learning_rate=0.1)

    def table(self) -> pa.Table:
        """The relation `model_settings`."""
        read = ("count_neighbours", "max_features", "max_search_features")
        row = {name: getattr(self, name) for name in read}
        row |= {"count_folds": COUNT_FOLDS, "min_documents": 2}
        lone = [number for number, name in enumerate(self.families) if name in _LONE_FAMILIES]
        return pa.Table.from_pylist([row]).append_column(
            "lone_families", pa.array([lone], pa.list_(pa.int8()))
        )


# For trying things out: quicker, and a little less accurate.
FAST = Settings(
    count_neighbours=15,
    ranker_documents=3000,
    svm=SvmSettings(passes=2, min_examples=5, weight_floor=0.1),
    first_ranker=RankerSettings(trees=15, leaves=31, learning_rate=0.4),
    second_ranker=RankerSettings(trees=60, leaves=31, learning_rate=0.2),
)
