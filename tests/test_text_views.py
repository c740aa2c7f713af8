import pytest
from corpus import json_lines, mesh_xml

from citemesh.store import sql_files


@pytest.fixture
def one_article(load):
    record = {
        "pmid": 1,
        "title": "Heart attacks in rats",
        "abstract": "Infarction of the myocardial wall. Rats' TNF-\u03b1 rose.\n\n"
        "Hearing aids; AIDS.",
        "journal": "Invented Letters",
    }
    load(mesh_xml(), json_lines([record, {"pmid": 2, "title": "Hearing aids"}]))


def test_paragraphs_and_tokens(one_article, rows):
    assert rows(
        "select section_id, paragraph_id, text from paragraphs where doc_id = 1 order by 2"
    ) == [
        (1, 1, "Heart attacks in rats"),
        (2, 2, "Infarction of the myocardial wall. Rats' TNF-\u03b1 rose."),
        (2, 3, "Hearing aids; AIDS."),
    ]
    assert rows("""
        select paragraph_id, position, term, stem from tokens
        where doc_id = 1 and position in (1, 2, 5, 12, 16) order by position
    """) == [
        (1, 1, "heart", "heart"),
        (1, 2, "attacks", "attack"),
        (2, 5, "infarction", "infarct"),
        (2, 12, "\u03b1", "alpha"),
        (3, 16, "aids", "aid"),
    ]


def test_token_spans(one_article, rows):
    assert rows("""
        select word, start_offset, end_offset, sentence_no from token_spans
        where doc_id = 1 and position in (5, 9, 10, 11) order by position
    """) == [("Infarction", 0, 10, 1), ("wall", 29, 33, 1), ("Rats", 35, 39, 2), ("TNF", 41, 44, 2)]


def test_citation_markers_hold_no_words(one_article, rows):
    assert rows("select split_words('Known \ufdd0Doe et al., 2004\ufdd1. It\ufdd03\ufdd1is')") == [
        (["known", "it", "is"],)
    ]


@pytest.mark.parametrize(
    ("british", "american"),
    [
        ("haemorrhage", "hemorrhage"),
        ("leukaemia", "leukemia"),
        ("oestrogen", "estrogen"),
        ("tumours", "tumors"),
        ("randomised", "randomized"),
        ("fibres", "fibers"),
        ("sjögren", "sjogren"),
        ("four", "four"),
        ("does", "does"),
    ],
)
def test_plain_spelling(loaded, british, american):
    assert loaded().value("select plain_spelling(?)", [british]) == american


def test_descriptor_phrases_ignore_word_order(one_article, rows):
    assert rows("""
        select len(stem_keys), is_preferred from descriptor_phrases
        where descriptor_ui = 'D900002' order by 2
    """) == [(2, False), (2, True)]


def test_word_runs_skip_linking_words(one_article, rows):
    assert rows("""
        select position, count_words from word_runs
        where doc_id = 1 and part = 'title' and phrase_key is not null order by all
    """) == [(1, 1), (1, 2), (1, 3), (2, 1), (2, 2), (4, 1)]


def test_matches_allow_plurals_and_inversion_but_acronyms_need_capitals(one_article, rows):
    assert rows("""
        select doc_id, descriptor_ui, min(position), count(*) from descriptor_matches
        where descriptor_ui != 'D900009' group by all order by all
    """) == [(1, "D900002", 1, 2), (1, "D900008", 4, 2)]
    assert rows(
        "select distinct doc_id from descriptor_matches where descriptor_ui = 'D900009'"
    ) == [(1,)]


@pytest.mark.parametrize(
    ("family", "features", "expected"),
    [
        ("stems", ("rat", "aid", "of"), {"rat": 3, "aid": 2}),
        ("stem_bigrams", ("attack rat", "rat infarct"), {"attack rat": 1}),
        ("title_stems", ("heart", "rat", "wall"), {"heart": 1, "rat": 1}),
        ("matched_descriptors", ("D900002", "D900008"), {"D900002": 3, "D900008": 3}),
        ("journal", ("invented letters",), {"invented letters": 1}),
    ],
)
def test_default_families(warehouse, one_article, family, features, expected):
    found = warehouse.sql(f"select feature, value from {family} where doc_id = 1").rows()
    assert {feature: value for feature, value in found if feature in features} == expected


def test_every_relation_has_a_comment(one_article, sql_rows):
    commented = sql_rows("""
        select table_name, comment from duckdb_tables()
        union all select view_name, comment from duckdb_views() where not internal
        union all select function_name, comment from duckdb_functions() where not internal
    """)
    expected = {*sql_files.warehouse(), "runs", "splits", "predictions"}
    assert expected - {name for name, comment in commented if comment} == set()


def test_text_numbers_never_change(one_article, rows):
    # md5("a") ends in 31c399e269772661, which DuckDB reads from the right.
    assert rows("select text_number('a')") == [(0x61267769E299C331 >> 12,)]
