"""The built-in families, on cases small enough to work out by hand."""

import random
import sys

import numpy as np
import polars as pl
import pytest
from corpus import VOCABULARY, article, article_set, json_lines, labelled_records, mesh_xml
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import LinearSVC

import citemesh
from citemesh.features import matrices as vectors
from citemesh.features import space
from citemesh.features.families import built_in_families
from citemesh.runtime.errors import InputError

EXTRA_TERMS = [
    ("D900011", "Mitogen-Activated Protein", "D08.811", ["MAP"]),
    ("D900012", "Arterial Pressure", "G09.330", []),
    ("D900013", "Cardiovascular Diseases", "C14", []),
    ("D900014", "Anterior Infarct", "C14.280.647.093", []),
]
TEXTS = {
    1: ("Asthma in rats", "The rats wheezed. Rats had asthma of the lung."),
    2: ("Infarctions, myocardial", "Hearing aids do not cause AIDS. Heart Attacks hurt."),
    3: ("A map", "We map the MAPK genes."),
    4: ("Kinases", "A map of MAP."),
    5: ("Shock", "Mean arterial pressure (MAP) fell. MAP rose, as we map here."),
    6: ("Review", "Insulin lowers sugar (Ils et al., 2004) in lean subjects (Ils, 1999)."),
    7: ("Anterior infarct", "Severe chest pain followed the acute attack, and we treated it."),
}
AUTHORS = (
    "<AuthorList><Author><LastName>Núñez</LastName><Initials>AB</Initials><AffiliationInfo>"
    "<Affiliation>Dept. of Zoology, Made-up University; Nowhere. a@example.org</Affiliation>"
    "</AffiliationInfo></Author></AuthorList>"
)


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    (folder / "mesh.xml").write_text(mesh_xml(VOCABULARY + EXTRA_TERMS))
    entries = [
        article(pmid, *text, in_article=AUTHORS * (pmid == 1)) for pmid, text in TEXTS.items()
    ]
    (folder / "articles.xml").write_text(article_set(*entries), "utf-8")
    (folder / "mti.txt").write_text("1|Asthma|C0004096|900|MH\n1|Rats|C0034721|800|CT\n")
    warehouse = citemesh.open_warehouse(folder / "w.duckdb")
    warehouse.ingest([folder / name for name in ("mesh.xml", "articles.xml", "mti.txt")])
    return warehouse


def values(warehouse, features, where=None):
    """{doc_id: {feature: value}}"""
    found = warehouse.features(features, where)
    names = found.columns["feature"].to_list()
    return {
        int(doc_id): {names[column]: row[column] for column in np.flatnonzero(row)}
        for doc_id, row in zip(found.doc_ids, found.matrix.toarray(), strict=True)
    }


@pytest.mark.parametrize(
    ("features", "expected"),
    [
        ("unigrams", {"asthma": 1, "rats": 1, "wheezed": 1, "lung": 1}),
        ("Unigrams:TF", {"asthma": 2, "rats": 3, "wheezed": 1, "lung": 1}),
        (
            "concept_ids:tiab:tf",
            {"title:D900003": 1, "title:D900008": 1, "abstract:D900003": 1}
            | {"abstract:D900008": 2, "abstract:D900010": 1},
        ),
        (
            "bigrams",
            dict.fromkeys(
                ["asthma rats", "rats wheezed", "wheezed rats", "rats asthma", "asthma lung"], 1
            ),
        ),
        ("concept_names", {"asthma": 1, "rats": 1, "lung": 1}),
        ("author_names", {"nunez ab": 1}),
        ("affiliation_names", {"dept of zoology": 1, "made up university": 1, "nowhere": 1}),
        ("mti_headings", {"D900003": 1, "D900008": 1}),
    ],
)
def test_a_family_and_its_variants(cases, features, expected):
    assert values(cases, features, "pmid = 1") == {1: expected}


def test_the_matcher_handles_inversion_plurals_acronyms_and_abbreviations(cases):
    found = values(cases, "concept_ids:tf")
    assert found[2] == {"D900002": 2, "D900009": 1}  # Not "aids".
    assert found[3] == {}
    assert found[4] == {"D900011": 1}  # Not "map".
    assert found[5] == {"D900012": 2}  # This text defines MAP otherwise.


def test_an_author_and_year_is_no_abbreviation(cases):
    assert cases.sql("select doc_id, short_form, long_form from abbreviations").rows() == [
        (5, "MAP", "mean arterial pressure")
    ]


def test_each_level_of_the_taxonomy_is_one_step_up(cases):
    levels = "concept_parents,concept_grandparents,concept_great_grandparents"
    found = cases.features(levels, "pmid = 7").columns
    assert found["feature"].to_list() == ["D900002", "D900001", "D900013"]


def test_mmi_keeps_twelve_concepts_and_prefers_the_title(load, warehouse):
    words = [f"{letter}ology" for letter in "bcdfghjklmnpq"]
    vocabulary = [(f"D9100{n:02}", word, f"H01.{n:03}", []) for n, word in enumerate(words)]
    load(mesh_xml(vocabulary), json_lines([{"title": words[-1], "abstract": ". ".join(words)}]))
    kept = warehouse.features("mmi_headings").columns["feature"].to_list()
    assert kept == [f"D9100{n:02}" for n in [*range(11), 12]]


def test_noun_phrases_stop_at_verbs_and_punctuation(cases, monkeypatch):
    pytest.importorskip("textblob")
    phrases = values(cases, "noun_phrases", "pmid = 7")[7]
    assert phrases.keys() == {"anterior infarct", "severe chest pain", "acute attack"}
    monkeypatch.setitem(sys.modules, "textblob.en", None)
    with pytest.raises(InputError, match="pip install textblob"):
        cases.features("noun_phrases")


def test_roles_are_given_by_structure_and_else_learned(load, warehouse):
    sentences = {"OBJECTIVE": "We aimed at", "METHODS": "We enrolled", "RESULTS": "We found"}
    rng = random.Random(0)

    def structured(pmid):
        parts = "".join(
            f'<AbstractText Label="X" NlmCategory="{role}">{text} n{pmid}.</AbstractText>'
            for role, text in rng.sample(sorted(sentences.items()), 3)
        )
        return article(pmid, in_article=f"<Abstract>{parts}</Abstract>")

    plain = article(99, "Mice", "We found gold. We enrolled mice.")
    load(article_set(*map(structured, range(1, 41)), plain))
    learned = warehouse.features("role_words", "pmid < 99")
    assert learned.space.tables["role_accuracy"]["accuracy"].to_pylist() == [1.0]
    guessed = values(warehouse, learned, "pmid = 99")[99]
    assert guessed.keys() == {"results:found", "methods:enrolled"}
    with pytest.raises(InputError, match="structured abstracts"):
        warehouse.features("role_words", "pmid = 99")


def test_prc_takes_four_votes_and_none_from_the_text_itself(load, warehouse):
    def records(first_pmid, count, text, heading):
        return [
            {"pmid": first_pmid + n, "title": text.format(n), "mesh": [heading]}
            for n in range(count)
        ]

    load(
        mesh_xml(),
        json_lines(
            records(10, 5, "Wheeze w{}", "D900003")
            + records(20, 4, "Glucose g{}", "D900004")
            + records(30, 6, "The very same text", "D900005")
        ),
    )
    found = {doc_id: [*row] for doc_id, row in values(warehouse, "prc_headings").items() if row}
    assert found == {pmid: ["D900003"] for pmid in range(10, 15)}


def test_the_matrix_is_that_of_scikit_learn_and_fits_liblinear(trained):
    found = trained.warehouse.features("unigrams:tf", "pmid <= 300", min_documents=2)
    texts = trained.warehouse.sql(
        "select title || ' ' || abstract from documents where pmid <= 300 order by doc_id"
    )
    vectoriser = CountVectorizer(stop_words=["in"], min_df=2)
    assert (vectoriser.fit_transform(texts.to_series()) != found.matrix).nnz == 0
    assert found.column_names == [f"unigrams:tf={w}" for w in vectoriser.get_feature_names_out()]
    assert found.matrix.indices.dtype == found.matrix.indptr.dtype == np.int32
    is_asthma = ["D900003" in record["mesh"] for record in labelled_records(360)]
    later = trained.warehouse.features(found, "pmid > 300")
    assert later.doc_ids.tolist() == [*range(301, 361)]
    svm = LinearSVC().fit(found.matrix, is_asthma[:300])
    assert svm.score(later.matrix, is_asthma[300:]) == 1


def test_bigint_columns_give_32_bit_indices_and_too_many_values_are_refused():
    cells = pl.DataFrame({"doc_id": [2**40], "column_no": [1], "value": [3]})
    assert vectors.to_sparse(cells, np.array([5, 2**40]), 2).indices.dtype == np.int32
    with pytest.raises(InputError, match=r"2\^31"):
        space.check_size(2**31)


def test_the_listing_has_every_family_with_its_coverage_or_its_fault(cases):
    listed = {row["family"]: row for row in cases.families().to_dicts()}
    assert listed.keys() == built_in_families().keys()
    assert all(row["description"] != "Your own." for row in listed.values())
    assert listed["author_names"]["coverage"] == pytest.approx(1 / 7)
    assert listed["author_names"]["count_features"] == 1
    assert "structured abstracts" in listed["role_words"]["unavailable"]


def test_the_counts_do_not_depend_on_the_batches(cases, monkeypatch):
    names = ["author_names", "matched_descriptors", "stem_bigrams", "unigrams:tiab"]
    together = cases.families(names)
    monkeypatch.setattr("citemesh.store.batches._BATCH_WORDS", 100)
    shares = []
    assert cases.families(names, progress=lambda _, share: shares.append(share)).equals(together)
    assert len(shares) > 3
