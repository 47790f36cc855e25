"""Reading, describing and scanning, each beside its peer, in CPU time."""

import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from material import Bench, table
from meshes import face_areas, read_mesh
from service import ROOT, built, output, shapeseek

METHODS = ["spectral", "harmonic", "views", "intrinsic", "keypoints", "auto"]
REFERENCE_MESHES = 12  # SciPy takes seconds for each
LOOKED_AT = 200  # to find those
ROUNDS = 5  # over them, so that starting up counts for little


def is_even(path: Path) -> bool:
    """Closed, and of many triangles of about one size."""
    points, faces = read_mesh(path)
    areas = face_areas(points, faces)
    return len(faces) > 5000 and abs(len(faces) - 2 * len(points)) < 20 and bool(areas.std() < areas.mean())


def describe(bench: Bench) -> None:
    """each method beside Lavoué's descriptor in SciPy, which needs clean and even meshes"""
    even = list(islice(filter(is_even, bench.sample(LOOKED_AT)), REFERENCE_MESHES)) if bench.meshes else []
    even += [bench.torus(20_000, bumps) for bumps in range(REFERENCE_MESHES - len(even))]
    peer = 1000 * float(output(sys.executable, ROOT / "tools/spectral_reference.py", *even, OPENBLAS_NUM_THREADS="1"))
    others = [[bench.torus(1000)] * 20, [bench.torus(1_000_000)] * 2]

    def rows() -> Iterator[list[object]]:
        yield ["SciPy", peer]
        for method in METHODS:
            arguments = ["describe", "--time", "--workers", 1, "--method", method]
            avx2 = 1000 * float(shapeseek(*arguments, *even * ROUNDS, SHAPESEEK_SIMD="avx2"))
            best = [1000 * float(shapeseek(*arguments, *paths)) for paths in [even * ROUNDS, *others]]
            yield ["all of an upload" if method == "auto" else method, avx2, peer / avx2, *best]

    table(["CPU ms a mesh, with reading", "AVX2", "SciPy / it", "best SIMD", "1,000 △", "1,000,000 △"], rows())


def formats(_: Bench) -> None:
    """reading each format beside assimp"""
    for triangles in (5000, 500_000):
        print(output(built("tests/bench/bench-formats"), triangles))


def scan(bench: Bench) -> None:
    """finding candidates beside Faiss, at the largest size"""
    built("tests/bench/libcodes.so")
    folder = bench.meshes or bench.sample(1000)[0].parents[1]
    subprocess.run([ROOT / "tests/bench/scan", folder, "--shapes", str(max(bench.sizes))], check=True)
