"""How a fetch treats the services, and what it makes of their faults."""

import datetime
import json
import logging
import types

import pytest
from fake_services import Paper, Reply

from citemesh import CitemeshError
from citemesh.fetch import client, eutils, services
from citemesh.runtime.progress import silent
from citemesh.store.articles import Article
from citemesh.store.id_lists import parse_ids, read_ids

KEY = "0123456789abcdef0123456789abcdef0123"


@pytest.fixture
def http():
    opened = client.Client()
    yield opened
    opened.close()


def test_every_service_is_the_loopback_server(nlm):
    defined = [value for value in vars(services).values() if isinstance(value, services.Service)]
    assert len(defined) == 6
    assert all(service.address.startswith(f"{nlm.address}/") for service in defined)


def test_the_guard_stops_a_request_before_it_is_sent(nlm, http):
    nlm.address += "/only-this-path"
    with pytest.raises(pytest.fail.Exception, match="tried to reach"):
        eutils.records(http, [1])
    assert nlm.requests == []


@pytest.mark.parametrize(("key", "per_second"), [("", 3), (KEY, 10)])
def test_requests_keep_to_the_rate_limit(nlm, http, monkeypatch, key, per_second):
    monkeypatch.setenv("NCBI_API_KEY", key)
    monkeypatch.setattr(client, "time", types.SimpleNamespace(monotonic=lambda: 0))
    for _ in range(12):
        eutils.records(http, [1])
    # The clock stands still, so each wait is the moment at which its request would go out.
    assert per_second - 1 <= sum(moment < 1 for moment in nlm.sleeps) <= per_second
    assert nlm.requests[0].fields["tool"] == ["citemesh"]


@pytest.mark.parametrize(
    "fault",
    [
        Reply('{"error": "API rate limit exceeded"}', 429),
        Reply('{"error": "API rate limit exceeded"}'),
        Reply("<eFetchResult><ERROR>Backend failed</ERROR></eFetchResult>"),
        Reply("<PubmedArticleSet><ERROR>Backend failed</ERROR></PubmedArticleSet>"),
        Reply("<PubmedArticleSet><PubmedArticle>"),
        Reply("<html><body>Down for upkeep</body></html>"),
        Reply("<PubmedArticleSet></PubmedArticleSet>", cut_after=9),
        Reply(),
        Reply("<eFetchResult><ERROR>External viewer error</ERROR></eFetchResult>", 400),
        Reply("<eFetchResult><ERROR>proxy_stream(): <html>Bad Gateway", 400),
        Reply(status=502),
        Reply(status=0),
    ],
)
def test_a_passing_fault_is_retried(nlm, http, fault):
    nlm.add(Paper(1))
    nlm.faults["efetch.fcgi"] = [fault, fault]
    assert eutils.records(http, [1, 2])[1] == 1
    assert len(nlm.requests) == 3


@pytest.mark.parametrize(
    "body",
    [
        '{"esearchresult": {"ERROR": "Search Backend failed"}}',
        '{"esearchresult": {"count": "1", "idl',
        '{"esearchresult": {"count": "1", "idlist": []}}',
    ],
)
def test_a_failed_search_is_not_taken_for_no_hits(nlm, http, body):
    nlm.add(Paper(1))
    nlm.faults["esearch.fcgi"] = [Reply(body)]
    assert eutils.search(http, "pubmed", "title", silent).ids == {1}


@pytest.mark.parametrize(
    ("fault", "count_requests", "cause"),
    [
        (Reply(status=500), 6, r"failed 6 times \(HTTP 500\)"),
        (Reply(status=0), 3, "cannot be reached"),
        (Reply(status=403), 1, "refused"),
        (Reply(status=404), 1, "set CITEMESH_EUTILS_URL"),
        (Reply(status=307, headers=[("Location", "/eutils/efetch.fcgi")]), 1, "HTTP 307"),
    ],
)
def test_retries_are_bounded(nlm, http, fault, count_requests, cause):
    nlm.faults["efetch.fcgi"] = [fault] * 20
    with pytest.raises(client.FetchError, match=cause):
        eutils.records(http, [1])
    assert len(nlm.requests) == count_requests


def test_the_pauses_between_attempts_double(nlm, http):
    nlm.faults["baseline/"] = [Reply(status=500)] * 5
    http.ask(services.PUBMED_FILES, "baseline/", len)
    assert [seconds for seconds in nlm.sleeps if seconds] == [1, 2, 4, 8, 16]


@pytest.mark.parametrize("status", [200, 400])
def test_an_empty_id_list_means_no_records(nlm, cli, status):
    body = "<eFetchResult><ERROR>ID list is empty! Possibly it has no correct IDs.</ERROR>"
    nlm.faults["efetch.fcgi"] = [Reply(f"{body}</eFetchResult>", status)]
    outcome = cli("fetch pubmed 7")
    assert (outcome.status, len(nlm.requests)) == (0, 1)
    assert "1 not available (7)" in outcome.out


def test_retry_after_is_obeyed(nlm, http):
    nlm.faults["efetch.fcgi"] = [Reply(status=429, headers=[("Retry-After", "30")])]
    eutils.records(http, [1])
    assert 29 < nlm.sleeps[-1] < 31


def test_an_endless_reply_is_refused(nlm, http, monkeypatch):
    monkeypatch.setattr(client, "MAX_REPLY_BYTES", 10)
    with pytest.raises(client.FetchError, match="sent over"):
        eutils.records(http, [1])


def test_the_key_reaches_no_message_log_or_file(nlm, cli, monkeypatch, caplog, tmp_path, rows):
    monkeypatch.setenv("NCBI_API_KEY", KEY)
    monkeypatch.setenv("NCBI_EMAIL", "me@example.org")
    caplog.set_level(logging.DEBUG)
    nlm.add(Paper(1))
    nlm.faults["efetch.fcgi"] = [
        Reply(json.dumps({"error": "API key invalid", "api-key": KEY}), 400),
        *[Reply(json.dumps({"error": "rate limit", "api-key": KEY}), 429)] * 4,
        *[Reply(f"<eFetchResult><ERROR>Bad {KEY} of me@example.org</ERROR></eFetchResult>")] * 2,
    ]
    refused, failed, done = (cli("fetch pubmed 1") for _ in range(3))
    assert "correct NCBI_API_KEY" in refused.err
    assert "it says: Bad ... of ..." in failed.err
    assert rows("select pmid from documents") == [(1,)]
    assert all(request.fields["api_key"] == [KEY] for request in nlm.requests)
    seen = [refused, failed, done, caplog.text, [request.target for request in nlm.requests]]
    seen += map(vars, caplog.records)
    seen += [rows("from loads"), *(f.read_bytes() for f in tmp_path.rglob("*") if f.is_file())]
    assert KEY not in repr(seen) and "me@example" not in repr(seen)


def test_a_search_past_the_cap_is_split_by_date(nlm, http):
    nlm.search_cap = 10
    start = datetime.date(1950, 1, 1)
    nlm.add(*(Paper(n, entered=start + datetime.timedelta(n // 5 * 999)) for n in range(1, 96)))
    assert eutils.search(http, "pubmed", "title", silent).ids == set(range(1, 96))


def test_one_day_past_the_cap_is_reported(nlm, cli):
    nlm.search_cap = 10
    nlm.add(*map(Paper, range(1, 13)))
    outcome = cli("fetch pubmed --query title --dry-run")
    assert outcome.status == 3
    assert "only 10 of 12 hits" in outcome.err


def test_a_huge_search_is_refused_at_once(nlm, cli):
    nlm.faults["esearch.fcgi"] = [Reply('{"esearchresult": {"count": "5000000", "idlist": [1]}}')]
    assert "--baseline" in cli("fetch pubmed --query cancer").err
    assert len(nlm.requests) == 1


def test_ids_as_people_type_them():
    sici = "10.1002/(sici)1097-0258(19980430)17:8<857::aid-sim777>3.0.co;2-e"
    typed = ["1, 2;3", "PMID: 4", 5, "pmc6", "https://doi.org/10.1/A%2Fb,10.1/c;", f"doi:{sici} 7"]
    assert [article.name for article in parse_ids(typed)] == [
        *("1", "2", "3", "4", "5", "PMC6", "10.1/a/b", "10.1/c", sici, "7")
    ]
    with pytest.raises(CitemeshError, match="'asthma' is not a PMID"):
        parse_ids(["asthma"])


@pytest.mark.parametrize(
    "content",
    [
        "1\r\n\r\n2\r\n",
        "pmid\n1\n2",
        '\ufeffPMID,Title,Publication Year\n1,"Rats, 3 of them",2001\n,,\n2,B,2002\n',
        "My export\nYear;PubMed ID\n2001;1.0\n2002;2\n",
        '"Title"\t"PMID"\nA\t1\nB\t2\n'.encode("utf-16"),
    ],
)
def test_files_of_ids_as_people_save_them(write, content):
    assert read_ids(write("ids", content)) == [Article(1), Article(2)]
