"""Thumbnails and previews."""

import json
import struct

import pytest
from harness import error_of
from meshes import box, box_triangles, sample, stl


def png_size(reply):
    assert reply.status_code == 200, reply.text
    assert reply.headers["Content-Type"] == "image/png" and reply.content.startswith(b"\x89PNG\r\n\x1a\n")
    return struct.unpack(">II", reply.content[16:24])


def glb_points(reply):
    assert reply.status_code == 200, reply.text
    assert reply.headers["Content-Type"] == "model/gltf-binary"
    magic, version, size, json_size = struct.unpack_from("<4sIII", reply.content)
    assert (magic, version, size) == (b"glTF", 2, len(reply.content))
    document = json.loads(reply.content[20:20 + json_size])
    points = struct.iter_unpack("<3f", reply.content[28 + json_size:][:document["bufferViews"][0]["byteLength"]])
    return {tuple(a + b for a, b in zip(point, document["nodes"][0]["translation"])) for point in points}


def test_pictures_need_no_original(collection):
    collection.configure(methods=["harmonic"], modes=["similar"], originals="discard")
    far = [[(x + 5000, y, z - 70) for x, y, z in triangle] for triangle in box_triangles()]
    collection.put("far", stl(far))
    assert png_size(collection.send("GET", "/shapes/far/thumbnail.png")) == (256, 256)
    assert glb_points(collection.send("GET", "/shapes/far/preview.glb")) == {p for face in far for p in face}


def test_a_thumbnail_has_the_size_that_is_asked_for(quick):
    quick.put("a", box())
    for size in 64, 200, 1024:
        assert png_size(quick.send("GET", "/shapes/a/thumbnail.png", size=size)) == (size, size)
    for size in 56, 100, 1032, "large":
        assert "size" in error_of(quick.send("GET", "/shapes/a/thumbnail.png", size=size), 400)["message"]


@pytest.mark.parametrize("picture", ["thumbnail.png", "preview.glb"])
def test_a_picture_is_cached_until_its_shape_is_replaced(quick, picture):
    path = f"/shapes/a/{picture}"
    error_of(quick.send("GET", path), 404)
    quick.put("a", box())
    first = quick.send("GET", path)
    assert first.headers["Cache-Control"] == "private, no-cache"
    assert quick.send("GET", path, v="1").headers["Cache-Control"] == "private, max-age=31536000, immutable"
    known = {"If-None-Match": first.headers["ETag"]}
    assert quick.send("GET", path, headers=known).status_code == 304
    quick.put("a", box(3, 3, 1))
    second = quick.send("GET", path, headers=known)
    assert second.status_code == 200 and second.content != first.content


@pytest.mark.parametrize("picture", ["thumbnail.png", "preview.glb"])
def test_a_file_that_is_not_stored_gets_the_same_picture(server, quick, picture):
    quick.put("vase", sample("vase-tall.ply"))
    stored = quick.send("GET", f"/shapes/vase/{picture}")
    assert server.send("POST", f"/v1/{picture}", sample("vase-tall.ply")).content == stored.content
    assert error_of(server.send("POST", f"/v1/{picture}", box()[:200]), 422)["code"] == "mesh_truncated"


def test_a_preview_takes_units(server):
    assert max(glb_points(server.send("POST", "/v1/preview.glb", box(), units="cm"))) == (10, 20, 30)


def test_a_key_without_geometry_sees_thumbnails_but_no_previews(start):
    server = start(key="an-admin-key-for-this-test")
    server.collection().configure(methods=["harmonic"], modes=["similar"])
    server.collection().put("a", box())
    key = server.call("POST", "/v1/keys", json={"name": "shop", "role": "search", "geometry": False})["key"]
    assert png_size(server.collection(key=key).send("GET", "/shapes/a/thumbnail.png"))
    assert "geometry" in error_of(server.collection(key=key).send("GET", "/shapes/a/preview.glb"), 403)["message"]
