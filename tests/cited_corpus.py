"""The trained corpus, with full texts that cite its first paper."""

import shutil

import pytest

import citemesh

CITING_SENTENCES = {
    "Introduction": "Acetylsalicylic acid prevents a heart attack",
    "Methods": "We scored heart diseases by the usual method",
}


def citing_article(pmid, cited_pmid):
    sections = "".join(
        f"<sec><title>{title}</title><p>It is known. {sentence} "
        '[<xref ref-type="bibr" rid="r1">1</xref>]. Nothing follows.</p></sec>'
        for title, sentence in CITING_SENTENCES.items()
    )
    return (
        f'<article><front><article-meta><article-id pub-id-type="pmid">{pmid}</article-id>'
        "<title-group><article-title>A later study</article-title></title-group>"
        "<pub-date><year>2005</year></pub-date></article-meta></front>"
        f'<body>{sections}</body><back><ref-list><ref id="r1"><element-citation>'
        f'<pub-id pub-id-type="pmid">{cited_pmid}</pub-id>'
        "</element-citation></ref></ref-list></back></article>"
    )


@pytest.fixture(scope="module")
def cited(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cited")
    warehouse = citemesh.open_warehouse(shutil.copy(trained.warehouse.path, folder))
    (folder / "citing.xml").write_text(citing_article(900, 1))
    warehouse.ingest(folder / "citing.xml")
    return warehouse
