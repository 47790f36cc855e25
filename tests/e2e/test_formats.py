import base64
import gzip
import io
import json
import os
import shutil
import struct
import subprocess
import tarfile
import zlib

import pytest
from harness import PATIENCE, ROOT, error_of
from meshes import box, box_triangles, zipped

DATA = ROOT / "tests" / "data"
LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"
MEGABYTE = 1 << 20

# A block, and a pin placed four times: as one file, as a file for each product, and as IGES.
ASSEMBLY = """
pload MODELING XDE OCAF
box block 10 20 30
pcylinder pin 3 10
XNewDoc D
SetName D [XAddShape D block 0] "block ü"
SetName D [XAddShape D pin 0] pin
set whole [XNewShape D]
XAddComponent D $whole block
for {set i 0} {$i < 4} {incr i} {
    copy pin copy$i
    trotate copy$i 0 0 0 1 0 0 [expr {-90 * ($i % 2)}]
    ttranslate copy$i [expr {20 + 10 * $i}] 3 3
    XAddComponent D $whole copy$i
}
XUpdateAssemblies D
WriteStep D assembly.step
WriteIges D assembly.iges
WriteStep D split.step a part-
param write.step.unit INCH
WriteStep D inches.step
"""


@pytest.fixture(scope="module")
def cad(tmp_path_factory):
    if not shutil.which("occt-draw"):
        pytest.skip("occt-draw is not installed")
    folder = tmp_path_factory.mktemp("cad")
    (folder / "make.tcl").write_text(ASSEMBLY.replace("ü", "\\u00fc"))
    subprocess.run(["occt-draw", "-b", "-f", "make.tcl"], cwd=folder, check=True, capture_output=True)
    return folder


def tarred(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:xz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname, content = tarfile.SYMTYPE, content, b""
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def rarred(name, content):
    """RAR 4, stored."""
    def block(kind, flags, body):
        header = struct.pack("<BHH", kind, flags, 7 + len(body)) + body
        return struct.pack("<H", zlib.crc32(header) & 0xFFFF) + header

    size = len(content)
    about = struct.pack("<IIBIIBBHI", size, size, 3, zlib.crc32(content), 0, 20, 0x30, len(name), 0o100644) + name
    return b"Rar!\x1a\x07\0" + block(0x73, 0, bytes(6)) + block(0x74, 0x8000, about) + content + block(0x7B, 0, b"")


def outcomes(collection, name, content):
    files = collection.call("POST", "/shapes", files={"file": (name, content)}, wait=300)["files"]
    return {each["name"]: each for each in files}


def test_each_file_of_nested_archives_has_its_outcome(quick):
    inner = tarred({"lid.stl.gz": gzip.compress(box(2, 3, 4)), "old.rar": rarred(b"foot.stl", box(3, 4, 5))})
    files = {"Würfel.stl": box(), "photo.jpg": b"\xff\xd8\xff\xe0", "README.txt": b"Print it.", "more.tar.xz": inner,
             "lfs.stl": LFS_POINTER, "plate.3mf": (DATA / "reader-cases" / "3mf-plain.3mf").read_bytes()}
    found = outcomes(quick, "kit.zip", zipped(files))
    assert {name: each["status"] for name, each in found.items()} == {
        "kit.zip/Würfel.stl": "added", "kit.zip/photo.jpg": "skipped", "kit.zip/README.txt": "skipped",
        "kit.zip/more.tar.xz/lid.stl.gz": "added", "kit.zip/more.tar.xz/old.rar/foot.stl": "added",
        "kit.zip/lfs.stl": "failed", "kit.zip/plate.3mf": "added"}
    assert "LFS" in found["kit.zip/lfs.stl"]["error"]["message"]
    assert sorted(shape["volume"] for shape in quick.get("/shapes")["shapes"]) == [6, 6, 24, 60]
    assert "POST" in error_of(quick.send("PUT", "/shapes/kit", zipped(files)), 415)["message"]


@pytest.mark.parametrize("name", ["text.fbx", "inches.dae", "draco.glb", "meshopt.glb", "modifier-object.3mf"])
def test_the_libraries_work_in_a_confined_helper(quick, name):
    reply = quick.send("PUT", "/shapes/a", (DATA / "formats" / name).read_bytes(), wait=300)
    if "install libassimp" in reply.text:
        pytest.skip("built without assimp")
    assert reply.json()["size"] == pytest.approx([6, 2, 3], rel=1e-4)


def test_a_bomb_is_refused_however_it_is_wrapped(start):
    collection = start("--memory", "2GB").collection()
    spaces = b" " * (200 * MEGABYTE)
    bomb = zipped({"3D/3dmodel.model": spaces})
    for body in (bomb, gzip.compress(spaces[:10 * MEGABYTE]) * 1000):
        assert "zip bomb" in error_of(collection.send("PUT", "/shapes/a", body, wait=300), 413)["message"]
    nested = zipped({"a.zip": bomb.replace(b"3D/3dmodel.model", b"just/a/model.stl")})
    reply = collection.send("POST", "/shapes", nested, wait=300)
    assert "zip bomb" in reply.text and collection.send("GET", "/shapes/a").status_code == 404


@pytest.mark.parametrize("name, form", [("assembly.step", "step"), ("inches.step", "step"), ("assembly.iges", "iges")])
def test_cad_files_arrive_in_millimetres(quick, cad, name, form):
    shape = quick.put("a", gzip.compress((cad / name).read_bytes()), units="m")
    assert shape["format"] == form and not shape.get("warning")
    assert shape["size"] == pytest.approx([53, 20, 30], rel=1e-4)
    assert shape["area"] == pytest.approx(2200 + 4 * 78 * 3.14159, rel=1e-3)


def test_step_reads_the_same_however_it_was_saved(quick, cad):
    text = (cad / "part-pin.stp").read_bytes()
    resaved = b"\xef\xbb\xbf" + text.lower().replace(b"\n", b"\r\n")
    assert quick.put("a", resaved)["area"] == quick.put("b", text)["area"]
    assert error_of(quick.send("PUT", "/shapes/c", text[:2000], wait=300), 422)["code"] == "mesh_truncated"


def test_a_part_placed_four_times_is_one_shape_that_its_own_file_finds(collection, cad):
    collection.configure(split="parts", methods=["views"], modes=["similar", "copy"])
    collection.put("assembly", (cad / "assembly.step").read_bytes())
    parts = {shape["name"]: shape for shape in collection.get("/shapes")["shapes"] if shape.get("parent") == "assembly"}
    assert {name: shape["count"] for name, shape in parts.items()} == {"block ü": 1, "pin": 4}
    best = collection.search((cad / "part-pin.stp").read_bytes(), mode="copy")[0]
    assert best["id"] == parts["pin"]["id"] and best["match"]["relation"] in ("identical", "copy")


def test_no_file_that_an_upload_names_is_read(quick, cad, tmp_path):
    """Each upload names a good file of the test's own. Had it been read, there would be a shape."""
    text = (cad / "split.step").read_bytes().replace(b"'part-pin.stp'", f"'{cad}/part-pin.stp'".encode())
    error = error_of(quick.send("PUT", "/shapes/a", text, wait=300), 422)
    assert error["code"] == "mesh_needs_other_files" and f"{cad}/part-pin" in error["message"]

    (tmp_path / "box.bin").write_bytes(struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0))
    gltf = {"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "count": 3, "componentType": 5126, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": str(tmp_path / "box.bin")}]}
    assert error_of(quick.send("PUT", "/shapes/a", json.dumps(gltf)), 422)["code"] == "mesh_needs_other_files"

    (tmp_path / "box.stl").write_bytes(box())
    escape = f"../../../../../../../..{tmp_path}/written.stl"
    found = outcomes(quick, "links.tar.xz", tarred({"link.stl": str(tmp_path / "box.stl"), escape: box(2, 2, 2)}))
    assert len(found) == 1 and [shape["volume"] for shape in quick.get("/shapes")["shapes"]] == [8]
    assert sorted(os.listdir(tmp_path)) == ["box.bin", "box.stl"]


def test_parts_take_the_units_and_the_metadata_of_their_file_and_go_with_it(quick):
    points = b"".join(struct.pack("<3f", *point) for triangle in box_triangles() for point in triangle)
    scene = json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"mesh": 0}, {"mesh": 0, "translation": [5, 0, 0]}],
        "meshes": [{"name": "brick", "primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": len(points)}],
        "buffers": [{"byteLength": len(points), "uri": "data:;base64," + base64.b64encode(points).decode()}]})
    quick.configure(split="parts")
    first = quick.put("wall", scene, {"owner": "ada"}, units="cm")
    [part] = quick.get("/shapes", filter="parent = wall AND count = 2 AND metadata.owner = ada")["shapes"]
    assert (first["size"], part["size"], part["name"]) == ([60, 20, 30], [10, 20, 30], "brick")
    assert quick.put("wall", scene, units="m")["parts"] == [part["id"]]
    quick.call("PATCH", "/shapes/wall", json={"metadata": {"owner": "bob"}})
    assert quick.ids(filter="size.0 = 1000 AND metadata.owner = bob") == [part["id"]]
    assert quick.call("DELETE", "/shapes", filter="id = wall", wait=PATIENCE) == {"deleted": 2}
