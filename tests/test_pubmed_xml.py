import gzip

import pytest
from corpus import article, article_set, mesh_xml

from citemesh.readers import markup


def test_inline_markup_keeps_its_text(load, rows):
    load(article_set(article(1, "Role of <i>E. coli</i> <b>in</b> CO<sub>2</sub> uptake")))
    assert rows("select title, abstract from documents") == [
        ("Role of E. coli in CO2 uptake", None)
    ]


def test_structured_abstract_keeps_every_part(load, rows):
    abstract = """<Abstract>
        <AbstractText Label="" NlmCategory="BACKGROUND"><b>Only</b> <b>bold</b></AbstractText>
        <AbstractText Label="FINDINGS" NlmCategory="RESULTS">It works.</AbstractText>
        <CopyrightInformation>Not text.</CopyrightInformation></Abstract>"""
    load(article_set(article(1, in_article=abstract)))
    assert rows("select section_id, kind, heading, category from sections order by 1") == [
        (1, "title", None, None),
        (2, "abstract", None, "BACKGROUND"),
        (3, "abstract", "FINDINGS", "RESULTS"),
    ]
    assert rows("select abstract from documents") == [("Only bold\n\nIt works.",)]


def test_a_major_qualifier_makes_its_heading_major(load, rows):
    headings = """<MeshHeadingList><MeshHeading>
        <DescriptorName UI="D900003" MajorTopicYN="N">Asthma</DescriptorName>
        <QualifierName UI="Q1" MajorTopicYN="N">blood</QualifierName>
        <QualifierName UI="Q2" MajorTopicYN="Y">therapy</QualifierName>
        <QualifierName UI="Q2" AutoHM="Y">therapy</QualifierName>
        <QualifierName UI="Q3">etiology</QualifierName></MeshHeading>
        <MeshHeading><DescriptorName UI="D900007">Humans</DescriptorName></MeshHeading>
        </MeshHeadingList>"""
    load(article_set(article(1, in_citation=headings)))
    assert rows("from headings order by all") == [(1, "D900003", True), (1, "D900007", False)]
    assert rows("select qualifier_ui, name, is_major from heading_qualifiers order by 1") == [
        ("Q1", "blood", False),
        ("Q2", "therapy", True),
        ("Q3", "etiology", False),
    ]


def test_references_keep_their_ids_to_themselves(load, rows):
    data = """<ArticleIdList><ArticleId IdType="pmc">PMC7</ArticleId></ArticleIdList>
        <ReferenceList><ReferenceList><Reference><Citation>Old paper</Citation><ArticleIdList>
        <ArticleId IdType="doi">10.1/CITED</ArticleId><ArticleId>2</ArticleId>
        </ArticleIdList></Reference></ReferenceList></ReferenceList>"""
    links = """<CommentsCorrectionsList>
        <CommentsCorrections RefType="Cites"><PMID>2</PMID></CommentsCorrections>
        <CommentsCorrections RefType="Cites"><PMID>3</PMID></CommentsCorrections>
        <CommentsCorrections RefType="CommentIn"><PMID>4</PMID></CommentsCorrections>
        </CommentsCorrectionsList>"""
    load(article_set(article(1, in_data=data, in_citation=links)))
    assert rows("select pmid, pmcid, doi from documents") == [(1, "PMC7", None)]
    edges = "select citing_id, cited_id, cited_pmid from citations order by 3"
    assert rows(edges) == [(1, None, 2), (1, None, 3)]
    load(article_set(article(2)))
    assert rows(edges) == [(1, 2, 2), (1, None, 3)]


def test_journal_authors_types_and_method(load, rows):
    details = """<Journal><JournalIssue><PubDate><MedlineDate>1998 Dec-1999 Jan</MedlineDate>
        </PubDate></JournalIssue><Title>Invented Letters</Title></Journal>
        <AuthorList><Author><LastName>First</LastName><ForeName>A B</ForeName>
        <Initials>AB</Initials><AffiliationInfo><Affiliation>Here</Affiliation></AffiliationInfo>
        <AffiliationInfo><Affiliation>There</Affiliation></AffiliationInfo></Author>
        <Author><CollectiveName>The Group</CollectiveName></Author></AuthorList>
        <PublicationTypeList><PublicationType>Review</PublicationType></PublicationTypeList>"""
    journal = "<MedlineJournalInfo><NlmUniqueID>0000001R</NlmUniqueID></MedlineJournalInfo>"
    method = 'IndexingMethod="Automated"'
    entry = article(1, mesh=["D900003"], in_article=details, in_citation=journal, attributes=method)
    load(article_set(entry))
    assert rows("select year, journal, journal_id, indexing_method from documents") == [
        (1998, "Invented Letters", "0000001R", "Automated")
    ]
    assert rows("from authors order by 2") == [
        (1, 1, "First", "A B", "AB"),
        (1, 2, "The Group", None, None),
    ]
    assert rows("from affiliations order by 3") == [(1, 1, "Here"), (1, 1, "There")]
    assert rows("from publication_types") == [(1, "Review")]


def test_a_book_chapter_loads(load, rows):
    book = """<PubmedBookArticle><BookDocument><PMID>5</PMID>
        <Book><BookTitle>Handbook</BookTitle><PubDate><Year>1993</Year></PubDate></Book>
        <ArticleTitle>Chapter</ArticleTitle><Abstract><AbstractText>Text.</AbstractText></Abstract>
        </BookDocument></PubmedBookArticle>"""
    load(article_set(book))
    assert rows("select pmid, title, abstract, year from documents") == [
        (5, "Chapter", "Text.", 1993)
    ]


def test_old_files_name_headings_without_ids(load, rows):
    load(
        """<MedlineCitationSet><MedlineCitation><PMID>1</PMID><Article>
        <ArticleTitle>Old</ArticleTitle><Affiliation>Here</Affiliation>
        <AuthorList><Author><LastName>First</LastName></Author></AuthorList></Article>
        <MeshHeadingList><MeshHeading><DescriptorName>Heart attack</DescriptorName></MeshHeading>
        </MeshHeadingList></MedlineCitation></MedlineCitationSet>""",
        mesh_xml(),
    )
    assert rows("select descriptor_ui from headings") == [("D900002",)]
    assert rows("from affiliations") == [(1, 1, "Here")]


@pytest.mark.parametrize("pack", [str.encode, lambda text: gzip.compress(text.encode())])
def test_a_file_of_many_chunks_loads_like_one_chunk(load, rows, monkeypatch, pack):
    monkeypatch.setattr(markup, "CHUNK_BYTES", 500)
    load(pack(article_set(*(article(pmid, f"Title {pmid}") for pmid in range(1, 51)))))
    assert rows("select pmid, title from documents order by 1") == [
        (pmid, f"Title {pmid}") for pmid in range(1, 51)
    ]


def test_external_entities_are_not_read(warehouse, write):
    secret = write("secret.txt", "classified")
    doctype = f'<!DOCTYPE PubmedArticleSet [<!ENTITY leak SYSTEM "{secret.as_uri()}">]>'
    body = f"{doctype}<PubmedArticleSet>{article(1, '&leak;')}</PubmedArticleSet>"
    report = warehouse.ingest(write("entity.xml", body))
    assert len(report.failures) == 1
    assert "classified" not in report.failures[0]


def test_real_samples_load(warehouse, rows, shared_data):
    report = warehouse.ingest(shared_data / "formats" / "pubmed-xml")
    assert report.failures == []
    assert rows("select count(*) > 300, count(*) = count(title) from documents") == [(True, True)]
