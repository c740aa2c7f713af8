"""Works that share an identifier, deletions, and copies of a text."""

import itertools
import os

import pytest
from corpus import article, article_set, deletion, json_lines
from test_properties import jats, snapshot

from citemesh.workflows.ingest import ingest

ASTHMA = {"title": "Asthma in toddlers", "abstract": "Inhaled steroids eased wheezing."}
GOUT = {"title": "Gout in miners", "abstract": "Allopurinol lowered urate."}
SLEEP = {"title": "Sleep in sailors", "abstract": "Melatonin shortened sleep onset."}


def titles(database):
    return [title for (title,) in database.rows("select title from documents order by 1")]


def in_any_order(loaded, paths):
    together = snapshot(database := loaded(paths))
    for order in itertools.permutations(paths):
        assert snapshot(loaded(*([path] for path in order))) == together
    return database


@pytest.mark.parametrize("shared", [{"doi": "10.1/x"}, {"pmid": 7}, {"pmcid": "PMC7"}, {"id": 1}])
def test_different_works_stay_apart_and_are_reported(loaded, write, shared):
    path = write("a.jsonl", json_lines(work | shared for work in (ASTHMA, GOUT, SLEEP, GOUT)))
    report = ingest(database := loaded(), [path])
    assert titles(database) == [work["title"] for work in (ASTHMA, GOUT, SLEEP)]
    assert (len(report.clashes), report.rejections) == (2, [])
    assert database.value("select count(pmid) + count(pmcid) + count(doi) from documents") <= 1


def test_ingest_and_status_name_a_clash(write, cli):
    path = write("a.jsonl", json_lines(work | {"doi": "10.1/x"} for work in (ASTHMA, GOUT)))
    said = cli("ingest", path)
    assert said.status == 0
    assert '"Gout in miners" has the DOI 10.1/x of "Asthma in toddlers"' in said.err
    assert "Gout in miners" in cli("status").out


def test_a_full_text_with_a_wrong_pmid_finds_its_own_article(loaded, write):
    doi = '<ArticleIdList><ArticleId IdType="doi">10.1/s</ArticleId></ArticleIdList>'
    paths = [
        write("1.xml", article_set(article(1, *GOUT.values()))),
        write("2.xml", article_set(article(2, *SLEEP.values(), in_data=doi))),
        write("sleep.nxml", jats(1, None, "10.1/s", SLEEP["title"], "Body")),
    ]
    database = in_any_order(loaded, paths)
    assert database.rows("select pmid, has_body from documents order by 1") == [(1, 0), (2, 1)]
    ingest(database, [write("3.xml", article_set(deletion(1), article(3, revised="2030-01-01")))])
    assert database.rows("from clashes") == []


def test_full_texts_with_one_doi_stay_apart_and_their_copies_merge(loaded, write):
    paths = [
        write("a.nxml", jats(None, None, "10.1/x", ASTHMA["title"], "Body")),
        write("b.nxml", jats(None, None, "10.1/x", GOUT["title"], "Body")),
        write("c.jsonl", json_lines([{"doi": "10.1/x", "title": "GOUT IN MINERS."}])),
    ]
    assert titles(in_any_order(loaded, paths)) == [ASTHMA["title"], GOUT["title"]]


@pytest.mark.parametrize(
    ("title", "mine", "count"),
    [
        (
            "[Gout in miners].",
            {"title": "Gicht bei Bergleuten", "abstract": "Weniger Harnsäure"},
            1,
        ),
        ("Gout of miners", {"title": "Подагра шахтёров"}, 1),
        ("Gout in miners", {"title": "Gout in miners: a randomised trial of two doses"}, 1),
        ("Gout in miners", {"title": "Another name entirely", "abstract": GOUT["abstract"]}, 1),
        ("Gout in miners", {"title": GOUT["title"], "abstract": "Plainly worded summary"}, 1),
        ("Gout in miners", {"mesh": ["D900003"]}, 1),
        ("Gout in old miners", {"title": "Gout in aged miners"}, 1),
        ("Gout in miners", {"title": "Gout in sailors", "abstract": SLEEP["abstract"]}, 2),
        ("[Gout in miners].", {"title": "Sleep of sailors"}, 2),
    ],
)
def test_what_counts_as_one_work(loaded, write, title, mine, count):
    pubmed = write("1.xml", article_set(article(1, title, GOUT["abstract"])))
    assert (
        len(titles(loaded([pubmed, write("a.jsonl", json_lines([mine | {"pmid": 1}]))]))) == count
    )


def test_next_weeks_export_overwrites_nothing(loaded, write):
    def export(*works, prune=False):
        rows = json_lines(work | {"id": number} for number, work in enumerate(works, 1))
        return ingest(database, [write("export.jsonl", rows)], prune=prune)

    database = loaded()
    export(ASTHMA, GOUT)
    asthma = database.rows("from documents where title like 'Asthma%'")
    assert export(GOUT, SLEEP).count_absent_records == 1
    assert titles(database) == [work["title"] for work in (ASTHMA, GOUT, SLEEP)]
    assert database.rows("from documents where title like 'Asthma%'") == asthma
    export(GOUT, SLEEP, prune=True)
    assert titles(database) == [GOUT["title"], SLEEP["title"]]
    assert database.rows("from clashes") == []


def test_a_large_supplement_can_be_loaded_again(loaded, write):
    works = [{"doi": "10.1/x", "title": f"a{n} b{n}", "abstract": f"{n:05}"} for n in range(40)]
    database = loaded([write("a.jsonl", json_lines(works))])
    ingest(database, [write("a.jsonl", json_lines(work | {"year": 2001} for work in works))])
    assert database.rows("select count(*), count(year) from records") == [(40, 40)]
    assert len(titles(database)) == 40


@pytest.mark.parametrize(
    ("name", "revised"),
    [
        ("pubmed26n{:04}.xml", "2019-01-01"),
        ("pubmed26n{:04}.xml", "2021-01-01"),
        ("{}.xml", "2020-01-01"),  # Without NLM's numbers, an older revision is never the later.
        ("{}.xml", "2021-01-01"),
    ],
)
def test_an_article_is_reinstated_in_any_order(loaded, write, name, revised):
    contents = {
        1: article(1, "First", revised="2020-01-01") + article(2, revised="2020-01-01"),
        1400: deletion(1) + deletion(2),
        1500: article(1, "Back", revised=revised),
    }
    paths = [write(name.format(number), article_set(text)) for number, text in contents.items()]
    for number, path in enumerate(paths):
        os.utime(path, (1.7e9 + number, 1.7e9 + number))
    assert titles(in_any_order(loaded, paths)) == ["Back"]


@pytest.mark.parametrize(
    ("title", "abstract", "is_copy"),
    [
        ("CO2 in Sjögren's disease", "We asked why & how. Sixty took part (p<0.05).", True),
        (
            "co2 in  sjogren\u2019s disease",
            "We asked why &amp; how\nSixty took part, p < 0.05",
            True,
        ),
        (
            "CO<sub>2</sub> in Sjögren's disease",
            "<p>We asked why & how.</p>Sixty took part p<0.05",
            True,
        ),
        (
            "CO2 in Sjögren's disease",
            "AIM OF THE STUDY: We asked why & how.Materials and methodSixty took part (p<0.05).",
            True,
        ),
        ("CO in Sjögren's disease", "We asked why & how. Sixty took part (p<0.05).", False),
        ("CO2 in Sjögren's disease", "We asked why & how. Fifty took part (p<0.05).", False),
    ],
)
def test_copies_have_one_text_key(loaded, title, abstract, is_copy):
    original = ["CO2 in Sjögren's disease.", "We asked why & how.\n\nSixty took part (p<0.05)."]
    same = "select text_key(?, ?) = text_key(?, ?)"
    assert loaded().value(same, [*original, title, abstract]) == is_copy
