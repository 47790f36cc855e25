"""The program as its users meet it: a process, and HTTP."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path
from urllib.parse import urlsplit

import requests
from contract import Contract

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SHAPESEEK_BUILD", ROOT / "build")).resolve()
PROGRAM = BUILD / "shapeseek"
SAMPLES = ROOT / "samples"
PATIENCE = 300  # seconds: sanitizers are slow, and no test is about speed
QUICK = ("--methods", "harmonic", "--modes", "similar")  # for import: the cheapest method alone


def environment(**more):
    """Ours without any SHAPESEEK_ setting, so that a developer's own change no test."""
    return {name: value for name, value in os.environ.items() if not name.startswith("SHAPESEEK_")} | more


def run(*arguments, env=None, **options):
    """Runs a command of the program to its end."""
    done = subprocess.run([PROGRAM, *map(str, arguments)], env=environment(**(env or {})), capture_output=True,
                          text=True, timeout=PATIENCE, **options)
    assert_sane(done.stderr)
    return done


def assert_sane(log):
    assert "Sanitizer" not in log and "runtime error:" not in log, log[-8000:]


def until(condition):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
    return value


def error_of(reply, status):
    assert reply.status_code == status, reply.text
    return reply.json()["error"]


class Client:
    """Requests under one address. Keywords that `requests` does not know are the query's parameters."""

    contract = None

    def __init__(self, url, key=None):
        self.url, self.key = url, key

    def send(self, verb, path="", data=None, *, headers=None, files=None, json=None, **parameters):
        headers = ({"Authorization": f"Bearer {self.key}"} if self.key else {}) | (headers or {})
        with requests.Session() as session:
            session.trust_env = False
            reply = session.request(verb, self.url + path, data=data, headers=headers, files=files, json=json,
                                    params=parameters, timeout=2 * PATIENCE)
        if Client.contract:
            Client.contract.check(verb, urlsplit(reply.url).path, reply)
        return reply

    def call(self, verb, path="", data=None, **options):
        """The JSON of a request that must succeed."""
        reply = self.send(verb, path, data, **options)
        assert reply.status_code in (200, 201), reply.text
        return reply.json()

    def get(self, path="", **parameters):
        return self.call("GET", path, **parameters)


class Collection(Client):
    def put(self, shape, data, metadata=None, **parameters):
        metadata = None if metadata is None else json.dumps(metadata)
        return self.call("PUT", f"/shapes/{shape}", data, metadata=metadata, wait=PATIENCE, **parameters)

    def configure(self, **settings):
        return self.call("PUT", json={"settings": settings}, wait=PATIENCE)

    def search(self, data, **parameters):
        return self.call("POST", "/search", data, **parameters)["results"]

    def similar(self, shape, **parameters):
        return self.get(f"/shapes/{shape}/similar", **parameters)["results"]

    def flags(self):
        """Those that point a command at it."""
        url, name = self.url.split("/v1/collections/")
        return "--url", url, "--collection", name

    def ids(self, **parameters):
        return [shape["id"] for shape in self.get("/shapes", limit=1000, **parameters)["shapes"]]


class Server(Client):
    """`shapeseek serve` on a free port of loopback, with its data and its log under `folder`."""

    def __init__(self, folder, *flags, key=None, env=None, prefix=()):
        super().__init__(None, key)
        self.data, self.log_path = folder / "data", folder / "log"
        self.spool = self.data / "shapeseek.spool"
        self.command = [*prefix, PROGRAM, "serve", "--data", self.data, "--listen", "127.0.0.1:0", "--workers", "2",
                        "--log-format", "json", *map(str, flags)]
        self.env = environment(**({"SHAPESEEK_ADMIN_KEY": key} if key else {}), **(env or {}))
        folder.mkdir(parents=True, exist_ok=True)
        self.start()

    def start(self):
        with self.log_path.open("w") as log:
            self.process = subprocess.Popen(self.command, env=self.env, stderr=log)
        started = until(lambda: self.events("listening") or self.process.poll() is not None)
        assert self.process.poll() is None, self.log_path.read_text()
        self.url = started[0]["url"]
        Client.contract = Client.contract or Contract(self.get("/openapi.json"))

    def events(self, message):
        lines = [line for line in self.log_path.read_text().splitlines(True) if line.endswith("}\n")]
        return [event for event in map(json.loads, lines) if event["message"] == message]

    def helpers(self):
        """The ids of its child processes."""
        listed = subprocess.run(["pgrep", "-P", str(self.process.pid)], capture_output=True, text=True)
        return [int(pid) for pid in listed.stdout.split()]

    def stop(self, how=signal.SIGTERM):
        if self.process.poll() is None:
            self.process.send_signal(how)
        status = self.process.wait(PATIENCE)
        assert_sane(self.log_path.read_text())
        assert status == (-how if how == signal.SIGKILL else 0), self.log_path.read_text()[-4000:]

    def restart(self, how=signal.SIGTERM):
        self.stop(how)
        self.start()

    def collection(self, name="default", key=None):
        """Its address holds until the next restart."""
        return Collection(f"{self.url}/v1/collections/{name}", key or self.key)

    def finish(self, task):
        return self.get(f"/v1/tasks/{task['id']}", wait=PATIENCE)
