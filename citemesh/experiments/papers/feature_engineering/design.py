"""The paper's set-ups in citemesh's terms, with the figures that it published for them."""

from dataclasses import dataclass
from typing import NamedTuple

from citemesh.per_heading.settings import LearnerSettings

Labels = tuple[str, ...]


@dataclass(frozen=True)
class FeatureStudySettings:
    top: int = 50
    min_documents: int = LearnerSettings.min_documents
    ada_rounds: int = LearnerSettings.ada_rounds  # 0 leaves AdaBoost out.
    ada_depth: int = LearnerSettings.ada_depth
    ada_features: int = LearnerSettings.ada_features


# Few warehouses have authors or MTI's output for every record. Those rows get their own records.
ALL, AUTHORED, WITH_MTI = "all records", "records with authors", "records with MTI output"

SVM, SVM_F, ADA, ADA_OVER = "svm", "svm-f", "adaboost", "adaboost-oversampled"
LEARNER_TITLES = {SVM: "SVM", SVM_F: "SVM for F", ADA: "AdaBoost", ADA_OVER: "Ada over"}


class Row(NamedTuple):
    title: str
    labels: Labels
    published: tuple[float, ...] = ()
    records: str = ALL


UNIGRAM: Labels = ("unigrams",)
BIGRAM: Labels = ("unigrams", "bigrams")
TIAB_BIGRAM: Labels = ("unigrams:tiab", "bigrams:tiab")
META: Labels = ("journal", "author_names", "affiliation_names")
COMPONENTS: Labels = ("mmi_headings", "prc_headings")
EVERYTHING: Labels = ("concept_ids", *META, "noun_phrases", "concept_parents", *COMPONENTS)
BEST: Labels = (*TIAB_BIGRAM, *EVERYTHING)

# F for each of LEARNER_TITLES.
TABLE_2 = [
    Row("Unigram", UNIGRAM, (0.418, 0.492, 0.420, 0.471)),
    Row("Bigram", BIGRAM, (0.406, 0.513, 0.420, 0.477)),
    Row("Argumentative", ("role_words",), (0.403, 0.479, 0.415, 0.464)),
    Row("Noun phrases", ("noun_phrases",), (0.222, 0.329, 0.222, 0.271)),
    Row("Concept names", ("concept_names",), (0.409, 0.497, 0.427, 0.480)),
    Row("Concept ids", ("concept_ids",), (0.398, 0.496, 0.422, 0.475)),
    Row("MMI", ("mmi_headings",), (0.398, 0.454, 0.367, 0.382)),
    Row("PRC", ("prc_headings",), (0.481, 0.502, 0.430)),
    Row("First level taxonomy", ("concept_parents",), (0.300, 0.456, 0.351, 0.429)),
    Row("Second level taxonomy", ("concept_grandparents",), (0.222, 0.424, 0.329, 0.393)),
    Row("Third level taxonomy", ("concept_great_grandparents",), (0.173, 0.383, 0.285, 0.341)),
    Row("Journal", ("journal",), (0.115, 0.193, 0.126), AUTHORED),
    Row("Affiliation", ("affiliation_names",), (0.046, 0.064, 0.045), AUTHORED),
    Row("Author", ("author_names",), (0.062, 0.137, 0.081, 0.084), AUTHORED),
    Row("MTI predictions", ("mti_headings",), (0.513, 0.531, 0.478, 0.501), WITH_MTI),
]

# Precision, recall and F of SVM-perf.
TABLE_3 = [
    Row("Unigram", UNIGRAM, (0.395, 0.654, 0.492)),
    Row("Bigram", BIGRAM, (0.414, 0.675, 0.513)),
    Row("Concept names", ("concept_names",), (0.404, 0.646, 0.497)),
    Row("Concept ids", ("concept_ids",), (0.404, 0.643, 0.496)),
    Row("First level taxonomy", ("concept_parents",), (0.351, 0.653, 0.456)),
    Row("TIAB unigram", ("unigrams:tiab",), (0.398, 0.659, 0.496)),
    Row("TIAB bigram", TIAB_BIGRAM, (0.408, 0.685, 0.512)),
    Row("TIAB concept names", ("concept_names:tiab",), (0.405, 0.656, 0.501)),
    Row("TIAB concept ids", ("concept_ids:tiab",), (0.407, 0.655, 0.502)),
    Row("TIAB first level taxonomy", ("concept_parents:tiab",), (0.376, 0.610, 0.465)),
]

# Precision, recall and F with binary values, then with frequencies.
TABLE_4 = {
    SVM: [
        Row("unigram", UNIGRAM, (0.678, 0.302, 0.418, 0.694, 0.269, 0.387)),
        Row("bigram", BIGRAM, (0.711, 0.284, 0.406, 0.708, 0.273, 0.394)),
        Row("TIAB unigram", ("unigrams:tiab",), (0.678, 0.302, 0.418, 0.700, 0.263, 0.383)),
        Row("TIAB bigram", TIAB_BIGRAM, (0.730, 0.294, 0.420, 0.715, 0.268, 0.389)),
    ],
    SVM_F: [
        Row("unigram", UNIGRAM, (0.395, 0.654, 0.492, 0.390, 0.686, 0.497)),
        Row("bigram", BIGRAM, (0.414, 0.675, 0.513, 0.442, 0.594, 0.507)),
        Row("TIAB unigram", ("unigrams:tiab",), (0.398, 0.659, 0.496, 0.401, 0.609, 0.483)),
        Row("TIAB bigram", TIAB_BIGRAM, (0.408, 0.685, 0.512, 0.428, 0.611, 0.503)),
    ],
}

# Precision, recall and F of the suggestions themselves.
TABLE_5 = [
    Row("MTI system", ("mti_headings",), (0.612, 0.499, 0.549)),
    Row("MMI", ("mmi_headings",), (0.556, 0.212, 0.307)),
    Row("PRC", ("prc_headings",), (0.602, 0.356, 0.447)),
    Row("MMI+PRC", COMPONENTS, (0.600, 0.393, 0.475)),
]

# Precision, recall and F of SVM-perf, then of AdaBoost with oversampling. Each row adds to the
# first of its list.
TABLE_6 = [
    [
        Row("Unigram", UNIGRAM, (0.395, 0.654, 0.492, 0.528, 0.425, 0.471)),
        Row("+CUI", ("concept_ids",), (0.409, 0.657, 0.504, 0.529, 0.437, 0.479)),
        Row("+NP", ("noun_phrases",), (0.382, 0.701, 0.495, 0.535, 0.424, 0.473)),
        Row("+Taxo", ("concept_parents",), (0.403, 0.660, 0.500, 0.531, 0.432, 0.477)),
        Row("+mmi+prc", COMPONENTS, (0.445, 0.677, 0.537, 0.583, 0.474, 0.523)),
        Row("+all", EVERYTHING, (0.452, 0.689, 0.546, 0.600, 0.476, 0.531)),
        Row("+Meta", META, (0.387, 0.672, 0.491, 0.550, 0.405, 0.466), AUTHORED),
        Row("+mti", ("mti_headings",), (0.448, 0.679, 0.540, 0.586, 0.477, 0.526), WITH_MTI),
    ],
    [
        Row("TIAB+bigram", TIAB_BIGRAM, (0.408, 0.685, 0.512, 0.556, 0.421, 0.479)),
        Row("+CUI", ("concept_ids",), (0.439, 0.688, 0.536, 0.556, 0.435, 0.488)),
        Row("+NP", ("noun_phrases",), (0.417, 0.686, 0.518, 0.560, 0.422, 0.481)),
        Row("+Taxo", ("concept_parents",), (0.418, 0.679, 0.518, 0.554, 0.412, 0.472)),
        Row("+mmi+prc", COMPONENTS, (0.448, 0.699, 0.546, 0.607, 0.466, 0.528)),
        Row("+all", EVERYTHING, (0.470, 0.682, 0.557, 0.629, 0.380, 0.474)),
        Row("+Meta", META, (0.408, 0.689, 0.513, 0.581, 0.406, 0.478), AUTHORED),
        Row("+mti", ("mti_headings",), (0.451, 0.701, 0.549, 0.604, 0.475, 0.532), WITH_MTI),
    ],
]

# Table 1: training citations of 94,942, under the names that MeSH has now.
PUBLISHED_FREQUENCIES = {
    "Humans": 66612, "Male": 39007, "Female": 38793, "Animals": 25529, "Adult": 21471,
    "Middle Aged": 20867, "Young Adult": 9512, "Adolescent": 8869, "Mice": 7980,
    "Treatment Outcome": 6749, "Aged, 80 and over": 6015, "Child": 5759, "Rats": 5610,
    "Risk Factors": 4896, "Prospective Studies": 3178, "Surveys and Questionnaires": 3064,
    "Signal Transduction": 2925, "Cell Line, Tumor": 2911, "Molecular Sequence Data": 2695,
    "Pregnancy": 2672, "Infant": 2551, "Magnetic Resonance Imaging": 2545,
    "Cells, Cultured": 2451, "Prognosis": 2450, "Case-Control Studies": 2383,
    "Disease Models, Animal": 2203, "Rats, Sprague-Dawley": 2160,
    "Sensitivity and Specificity": 2155, "Cell Proliferation": 2124, "Biomarkers": 2088,
    "Cohort Studies": 2072, "Risk Assessment": 2049, "Brain": 2035, "Mutation": 2025,
    "Mice, Inbred C57BL": 2005, "Cell Line": 1947, "Apoptosis": 1901, "Infant, Newborn": 1865,
    "Tomography, X-Ray Computed": 1862, "RNA, Messenger": 1843, "Age Factors": 1763,
    "Algorithms": 1698, "Models, Molecular": 1692, "Antineoplastic Agents": 1681,
    "Gene Expression Regulation": 1669, "Dose-Response Relationship, Drug": 1627,
    "Amino Acid Sequence": 1625, "Genotype": 1561, "Neoplasms": 1521, "Phylogeny": 1518,
}  # fmt: skip


def by_frequency(labels: Labels) -> Labels:
    return tuple(f"{label}:tf" for label in labels)


def combinations(rows: list[Row]) -> list[Row]:
    """A list of TABLE_6 with each row's title and families in full."""
    base, *additions = rows
    return [
        base,
        *(
            row._replace(title=base.title + row.title, labels=base.labels + row.labels)
            for row in additions
        ),
    ]


def with_baselines(rows: list[Row]) -> list[Row]:
    """The first row is the baseline. It is repeated before the rows of any other records."""
    listed: list[Row] = []
    for row in rows:
        if listed and row.records != listed[-1].records:
            listed.append(rows[0]._replace(published=(), records=row.records))
        listed.append(row)
    return listed


def set_ups() -> list[tuple[str, str, Labels]]:
    """Records, learner and families of every cell. SVMs come first, as they are the quicker."""
    cells = [(row, learner) for row in with_baselines(TABLE_2) for learner in LEARNER_TITLES]
    cells += [(row, SVM_F) for row in TABLE_3]
    for learner, rows in TABLE_4.items():
        cells += [(row, learner) for row in rows]
        cells += [(row._replace(labels=by_frequency(row.labels)), learner) for row in rows]
    for rows in TABLE_6:
        for row in with_baselines(combinations(rows)):
            cells += [(row, SVM_F), (row, ADA_OVER)]
    distinct = dict.fromkeys((row.records, learner, row.labels) for row, learner in cells)
    return sorted(distinct, key=lambda cell: cell[1] in (ADA, ADA_OVER))
