"""Resolving references, and the kinds of sections."""

import duckdb
import pytest
from articles import jats, pub_id, section
from corpus import article, article_set, deletion, json_lines

TITLE = "Aspirin prevents infarction in rats of advanced age"
LINKS = "select cited_id, cited_pmid, resolved_by from citations order by reference_no"


def titled(title):
    return f"<article-title>{title}</article-title>"


@pytest.mark.parametrize("order", [1, -1])
def test_references_resolve_whichever_side_comes_first(load, rows, order):
    targets = [
        {"pmid": 1, "title": "One"},
        {"pmid": 2, "pmcid": "PMC22", "title": "Two"},
        {"pmid": 3, "doi": "10.1/c", "title": "Three"},
        {"pmid": 4, "doi": "10.1/d", "title": f"{TITLE}."},
    ]
    references = {
        pub_id("pmid", 1) + pub_id("doi", "10.1/c"): (1, 1, "pmid"),
        pub_id("pmcid", 22) + pub_id("doi", "10.1/c"): (2, 2, "pmcid"),
        pub_id("doi", "10.1/C") + titled(TITLE): (3, 3, "doi"),
        titled(TITLE.upper().replace(" ", " - ")): (4, 4, "title"),
        titled("Three"): (None, None, None),
        titled(TITLE) + pub_id("pmid", 99): (None, 99, None),
        titled(TITLE) + pub_id("doi", "10.1/preprint"): (None, None, None),
    }
    load(*[json_lines(targets), jats(references=references, pmid=9)][::order])
    assert rows(LINKS) == [*references.values()]


def test_links_follow_arrivals_and_deletions(load, rows):
    load(jats(references=[titled(TITLE)], title=TITLE, pmid=9))
    assert rows(LINKS) == [(None, None, None)]
    load(article_set(article(1, TITLE), article(2, TITLE)))
    assert rows(LINKS) == [(None, None, "ambiguous")]
    load(article_set(deletion(1)))
    assert rows(LINKS) == [(2, 2, "title")]
    load(article_set(deletion(2)))
    assert rows(LINKS) == [(None, None, None)]


def test_a_link_follows_a_document_that_gains_its_pmid(load, rows):
    load(jats(references=[pub_id("doi", "10.1/a")], pmid=9), jats(doi="10.1/a"))
    assert rows(LINKS)[0][1:] == (None, "doi")
    load(json_lines([{"pmid": 5, "doi": "10.1/a", "title": "A title"}]))
    assert rows(LINKS) == [(5, 5, "doi")]


def test_kinds_of_sections(load, rows):
    kinds = {
        "1. Background": "introduction",
        "Patients and Methods": "methods",
        "EXPERIMENTAL PROCEDURES": "experiments",
        "Results and Discussion": "results",
        "Discussion and conclusions": "discussion",
        "Concluding remarks": "conclusion",
        "Future directions": "future work",
        "Supplementary Materials": "other",
    }
    nested = section("Methods", section("Results of a pilot", "Text."), "After it.")
    labelled = section("Why rats?", section("Cages", "Text."), attributes='sec-type="intro"')
    load(jats("".join(section(name, "Text.") for name in kinds) + nested + labelled, pmid=1))
    assert rows("select path, kind from sections order by section_id") == [
        ([], "title"),
        *(([name], kind) for name, kind in kinds.items()),
        (["Methods", "Results of a pilot"], "methods"),
        (["Methods"], "methods"),
        (["Why rats?", "Cages"], "introduction"),
    ]


def test_a_user_s_rules_and_settings_survive_an_upgrade(warehouse, load, rows):
    load(jats(section("Cohort summary", "We follow [1]."), [7], pmid=1))
    assert rows("select section from citation_mentions") == [("conclusion",)]
    with duckdb.connect(warehouse.path) as client:
        client.execute("""
            insert into section_rules (pattern, kind) values ('%Cohort%', 'methods');
            update citation_settings set window_words = 1;
            update warehouse_info set value = 'of an earlier release' where key = 'sql_digest'
        """)
    load(article_set(article(7)))
    assert rows("select section, term from citation_contexts") == [("methods", "follow")]
