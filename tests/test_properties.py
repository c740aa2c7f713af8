"""Seeded properties of loading. CITEMESH_EXAMPLES=500 searches much further."""

import gzip
import os
import tempfile
import unicodedata
from pathlib import Path
from xml.sax.saxutils import escape

from corpus import article, article_set, deletion, json_lines
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st

from citemesh.workflows.ingest import ingest

seeded = settings(
    max_examples=int(os.environ.get("CITEMESH_EXAMPLES", "6")),
    derandomize=True,
    deadline=None,
    phases=[Phase.explicit, Phase.generate],  # At one load a step, shrinking would take minutes.
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
)

# Few values, so that records collide often.
pmids = st.integers(1, 3)
dois = st.sampled_from([None, "10.1/a", "10.1/b"])
pmcids = st.sampled_from([None, "PMC1", "PMC2"])
texts = st.sampled_from(["Rats", "Heart attack", "Asthma in rats"])
meshes = st.lists(st.sampled_from(["D900003", "D900004"]), unique=True)
days = st.sampled_from(["2020-01-01", "2020-01-02", "2021-01-01"])
versions = st.sampled_from([1, 1, 1, 2])


def medline_record(pmid, title, abstract, mesh, revised, version, doi, pmcid, cited):
    ids = "".join(
        f'<ArticleId IdType="{kind}">{value}</ArticleId>'
        for kind, value in (("doi", doi), ("pmc", pmcid))
        if value
    )
    reference = f"<ArticleIdList><ArticleId>{cited}</ArticleId></ArticleIdList>"
    references = f"<ReferenceList><Reference>{reference}</Reference></ReferenceList>" * bool(cited)
    data = f"<ArticleIdList>{ids}</ArticleIdList>{references}"
    return article(pmid, title, abstract, mesh, revised, version, in_data=data)


def jats(pmid, pmcid, doi, title, *paragraphs, cited_doi="10.1/a"):
    ids = "".join(
        f'<article-id pub-id-type="{kind}">{value}</article-id>'
        for kind, value in (("pmid", pmid), ("pmcid", pmcid), ("doi", doi))
        if value
    )
    return (
        f"<article><front><article-meta>{ids}<title-group><article-title>{title}</article-title>"
        "</title-group></article-meta></front>"
        f"<body>{''.join(f'<p>{paragraph}</p>' for paragraph in paragraphs)}</body>"
        '<back><ref-list><ref id="r1"><element-citation>'
        f'<pub-id pub-id-type="doi">{cited_doi}</pub-id>'
        "</element-citation></ref></ref-list></back></article>"
    )


def maybe(strategy):
    return st.none() | strategy


def medline_records(revised):
    return st.builds(
        medline_record,
        *(pmids, texts, maybe(texts), meshes, revised, versions, dois, pmcids, maybe(pmids)),
    )


# A deletion takes its date from the records beside it, so an update has a dated one, as NLM's do.
update_files = st.builds(
    lambda dated, others, deletions: article_set(dated, *others, *deletions),
    medline_records(days),
    st.lists(medline_records(maybe(days)), max_size=3),
    st.lists(st.builds(deletion, pmids, versions), max_size=1),
)
jats_files = st.builds(jats, maybe(pmids), pmcids, dois, texts, texts)
own_records = st.fixed_dictionaries(
    {"title": texts},
    optional={
        **{"pmid": pmids, "doi": dois, "pmcid": pmcids, "id": st.sampled_from("xy")},
        **{"abstract": texts, "mesh": meshes, "references": st.lists(pmids | dois, max_size=2)},
    },
)
own_files = st.lists(own_records, min_size=1, max_size=3).map(json_lines)
# Content and time of saving. Equal bytes under two names count as one file.
sources = st.lists(
    st.tuples(update_files | jats_files | own_files, st.sampled_from([1e9, 1.1e9])),
    min_size=2,
    max_size=4,
    unique_by=lambda source: source[0],
)

RELATIONS = ["documents", "sections", "paragraphs", "tokens", "headings", "citations"]
SAME_DAY = [
    (article_set(article(1, title, revised="2020-01-01"), *more), 1e9)
    for title, *more in (["First"], ["Deleted", deletion(1)], ["Back"])
]


def snapshot(database):
    columns = "columns(lambda name: name not like '%record_id')"
    return {name: database.rows(f"select {columns} from {name} order by all") for name in RELATIONS}


def written(folder, sources):
    paths = []
    for number, (content, saved_at) in enumerate(sources):
        name = f"pubmed26n{number:04}.xml" if "Pubmed" in content else f"source-{number}"
        paths.append(Path(folder, name))
        paths[-1].write_text(content, "utf-8")
        os.utime(paths[-1], (saved_at, saved_at))
    return paths


@seeded
@given(sources, st.permutations(range(4)))
@example(SAME_DAY, [2, 1, 0])
@example([(jats(1, None, None, "T", body), 1e9) for body in ("Old", "New")], [1, 0])
def test_the_order_of_arrival_changes_no_document(loaded, sources, order):
    with tempfile.TemporaryDirectory() as folder:
        paths = written(folder, sources)
        together = snapshot(loaded(paths))
        one_by_one = [[paths[index]] for index in order if index < len(paths)]
        assert snapshot(loaded(*one_by_one)) == together


def test_on_the_same_day_the_later_of_nlms_files_decides(loaded, tmp_path):
    first, deleting, back = written(tmp_path, SAME_DAY)
    assert loaded([deleting], [first]).rows("select title from documents") == []
    assert loaded([back], [deleting], [first]).rows("select title from documents") == [("Back",)]


@seeded
@given(sources)
def test_loading_twice_equals_loading_once(loaded, sources):
    with tempfile.TemporaryDirectory() as folder:
        paths = written(folder, sources)
        once = snapshot(database := loaded(paths))
        sizes = "select (select count(*) from records), (select count(*) from record_tokens)"
        stored = database.rows(sizes)
        for path in paths:  # Other bytes, so that the files are not merely skipped.
            saved_at = path.stat().st_mtime
            path.write_bytes(gzip.compress(path.read_bytes()))
            os.utime(path, (saved_at, saved_at))
        assert ingest(database, paths[::-1]).count_files == len(paths)
        assert (snapshot(database), database.rows(sizes)) == (once, stored)


# Letters that change length in lower case, combining marks, wide characters and odd spaces.
ALPHABET = "abZ19 \t\n.,;-()'&<\u00a0\u00df\u0130\u0301\u03a3\u00b2\u2013\u4e2d\U0001d6fc\U0001f600"
# Links with no word between them would be read as one marker.
MARKER = ' see (<xref ref-type="bibr" rid="r1">{}</xref>)'
# A paragraph: a first run of text, then markers, each with the text that follows it.
runs = st.text(ALPHABET, max_size=12)
marked_runs = st.tuples(st.sampled_from(["1", "Doe et al., 2004", ""]), runs)
paragraphs = st.tuples(runs, st.lists(marked_runs, max_size=3))


def words_of(text):
    composed = unicodedata.normalize("NFC", text)
    spaced = (char if unicodedata.category(char)[0] in "LNM" else " " for char in composed)
    return "".join(spaced).split()


@seeded
@given(st.lists(st.lists(paragraphs, min_size=1, max_size=4), min_size=8, max_size=8))
def test_tokens_and_markers_agree_with_the_text(loaded, bodies):
    expected_words, expected_markers, articles = [], [], []
    for pmid, body in enumerate(bodies, 1):
        words, markup = ["Title"], []
        for first_run, markers in body:
            words += words_of(first_run)
            markup.append(escape(first_run))
            for label, run in markers:
                words.append("see")
                expected_markers.append((pmid, len(words)))
                words += words_of(run)
                markup[-1] += MARKER.format(label) + escape(run)
        expected_words += [(pmid, position, word) for position, word in enumerate(words, 1)]
        articles.append((jats(pmid, None, None, "Title", *markup), 1e9))
    with tempfile.TemporaryDirectory() as folder:
        database = loaded(written(folder, articles))
    found = database.rows("""
        select doc_id, position, word, text[start_offset + 1:end_offset], term = lower(word)
        from tokens
        full join token_spans using (doc_id, paragraph_id, position)
        left join paragraphs using (doc_id, paragraph_id)
        order by doc_id, position
    """)
    assert found == [(*entry, entry[2], True) for entry in expected_words]
    mentions = database.rows("select citing_id, position from citation_mentions order by all")
    assert mentions == expected_markers
