"""Limits, and what a client hears past them."""

import json
import re
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from harness import PATIENCE, Client, error_of, until
from meshes import box, sample

MINUTES_OF_WORK = {"spectral": {"amplitudes": 30, "form": "literal"}}  # settings whose vocabulary is slow to learn


def connect(server):
    address = urlsplit(server.url)
    return socket.create_connection((address.hostname, address.port), PATIENCE)


def assert_says_retry(reply, status, code):
    assert error_of(reply, status)["code"] == code and int(reply.headers["Retry-After"]) >= 1


def test_a_body_past_the_limit_gets_413_however_it_comes(start):
    server = start("--max-body", "0.684kB")  # a box, to the byte
    collection = server.collection()
    for body in (box() + b" ", iter([box(), b" "]), bytes(5_000_000), iter([bytes(500)] * 4000)):
        assert "max-body" in error_of(collection.send("PUT", "/shapes/a", body), 413)["message"]
    with connect(server) as client:
        client.sendall(b"PUT /v1/collections/c/shapes/a HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"
                       b"Content-Length: 99999999999\r\n\r\n")
        assert client.recv(100).startswith(b"HTTP/1.1 413")
    assert collection.put("a", box())["volume"] == 6
    assert not list(server.spool.iterdir())


def test_a_full_queue_refuses_uploads_while_searches_and_deletes_go_on(start):
    server = start("--max-queue", 1)
    collection = server.collection()
    collection.put("a", box())
    long = server.collection("other").send("PUT", json=MINUTES_OF_WORK, wait=0).json()
    assert_says_retry(collection.send("PUT", "/shapes/b", box()), 503, "overloaded")
    assert collection.search(box())[0]["id"] == "a"
    collection.call("DELETE", "/shapes/a")
    server.call("DELETE", f"/v1/tasks/{long['id']}")
    assert collection.put("b", box())["id"] == "b"


def test_tasks_are_listed_by_status_and_a_canceled_one_changes_nothing(start):
    server = start()
    collection = server.collection()
    running, second, third = (collection.send("PUT", json=settings, wait=0).json()["id"]
                              for settings in (MINUTES_OF_WORK, {"originals": "discard"}, {"split": "parts"}))

    def listed(**parameters):
        return [task["id"] for task in server.get("/v1/tasks", **parameters)["tasks"]]

    until(lambda: listed(status="running") == [running])
    assert listed(status="queued") == [third, second] and listed(collection="other") == []
    assert listed(status="queued", cursor=server.get("/v1/tasks", status="queued", limit=1)["next"]) == [second]
    assert collection.get()["pending"] == 3
    assert 'shapeseek_tasks_pending{collection="default"} 3' in server.send("GET", "/metrics").text
    for task in (second, running):
        assert server.call("DELETE", f"/v1/tasks/{task}")["error"]["code"] == "canceled"
    settings = server.finish({"id": third})["result"]["settings"]
    assert (settings["spectral"]["form"], settings["originals"], settings["split"]) == ("fast", "keep", "parts")
    assert server.call("DELETE", f"/v1/tasks/{third}")["status"] == "succeeded"
    server.restart()
    assert listed(status="canceled") == [second, running]


def test_connections_past_the_limit_get_503_and_health_checks_pass(start):
    server = start("--max-connections", 4, "--client-timeout", PATIENCE)
    with ExitStack() as stack:
        for _ in range(4):
            stack.enter_context(connect(server))
        assert_says_retry(server.send("GET", "/v1/collections"), 503, "overloaded")
        assert server.get("/readyz")["status"] == "ok"
    until(lambda: server.send("GET", "/v1/collections").status_code == 200)


@pytest.mark.parametrize("opening", [b"GET /livez HTTP/1.1\r\nX-Slow: ",
                                     b"PUT /v1/collections/c/shapes/a HTTP/1.1\r\nHost: localhost\r\n"
                                     b"Content-Length: 100000\r\n\r\n"], ids=["headers", "body"])
def test_a_client_that_trickles_is_hung_up_on(start, opening):
    server = start("--client-timeout", 1)
    with connect(server) as client, pytest.raises(OSError):
        client.sendall(opening)
        for _ in range(10 * PATIENCE):
            client.sendall(b"x")
            time.sleep(0.1)
    until(lambda: not list(server.spool.iterdir()))


def test_a_long_wait_for_a_task_is_no_stalling(start):
    server = start("--client-timeout", 1)
    task = server.collection().send("PUT", json=MINUTES_OF_WORK, wait=2.5)
    assert (task.status_code, task.json()["status"]) == (202, "running")


def test_each_key_has_its_own_rate(start):
    server = start("--rate", 0.001, key="admin")
    slow, other = (server.call("POST", "/v1/keys", json={"role": "search"})["key"] for _ in range(2))
    server.collection().put("a", box())
    assert server.collection(key=slow).get()["shapes"] == 1
    assert_says_retry(server.collection(key=slow).send("GET"), 429, "rate_limited")
    assert server.collection(key=other).get()["shapes"] == 1


def test_a_keys_rate_beats_the_servers_and_says_when_to_come_back(start):
    server = start("--rate", 1000, key="admin")
    key = server.call("POST", "/v1/keys", json={"role": "search", "rate": 1 / 512})["key"]
    first, second = (Client(server.url, key).send("GET", "/v1/access") for _ in range(2))
    assert (first.status_code, second.status_code, second.headers["Retry-After"]) == (200, 429, "512")


def test_the_gauges_agree_with_the_system(start):
    server = start()
    lines = server.send("GET", "/metrics").text.splitlines()
    gauges = {line.split()[0]: int(line.split()[1]) for line in lines if "#" not in line and "{" not in line}
    own = re.search(r"RssAnon:\s*(\d+) kB", Path(f"/proc/{server.process.pid}/status").read_text())
    assert gauges["process_resident_memory_bytes"] == pytest.approx(1024 * int(own[1]), rel=0.5)
    assert (gauges["shapeseek_workers"], gauges["shapeseek_helper_deaths_total"]) == (2, 0)


def test_a_nearly_full_disk_refuses_uploads_while_searches_and_deletes_go_on(start):
    server = start()
    server.collection().put("a", box())
    server.collection().put("b", sample("gear-16.stl"))
    server.stop()
    server.command += ["--disk-reserve", "1000PB"]
    server.start()
    assert_says_retry(server.collection().send("PUT", "/shapes/c", box(2)), 503, "disk_full")
    assert server.collection().search(box())[0]["id"] == "a"
    server.collection().call("DELETE", "/shapes/b")
    assert server.get("/readyz") and server.collection().ids() == ["a"]


def test_a_disk_that_fills_up_loses_nothing_and_the_server_recovers(start, small_disk):
    server = start("--disk-reserve", "2MB", "--data", small_disk / "data")
    collection = server.collection()
    collection.put("a", box())
    collection.put("b", box(2))
    for free in (1_500_000, 0):
        with suppress(OSError), (small_disk / "ballast").open("wb", buffering=0) as ballast:
            while True:
                ballast.write(bytes(4096))
        with (small_disk / "ballast").open("r+b") as ballast:
            ballast.truncate(ballast.seek(0, 2) - free)
        assert_says_retry(collection.send("PUT", "/shapes/c", box(3)), 503, "disk_full")
        assert collection.search(box())[0]["id"] == "a"
        assert collection.send("DELETE", "/shapes/b").status_code == (200 if free else 404)
    (small_disk / "ballast").unlink()
    assert collection.put("c", box(3))["volume"] == 18 and collection.ids() == ["a", "c"]
    server.stop()


def test_requests_are_logged_and_counted_with_users_text_kept_as_text(start):
    server = start()
    reply = server.send("GET", "/v1/collections/none", headers={"X-Request-Id": "trace-1"})
    with connect(server) as client:
        client.sendall(b"GET /\x1b[2J\xff\"x HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert client.recv(100).startswith(b"HTTP/1.1 404")
    first, second = server.events("request")
    assert (reply.headers["X-Request-Id"], first["request_id"], first["status"]) == ("trace-1", "trace-1", 404)
    assert second["path"] == '/\x1b[2J\ufffd"x' and "\x1b" not in server.log_path.read_text()
    assert all(json.loads(line) for line in server.log_path.read_text().splitlines())
    server.collection("counted").put("a", box())
    metrics = server.send("GET", "/metrics").text.splitlines()
    assert 'shapeseek_http_requests_total{method="GET",route="/v1/collections/{collection}",status="404"} 1' in metrics
    assert 'shapeseek_shapes{collection="counted"} 1' in metrics


def test_endless_searches_do_not_starve_an_upload(start):
    collection, done = start("--workers", 1).collection(), threading.Event()
    collection.put("a", box())

    def search():
        while not done.is_set():
            collection.search(sample("chair.stl"))

    with ThreadPoolExecutor(5) as pool:
        searches = [pool.submit(search) for _ in range(5)]
        try:
            assert all(collection.put(f"b{n}", box())["volume"] == 6 for n in range(3))
        finally:
            done.set()
    assert not any(each.exception() for each in searches)
