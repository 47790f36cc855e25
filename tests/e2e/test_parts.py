"""mode=part, and its inverted file."""

import math
import random
import shutil
import signal
import struct

import pytest
from harness import until
from meshes import sample, stl

SEGMENT = 64  # shapes that are written to disk together


def triangles_of(name, move=lambda x, y, z: (x, y, z)):
    return [[move(*values[i:i + 3]) for i in (3, 6, 9)] for values in struct.iter_unpack("<12fH", sample(name)[84:])]


def filled(collection, *names):
    collection.configure(methods=["harmonic"], modes=["similar", "part"])
    for name in names:
        collection.put(name, sample(f"{name}.stl"), {"kind": name.split("-")[0]})
    return collection


def relations(results):
    return {result["id"]: result["match"]["relation"] for result in results}


def source_of_fragment(collection):
    return [result["id"] for result in collection.search(sample("plane-fragment.stl"), mode="part", limit=1)]


def test_a_fragment_finds_its_source_with_the_transform_that_puts_it_back(collection):
    filled(collection, "chair", "plane", "vase", "gear-16")
    wing = [corners for corners in triangles_of("plane.stl") if min(y for _, y, _ in corners) > 0]
    query = [[(y / 4 + 500, z / 4, x / 4) for x, y, z in corners] for corners in wing]
    [result] = collection.search(stl(query), mode="part")
    match = result["match"]
    assert (result["id"], match["relation"], match["mirrored"]) == ("plane", "part-of", False)
    assert match["scale"] == pytest.approx(4, rel=1e-3)
    assert match["coverage"]["query"] == 1 and 0.1 < match["coverage"]["result"] <= 0.55
    back = [sum(a * b for a, b in zip(match["transform"][row:row + 4], (*query[0][0], 1))) for row in (0, 4, 8)]
    assert back == pytest.approx(wing[0][0], abs=match["tolerance"])


def test_a_stored_shape_finds_its_copy_and_then_its_fragment(collection):
    filled(collection, "plane", "plane-fragment", "chair").put("again", sample("plane.stl"))
    results = collection.similar("plane", mode="part")
    assert list(relations(results).items()) == [("again", "identical"), ("plane-fragment", "contains")]


def test_a_file_too_large_for_a_working_mesh_is_identical_to_itself(collection):
    def point(i, j):
        return (i, j, 9 * math.sin(i / 17) * math.cos(j * j / 3000))

    squares = [[point(i, j), point(i + 1, j), point(i + 1, j + 1), point(i, j + 1)]
               for i in range(260) for j in range(200)]
    large = stl([corners for a, b, c, d in squares for corners in ((a, b, c), (a, c, d))])
    filled(collection).put("large", large)
    assert relations(collection.search(large, mode="part")) == {"large": "identical"}


@pytest.mark.parametrize("pieces, spread", [(3000, 200), (2, 5000)])
def test_a_moved_copy_of_scattered_pieces_is_found(collection, pieces, spread):
    uniform = random.Random(1).uniform
    tips = [(0, 0, 0), (1, 0, 0), (0, 2, 0), (0, 0, 3)]
    places = [[uniform(0, spread) for _ in range(3)] for _ in range(pieces)]
    scattered = [[[a + b for a, b in zip(place, tips[tip])] for tip in face]
                 for place in places for face in ((0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3))]
    filled(collection, "chair").put("scattered", stl(scattered), {"n": 1})
    moved = stl([[(0.6 * x - 0.8 * y + 70, 0.8 * x + 0.6 * y, z) for x, y, z in corners] for corners in scattered])
    assert relations(collection.search(moved, mode="part")) == {"scattered": "copy"}
    assert collection.search(moved, mode="part", filter='metadata.kind = "chair"') == []


def test_a_print_plate_contains_each_of_its_six_parts(collection):
    names = ["bracket", "chair", "gear-16", "gear-22", "plane", "vase"]
    filled(collection, *names).put("other", sample("vase-tall.ply"))
    plate = [each for i, name in enumerate(names)
             for each in triangles_of(f"{name}.stl", lambda x, y, z: (x + 1000 * i, y, z))]
    assert relations(collection.search(stl(plate), mode="part")) == dict.fromkeys(names, "contains")


def test_an_unrelated_query_finds_nothing(collection):
    assert filled(collection).search(sample("vase.stl"), mode="part") == []
    assert filled(collection, "chair", "gear-16").search(sample("vase.stl"), mode="part") == []


def test_every_holder_is_reached_and_a_filter_applies_before_the_cut(collection):
    filled(collection)
    for n in range(25):
        collection.put(f"p{n}", sample("plane.stl"), {"n": n})
    query = sample("plane-fragment.stl")
    found = collection.search(query, mode="part", limit=100)
    assert relations(found) == {f"p{n}": "part-of" for n in range(25)}
    assert [result["score"] for result in found] == sorted((result["score"] for result in found), reverse=True)
    assert collection.search(query, mode="part", limit=3) == found[:3]
    assert list(relations(collection.search(query, mode="part", limit=1, filter="metadata.n = 24"))) == ["p24"]


def test_the_inverted_file_follows_the_database_whatever_becomes_of_it(start, procedural):
    server = start()
    folder = server.data / "postings"

    def segments():
        return {path.name: path.stat().st_ino for path in folder.iterdir()}

    collection = filled(server.collection(), "plane")
    for n, path in enumerate(procedural[:SEGMENT - 1]):
        collection.put(f"s{n}", path.read_bytes())
    written = until(segments)
    server.restart(signal.SIGKILL)
    assert source_of_fragment(server.collection()) == ["plane"]
    assert segments() == written, "it is loaded, not built again"

    server.stop()
    [damaged] = folder.iterdir()
    damaged.write_bytes(damaged.read_bytes()[:-1])
    shutil.copy(damaged, folder / "999-0-5-1")
    database = (server.data / "shapeseek.db").read_bytes()
    files = shutil.copytree(server.data / "files", server.data.parent / "files")
    server.start()
    collection = server.collection()
    assert source_of_fragment(collection) == ["plane"]
    until(lambda: segments().keys() == written.keys())

    collection.put("plane", sample("vase.stl"))
    assert "plane" not in source_of_fragment(collection)
    for n in range(SEGMENT // 2):
        collection.call("DELETE", f"/shapes/s{n}")
    [name] = until(lambda: len(now := segments()) == 1 and now.keys() - written.keys())
    assert (folder / name).stat().st_size < SEGMENT / 2 * 14_000
    kept = procedural[SEGMENT - 2].read_bytes()
    assert relations(collection.search(kept, mode="part", limit=1)) == {f"s{SEGMENT - 2}": "identical"}

    server.stop()
    (server.data / "shapeseek.db").write_bytes(database)
    shutil.copytree(files, server.data / "files", dirs_exist_ok=True)
    server.start()
    assert source_of_fragment(server.collection()) == ["plane"], "an older database has shapes that were merged away"
