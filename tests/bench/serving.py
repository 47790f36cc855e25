"""Throughput and latency, by the wall clock: they need a machine that does nothing else."""

import itertools
import shutil
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from material import FIRST_SEED, Bench, table, upload_all
from meshes import mesh_files
from service import COLLECTION, CORES, WAIT, Server, seconds_of, shapeseek

FILES, QUERIES = 400, 60
SEARCH_PAUSE = 0.02


def fresh(bench: Bench, name: str) -> Path:
    shutil.rmtree(bench.work / name, ignore_errors=True)
    return bench.work / name


def upload(bench: Bench) -> None:
    """uploading over HTTP beside `describe`, by the number of workers"""
    paths = bench.sample(FILES)

    def rows() -> Iterator[list[object]]:
        one = 0.0
        for workers in sorted({1, 2, CORES}):
            described = len(paths) / seconds_of(lambda: shapeseek("describe", "--time", "--workers", workers, *paths))
            with Server(fresh(bench, "scratch"), workers) as server:
                rate = len(paths) / seconds_of(lambda: upload_all(server, paths))
            one = one or rate
            yield [workers, described, rate, rate / described, rate / one]

    table(["files a second, by workers", "describe", "upload", "share", "speed-up"], rows())


def latency(bench: Bench) -> None:
    """searches by file on an idle server with two workers"""
    paths = bench.sample(FILES)
    queries = {"": paths[:QUERIES], ", 1,000 triangles": [bench.torus(1000)] * 10,
               ", 1,000,000 triangles": [bench.torus(1_000_000)] * 3}

    def rows(server: Server) -> Iterator[list[object]]:
        for mode, (size, files) in itertools.product(["similar", "copy", "part"], queries.items()):
            bodies = [path.read_bytes() for path in files]
            server.send("POST", "search", bodies[0], mode=mode)
            cost = server.cost(lambda n: server.send("POST", "search", bodies[n], mode=mode), len(bodies))
            yield [mode + size, cost.mean, cost.cpu, cost.mean / cost.cpu]

    with Server(fresh(bench, "scratch"), 2) as server:
        upload_all(server, paths)
        server.settle()
        table([f"a search by file among {len(paths)} shapes", "mean ms", "CPU ms", "share"], rows(server))


def commands(bench: Bench) -> None:
    """the command line, and the tasks that read every shape"""
    library, data, backup = fresh(bench, "library"), fresh(bench, "scratch"), fresh(bench, "backup")
    for number, path in enumerate(paths := bench.sample(FILES)):
        (library / path.parent.name).mkdir(parents=True, exist_ok=True)
        shutil.copy(path, library / path.parent.name / f"{number}{path.suffix}")

    def row(name: str, *arguments: object) -> list[object]:
        return [name, seconds_of(lambda: shapeseek(*arguments))]

    def rows() -> Iterator[list[object]]:
        own = ["--data", data, "--collection", COLLECTION]
        yield row("import", "import", library, *own)
        yield row("import, with nothing changed", "import", library, *own)
        yield row("search, with a private server", "search", paths[0], *own)
        yield row("compare two files", "compare", paths[0], paths[0], *own)
        yield row("duplicates", "duplicates", *own)
        yield row("backup", "backup", backup, "--data", data)
        yield row("restore", "restore", backup, "--data", fresh(bench, "restored"))
        yield row("check", "check", "--data", data)
        yield row("eval", "eval", library)
        with Server(data) as server:
            yield row("search, with --url", "search", paths[0], "--url", server.url, "--collection", COLLECTION)
            yield ["train", seconds_of(lambda: server.send("POST", "train", wait=WAIT))]

    table([f"with {len(paths)} files", "seconds"], rows())


def bulk(bench: Bench) -> None:
    """`similar` during the upload of the collection that `sizes` grows"""
    with Server(bench.work / "uploaded") as server, ThreadPoolExecutor(1) as uploader:
        server.send("PUT", "", b"{}")
        real, present = mesh_files(bench.meshes) if bench.meshes else [], server.get("")["shapes"]
        first = max(present, len(real))
        paths = real[present:bench.uploaded] + bench.procedural(FIRST_SEED + first, max(bench.uploaded - first, 0))
        if not paths:
            return
        done, times = uploader.submit(seconds_of, lambda: upload_all(server, paths, present)), []
        while not done.done():
            for shape in server.get("shapes", limit=200)["shapes"]:
                if not done.done():
                    times.append(1000 * seconds_of(lambda: server.send("GET", f"shapes/{shape['id']}/similar")))
                    time.sleep(SEARCH_PAUSE)
        table(["similar, while uploading", "files a s", "searches", "median ms", "99% ms", "longest ms"],
              [[f"from {present:,} to {bench.uploaded:,} shapes", len(paths) / done.result(), len(times),
                *np.percentile(times, [50, 99, 100])]])
