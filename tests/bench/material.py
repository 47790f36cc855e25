"""What the parts of the benchmark share: meshes, the working folder, and tables."""

import itertools
import json
import random
import zlib
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from meshes import mesh_files, write_ply
from service import BUILD, CORES, WAIT, Server, output

FIRST_SEED = 100_000  # past the shapes that the vocabularies were learnt from
STRANGERS_SEED = 900_000


@dataclass
class Bench:
    work: Path
    meshes: Path | None
    uploaded: int
    sizes: list[int]
    complete: int  # a larger collection has only the signatures that `auto` reads
    minutes: float
    cpu: bool

    def procedural(self, first: int, count: int) -> list[Path]:
        folder = self.work / "meshes" / f"{first}+{count}"
        if count and not folder.exists():
            output(BUILD / "tools/make-shapes", folder, count, first)
        return sorted(mesh_files(folder), key=lambda path: int(path.stem.split("-")[-1]))

    def strangers(self, count: int) -> list[Path]:
        """Shapes that no collection holds."""
        return self.procedural(STRANGERS_SEED, count)

    def sample(self, count: int) -> list[Path]:
        """Real meshes where they were given."""
        if not self.meshes:
            return self.procedural(FIRST_SEED, count)
        real = mesh_files(self.meshes)
        return random.Random(1).sample(real, min(count, len(real)))

    def torus(self, triangles: int, bumps: int = 5) -> Path:
        """A clean and evenly tessellated mesh of any size."""
        side, path = round((triangles / 6) ** 0.5), self.work / f"torus-{triangles}-{bumps}.ply"
        ring, tube = (index.ravel() for index in np.mgrid[:3 * side, :side])
        u, v = 2 * np.pi * ring / (3 * side), 2 * np.pi * tube / side
        radius = 1 + 0.2 * np.sin(bumps * u) * np.cos(2 * v + u) + 0.2 * np.cos(u)
        reach = 3 + radius * np.cos(v)
        points = np.stack([1.2 * reach * np.cos(u), reach * np.sin(u), radius * np.sin(v)], axis=1)
        a, b, c, d = ((ring + i) % (3 * side) * side + (tube + j) % side for i, j in ((0, 0), (1, 0), (1, 1), (0, 1)))
        write_ply(path, points, np.r_[np.stack([a, b, c], axis=1), np.stack([a, c, d], axis=1)])
        return path


def upload(server: Server, shape: str, path: Path) -> None:
    """With metadata of the usual kinds: 1,000 owners, half of the shapes public, 25 years and two tags."""
    bits = zlib.crc32(shape.encode())
    tags = [f"tag-{(bits >> 16) % 10}", f"tag-{10 + (bits >> 20) % 100}"]
    metadata = {"owner": f"user-{bits % 1000}", "family": path.parent.name, "public": bits >> 10 & 1 == 1,
                "year": 2000 + (bits >> 11) % 25, "tags": tags}
    server.send("PUT", f"shapes/{shape}", path.read_bytes(), name=path.name, metadata=json.dumps(metadata), wait=WAIT)


def upload_all(server: Server, paths: list[Path], first: int = 0) -> None:
    with ThreadPoolExecutor(4 * CORES) as clients:
        list(clients.map(lambda number, path: upload(server, f"s{number}", path), itertools.count(first), paths))


def shown(cell: object) -> str:
    if not isinstance(cell, float):
        return f"{cell:,}" if isinstance(cell, int) else str(cell)
    return f"{cell:,.{0 if cell >= 100 else 1 if cell >= 10 else 2}f}"


def table(heading: list[object], rows: Iterable[list[object]]) -> None:
    """In Markdown, each row as it comes."""
    def show(row: list[object]) -> None:
        print(f"| {shown(row[0]):44} |" + "".join(f" {shown(cell):>10} |" for cell in row[1:]), flush=True)

    show(heading)
    show(["---", *["--:"] * (len(heading) - 1)])
    for row in rows:
        show(row)
    print()
