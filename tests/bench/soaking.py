"""Mixed load on many connections."""

import os
import random
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from material import Bench, table, upload, upload_all
from service import WAIT, Refused, Server
from serving import fresh

CONNECTIONS, SHAPES, READINGS = 64, 300, 10
METHODS = ["auto", "views", "intrinsic", "spectral", "harmonic"]


def mixed_request(server: Server, paths: list[Path], draw: random.Random) -> None:
    """Ids are drawn from a fixed range, so the collection's size levels off, and writes to one id collide."""
    name, path, mode = f"s{draw.randrange(SHAPES)}", draw.choice(paths), draw.choice(["similar", "copy", "part"])
    shape, since = f"shapes/{name}", f"metadata.year > {draw.randrange(1900, 2025)}"
    requests: list[Callable[[], object]] = [
        lambda: upload(server, name, path),
        lambda: upload(server, name, path),
        lambda: server.send("DELETE", shape, wait=WAIT),
        lambda: server.send("PATCH", shape, b'{"metadata": {"year": %d}}' % draw.randrange(2000, 2025), wait=WAIT),
        lambda: server.send("GET", shape + draw.choice(["", "/file", "/signatures"])),
        lambda: server.send("GET", shape + draw.choice(["/thumbnail.png", "/preview.glb"])),
        lambda: server.send("GET", "shapes", filter=since),
        lambda: server.send("GET", draw.choice(["", "duplicates", "/v1/tasks", "/metrics"])),
        lambda: server.send("GET", f"{shape}/similar", method=draw.choice(METHODS), filter=since),
        lambda: server.send("GET", f"{shape}/similar", mode=mode),
        lambda: server.send("GET", f"{shape}/compare/s{draw.randrange(SHAPES)}"),
        lambda: server.send("POST", "search", path.read_bytes(), mode=mode),
    ]
    draw.choice(requests)()


def soak(bench: Bench) -> None:
    """mixed load on 64 connections; fails on any 5xx but 503"""
    paths, statuses = bench.sample(SHAPES), [Counter[int]() for _ in range(CONNECTIONS)]

    def client(number: int) -> None:
        draw = random.Random(number)
        while time.monotonic() < end:
            try:
                mixed_request(server, paths, draw)
                statuses[number][200] += 1
            except Refused as refusal:
                statuses[number][refusal.status] += 1
                if refusal.status not in (404, 503):
                    print(refusal)

    def readings() -> Iterator[list[object]]:
        for reading in range(1, READINGS + 1):
            time.sleep(60 * bench.minutes / READINGS)
            yield [bench.minutes * reading / READINGS, sum(each.total() for each in statuses), server.megabytes(),
                   sum(map(server.megabytes, server.helpers())), len(os.listdir(f"/proc/{server.process.pid}/fd"))]

    with Server(fresh(bench, "soaked")) as server, ThreadPoolExecutor(CONNECTIONS) as clients:
        upload_all(server, paths[:SHAPES // 2])
        end = time.monotonic() + 60 * bench.minutes
        running = clients.map(client, range(CONNECTIONS))
        table(["minutes", "requests", "server MB", "helpers MB", "open files"], readings())
        list(running)
    total = sum(statuses, Counter[int]())
    table(["status", "replies"], ([status, count] for status, count in sorted(total.items())))
    if any(status >= 500 and status != 503 for status in total):
        raise SystemExit("the server failed some requests")
