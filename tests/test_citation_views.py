"""Each view, on a corpus small enough to work out by hand.

1 "Heart attack" / "Heart attack and heart diseases. Aspirin."      Myocardial Infarction, Humans
2 "Acetylsalicylic acid" / "Acid and heart attack."                 Aspirin, Humans
3 "Acetylsalicylic acid twice: acetylsalicylic acid"                Humans; nobody cites it
8 of 2005, introduction: "Stroke or infarct follows [1]."  discussion: "Aspirin [2] helps"
9 of 2015, in a section of no kind: "Take aspirin (Doe et al., 2004) daily", which cites 2
"""

import math
import shutil

import duckdb
import pytest
from articles import jats, section
from corpus import json_lines, mesh_xml
from querying import answers

import citemesh
from citemesh.features.relations import feature_graph
from citemesh.runtime.errors import QueryError
from citemesh.store.sealed import SealedDatabase

VOCABULARY = [
    ("D900001", "Heart Diseases", "C14.280", []),
    ("D900002", "Infarct", "C14.280.647", ["Heart Attack"]),
    ("D900006", "Aspirin", "D02.455", ["Acetylsalicylic Acid"]),
    ("D900007", "Humans", "B01.050", []),
]
TARGETS = [
    ("Heart attack", "Heart attack and heart diseases. Aspirin.", ["D900002", "D900007"]),
    ("Acetylsalicylic acid", "Acid and heart attack.", ["D900006", "D900007"]),
    ("Acetylsalicylic acid twice: acetylsalicylic acid", None, ["D900007"]),
]


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    records = [
        {"pmid": pmid, "title": title, "abstract": abstract, "mesh": mesh}
        for pmid, (title, abstract, mesh) in enumerate(TARGETS, 1)
    ]
    first = section("Introduction", "Stroke or infarct follows [1].")
    passage = "One e.g. Two. Doe et al. Three.[3] Four (Fig. A) is. {3|Roe et al. Nature} says so."
    files = {
        "mesh.xml": mesh_xml(VOCABULARY),
        "targets.jsonl": json_lines(records),
        "8.xml": jats(
            first + section("Discussion", "Aspirin [2] helps"), [1, 2], year=2005, pmid=8
        ),
        "9.xml": jats(
            section("Advice", "Take aspirin ({1|Doe et al., 2004}) daily", passage, "Ours [2]."),
            [2, 9, 77],
            year=2015,
            pmid=9,
        ),
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    warehouse = citemesh.open_warehouse(folder / "citemesh.duckdb")
    warehouse.ingest([folder / name for name in files])
    return warehouse


@pytest.fixture
def ask(small):
    def sorted_rows(query, **settings):
        preface = "".join(f"set variable {name} = {value!r};" for name, value in settings.items())
        [found] = answers(small, preface + query)
        return sorted(
            tuple(round(x, 3) if isinstance(x, float) else x for x in row) for row in found
        )

    return sorted_rows


def test_mentions(ask):
    assert ask("""
        select citing_id, position, cited_id, cited_pmid, section_id, section
        from citation_mentions where cited_pmid < 3
    """) == [
        (8, 6, 1, 1, 2, "introduction"),
        (8, 7, 2, 2, 3, "discussion"),
        (9, 4, 2, 2, 2, "other"),
    ]


def test_passages(ask):
    assert ask("""
        select marker, previous_sentence, sentence, next_sentence
        from citation_passages where cited_pmid = 77
    """) == [
        ("Roe et al. Nature", "Four (Fig. A) is.", "Roe et al. Nature says so.", None),
        ("[3]", "One e.g. Two.", "Doe et al. Three.[3]", "Four (Fig. A) is."),
    ]


def test_contexts_hold_no_marker_and_stop_at_the_paragraph(ask):
    assert ask("select cited_id, citing_id, distance, term from citation_contexts") == [
        (1, 8, 1, "follows"),
        (1, 8, 2, "infarct"),
        (1, 8, 3, "or"),
        (1, 8, 4, "stroke"),
        (2, 8, 1, "aspirin"),
        (2, 8, 1, "helps"),
        (2, 9, 1, "aspirin"),
        (2, 9, 1, "daily"),
        (2, 9, 2, "take"),
    ]
    assert ask("select count(*) > 0 from reference_contexts where cited_pmid = 77") == [(True,)]


@pytest.mark.parametrize(
    ("settings", "count"),
    [({"window_words": 1}, 5), ({"window_words": 0}, 9), ({"as_of_year": 2014}, 6)],
)
def test_window_and_year(ask, settings, count):
    assert ask("select count(*) from citation_contexts", **settings) == [(count,)]


def test_novel_terms(ask):
    assert ask("select doc_id, list(term order by term) from novel_terms group by doc_id") == [
        (1, ["follows", "infarct", "or", "stroke"]),
        (2, ["aspirin", "daily", "helps", "take"]),
    ]


def test_dictionaries(ask):
    pairs = [
        (1, "heart attack", "infarct", "synonym", 2),
        (1, "heart diseases", "infarct", "hypernym", 1),
        (2, "acetylsalicylic acid", "aspirin", "synonym", 1),
    ]
    assert ask("from single_dictionary") == pairs
    assert ask("from joint_dictionary") == sorted((*pair[1:4], 1) for pair in pairs)


@pytest.mark.parametrize(
    ("expansion", "relations", "added"),
    [
        ("single", ["synonym"], [(1, "infarct", 2), (2, "aspirin", 1)]),
        ("single", ["synonym", "hypernym"], [(1, "infarct", 3), (2, "aspirin", 1)]),
        (
            "joint",
            ["synonym"],
            [(1, "infarct", 2), (2, "aspirin", 1), (2, "infarct", 1), (3, "aspirin", 2)],
        ),
        ("thesaurus", ["synonym"], [(1, "acetylsalicylic acid", 1)]),
    ],
)
def test_expansions(ask, expansion, relations, added):
    query = f"""
        select doc_id, term, tf from combined_tf(false, '{expansion}', {relations})
        anti join term_counts using (doc_id, term) where doc_id < 8
    """
    assert ask(query) == added


def test_a_misspelt_choice_is_an_error(ask):
    with pytest.raises(QueryError, match="single or joint"):
        ask("from combined_tf(true, 'joined', ['synonym'])")
    with pytest.raises(QueryError, match="sections"):
        ask("from weighted_tf", weighting="sections")


def test_section_weights_and_means(ask):
    # Introduction: of four novel terms, one has a synonym and one a hypernym. Discussion: 1 of 2.
    assert ask("select section, weight from section_weights where weight > 0") == [
        ("discussion", 0.5),
        ("introduction", 0.5),
    ]
    query = "from citation_term_statistics where term in ('aspirin', 'stroke')"
    assert ask(query) == [("aspirin", 2, 0.25, 1), ("stroke", 1, 0.5, 4)]
    assert ask(query, section_weights="published")[0] == ("aspirin", 2, 0.135, 1)


@pytest.mark.parametrize(
    ("settings", "infarct", "heart"),
    [
        ({"weighting": "none"}, 1, 3),
        ({"weighting": "section"}, 1.5, 3),
        ({"weighting": "distance", "window_words": 2}, 1.5, 3),
        ({}, 2, 3),
        ({"weighting": "none", "combining": "normalised"}, 1 / 4, 3 / 8),
    ],
)
def test_weighted_tf(ask, settings, infarct, heart):
    query = "select term, tf from weighted_tf where doc_id = 1 and term in ('infarct', 'heart')"
    assert ask(query, **settings) == [("heart", heart), ("infarct", infarct)]


def test_tf_idf_and_the_filter(ask):
    query = "select term, tf_idf, is_kept from tf_idf where doc_id = 1 and term in ('heart', 'and')"
    idf = math.log10(5 / 2)
    assert ask(query, weighting="none") == [
        ("and", round(idf / 12, 3), False),
        ("heart", round(3 * idf / 12, 3), True),
    ]
    assert ask(query, document_text="abstract")[1][2] is False  # In under three documents.
    # Four of the five documents use it, or are cited with it.
    assert ask("select distinct is_kept from tf_idf where term = 'aspirin'") == [(False,)]


def test_entropy(ask):
    query = "select term, entropy from term_entropy where term in ('twice', 'heart')"
    assert ask(query) == [("heart", 0.452), ("twice", 0)]  # 2, 1 and 1 documents.
    assert ask(query, count_classes=1) == [("heart", 0), ("twice", 0)]


def test_feature_families(ask):
    assert ask("from citation_stems where feature = 'aspirin'") == [(2, "aspirin", 2)]
    assert ask("from weighted_citation_stems where feature = 'aspirin'") == [(2, "aspirin", 4.27)]
    assert ask("from citation_synonyms") == [(1, "infarct", 3), (2, "aspirin", 1)]


def test_the_paper_s_entropy_of_demography(load, rows):
    records = [
        {"pmid": n, "title": "Demography", "mesh": ["D900007", *[f"D80000{n}"][: n <= 6]]}
        for n in range(1, 38)
    ]
    load(json_lines(records))
    assert rows("select term, round(entropy, 3), count_classes from term_entropy") == [
        ("demography", 0.284, 7)
    ]


def test_the_paper_s_weight_of_the_discussion():
    """Of 1,000 novel terms, 18.6% have a synonym and 8.5% a hypernym."""
    given = {
        "documents": "select 1 as doc_id",
        "current_citation_settings": "select 'corpus' as section_weights",
        "own_tokens": "select 1 as doc_id, 1 as paragraph_id, 1 as position, 'own' as term",
        "citation_contexts": """
            select 1 as cited_id, 'discussion' as section, 'w' || n as term from range(1000) as _(n)
        """,
        "related_terms": """
            select 'w' || n as term, 'own' as related_term,
                if(n < 186, 'synonym', 'hypernym') as relation
            from range(186 + 85) as _(n)
        """,
    }
    tables = {name: f"create table {name} as {query}" for name, query in given.items()}
    with SealedDatabase({**feature_graph(), **tables}) as sealed:
        weights = dict(sealed.query("select section, round(weight, 2) from section_weights").rows())
    assert (weights["discussion"], weights["results"]) == (0.27, 0)


def test_any_thesaurus_gives_related_terms(load, rows):
    ontology = """format-version: 1.4\nontology: xo\n
[Term]\nid: XO:1\nname: Injury\n
[Term]\nid: XO:2\nname: Burn\nsynonym: "Thermal wound" EXACT []\nis_a: XO:1\n"""
    load(ontology, json_lines([{"pmid": 1, "title": "A burn"}]))
    assert rows("from related_terms where term = 'burn' order by related_term") == [
        ("burn", "injury", "hypernym"),
        ("burn", "thermal wound", "synonym"),
    ]


WEIGHTED = ("section_weights", "citation_tf", "weighted_tf", "tf_idf")


def weighted(warehouse, before=""):
    query = "select columns('^(doc_id|term|section|is_kept)$'), round(columns('tf|idf|weight'), 9)"
    return answers(warehouse, *(f"{before}; {query} from {v} order by all" for v in WEIGHTED))


def is_recalled(warehouse):
    return warehouse.sql("select reads_stored_statistics()").item()


def test_stored_statistics_give_what_counting_gives(small):
    assert is_recalled(small)
    assert weighted(small) == weighted(small, "reset variable stored_statistics")
    plan = small.sql("explain from tf_idf where doc_id = 1")[0, -1]
    assert "stored_idf" in plan
    assert "concept_terms" not in plan


@pytest.mark.parametrize("setting", ["window_words = 1", "as_of_year = 2006"])
def test_a_changed_setting_never_meets_stale_statistics(small, warehouse, cli, setting):
    expected = weighted(small, f"set variable {setting}")
    assert expected != weighted(small)
    shutil.copy(small.path, warehouse.path)
    with duckdb.connect(warehouse.path) as client:
        client.execute("set variable stored_statistics = (select is_current from statistics_state)")
        client.execute(f"update citation_settings set {setting}")
        with pytest.raises(duckdb.Error, match="out of date"):
            client.execute("from tf_idf").fetchall()
    assert (is_recalled(warehouse), weighted(warehouse)) == (False, expected)
    assert "ingest --recount" in cli("status").out
    assert cli("ingest --recount").status == 0
    assert (is_recalled(warehouse), weighted(warehouse)) == (True, expected)
    assert "ingest --recount" not in cli("status").out


def test_ingest_keeps_the_stored_statistics_up(small, warehouse, load):
    shutil.copy(small.path, warehouse.path)
    load(json_lines([{"pmid": 70, "title": "Aspirin daily"}]))
    assert is_recalled(warehouse)
    assert weighted(warehouse) == weighted(warehouse, "reset variable stored_statistics")
    assert weighted(warehouse) != weighted(small)


def test_without_contexts_ingest_stores_no_statistics(load, rows, cli):
    load(mesh_xml(VOCABULARY), json_lines([{"pmid": 70, "title": "Aspirin daily"}]))
    assert rows("from stored_statistics") == []
    assert "name the files" in cli("ingest").err
