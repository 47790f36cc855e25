"""Every request by the size of the collection. grow.c says how the large ones are made."""

import itertools
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

from material import Bench, table, upload
from service import COLLECTION, Server, built, output
from serving import bulk

QUERIES = 30
FILTERS = {
    "one owner": "metadata.owner = user-7",
    "one public owner": "metadata.public = true AND metadata.owner = user-7",
    "4%": "metadata.year = 2020",
    "half": "metadata.public = true",
    "half, or one owner": "metadata.public = true OR metadata.owner = user-7",
    "a measure": "triangles < 3000",
    "a format": "format = ply",
    "years and a measure": "metadata.year >= 2012 AND extent.0 > 1",
    "a piece of a name": "name CONTAINS 777",
}
SPELLINGS = itertools.count(1)


class Request(NamedTuple):
    name: str
    send: Callable[[Server, int], object]
    times: int = QUERIES
    complete: bool = False  # it reads signatures that the largest collections lack


def grown(bench: Bench, size: int) -> Path:
    data, source = bench.work / f"size-{size}", bench.work / "uploaded"
    if not data.exists():
        bulk(bench)
        unfinished = data.with_suffix(".part")
        shutil.rmtree(unfinished, ignore_errors=True)
        shutil.copytree(source / "files", unfinished / "files", copy_function=os.link)
        shutil.copy(source / "shapeseek.db", unfinished)
        signatures = "all" if size <= bench.complete else "auto"
        output(built("tests/bench/bench-grow"), unfinished, COLLECTION, size, signatures)
        unfinished.rename(data)
    return data


def uncached(data: Path) -> Path:
    """Takes the database and the postings out of the system's cache."""
    for path in [data / "shapeseek.db", *data.glob("postings/*")]:
        with path.open("rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    return data


def starts(folders: list[Path]) -> Iterator[list[object]]:
    columns = []
    for data in folders:
        with Server(data) as server:
            server.settle()
        with Server(uncached(data)) as cold:
            pass
        with Server(data) as server:
            megabytes, shapes = server.megabytes(), server.get("")["shapes"]
            postings = sum(path.stat().st_size for path in data.glob("postings/*"))
            columns.append([cold.ready_seconds, server.ready_seconds, megabytes, 1e6 * megabytes / shapes,
                            (data / "shapeseek.db").stat().st_size / 1e6, postings / 1e6])
    names = ["ready from a cold disk, s", "ready again, s", "memory, MB", "memory a shape, bytes", "database, MB",
             "postings, MB"]
    return ([name, *cells] for name, *cells in zip(names, *columns))


def get(path: str, unseen: bool = False, **parameters: object) -> Callable[[Server, int], object]:
    """The server keeps a filter's result under its exact text, so other blanks make it `unseen`."""
    def send(server: Server, _: int) -> bytes:
        blanks = f"{next(SPELLINGS):b}".replace("0", " ").replace("1", "\t")
        changes = {"filter": f" {blanks}".join(str(parameters["filter"]).rsplit(" ", 1))} if unseen else {}
        return server.send("GET", path, None, **parameters | changes)
    return send


def lookups(ids: list[str], strangers: list[Path]) -> Iterator[Request]:
    yield Request("upload", lambda server, n: upload(server, f"new{n}", strangers[n]))
    yield Request("patch", lambda server, n: server.send("PATCH", f"shapes/new{n}", b'{"metadata": {"year": 1999}}'))
    yield Request("thumbnail", lambda server, n: server.send("GET", f"shapes/new{n}/thumbnail.png"))
    yield Request("preview", lambda server, n: server.send("GET", f"shapes/new{n}/preview.glb"))
    yield Request("delete", lambda server, n: server.send("DELETE", f"shapes/new{n}"))
    yield Request("get", lambda server, n: server.send("GET", f"shapes/{ids[n]}"))
    yield Request("download", lambda server, n: server.send("GET", f"shapes/{ids[n]}/file"))
    yield Request("compare", lambda server, n: server.send("GET", f"shapes/{ids[n]}/compare/{ids[n - 1]}"), 4)
    yield Request("collection", get(""))
    yield Request("page of tasks", get("/v1/tasks", collection=COLLECTION, limit=50))
    yield Request("metrics", get("/metrics"))
    yield Request("page of duplicates", get("duplicates", limit=50))
    yield Request("page of shapes", get("shapes"))
    for name, text in FILTERS.items():
        yield Request(f"page, filter for {name}", get("shapes", filter=text))
        yield Request("  its first use", get("shapes", True, filter=text), 5)


def searches(ids: list[str], strangers: list[Path]) -> Iterator[Request]:
    def by_id(unseen: bool = False, **parameters: str) -> Callable[[Server, int], object]:
        return lambda server, n: get(f"shapes/{ids[n]}/similar", unseen, **parameters)(server, n)

    def by_file(mode: str) -> Callable[[Server, int], object]:
        return lambda server, n: server.send("POST", "search", strangers[n].read_bytes(), mode=mode)

    yield Request("similar", by_id())
    for name, text in FILTERS.items():
        yield Request(f"similar, filter for {name}", by_id(filter=text))
        yield Request("  its first use", by_id(True, filter=text), 5)
    yield Request("similar, size_within", by_id(size_within="0.2"))
    yield Request("similar, limit=1000", by_id(limit="1000"), 10)
    for method in ("views", "spectral", "harmonic"):
        yield Request(f"similar, method={method}", by_id(method=method), 10, method != "views")
    yield Request("similar, by file", by_file("similar"))
    yield Request("copy, by file", by_file("copy"), 10)
    yield Request("part, by file", by_file("part"), 10, True)


def sizes(bench: Bench) -> None:
    """start-up, memory, disk and every request, by the size of the collection"""
    folders = [grown(bench, size) for size in bench.sizes]
    table(["shapes", *bench.sizes], starts(folders))

    def row(request: Request, warm: bool) -> Iterator[object]:
        yield request.name
        for size, server in zip(bench.sizes, servers):
            if request.complete and size > bench.complete:
                yield ""
                continue
            for _ in range(2 if warm else 1):
                cost = server.cost(partial(request.send, server), request.times)
            yield cost.cpu if bench.cpu else cost.median

    with ExitStack() as stack:
        servers = [stack.enter_context(Server(data)) for data in folders]
        shapes = servers[0].get("shapes", limit=1000)["shapes"]
        ids, strangers = [shape["id"] for shape in shapes[::max(len(shapes) // QUERIES, 1)]], bench.strangers(QUERIES)
        heading: list[object] = ["mean CPU ms" if bench.cpu else "median ms", *bench.sizes]
        table(heading, (list(row(request, warm=False)) for request in lookups(ids, strangers)))
        table(heading, (list(row(request, warm=True)) for request in searches(ids, strangers)))
