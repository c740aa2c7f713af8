"""What a text states of its subjects, and the scores that must agree with it."""

import math

import polars as pl
import pytest
from corpus import VOCABULARY, json_lines, labelled_records, mesh_xml

from citemesh.indexer.pipeline import Pipeline
from citemesh.store.sealed import SealedDatabase

AGES = {
    "A 58-year-old male": ("age", 58, 58),
    "A fifty-eight year old": ("age", 58, 58),
    "Children aged 6\u201314 years": ("range", 6, 14),
    "Aged 6 months to 5 years": ("range", 0.5, 5),
    "They were 2 to 4 years of age": ("range", 2, 4),
    "Mean age 54 ± 9 years (range 23-78)": ("range", 23, 78),
    "The mean age was 61.5 ± 3 years": ("mean", 61.5, 61.5),
    "Adults aged 65 years or older": ("minimum", 65, 120),
    "Those under 5 years of age": ("maximum", 0, 5),
    "A 72 y/o smoker": ("age", 72, 72),
    "A 9-mo-old baby": ("age", 0.75, 0.75),
    "She was in her late sixties": ("decade", 65, 69),
    "A man in his early 40s": ("decade", 40, 44),
    "A 3,000-year-old mummy, and 10 000-year-old bones": None,
    "They had 5-day-old embryos and 2-week-old wounds": None,
    "Women 50 years of age or older": ("minimum", 50, 120),
    "He was slow in his duties": None,
    "Hip fracture in octogenarians": ("decade", 80, 89),
    "Patients 85 years and older": ("minimum", 85, 120),
    "A gestational age of 32 weeks, at an early stage 3": None,
}
TAGS = {
    "A 58-year-old male presented with cough.": "+Male +Middle Aged -Female -Adult -Aged",
    "An 87-year-old woman fell.": "+Female +Aged +Aged, 80 and over -Adult -Male",
    "We enrolled 40 healthy men aged 20 to 50 years.": "+Male +Young Adult +Adult -Child -Female",
    "Of 90 patients, 62% were men.": "",
    "We studied 12 men and 9 women.": "",
    "Newborn piglets were fed. The 3-day-old piglets grew.": "-Humans -Infant, Newborn",
    "Ferrets and reptiles are prone to pneumonia.": "-Humans",
    "Dog bite. A 58-year-old male was bitten by dogs.": "+Male +Middle Aged -Female",
    "A girl, aged 7, had a fever.": "+Child -Adolescent",
    "A 23yo woman and a 50 year old man fell.": "+Young Adult +Adult +Middle Aged -Aged",
    "A woman in her 80s fell.": "+Aged +Aged, 80 and over -Middle Aged",
    "Patients were seen again at 2 years of age.": "",
    "A 15-year-old gelding had colic. The patient lived.": "-Humans +Animals -Adolescent",
    "Feline patients aged 10 to 18 years were treated.": "-Humans +Animals -Child",
    "The patient kept a 12-year-old cat.": "",
    "A 5-year-old patient had cat scratch disease.": "",
    "Dogs and cats were seen at a clinical centre.": "",
    "A 9-year-old mare was lame.": "+Female -Male -Humans",
    "Patients had a mean age of 54 years.": "+Middle Aged +Humans",
    "Centenarians gave blood.": "+Aged, 80 and over +Humans",
    "An 11-year-old boy had this tumour of childhood.": "+Child -Adolescent",
    "Seven female tourists fell ill.": "+Female -Male",
    "We describe a male patient.": "+Male -Female",
    "Women with gout were followed.": "+Female -Male",
    "Of 80 patients, men accounted for 56%.": "",
    "The CAT was scored. CAT scores fell.": "",
    "The CAT was scored by patients with MEN type 1.": "+Humans",
    "We tested a computer mouse. The mouse hurt the wrist.": "+Humans",
    "Both calves were swollen. The calves ached.": "+Humans",
    "BALB/c mice had less CAT.": "-Humans +Animals",
    "A 6-month-old male wombat was ill.": "+Male -Female",
}
NAMES = "(from age_groups union all by name from (values {}) as t (descriptor_ui, name))".format(
    "('D008297', 'Male'), ('D005260', 'Female'), ('D006801', 'Humans'), ('D000818', 'Animals')"
)


def test_ages_sex_species_and_exclusions(load, rows):
    excluding = "Pregnant women were excluded. We enrolled adults without diabetes mellitus."
    texts = [*AGES, *TAGS, excluding, "Patients were randomly assigned to aspirin."]
    load(json_lines([{"pmid": n, "title": "T", "abstract": t} for n, t in enumerate(texts, 1)]))
    ages = rows(
        "select abstract, kind, from_years, to_years from stated_ages natural join documents"
    )
    found = {text: tuple(age) for text, *age in ages}
    assert {text: found.get(text) for text in AGES} == AGES
    verdicts = rows(
        "select abstract, if(applies, '+', '-') || name from stated_check_tags "
        f"join documents using (doc_id) join {NAMES} using (descriptor_ui)"
    )
    for text, listed in TAGS.items():
        wanted = {*listed.replace(" +", "|+").replace(" -", "|-").split("|")} - {""}
        stated = {verdict for abstract, verdict in verdicts if abstract == text}
        assert stated >= wanted if wanted else not stated, text
        assert ("-Humans" in stated) == ("-Humans" in wanted), text
        assert "wombat" not in text or stated == wanted
    assert rows("select kind, trim(phrase) from negated_phrases order by all") == [
        ("exclusion", "pregnant women were excluded"),
        ("negation", "without diabetes mellitus"),
    ]
    assert rows("from stated_study_types") == [(len(texts), "trial")]


def test_clinical_signs_in_animals_are_not_about_people(load, rows):
    abstracts = ["A review of clinical signs in cats.", "Clinical signs in children with cats."]
    records = [{"title": "Clinical focus: feline asthma", "abstract": text} for text in abstracts]
    load(json_lines(records))
    assert rows(
        "select abstract from stated_check_tags natural join documents "
        "where descriptor_ui = 'D006801' and not applies"
    ) == [(abstracts[0],)]


def test_a_title_tells_who_was_studied(load, rows):
    piglets = "Piglets are a model for human infants. The piglets were fed."
    titles = {
        ("Sepsis in piglets", piglets): ["Animals"],
        ("Health of female sex workers", "Of these women, 40% were married."): ["Female"],
        ("Digestion in man", "It was measured."): None,
        ("Rat bite fever", "Fever follows the bite of a rat."): None,
        ("The porcine valve", "Porcine valves last for ten years."): None,
    }
    load(json_lines([{"title": title, "abstract": abstract} for title, abstract in titles]))
    found = rows(
        "select (title, abstract), list(name) from stated_check_tags natural join documents "
        f"join {NAMES} using (descriptor_ui) where applies group by all"
    )
    assert dict.fromkeys(titles) | dict(found) == titles


def test_words_in_another_sense(load, rows):
    senses = {
        "FISH and PET in Labrador retrievers": ["fish", "labrador", "pet"],
        "Impacted canines": ["canine", "canines"],
        "CAT activity in the brain of cats": None,
        "THE CAT AS A MODEL": None,
        "Canine distemper in a mouse": None,
    }
    load(json_lines([{"title": title} for title in senses]))
    found = rows(
        "select title, list(term order by term) from homonyms natural join documents group by all"
    )
    assert dict.fromkeys(senses) | dict(found) == senses


def test_a_decade_leaves_open_the_age_groups_that_it_straddles(load, rows):
    load(json_lines([{"title": "A woman in her 60s"}]))
    verdicts = dict(rows("select name, applies from stated_check_tags natural join age_groups"))
    assert verdicts.keys().isdisjoint({"Middle Aged", "Aged"}) and verdicts["Adult"] is False


def test_ways_to_exclude_and_to_deny(load, rows):
    phrases = {
        "pregnancy was an exclusion criterion": "exclusion",
        "smokers were not enrolled": "exclusion",
        "children were not included": "exclusion",
        "men were excluded from the trial if they had gout": "exclusion",
        "except those with cancer or asthma": "exclusion",
        "exclusions were gout and epilepsy": "exclusion",
        "did not enrol pregnant women": "exclusion",
        "after exclusion of smokers": "exclusion",
        "male rats were not studied": "exclusion",
        "embolism was ruled out": "exclusion",
        "denied smoking": "negation",
        "had no fever, cough or pain": "negation",
    }
    load(json_lines([{"title": ". ".join(["Tea had no clear effect on sleep", *phrases])}]))
    assert dict(rows("select trim(phrase), kind from negated_phrases")) == phrases


def built(relation, **tables):
    given = {
        name: pl.DataFrame(values, columns.split(), orient="row").to_arrow()
        for name, (columns, values) in tables.items()
    }
    with SealedDatabase(Pipeline().graph({}), given) as sealed:
        return sealed.query(f"select * exclude (doc_id) from {relation} order by all").rows()


def test_scores_keep_to_their_bounds_and_to_the_more_specific_heading():
    scores = [0.9, 0.2, 0.4, 0.6, 0.7, 0.8, 0.4, 0.5]
    found = built(
        "scores",
        ranker_scores=("doc_id label_id score", [(1, *row) for row in enumerate(scores)]),
        score_bounds=(
            "doc_id label_id lowest highest is_doubted",
            [(1, 0, 0.0, 0.1, False), (1, 1, 0.85, 1.0, False), (1, 9, 0.85, 1.0, False)]
            + [(1, label, 0.0, 1.0, True) for label in (6, 7)],
        ),
        narrower_finalists=("doc_id label_id narrower_id", [(1, 2, 3), (1, 4, 5)]),
        excerpt_shifts=("doc_id label_id shift", [(1, 5, math.log(9 / 4))]),
    )
    expected = {0: 0.1, 1: 0.85, 2: 0.16, 3: 0.6, 4: 0.7, 5: 0.9, 6: 0.16, 7: 0.5, 9: 0.85}
    assert dict(found) == pytest.approx(expected)


@pytest.mark.parametrize("has_human_age", [False, True])
def test_a_stem_a_denial_or_talk_of_animals_casts_doubt_unless_the_text_settles_it(has_human_age):
    # Label, is_stem_only and the prior.
    cases = [(0, None, 0.6), (1, 1, 0.001), (2, 2, 0.001), (3, 1, 0.1), (4, 1, 0.001)]
    denied = [(5, None, 0.1), (6, None, 0.1)]
    cases += [*denied, (7, None, 0.001)]
    ids = ["D006801", "D1", "D2", "D3", "D4", "D5", "Non-D6", "Diarrhea, Infantile"]
    assert built(
        "score_bounds",
        statements=(
            "doc_id label_id is_stem_only name_negated name_excluded is_own_study_type",
            [(1, *case[:2], int(case in denied), 0, 0) for case in cases],
        ),
        stated_subjects=(
            "doc_id count_animal count_human has_human_age has_false_animal is_animals_only",
            [(1, 1, 0, has_human_age, False, True)],
        ),
        finalists=(
            "doc_id label_id prior expected_year longest_match",
            [(1, case[0], case[2], 2000, 1) for case in cases],
        ),
        scored_documents=("doc_id year count_abstract_words", [(1, 2000, 100)]),
        labels=(
            "label_id descriptor_ui name is_of_animals descriptor_class",
            [(n, ui, ui, False, 1) for n, ui in enumerate(ids)],
        ),
        stated_labels=("doc_id label_id applies statement", [(1, 4, True, "people")]),
    ) == [
        *[(0, 0, 1, True)] * (not has_human_age),
        (1, 0, 1, True),
        (2, 0, pytest.approx(0.1), False),
        (4, pytest.approx(0.85), 1, False),
        (5, 0, 1, True),
        (7, 0, pytest.approx(0.1), False),
    ]


def test_a_heading_that_the_text_calls_for_says_why(warehouse, load):
    tags = [("D000368", "Aged", "M01.1", []), ("D005260", "Female", "M01.2", [])]
    load(mesh_xml(VOCABULARY + tags), json_lines(labelled_records(60)))
    model = warehouse.train(fast=True)
    text = "Asthma in a 70-year-old woman with a wheeze"
    [record] = model.predict(text, threshold=0.5, explain=True)
    reasons = {heading["name"]: heading["reason"] for heading in record["headings"]}
    assert reasons["Aged"] == "The text speaks of the age “70-year-old”."
    assert reasons["Female"] == "The text speaks of female subjects only."
    assert "speaks" not in reasons["Asthma"]


def test_an_acronym_is_not_the_animal_that_it_spells(warehouse, load):
    animals = [
        ("D000818", "Animals", "B01.050", []),
        ("D002415", "Cats", "B01.050.1", []),
        ("D002371", "Cat Diseases", "C22.1", []),
        ("D900098", "CAT Diseases", "C01.1", []),
        ("D900099", "Wombats", "B01.050.2", []),
    ]
    of_cats = {ui: name for ui, name, *_ in animals[:4]}
    records = labelled_records(120)
    for record in records:
        record["abstract"] += " Diseases vary."  # A common word is little of a name.
    for record in records[::3]:
        record |= {"title": f"{record['title']} in the cat", "mesh": [*record["mesh"], *of_cats]}
    load(mesh_xml(VOCABULARY + animals), json_lines(records))
    ends = ("the cat", "rats: CAT", "patients: CAT", "patients and wombats: CAT")
    texts = [f"Asthma and wheeze in {end}" for end in ends]
    found = [
        {heading["name"] for heading in record["headings"] if heading["ui"] in of_cats}
        for record in warehouse.train(fast=True).predict(texts, threshold=0.3)
    ]
    with_animals = {"Animals", "CAT Diseases"}
    assert found == [{*of_cats.values()}, with_animals, {"CAT Diseases"}, with_animals]


def test_a_match_by_stem_alone_is_told_from_an_exact_one():
    words = [(1, 1, "miners"), (1, 2, "tumours"), (1, 3, "acetylated")]
    matches = [(1, 1, "Minerals"), (1, 1, "Miners"), (1, 2, "Tumors"), (1, 3, "Acetylation")]
    # Each is written in capitals. The last is of a vocabulary that may write its acronyms so.
    words += [(1, 4, "pet"), (1, 5, "apoe"), (1, 6, "nato")]
    matches += [(1, 4, "Pets"), (1, 5, "ApoE"), (1, 6, "Nato")]
    # Indexers take the one for the other.
    words += [(1, 7, "karyotype")]
    matches += [(1, 7, "Karyotyping"), (1, 7, "Karyotype")]
    names = [name for *_, name in matches]
    assert built(
        "stem_matches",
        tokens=("doc_id position term", words),
        descriptor_matches=(
            "doc_id position descriptor_ui count_words part",
            [(*match, 1, "title") for match in matches],
        ),
        homonyms=("doc_id term is_acronym", [(1, term, True) for *_, term in words[3:6]]),
        scored_documents=("doc_id fold", [(1, 8)]),
        related_names=("fold label_id word_key", [(8, 7, "karyotyp")]),
        labels=(
            "label_id descriptor_ui descriptor_class",
            [(n, name, None if name == "Nato" else 1) for n, name in enumerate(names)],
        ),
        label_terms=("descriptor_ui term", [(name, name) for name in names]),
    ) == [(0, True), (3, False), (4, True), (7, False)]


def test_a_name_is_related_to_a_label_that_three_other_documents_had_with_it():
    uses = [(n, 0, "karyotyp", True, False) for n in range(3)]
    uses += [(n, 1, "miner", True, False) for n in range(30)]
    assert (
        built(
            "(select *, 0 as doc_id from related_names)",
            stem_words=("doc_id label_id word_key is_a_name is_misleading", uses),
            training_documents=("doc_id row_no fold", [(n, n, n % 2) for n in range(30)]),
            training_labels=("row_no label_id", [(n, k) for n in range(3) for k in (0, 1)]),
            model_settings=("count_folds", [(2,)]),
        )
        == [(2, 0, "karyotyp")]  # A training document does not see its own fold.
    )


def test_a_word_counts_as_excluded_only_if_every_use_is():
    words = ["pregnant", "women", "excluded", "women", "diabetes", "cat", "cat"]
    assert built(
        "negated_stems",
        tokens=("doc_id part term stem", [(1, "abstract", word, word) for word in words]),
        negated_phrases=(
            "doc_id kind phrase",
            [(1, "exclusion", "pregnant women"), (1, "negation", "without diabetes")],
        ),
        misleading_words=("doc_id term is_acronym", [(1, "cat", True)]),
    ) == [("cat", True, True), ("diabe", False, False), ("pregn", True, False)]
