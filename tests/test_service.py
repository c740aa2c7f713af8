# ruff: noqa: F811
import asyncio
import json
import shutil
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest
import schemathesis
from annif_client import AnnifClient
from corpus import json_lines, mesh_xml
from hypothesis import HealthCheck, given, settings
from serving import server, serving  # noqa: F401

from citemesh.store import warehouse_file
from citemesh.web import work
from citemesh.web.dispatch import Dispatcher
from citemesh.web.errors import BusyError
from citemesh.web.settings import BODY_BYTES, QUEUE_RECORDS, Settings

ASTHMA = "Asthma in women\nWheeze and bronchial spasm eased with an inhaler in patients."
DIABETES = "Diabetes in rats\nGlucose and insulin in the pancreas of rodents."
SUGGEST, PREDICT = "v1/projects/default/suggest", "api/projects/default/predict"
TOKEN = "a-token-for-this-test"


def is_problem(reply, status):
    return (reply.status_code, reply.headers["content-type"], reply.json()["status"]) == (
        status,
        "application/problem+json",
        status,
    )


def test_annifs_client_needs_only_the_address(server, trained):
    client = AnnifClient(f"{server.address}v1/")
    assert client.api_info["version"]
    assert client.projects == [client.get_project("default")]
    assert server.get("v1/vocabs").json() == {
        "vocabs": [{"vocab_id": "mesh", "languages": ["en"], "size": 10, "loaded": True}]
    }
    results = client.suggest("default", ASTHMA)
    [expected] = trained.model.predict(ASTHMA, limit=10, threshold=0)
    assert [(hit["uri"], hit["label"], round(hit["score"], 4)) for hit in results] == [
        (heading["uri"], heading["name"], heading["score"]) for heading in expected["headings"]
    ]
    assert client.suggest("default", ASTHMA, limit=1) == results[:1]
    assert client.suggest("default", ASTHMA, limit=0) == client.suggest("default", "") == []
    likely = client.suggest("default", ASTHMA, threshold=0.5)
    assert {hit["label"] for hit in likely} == {"Asthma", "Humans"}

    title, abstract = ASTHMA.split("\n")
    documents = [{"text": "", "document_id": "a"}, {"text": abstract, "metadata": {"title": title}}]
    assert client.suggest_batch("default", documents) == [
        {"results": [], "document_id": "a"},
        {"results": results, "document_id": None},
    ]
    with pytest.raises(ValueError, match="Project 'other' not found"):
        client.suggest("other", ASTHMA)


@pytest.mark.parametrize(
    ("path", "arguments", "status"),
    [
        (SUGGEST, {"data": {"limit": 3}}, 400),
        (SUGGEST, {"data": {"text": "a", "limit": -1}}, 400),
        (SUGGEST, {"data": {"text": "a", "threshold": "nan"}}, 400),
        (SUGGEST, {"data": {"text": "a", "language": "fi"}}, 400),
        (SUGGEST, {"json": {"text": "a"}}, 415),
        (SUGGEST, {"data": iter([b"a" * BODY_BYTES, b"a"])}, 413),
        (f"{SUGGEST}-batch", {"json": {"documents": [{"text": "a"}] * 33}}, 400),
        (PREDICT, {"json": {"records": [{"title": "a", "pmid": "x"}]}}, 400),
        (PREDICT, {"json": {"records": ["a"], "exclude": ["No such heading"]}}, 400),
        ("v1/projects/default/learn", {"json": []}, 403),
        ("v1/projects/other/learn", {"json": []}, 404),
        ("v1/projects/..%2Fmodels%2Fdefault/suggest", {"data": {"text": "a"}}, 404),
    ],
)
def test_a_bad_request_gets_a_problem(server, path, arguments, status):
    assert is_problem(server.post(path, **arguments), status)


def test_a_large_body_is_refused_before_it_is_sent(server):
    connection = HTTPConnection(urlsplit(server.address).netloc, timeout=60)
    connection.request("POST", f"/{SUGGEST}", headers={"Content-Length": str(BODY_BYTES + 1)})
    assert connection.getresponse().status == 413
    connection.close()


def test_the_own_endpoint_gives_what_predict_writes(server, trained, cli, write):
    records = trained.test_records[:3]
    file = write("records.jsonl", json_lines(records))
    written = cli("predict --format jsonl --explain", file, *trained.options).out
    reply = server.post(PREDICT, json={"records": records})
    assert reply.json()["records"] == [*map(json.loads, written.splitlines())]


def test_requests_that_share_a_batch_get_their_own_answers(server):
    requests = [
        *[(SUGGEST, {"data": {"text": ASTHMA, "limit": limit}}) for limit in (1, 3)],
        (SUGGEST, {"data": {"text": DIABETES, "threshold": 0.5}}),
        *[
            (PREDICT, {"json": {"records": [text, {"title": "Lung", "id": "x"}]}})
            for text in (ASTHMA, DIABETES)
        ],
        (PREDICT, {"json": {"records": [{"title": ["nested", {}], "pmid": "x"}]}}),
    ]

    def answer(request):
        return server.post(request[0], **request[1]).json()

    alone = [*map(answer, requests)]
    with ThreadPoolExecutor(18) as clients:
        assert [*clients.map(answer, requests * 3)] == alone * 3


def test_a_record_without_an_id_is_numbered_within_its_request(trained):
    requests = [[ASTHMA], [{"title": "Lung", "id": "7"}, DIABETES]]
    replies = work.predict({"default": trained.model}, requests, "default", explain=False)
    assert [[line["id"] for line in reply] for reply in replies] == [["1"], ["7", "2"]]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "rebound.example"}, 403),
        ({"Host": "localhost.example:80"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:9000"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Host": "[::1]:8000", "Origin": "http://[::1]:8000"}, 200),
    ],
)
def test_other_sites_are_refused(server, headers, status):
    assert server.get("v1/projects", headers=headers).status_code == status


def test_what_cannot_be_served_is_said_in_a_line(cli, trained, monkeypatch):
    monkeypatch.delenv("CITEMESH_TOKEN", raising=False)
    assert "CITEMESH_TOKEN" in cli("serve --host 0.0.0.0").err
    assert "rename one" in cli("serve --model a/same --model b/same").err
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is in use" in cli("serve --port", taken.getsockname()[1]).err
    assert "there is no model" in cli("serve --port 0 --workers 1").err
    monkeypatch.setenv("CITEMESH_TOKEN", "short")
    assert "easy to guess" in cli("serve").err


def test_with_a_token_a_client_may_suggest_and_teach(trained, tmp_path, load, sql_rows):
    with serving(
        tmp_path, "--model", trained.model.path, "--allow-learn", CITEMESH_TOKEN=TOKEN
    ) as guarded:
        assert guarded.get("health").json() == {"status": "ok"}
        assert is_problem(guarded.get("v1/projects"), 401)
        assert is_problem(guarded.get("v1/projects", auth=("me", "wröng")), 401)
        bearer = {"Authorization": f"Bearer {TOKEN}", "Host": "indexer.example"}
        assert guarded.get("v1/projects", headers=bearer).ok
        client = AnnifClient(guarded.address.replace("//", f"//me:{TOKEN}@") + "v1/")
        assert client.suggest("default", ASTHMA)
        subjects = [{"uri": "http://id.nlm.nih.gov/mesh/D900010"}, {"uri": "urn:unknown"}]
        taught = client.learn("default", [{"text": ASTHMA, "subjects": subjects}, {}])
        assert taught.status_code == 204
    load(mesh_xml())
    assert sql_rows("select unnest(decisions).name from reviews") == [("Lung",)]


def test_a_full_queue_refuses_at_once(tmp_path):
    async def overfill():
        dispatcher = Dispatcher(Settings(tmp_path))  # With no worker, all that it takes waits.
        waiting = asyncio.create_task(dispatcher.ask("suggest", None, QUEUE_RECORDS))
        await asyncio.sleep(0)
        with pytest.raises(BusyError):
            await dispatcher.ask("suggest", None)
        assert not waiting.done()

    asyncio.run(overfill())


def test_a_locked_warehouse_and_a_dead_worker_fail_no_request(server):
    expected = server.post(SUGGEST, data={"text": ASTHMA}).json()
    with warehouse_file.writing(server.folder / "citemesh.duckdb"):
        assert server.post(SUGGEST, data={"text": ASTHMA}).json() == expected
    for worker in psutil.Process(server.process.pid).children():
        worker.kill()
    assert server.post(SUGGEST, data={"text": ASTHMA}).json() == expected
    assert "Wheeze" not in server.log


def test_replies_follow_the_openapi_page(server):
    schema = schemathesis.openapi.from_url(f"{server.address}v1/openapi.json")
    checks = [
        getattr(schemathesis.checks, name)
        for name in (
            "not_a_server_error",
            "status_code_conformance",
            "content_type_conformance",
            "response_schema_conformance",
        )
    ]
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) >= 8
    for operation in operations:

        @settings(
            max_examples=6, deadline=None, derandomize=True, suppress_health_check=[*HealthCheck]
        )
        @given(operation.as_strategy())
        def check(case):
            if "project_id" in (case.path_parameters or {}):
                case.path_parameters["project_id"] = "default"
            case.call_and_validate(checks=checks)

        check()


def test_a_retrained_model_takes_over_without_a_failed_request(server, trained, warehouse):
    def labels():
        reply = server.post(SUGGEST, data={"text": ASTHMA, "threshold": 0.5})
        assert reply.ok
        return {hit["label"] for hit in reply.json()["results"]}

    folder = server.folder / "models" / "default"
    assert "Asthma" in labels()
    without_asthma = "doc_id not in (select doc_id from headings where descriptor_ui = 'D900003')"
    shutil.copy(trained.warehouse.path, warehouse.path)
    warehouse.train(without_asthma, model=folder, fast=True)
    deadline = time.monotonic() + 120
    while "Asthma" in labels():
        assert time.monotonic() < deadline
        time.sleep(0.2)
