"""A synthetic corpus of any size, recombined from real articles. Scores on it mean nothing.

A record takes a heading as its topic, and its sentences and headings from real articles on that
topic. Coined words, swapped words and headings from all of MeSH keep the vocabulary growing.
"""

import re
from pathlib import Path

import numpy as np
import polars as pl
from isal import igzip

import citemesh
from citemesh.cli.commands.demo import demo_file

FILE_RECORDS = 30_000
_SOURCES = 8  # Real articles for each record; each gives a sentence.
_REFERENCES = 10
_REPLACED = {
    r"<PMID .*?</PMID>": '<PMID Version="1">{pmid}</PMID>',
    r"<ArticleTitle>.*?</ArticleTitle>": "<ArticleTitle>{title}</ArticleTitle>",
    r"<Abstract>.*?</Abstract>": "<Abstract><AbstractText>{abstract}</AbstractText></Abstract>",
    r"<MeshHeadingList>.*?</MeshHeadingList>": "<MeshHeadingList>{headings}</MeshHeadingList>",
    r"(?<=</PublicationStatus>).*(?=</PubmedData>)": "<ReferenceList>{references}</ReferenceList>",
}
_HEADING = (
    '<MeshHeading><DescriptorName UI="{}" MajorTopicYN="{}">{}</DescriptorName></MeshHeading>'
)
_REFERENCE = (
    "<Reference><Citation>J Synth Res. {}</Citation><ArticleIdList>"
    '<ArticleId IdType="pubmed">{}</ArticleId></ArticleIdList></Reference>'
)


class Recombiner:
    def __init__(self, data: Path, folder: Path) -> None:
        real = citemesh.open_warehouse(folder / "real.duckdb")
        real.ingest([data / "mesh", data / "abstracts", demo_file()])
        self._articles = real.sql(r"""
            select
                string_split(regexp_replace(title, '[<>&]', ' ', 'g'), ' ') as title,
                split_sentences(regexp_replace(abstract, '[<>&\s]+', ' ', 'g')) as sentences,
                list(descriptor_ui order by descriptor_ui) as headings
            from documents join headings using (doc_id)
            semi join mesh_descriptors using (descriptor_ui)
            where title is not null and abstract is not null
            group by doc_id, title, abstract order by doc_id
        """)
        self._mesh = real.sql("""
            select descriptor_ui, replace(name, '&', 'and') as name
            from mesh_descriptors order by text_number(descriptor_ui)
        """)
        self._topics = (
            self._articles.select("headings")
            .with_row_index("article")
            .explode("headings")
            .group_by("headings", maintain_order=True)
            .agg("article")
            .filter(pl.col("article").list.len().is_between(_SOURCES, 1000))["article"]
        )
        self._templates = _templates(demo_file()) + _templates(data / "abstracts" / "broad.xml.gz")

    def write(self, folder: Path, count: int, first_pmid: int = 1) -> list[Path]:
        """Equal arguments give equal files, which are kept if they are there already."""
        folder.mkdir(parents=True, exist_ok=True)
        files = []
        for start in range(first_pmid, first_pmid + count, FILE_RECORDS):
            stop = min(start + FILE_RECORDS, first_pmid + count)
            files.append(folder / f"synthetic-{start:08}-{stop - 1:08}.xml.gz")
            if not files[-1].exists():
                files[-1].write_bytes(igzip.compress(self._xml(np.arange(start, stop)).encode()))
        return files

    def _xml(self, pmids: np.ndarray) -> str:
        random = np.random.default_rng(pmids[0])
        sizes = self._topics.list.len().to_numpy()
        topics = random.choice(len(sizes), len(pmids), p=sizes / sizes.sum()).repeat(_SOURCES)
        articles = _one_of_each(self._topics.gather(topics), random)
        sources = self._articles[articles].with_columns(pmid=pmids.repeat(_SOURCES))
        # A heading from all of MeSH, by a long-tailed law, which the abstract then names.
        places = (len(self._mesh) * random.random(len(pmids)) ** 3).astype(int)
        extra = self._mesh[places].with_columns(pmid=pmids)
        columns = {
            "pmid": pmids,
            "title": sources["title"].gather_every(_SOURCES).list.join(" "),
            "abstract": _abstracts(sources, random) + " " + extra["name"] + ".",
            "headings": self._headings(sources, extra, random),
            "references": _references(pmids, random),
        }
        templates = random.integers(len(self._templates), size=len(pmids))
        rows = zip(templates, pl.DataFrame(columns).iter_rows(named=True), strict=True)
        records = "\n".join(self._templates[template].format(**row) for template, row in rows)
        return f"<PubmedArticleSet>\n{records}\n</PubmedArticleSet>\n"

    def _headings(
        self, sources: pl.DataFrame, extra: pl.DataFrame, random: np.random.Generator
    ) -> pl.Series:
        given = sources.select("pmid", descriptor_ui="headings").explode("descriptor_ui")
        kept = given.filter(random.random(len(given)) < 1.2 / _SOURCES)
        headings = pl.concat([kept, extra.select(kept.columns)]).unique(maintain_order=True)
        flags = pl.Series(np.where(random.random(len(headings)) < 0.3, "Y", "N"))
        return (
            headings.join(self._mesh, on="descriptor_ui", maintain_order="left")
            .select("pmid", xml=pl.format(_HEADING, "descriptor_ui", flags, "name"))
            .group_by("pmid")
            .agg(pl.col("xml").str.join())
            .sort("pmid")["xml"]
        )


def _templates(file: Path) -> list[str]:
    """Real records, with their authors, journal and dates, and blanks for the rest."""
    text = igzip.decompress(file.read_bytes()).decode().replace("{", "(").replace("}", ")")
    templates = []
    for record in re.findall(r"<PubmedArticle>.*?</PubmedArticle>", text, re.DOTALL):
        record = re.sub(r"<ELocationID.*?</ELocationID>", "", record)
        for pattern, blank in _REPLACED.items():
            record = re.sub(pattern, blank, record, count=1, flags=re.DOTALL)
        if record.count("{") == len(_REPLACED):
            templates.append(record)
    return templates


def _one_of_each(lists: pl.Series, random: np.random.Generator) -> pl.Series:
    return lists.list.get(pl.Series(random.integers(lists.list.len().to_numpy())))


def _abstracts(sources: pl.DataFrame, random: np.random.Generator) -> pl.Series:
    sentences = _one_of_each(sources["sentences"], random).str.strip_chars()
    words = sources.select("pmid", word=sentences.str.split(" ")).explode("word")
    places = np.arange(len(words))
    nearby = np.clip(places + random.integers(-100, 100, len(words)), 0, len(words) - 1)
    swapped = words["word"].gather(np.where(random.random(len(words)) < 0.1, nearby, places))
    is_coined = pl.Series(random.random(len(words)) < 0.05) & (swapped.str.len_bytes() > 8)
    endings = pl.Series(random.zipf(1.5, len(words))).cast(pl.String)
    return (
        words.with_columns(word=(swapped + endings).zip_with(is_coined, swapped))
        .group_by("pmid", maintain_order=True)
        .agg(pl.col("word").str.join(" "))["word"]
    )


def _references(pmids: np.ndarray, random: np.random.Generator) -> pl.Series:
    """Half are to earlier records of the corpus, and half to articles outside it."""
    citing = pmids.repeat(_REFERENCES)
    cited = random.integers(citing) + 1 + 50_000_000 * random.integers(2, size=len(citing))
    return (
        pl.DataFrame({"citing": citing, "cited": cited})
        .group_by("citing", maintain_order=True)
        .agg(pl.format(_REFERENCE, "cited", "cited").str.join())["cited"]
    )
