"""`citemesh fetch` and `citemesh setup`, against a loopback server."""

import gzip
import threading

import duckdb
import pytest
from corpus import article, deletion, json_lines, labelled_records, mesh_xml
from fake_services import THIS_YEAR, Paper, Reply
from filelock import FileLock

import citemesh
from citemesh.fetch import Choice, Sample, costs, eutils, fetch_citing, fetch_pubmed, job, sample


@pytest.fixture
def pmids(rows):
    return lambda: [pmid for (pmid,) in rows("select pmid from documents order by pmid")]


def waiting_files(tmp_path):
    return [file.name for file in tmp_path.glob("*.downloads/*/*")]


def test_records_by_any_id_and_only_once(nlm, cli, pmids, tmp_path):
    nlm.add(Paper(1), Paper(2), Paper(3, pmc_versions=()), Paper(4))
    outcome = cli("fetch pubmed 1 10.5555/P2 PMC9003 99 10.5555/none")
    assert outcome.status == 0
    assert "5 wanted, 0 already here, 3 fetched, 2 not available (99, 10.5555/none)" in outcome.out
    assert "disclaimer" in outcome.err
    assert (pmids(), waiting_files(tmp_path)) == ([1, 2, 3], [])
    nlm.requests.clear()
    assert "3 already here" in cli("fetch pubmed 1 10.5555/P2 PMC9003").out
    assert nlm.requests == []


def test_refresh_replaces_records(nlm, warehouse, rows):
    for title in ("Old", "New"):
        nlm.add(Paper(1, title))
        fetch_pubmed(warehouse, Choice(1), refresh=True)
    assert rows("select title from documents") == [("New",)]


def test_where_completes_the_users_own_documents(nlm, cli, load, rows):
    nlm.add(Paper(1, mesh=["D900003"]))
    load(json_lines([{"doi": "10.5555/p1", "title": "Mine"}]))
    cli("fetch pubmed --where 'pmid is null' --set mine")
    assert rows("select doc_id, descriptor_ui from headings") == [(1, "D900003")]
    assert rows("from document_sets") == [("mine", 1)]


def test_a_dry_run_counts_and_leaves_nothing(nlm, cli, tmp_path):
    nlm.add(Paper(1, "asthma"), Paper(2, "asthma"), Paper(3, cites=[1], pmc_versions=[1]))
    outcome = cli("fetch pubmed --query 'asthma OR misspelt' --set s --dry-run")
    assert "2 wanted, 0 already here, 2 to ask for" in outcome.out
    assert "did not know: misspelt" in outcome.err
    assert "Full texts: 1 wanted, 0 already here, 1 to ask" in cli("fetch citing 1 --dry-run").out
    assert "Cited papers: 1 wanted" in cli("fetch cited 3 --dry-run").out
    assert "about 17 MB" in cli("fetch mesh --dry-run").out
    assert list(tmp_path.iterdir()) == []
    assert nlm.asked(("efetch.fcgi", ".xml", ".gz")) == []


def test_a_broken_off_fetch_keeps_what_came_and_goes_on(nlm, cli, pmids, monkeypatch):
    monkeypatch.setattr(eutils, "RECORDS_PER_REQUEST", 2)
    nlm.add(*map(Paper, range(1, 5)))
    efetch = nlm.efetch
    nlm.efetch = lambda fields: Reply(status=0) if fields["id"] == ["3,4"] else efetch(fields)
    assert "run this again" in cli("fetch pubmed --query title").err
    assert pmids() == [1, 2]
    nlm.efetch = efetch
    assert "2 already here, 2 fetched" in cli("fetch pubmed --query title").out


def test_a_record_that_fails_its_batch_stops_no_other(nlm, cli, pmids):
    nlm.add(*map(Paper, range(1, 10)))
    efetch, fault = nlm.efetch, Reply("<ERROR>External viewer error</ERROR>", 400)
    nlm.efetch = lambda fields: fault if "4" in fields["id"][0] else efetch(fields)
    for _ in range(2):
        outcome = cli("fetch pubmed --query title")
        assert (outcome.status, pmids()) == (3, [1, 2, 3, 5, 6, 7, 8, 9])
        assert "PMID 4: " in outcome.err and "not available" not in outcome.out


@pytest.mark.parametrize(("status", "most_requests"), [(400, 50), (429, 6)])
def test_a_service_that_is_down_is_not_asked_for_each_record(nlm, cli, status, most_requests):
    nlm.add(*map(Paper, range(1, 201)))
    nlm.efetch = lambda fields: Reply(status=status)
    assert cli("fetch pubmed --query title").status == 1
    assert len(nlm.asked("efetch.fcgi")) <= most_requests


def test_downloads_that_a_killed_run_left_are_loaded(nlm, cli, monkeypatch):
    nlm.add(Paper(1))
    with monkeypatch.context() as patch:
        patch.setattr(job.Job, "load", lambda self: None)
        cli("fetch pubmed 1")
    assert "1 already here, 0 fetched" in cli("fetch pubmed 1").out


def test_the_warehouse_is_free_while_the_network_is_waited_for(nlm, warehouse):
    nlm.add(Paper(1), Paper(2, cites=[1], pmc_versions=[1]))
    fetch_pubmed(warehouse, Choice(1))
    was_free, one_at_a_time = [], threading.Lock()

    def try_to_write(request):
        with one_at_a_time:
            try:
                duckdb.connect(warehouse.path).close()
                was_free.append(True)
            except duckdb.Error:
                was_free.append(False)

    nlm.on_request = try_to_write
    fetch_citing(warehouse, Choice(where="true"))
    assert len(was_free) >= 6 and all(was_free)


def test_a_second_fetch_is_told_to_wait(cli, write):
    with FileLock(write("citemesh.duckdb.downloads/.lock", "")):
        assert "another fetch" in cli("fetch mesh").err


def test_cited_does_not_snowball(nlm, cli, load, pmids):
    nlm.add(Paper(1, cites=[2]), Paper(2, cites=[3]), Paper(3), Paper(6), Paper(7, cites=[3]))
    nlm.add(Paper(4, cites_in_icite=[6]))
    load(json_lines([{"pmid": 1}, {"pmid": 4}, {"title": "Mine", "references": ["10.5555/p7"]}]))
    for _ in range(2):
        outcome = cli("fetch cited --where true")
        assert pmids() == [1, 2, 4, 6, 7, None]
    assert "Left out 3" in outcome.err
    cli("fetch pubmed --where 'pmid = 2' --set further")
    cli("fetch cited --set further")
    assert 3 in pmids()


def test_a_set_stays_as_it_was_frozen(nlm, cli, pmids):
    nlm.add(Paper(1, "asthma"))
    assert "now holds these 1" in cli("fetch pubmed --query asthma --set its").err
    nlm.add(Paper(2, "asthma"))
    cli("fetch pubmed --query asthma --set its")
    assert pmids() == [1]
    assert "was frozen from --query asthma" in cli("fetch pubmed --query other --set its").err
    assert "there are: its" in cli("fetch citing --set typo").err
    assert "say which articles" in cli("fetch citing").err


def test_citing_joins_every_source_and_reports_each_paper(nlm, warehouse, load, cli, rows):
    nlm.add(Paper(1), Paper(2), Paper(3, cites=[1], pmc_versions=[2, 10]), Paper(9, cites=[3]))
    nlm.add(Paper(4, cites_in_icite=[1], pmc_versions=[1]), Paper(5, cites=[1], pmc_versions=()))
    load(json_lines([{"pmid": 1}, {"pmid": 2}, {"title": "Mine", "references": [1]}]))
    report = fetch_citing(warehouse, Choice(where="pmid > 0"))
    assert report.citers == [(1, 4, 4, 2), (2, 0, 0, 0)]
    assert report.tallies["Full texts"].unavailable == ["PMC9005"]
    assert rows("select doc_id, text from paragraphs where part = 'body' order by 1") == [
        (3, "Version 10 of the body."),
        (4, "Version 1 of the body."),
    ]
    nlm.requests.clear()
    nlm.faults["pubs"] = [Reply(status=503)] * 6
    outcome = cli("fetch citing --where 'pmid > 0'")
    assert (outcome.status, nlm.asked(("efetch.fcgi", ".xml"))) == (3, [])
    assert "only iCite knows" in outcome.err and "citers known" in outcome.out
    assert rows("select citing_pmid from citation_pairs order by 1") == [(3,), (4,), (5,)]


def test_full_text_is_checked_and_one_bad_article_stops_no_other(nlm, cli, rows):
    nlm.add(*(Paper(n, "asthma", mesh=["D900003"], pmc_versions=[1]) for n in (1, 2)))
    nlm.faults["PMC9001.1.xml"] = [Reply("<article>Not what the checksum says</article>")]
    nlm.faults["PMC9002.1.xml"] = [Reply(status=500)] * 6
    outcome = cli("fetch pmc --query asthma")
    assert outcome.status == 3 and "PMC9002: " in outcome.err and "1 CC BY" in outcome.err
    assert rows("select pmid, has_body from documents order by 1") == [(1, True), (2, False)]
    assert "Full texts: 2 wanted, 1 already here, 1 fetched" in cli("fetch pmc --query asthma").out
    assert rows("select count(*) from headings") == [(2,)]


def test_the_published_version_comes_before_a_manuscript(nlm, cli, rows):
    nlm.add(Paper(1, "asthma", pmc_versions=[1, 2, 3], manuscripts=[3]))
    nlm.add(Paper(2, "gout", pmc_versions=[1, 2], manuscripts=[1, 2]))
    assert cli("fetch pmc 1 2").status == 0
    bodies = rows("select text from paragraphs where part = 'body'")
    assert bodies == [("Version 2 of the body.",)] * 2


def test_a_mesh_year_that_is_forbidden_is_not_out_yet(nlm, cli):
    nlm.add_mesh(THIS_YEAR - 1)
    for suffix in ("gz", "xml"):
        nlm.faults[f"desc{THIS_YEAR}.{suffix}"] = [Reply(status=403)] * 2
    assert f"MeSH {THIS_YEAR - 1}: 1 wanted, 0 already here, 1 fetched" in cli("fetch mesh").out


def test_the_files_of_two_years_are_not_mixed(nlm, cli, pmids):
    nlm.add_bulk_file("baseline", "pubmed26n0001.xml.gz", article(1))
    nlm.add_bulk_file("updatefiles", "pubmed26n0002.xml.gz", article(2))
    assert cli("fetch pubmed --baseline").status == 0
    nlm.add_bulk_file("baseline", "pubmed27n0001.xml.gz", article(3))
    assert "of different years" in cli("fetch pubmed --baseline --updates").err
    nlm.add_bulk_file("updatefiles", "pubmed27n0002.xml.gz", article(4))
    for option in ("--baseline", "--updates"):
        assert "of 2026, and NLM's are now those of 2027" in cli(f"fetch pubmed {option}").err
    assert pmids() == [1]
    assert "2 fetched" in cli("fetch pubmed --baseline --updates --warehouse new.duckdb").out


def test_mesh_is_found_wherever_its_year_is_kept(nlm, cli, rows, tmp_path):
    nlm.files = {"mesh/2015/xmlmesh/desc2015.xml": mesh_xml().encode()}
    nlm.faults["2015/xmlmesh/desc2015.xml"] = [Reply(mesh_xml()[:-99])]
    assert "no descriptors of 2014" in cli("fetch mesh --year 2014").err
    assert "MeSH 2015: 1 wanted, 0 already here, 1 fetched" in cli("fetch mesh --year 2015").out
    nlm.add_mesh(THIS_YEAR - 1)
    assert f"MeSH {THIS_YEAR - 1}" in cli("fetch mesh").out
    assert "1 already here" in cli("fetch mesh").out
    assert rows("select max(edition), count(*) from mesh_descriptors") == [(THIS_YEAR - 1, 10)]
    assert waiting_files(tmp_path) == []


def test_bulk_files_are_checked_resumed_and_applied_in_order(nlm, cli, rows):
    first = nlm.add_bulk_file("baseline", "pubmed26n0001.xml.gz", article(1, "Old"), article(2))
    nlm.add_bulk_file("baseline", "pubmed26n0002.xml.gz", article(3))
    nlm.add_bulk_file("updatefiles", "pubmed26n0003.xml.gz", article(1, "New"), deletion(2))
    assert "2 to ask for (about 40 MB)" in cli("fetch pubmed --baseline --dry-run").out
    nlm.faults["n0001.xml.gz"] = [Reply(first, cut_after=50), *[Reply(status=503)] * 5]
    assert cli("fetch pubmed --baseline --numbers 1").status == 1
    nlm.faults["n0002.xml.gz"] = [Reply(gzip.compress(b"<PubmedArticleSet/>"))]
    assert "3 fetched" in cli("fetch pubmed --baseline --updates").out
    assert nlm.asked("n0001.xml.gz")[-1].headers["Range"] == "bytes=50-"
    assert rows("select pmid, title from documents order by 1") == [(1, "New"), (3, "A title")]
    assert "1 already here, 0 fetched" in cli("fetch pubmed --updates").out
    assert "choose from 1 to 2" in cli("fetch pubmed --baseline --numbers 7-9").err


@pytest.fixture
def recent_papers(nlm, monkeypatch):
    """Two files of 100 records for each year from 2018 to 2021. A fifth have no abstract."""
    monkeypatch.setattr(sample, "_RECORDS_PER_FILE", 100)
    monkeypatch.setattr(sample, "USABLE_PER_FILE", 50)
    records = labelled_records(800)
    for number in range(8):
        date = f"<Journal><JournalIssue><PubDate><Year>{2018 + number // 2}</Year></PubDate>"
        entries = [
            article(
                r["pmid"],
                r["title"],
                r["abstract"] if r["pmid"] % 5 else None,
                r["mesh"],
                in_article=f"{date}</JournalIssue></Journal>",
            )
            for r in records[100 * number : 100 * number + 100]
        ]
        nlm.add_bulk_file("baseline", f"pubmed26n000{number + 1}.xml.gz", *entries)

    def esearch(fields):
        count = 200 * (int(fields["maxdate"][0][:4]) - 2017)
        return Reply(f'{{"esearchresult": {{"count": {count}, "idlist": [1]}}}}')

    nlm.esearch = esearch


def test_a_sample_spans_its_years_follows_its_seed_and_resumes(nlm, recent_papers, warehouse, rows):
    def drawn(seed):
        chosen = Sample(150, range(2019, 2021), seed)
        sample.fetch_sample(warehouse, chosen)
        return rows(f"select pmid, year from documents where {chosen.where} order by pmid")

    nlm.faults[".xml.gz.md5"] += [None, None, Reply(status=404)]
    with pytest.raises(citemesh.CitemeshError):
        drawn(0)
    first = drawn(0)
    assert len(first) == 150 and {year for _, year in first} == {2019, 2020}
    assert rows("select count(*), count(abstract) from documents") == [(150, 150)]
    count_requests = len(nlm.asked(".xml.gz"))
    assert drawn(0) == first and len(nlm.asked(".xml.gz")) == count_requests == 3
    assert drawn(1) != first and not nlm.asked("efetch.fcgi")
    with pytest.raises(citemesh.CitemeshError, match="only 160 indexed abstracts"):
        sample.fetch_sample(warehouse, Sample(200, range(2021, 2022)))


@pytest.mark.parametrize(
    ("threads", "memory", "free", "size"),
    [
        (2, "12GB", 9e10, 700_000),
        (1, "2GB", 9e10, 200_000),
        (4, "2GB", 9e10, 200_000),  # There is memory for one core's work only.
        (8, "12GB", 1e10, 100_000),
    ],
)
def test_the_default_sample_suits_the_machine(warehouse, monkeypatch, threads, memory, free, size):
    monkeypatch.setattr(costs, "free_bytes", lambda path: free)
    with citemesh.using(memory, threads):
        assert costs.largest_affordable(Sample(), warehouse.path).size == size


def test_setup_goes_from_nothing_to_a_model(nlm, recent_papers, cli, load):
    assert "disk space" in cli("setup --dry-run").out
    assert nlm.requests == []
    load(json_lines(labelled_records(30, first_pmid=90_000)))
    outcome = cli("setup --size 100 --years 2020")
    assert outcome.status == 0
    assert outcome.out.index("minute") < outcome.out.index("Trained on 100 documents")
    headings = citemesh.load_model().predict("Wheeze and asthma in patients")[0]["headings"]
    assert "Asthma" in [heading["name"] for heading in headings]
    assert "add --replace" in cli("setup --size 100 --years 2020").err
