"""A loopback server that plays NLM's and NIH's services, with their limits and their faults.

As a pytest plugin, it guards every test of a run that includes the fetch tests. PYTEST_DONT_REWRITE
"""

import datetime
import gzip
import hashlib
import json
import re
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest
from corpus import article, article_set, mesh_xml

from citemesh.fetch import client, services

PREFIXES = {
    "CITEMESH_EUTILS_URL": "eutils",
    "CITEMESH_PUBMED_FILES_URL": "pubmed",
    "CITEMESH_MESH_URL": "mesh",
    "CITEMESH_PMC_URL": "s3",
    "CITEMESH_ICITE_URL": "icite",
}
THIS_YEAR = datetime.date.today().year


class Paper(NamedTuple):
    pmid: int
    title: str = "A title"
    abstract: str | None = None
    mesh: tuple = ()
    entered: datetime.date = datetime.date(2020, 1, 1)
    cites: tuple = ()  # In its PubMed record, and known to elink.
    cites_in_icite: tuple = ()
    pmc_versions: tuple | None = None  # None: not in PMC. Empty: there, but not open.
    manuscripts: tuple = ()  # Those of its versions that are the author's manuscript.

    @property
    def doi(self):
        return f"10.5555/p{self.pmid}"

    @property
    def pmc_number(self):
        return None if self.pmc_versions is None else self.pmid + 9000

    def pubmed_xml(self):
        ids = f'<ArticleId IdType="doi">{self.doi}</ArticleId>'
        if self.pmc_number and self.pmid % 2:  # The others entered PMC after their last revision.
            ids += f'<ArticleId IdType="pmc">PMC{self.pmc_number}</ArticleId>'
        references = "".join(
            f"<Reference><ArticleIdList><ArticleId>{pmid}</ArticleId></ArticleIdList></Reference>"
            for pmid in self.cites
        )
        data = f"<ArticleIdList>{ids}</ArticleIdList><ReferenceList>{references}</ReferenceList>"
        return article(self.pmid, self.title, self.abstract, self.mesh, in_data=data)

    def jats(self, version):
        return (
            f'<article><front><article-meta><article-id pub-id-type="pmid">{self.pmid}</article-id>'
            f'<article-id pub-id-type="pmcid">PMC{self.pmc_number}</article-id>'
            f"<title-group><article-title>{self.title}</article-title></title-group></article-meta>"
            f"</front><body><p>Version {version} of the body.</p></body></article>"
        ).encode()


class Reply(NamedTuple):
    body: bytes | str = b""
    status: int = 200
    headers: tuple = ()
    cut_after: int | None = None  # Hang up after so many bytes of the body.


class Request(NamedTuple):
    path: str
    fields: dict
    target: str  # The address as a log would show it.
    headers: dict


def md5(content):
    return hashlib.md5(content).hexdigest()


class Services:
    def __init__(self):
        self.papers = {}
        self.files = {}  # From a path to its content.
        self.requests = []
        self.faults = defaultdict(list)  # From the end of a path to the next replies for it.
        self.on_request = lambda request: None
        self.search_cap = 9999
        self.sleeps = []
        self.add_mesh(THIS_YEAR)

    def add(self, *papers):
        self.papers.update({paper.pmid: paper for paper in papers})

    def add_mesh(self, year, folder="MESH_FILES"):
        self.files[f"mesh/{folder}/xmlmesh/desc{year}.gz"] = gzip.compress(mesh_xml().encode())

    def add_bulk_file(self, folder, name, *entries):
        content = gzip.compress(article_set(*entries).encode())
        self.files[f"pubmed/{folder}/{name}"] = content
        self.files[f"pubmed/{folder}/{name}.md5"] = f"MD5({name})= {md5(content)}\n".encode()
        return content

    def asked(self, ending):
        return [request for request in self.requests if request.path.endswith(ending)]

    def answer(self, request):
        self.requests.append(request)
        self.on_request(request)
        for ending, replies in self.faults.items():
            if request.path.endswith(ending) and replies and (reply := replies.pop(0)):
                return reply
        service, _, rest = request.path.partition("/")
        if service == "eutils":
            return getattr(self, rest.removesuffix(".fcgi"))(request.fields)
        return getattr(self, service if service in ("s3", "icite") else "file")(request)

    def esearch(self, fields):
        term, is_pmc = fields["term"][0], fields["db"] == ["pmc"]
        papers = [*self.papers.values()]
        if dois := re.findall(r'"([^"]+)"\[doi\]', term):
            papers = [paper for paper in papers if paper.doi in dois]
        elif "hasabstract" not in term:
            word = re.search(r"\w+", term)[0]
            papers = [paper for paper in papers if word in paper.title.lower()]
        if "mindate" in fields:
            first, last = fields["mindate"][0], fields["maxdate"][0]
            papers = [paper for paper in papers if first <= f"{paper.entered:%Y/%m/%d}" <= last]
        if is_pmc and "open_access[Filter]" in term:
            papers = [paper for paper in papers if paper.pmc_versions]
        ids = [str(paper.pmc_number if is_pmc else paper.pmid) for paper in papers]
        result = {"count": str(len(ids)), "idlist": ids[: self.search_cap]}
        if "misspelt" in term:
            result["errorlist"] = {"phrasesnotfound": ["misspelt"], "fieldsnotfound": []}
        return Reply(json.dumps({"esearchresult": result}))

    def efetch(self, fields):
        pmids = [pmid for pmid in map(int, fields["id"][0].split(",")) if pmid in self.papers]
        return Reply(article_set(*(self.papers[pmid].pubmed_xml() for pmid in pmids)))

    def elink(self, fields):
        name, papers = fields["linkname"][0], self.papers.values()
        pairs = {
            "pubmed_pubmed_refs": [(p.pmid, cited) for p in papers for cited in p.cites],
            "pubmed_pubmed_citedin": [(cited, p.pmid) for p in papers for cited in p.cites],
            "pubmed_pmc": [(p.pmid, p.pmc_number) for p in papers if p.pmc_number],
            "pmc_pubmed": [(p.pmc_number, p.pmid) for p in papers],
        }[name]
        sets = ""
        for group in (ids.split(",") for ids in fields["id"]):  # Commas merge the results.
            links = "".join(f"<Link><Id>{to}</Id></Link>" for of, to in pairs if str(of) in group)
            links = links and f"<LinkSetDb><LinkName>{name}</LinkName>{links}</LinkSetDb>"
            ids = "".join(f"<Id>{id_}</Id>" for id_ in group)
            sets += f"<LinkSet><IdList>{ids}</IdList>{links}</LinkSet>"
        return Reply(f"<eLinkResult>{sets}</eLinkResult>")

    def icite(self, request):
        pmids = [*map(int, request.fields["pmids"][0].split(","))]
        if len(pmids) > 200:
            return Reply(status=413)
        pairs = [(p.pmid, cited) for p in self.papers.values() for cited in p.cites_in_icite]
        rows = [
            {
                "pmid": pmid,
                "cited_by": [citing for citing, cited in pairs if cited == pmid],
                "references": [cited for citing, cited in pairs if citing == pmid],
            }
            for pmid in pmids
        ]
        rows = [{name: value for name, value in row.items() if value} for row in rows]
        return Reply(json.dumps({"data": rows}))

    def s3(self, request):
        folders = {
            f"PMC{paper.pmc_number}.{version}": paper.jats(version)
            for paper in self.papers.values()
            for version in paper.pmc_versions or ()
        }
        if request.path == "s3/":
            listed = "".join(
                f"<CommonPrefixes><Prefix>{folder}/</Prefix></CommonPrefixes>"
                for folder in sorted(folders)
                if folder.startswith(request.fields["prefix"][0])
            )
            return Reply(f'<ListBucketResult xmlns="urn:example:s3">{listed}</ListBucketResult>')
        folder = request.path.split("/")[1]
        if request.path.endswith(".xml"):
            return Reply(folders[folder])
        url = f"s3://bucket/{folder}/{folder}.xml?md5={md5(folders[folder])}"
        number, version = map(int, folder.removeprefix("PMC").split("."))
        is_manuscript = version in self.papers[number - 9000].manuscripts
        described = {"license_code": "CC BY", "xml_url": url, "is_manuscript": is_manuscript}
        return Reply(json.dumps(described))

    def file(self, request):
        if request.path.endswith("/"):
            names = [path.rpartition("/")[2] for path in self.files if request.path in path]
            lines = (f'<a href="{name}">{name}</a>  2026-01-30 14:01   19M\n' for name in names)
            return Reply(f"<html><h1>Index of /{request.path}</h1>{''.join(lines)}</html>")
        is_mesh = request.path.startswith("mesh")
        if (content := self.files.get(request.path)) is None:
            return Reply("<html><body>Page not found</body></html>", 200 if is_mesh else 404)
        headers = (("Content-Encoding", "gzip"),) if is_mesh and content[:1] == b"\x1f" else ()
        if "Range" not in request.headers:
            return Reply(content, 200, headers)
        rest = content[int(re.search(r"\d+", request.headers["Range"])[0]) :]
        return Reply(rest, 206 if rest else 416, headers)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        request = Request(
            address.path[1:], parse_qs(form or address.query), self.path, self.headers
        )
        reply = self.server.services.answer(request)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        if reply.status:  # Status 0 hangs up without a word.
            self.send_response(reply.status)
            for header in (*reply.headers, ("Content-Length", len(body))):
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body[: reply.cut_after])

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def loopback():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def nlm(loopback, monkeypatch):
    """Point every service at the loopback server, and stop any request for another address."""
    loopback.services = played = Services()
    played.address = f"http://127.0.0.1:{loopback.server_port}"
    for service in services.SERVICES:
        monkeypatch.setenv(service.variable, f"{played.address}/{PREFIXES[service.variable]}")
    for name in ("NCBI_API_KEY", "NCBI_EMAIL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("no_proxy", "*")
    send = httpx.HTTPTransport.handle_request

    def guarded(transport, request):
        if not str(request.url).startswith(f"{played.address}/"):
            pytest.fail(f"a test tried to reach {request.url}")
        return send(transport, request)

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", guarded)
    monkeypatch.setattr(client.Client, "_sleep", lambda _, seconds: played.sleeps.append(seconds))
    return played
