"""The program under test: its commands, a server, and what they cost."""

import http.client
import json
import os
import re
import subprocess
import threading
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple
from urllib.parse import urlencode

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SHAPESEEK_BUILD", ROOT / "build")).resolve()
CORES = len(os.sched_getaffinity(0))
COLLECTION = "big"
WAIT = 3600


def built(target: str) -> Path:
    subprocess.run(["ninja", "-C", BUILD, "--quiet", target], check=True, stdout=subprocess.DEVNULL)
    return BUILD / target


def output(*command: object, **environment: str) -> str:
    done = subprocess.run([str(word) for word in command], env=os.environ | environment, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{command[0]} failed: {done.stderr}")
    return done.stdout


def shapeseek(*arguments: object, **environment: str) -> str:
    return output(BUILD / "shapeseek", *arguments, **environment)


def seconds_of(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


class Refused(Exception):
    def __init__(self, status: int, reply: bytes) -> None:
        super().__init__(status, reply)
        self.status = status


class Cost(NamedTuple):
    """Of one request, in milliseconds. The CPU time is the server's and its helpers'."""

    median: float
    mean: float
    cpu: float


class Server:
    """`shapeseek serve` on a free port of loopback. Each thread that calls it has a connection of its own."""

    def __init__(self, data: Path, workers: int = CORES) -> None:
        self.data, self.connections = data, threading.local()
        log, start = data.with_suffix(".log"), time.perf_counter()
        with log.open("w") as lines:
            self.process = subprocess.Popen([BUILD / "shapeseek", "serve", "--data", data, "--listen", "127.0.0.1:0",
                                             "--workers", str(workers)], stderr=lines)
        while not (listening := re.search(r"(http://127\.0\.0\.1:(\d+))\D", log.read_text())):
            if self.process.poll() is not None:
                raise SystemExit(log.read_text())
            time.sleep(0.002)
        self.url, self.port = listening[1], int(listening[2])
        self.send("GET", "/readyz")
        self.ready_seconds = time.perf_counter() - start

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()

    def send(self, verb: str, path: str, body: bytes | None = None, **parameters: object) -> bytes:
        """A path without a leading slash lies in the collection."""
        if not path.startswith("/"):
            path = f"/v1/collections/{COLLECTION}/{path}".rstrip("/")
        own = self.connections.__dict__
        if time.monotonic() > own.get("stale", 0):  # the server closes idle connections
            own["connection"] = http.client.HTTPConnection("127.0.0.1", self.port)
        own["connection"].request(verb, f"{path}?{urlencode(parameters)}", body)
        reply = own["connection"].getresponse()
        content: bytes = reply.read()
        own["stale"] = time.monotonic() + 10
        if reply.status >= 300:
            raise Refused(reply.status, content)
        return content

    def get(self, path: str, **parameters: object) -> Any:
        return json.loads(self.send("GET", path, None, **parameters))

    def helpers(self) -> list[int]:
        listed = subprocess.run(["pgrep", "-P", str(self.process.pid)], capture_output=True, text=True)
        return [int(pid) for pid in listed.stdout.split()]

    def cpu_seconds(self) -> float:
        """By the clocks that clock_getcpuclockid(3) gives on Linux."""
        return sum(time.clock_gettime(~pid << 3 | 2) for pid in [self.process.pid, *self.helpers()])

    def megabytes(self, pid: int | None = None) -> float:
        """Without mapped files, which the system may take back."""
        found = re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid or self.process.pid}/status").read_text())
        return int(found[1]) * 1024 / 1e6 if found else 0

    def settle(self) -> None:
        """Waits until its tasks and its housekeeping are done."""
        before = -1.0
        while (now := self.cpu_seconds()) > before + 0.002 or self.get("")["pending"]:
            before = now
            time.sleep(3)

    def cost(self, request: Callable[[int], object], times: int) -> Cost:
        """Calls it with each number below `times`."""
        before = self.cpu_seconds()
        each = [1000 * seconds_of(lambda: request(number)) for number in range(times)]
        return Cost(median(each), sum(each) / times, 1000 * (self.cpu_seconds() - before) / times)
