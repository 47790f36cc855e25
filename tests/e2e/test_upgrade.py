"""What each released format stored still opens, whole.

tests/data/format-N.tar.xz holds a backup that the program of that format wrote, of four of the samples, and in
expected.json what it answered. These files never change: a new format adds one.
"""

import json
import shutil
import tarfile

import pytest
from harness import ROOT, SAMPLES, Server, run, until

ADMIN_KEY = "an-admin-key-for-the-upgraded-folder"


def holds(now, then):
    """Later versions may add members."""
    if isinstance(then, dict):
        return all(name in now and holds(now[name], value) for name, value in then.items())
    return len(now) == len(then) and all(map(holds, now, then)) if isinstance(then, list) else now == then


@pytest.fixture(params=[1])
def upgraded(request, tmp_path):
    with tarfile.open(ROOT / f"tests/data/format-{request.param}.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (tmp_path / member.name).parent.mkdir(parents=True, exist_ok=True)
            with (tmp_path / member.name).open("wb") as file:
                shutil.copyfileobj(archive.extractfile(member), file)
    assert run("restore", tmp_path / "backup", "--data", tmp_path / "data").returncode == 0
    server = Server(tmp_path, key=ADMIN_KEY)
    until(lambda: server.collection("kept").get()["pending"] == 0)
    yield server, json.loads((tmp_path / "expected.json").read_text())
    server.stop()


def test_the_shapes_keys_and_duplicates_of_a_released_format_are_all_there(upgraded):
    server, expected = upgraded
    kept = server.collection("kept")
    assert holds(kept.get("/shapes")["shapes"], expected["shapes"])
    assert expected["groups"] and holds(kept.get("/duplicates")["groups"], expected["groups"])
    assert kept.send("GET", "/shapes/plane.stl/file").content == (SAMPLES / "plane.stl").read_bytes()
    assert server.collection("kept", expected["key"]).ids() == ["bracket.stl", "bracket-moved.ply"]
    assert kept.ids(filter="metadata.tags IS NULL AND format = stl AND bytes < 30000") == ["plane.stl"]

    for method in ("auto", "spectral", "harmonic", "views"):
        best = kept.search((SAMPLES / "plane.stl").read_bytes(), method=method)[0]
        assert best["id"] == "plane.stl" and best["similarity"] > 0.9, method
    assert kept.similar("bracket.stl", mode="copy")[0]["id"] == "bracket-moved.ply"
    assert kept.search((SAMPLES / "plane-fragment.stl").read_bytes(), mode="part")[0]["id"] == "plane.stl"
    assert run("check", "--data", server.data).returncode == 0
