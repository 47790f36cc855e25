"""Storing, reading, changing and removing shapes."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import PATIENCE, error_of, until
from meshes import box, box_triangles, stl, zipped


def test_an_upload_makes_the_collection_and_is_measured(collection):
    reply = collection.send("PUT", "/shapes/brick", box(1, 2, 3), wait=PATIENCE)
    assert reply.status_code == 201
    shape = collection.get("/shapes/brick")
    assert shape.pop("created_at").endswith("Z")
    assert shape.pop("extent") == pytest.approx([3, 2, 1], rel=1e-3)
    assert shape == {"id": "brick", "name": "brick", "format": "stl", "bytes": 684, "vertices": 8, "triangles": 12,
                     "sha256": hashlib.sha256(box()).hexdigest(), "area": 22, "volume": 6, "size": [1, 2, 3],
                     "metadata": {}}
    assert collection.get()["shapes"] == 1


def test_an_open_surface_has_no_volume(quick):
    assert quick.put("lid", stl(box_triangles()[:-2]))["volume"] is None


@pytest.mark.parametrize("unit, mm", [("mm", 1), ("cm", 10), ("m", 1000), ("in", 25.4)])
def test_units_scale_the_measures(quick, unit, mm):
    shape = quick.put("a", box(), units=unit)
    assert shape["size"] == pytest.approx([mm, 2 * mm, 3 * mm])
    assert (shape["area"], shape["volume"]) == pytest.approx((22 * mm**2, 6 * mm**3))


def test_replacing_answers_200_and_keeps_the_name_and_metadata(quick):
    first = quick.put("a", box(), {"owner": "ada"}, name="First")
    reply = quick.send("PUT", "/shapes/a", box(2, 2, 3), wait=PATIENCE)
    assert reply.status_code == 200
    shape = quick.get("/shapes/a")
    assert (shape["name"], shape["metadata"], shape["volume"]) == ("First", {"owner": "ada"}, 12)
    assert shape["created_at"] == first["created_at"]
    assert quick.get()["shapes"] == 1


def test_a_failed_put_names_the_cause_and_keeps_the_old_shape(quick):
    quick.put("a", box())
    assert error_of(quick.send("PUT", "/shapes/a", box(5, 5, 5)[:400]), 422)["code"] == "mesh_truncated"
    assert error_of(quick.send("PUT", "/shapes/a", b""), 422)["code"] == "mesh_empty"
    assert quick.get("/shapes/a")["volume"] == 6


@pytest.mark.parametrize("content_type", [None, "application/x-www-form-urlencoded", "application/json",
                                          "multipart/form-data", "multipart/form-data; boundary=x"])
def test_a_raw_body_is_read_whatever_its_content_type(quick, content_type):
    assert quick.put("a", box(), headers={"Content-Type": content_type})["volume"] == 6


def test_a_body_may_come_in_chunks_or_as_a_form(quick):
    assert quick.put("a", iter([box()[:100], box()[100:]]))["volume"] == 6
    shape = quick.call("PUT", "/shapes/b", {"metadata": '{"n": 1}'}, files={"file": ("Zahnräder.stl", box())})
    assert (shape["name"], shape["metadata"], shape["bytes"]) == ("Zahnräder.stl", {"n": 1}, 684)


def test_a_file_input_with_nothing_chosen_is_no_file(quick):
    files = [("before", ("", b"")), ("file", ("a.stl", box())), ("after", ("", b""))]
    assert quick.put("a", None, files=files)["name"] == "a.stl"


def test_json_may_come_as_windows_saves_it(quick):
    def send(encoding):
        text = '{\r\n"name": "Zoë"}\r\n'.encode(encoding)
        return (quick.send("PUT", "/shapes/a", files={"file": box(), "metadata": ("a.json", text)}, wait=PATIENCE),
                quick.send("PATCH", "/shapes/a", text, wait=PATIENCE))

    shape = send("utf-8-sig")[1].json()
    assert (shape["name"], shape["metadata"]) == ("Zoë", {"name": "Zoë"})
    assert all("UTF-16" in error_of(reply, 400)["message"] for reply in send("utf-16"))
    assert all("UTF-8" in error_of(reply, 400)["message"] for reply in send("cp1252"))


def test_a_body_that_a_route_would_pass_over_is_refused(quick):
    quick.put("a", box())
    for verb, path in [("DELETE", ""), ("GET", "/shapes/a/similar"), ("POST", "/train")]:
        assert "takes no body" in error_of(quick.send(verb, path, json={"filter": "id = b"}), 400)["message"]
    assert quick.call("DELETE", "/shapes/a", json={})["deleted"]


def put_form(collection, names='name="f"; filename="a.stl"', boundary="edge", end=b"\r\n--edge--\r\n"):
    body = f"--edge\r\nContent-Disposition: form-data; {names}\r\n\r\n".encode() + box() + end
    return collection.send("PUT", "/shapes/a", body, wait=PATIENCE,
                           headers={"Content-Type": f"multipart/form-data; boundary={boundary}"})


@pytest.mark.parametrize("form, hint", [({"end": b""}, "cut off"), ({"names": "name=f; filename=a.stl"}, "in quotes"),
                                        ({"boundary": "edge; charset=UTF-8"}, "must come last")])
def test_a_form_that_cannot_be_read_names_the_cause_and_stores_nothing(quick, form, hint):
    assert hint in error_of(put_form(quick, **form), 400)["message"]
    assert quick.ids() == []


def test_a_file_in_a_form_keeps_the_inch_mark_of_its_name(quick):
    assert put_form(quick, 'name="f"; filename="3%22 pipe, 5%25.stl"').json()["name"] == '3" pipe, 5%25.stl'


def test_the_file_comes_back_byte_for_byte_under_a_harmless_name(quick):
    quick.put("a", box(), name='dir/é"\r\nX-Evil: 1.stl')
    reply = quick.send("GET", "/shapes/a/file")
    assert reply.content == box() and "X-Evil" not in reply.headers
    assert reply.headers["Content-Disposition"].endswith("filename*=UTF-8''%C3%A9%22%0D%0AX-Evil%3A%201.stl")


def test_a_file_is_unchanged_until_it_is_replaced(quick):
    def statuses(*tags):
        return [quick.send("GET", "/shapes/a/file", headers={"If-None-Match": tag}).status_code for tag in tags]

    tag = f'"{quick.put("a", box())["sha256"]}"'
    assert statuses(tag, f'"other", W/{tag}', "*", '"other"') == [304, 304, 304, 200]
    quick.put("a", box(2))
    assert statuses(tag) == [200]


@pytest.mark.parametrize("bad", [".hidden", "a%2Fb", "a%00b", "a%20b", "é", "x" * 201])
def test_an_id_that_a_proxy_could_change_is_refused(quick, bad):
    assert error_of(quick.send("PUT", f"/shapes/{bad}", box()), 400)["code"] == "invalid_id"


def test_mistaken_requests_say_what_is_wrong(quick, server):
    assert "limit" in error_of(quick.send("GET", "/shapes", limt=3), 400)["message"]
    assert error_of(quick.send("GET", "/shapes", limit=0), 400)["code"] == "invalid_parameter"
    assert error_of(quick.send("GET", "/shapes?limit=1&limit=2"), 400)["code"] == "invalid_parameter"
    assert error_of(quick.send("PUT", "/shapes/a?name=%FF", box()), 400)["code"] == "invalid_parameter"
    assert error_of(quick.send("GET", "/shapes/none"), 404)["code"] == "shape_not_found"
    assert error_of(server.collection("none").send("GET"), 404)["code"] == "collection_not_found"
    assert error_of(server.send("GET", "/v2"), 404)["code"] == "route_not_found"
    assert quick.send("POST", "/shapes/a").headers["Allow"] == "PUT, GET, PATCH, DELETE"


def test_patch_renames_and_merges_metadata(quick):
    quick.put("a", box(), {"owner": "ada", "tags": ["x"], "old": 1})
    shape = quick.call("PATCH", "/shapes/a", json={"name": "<b>new</b>", "metadata": {"old": None, "n": 2}})
    assert (shape["name"], shape["metadata"]) == ("<b>new</b>", {"owner": "ada", "tags": ["x"], "n": 2})
    assert quick.get("/shapes/a") == shape
    assert quick.call("PATCH", "/shapes/a", json={"metadata": None})["metadata"] == {}
    assert error_of(quick.send("PATCH", "/shapes/a", json={"area": 1}), 400)["code"] == "unknown_parameter"
    assert "line 1" in error_of(quick.send("PATCH", "/shapes/a", b"{name"), 400)["message"]


def test_metadata_comes_back_exactly(quick):
    metadata = {"big": 2**62 + 1, "tenth": 0.1, "long": 0.1 + 0.2, "one": 1.0, "text": '1.10000000000000001"1.50'}
    quick.put("a", box(), metadata)
    reply = quick.send("GET", "/shapes/a")
    assert reply.json()["metadata"] == metadata and '"tenth":0.1,' in reply.text


@pytest.mark.parametrize("metadata", ["[1]", "{", json.dumps({"a": "x" * 70000}), '{"a":' * 30 + "1" + "}" * 30,
                                      json.dumps({"k" * 500: [0] * 1000})],
                         ids=["array", "broken", "large", "deep", "repeated"])
def test_unfit_metadata_is_refused(quick, metadata):
    assert "metadata" in error_of(quick.send("PUT", "/shapes/a", box(), metadata=metadata), 400)["message"]


def test_names_and_metadata_may_reach_their_limits_and_no_further(quick):
    def status(**changes):
        return quick.send("PATCH", "/shapes/a", json=changes, wait=PATIENCE).status_code

    quick.put("a", box())
    for member in ("name", "source"):
        assert [status(**{member: "é" * 2048 + more}) for more in ("", "x")] == [200, 400]
    tenths = {"a": [0.1] * 5000, "b": ""}
    room = 65536 - len(json.dumps(tenths, separators=",:"))
    assert [status(metadata=tenths | {"b": "x" * size}) for size in (room, room + 1)] == [200, 400]
    assert status(metadata=None) == 200
    assert [status(metadata=json.loads('{"a":' * levels + "1" + "}" * levels)) for levels in (16, 17)] == [200, 400]


def test_the_cursor_walks_every_shape_once_even_past_a_deleted_one(quick):
    for n in range(7):
        quick.put(f"s{n}", box(n + 1))
    page = quick.get("/shapes", limit=3)
    seen = [shape["id"] for shape in page["shapes"]]
    quick.call("DELETE", f"/shapes/{seen[-1]}")
    while page["next"]:
        page = quick.get("/shapes", limit=3, cursor=page["next"])
        seen += [shape["id"] for shape in page["shapes"]]
    assert seen == [f"s{n}" for n in range(7)] and page["total"] == 6


def test_writes_to_one_id_take_effect_in_the_order_accepted(quick, server):
    replies = [quick.send("PUT", "/shapes/a", box(n), wait=0) for n in range(1, 6)]
    replies.append(quick.send("DELETE", "/shapes/a", wait=0))
    replies.append(quick.send("PUT", "/shapes/a", box(9), wait=0))
    last = quick.call("PATCH", "/shapes/a", json={"name": "last"}, wait=PATIENCE)
    assert (last["name"], last["volume"]) == ("last", 54)
    assert {server.finish(reply.json())["status"] for reply in replies if reply.status_code == 202} == {"succeeded"}


def test_many_uploads_at_once_are_all_stored(quick):
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda n: quick.put(f"s{n}", box(n % 5 + 1)), range(24)))
    assert len(quick.similar("s0", limit=100)) == 23


def test_post_gives_an_outcome_for_each_file_and_a_retry_adds_nothing(quick):
    files = [("f", ("a.stl", box(1))), ("f", ("a.stl", box(2))), ("f", ("cut.stl", box()[:300])),
             ("f", ("empty.stl", b"")), ("f", ("set.zip", zipped({"b.stl": 3, "notes.txt": b"print slowly"})))]
    first = quick.send("POST", "/shapes", files=files, metadata='{"lot": 7}', wait=PATIENCE)
    assert first.status_code == 201
    assert [(file["name"], file["status"]) for file in first.json()["files"]] == [
        ("a.stl", "added"), ("a.stl", "added"), ("cut.stl", "failed"), ("empty.stl", "failed"),
        ("set.zip/b.stl", "added"), ("set.zip/notes.txt", "skipped")]
    again = quick.call("POST", "/shapes", files=files, wait=PATIENCE)
    assert (again["added"], again["present"]) == (0, 3)
    assert len(quick.ids(filter="metadata.lot = 7")) == quick.get()["shapes"] == 3
    assert quick.send("GET", f"/shapes/{again['files'][4]['id']}/file").content == box(3)


def test_a_series_follows_one_archive_and_takes_no_second_file(quick):
    def post(*files):
        return quick.send("POST", "/shapes", files=[("f", file) for file in files], series="kit", source="nas",
                          wait=PATIENCE)

    post(("v1.zip", zipped({"lid.stl": 1, "base.stl": 2})))
    post(("v2.zip", zipped({"base.stl": 3, "lid.stl": 1})))
    assert "series is for one file" in error_of(post(("a.stl", box(4)), ("b.stl", box(5))), 400)["message"]
    assert [(shape["name"], shape["volume"]) for shape in quick.get("/shapes")["shapes"]] == [
        ("v1.zip/lid.stl", 6), ("v2.zip/base.stl", 18)]


def test_a_lone_broken_file_fails_a_post(quick):
    reply = quick.send("POST", "/shapes", files={"f": ("cut.stl", box()[:300])})
    assert error_of(reply, 422)["code"] == "mesh_truncated"


def stored_files(server):
    return {path.name for path in server.data.glob("files/*/*")}


def test_a_file_is_kept_once_and_goes_with_its_last_shape(start):
    server = start()
    one, two = server.collection("one"), server.collection("two")
    sha256 = one.put("a", box())["sha256"]
    two.put("b", box())
    assert len(stored_files(server)) == 2  # the upload and its working mesh
    one.call("DELETE", "/shapes/a")
    one.send("PUT", "/shapes/broken", box(7)[:300])
    until(lambda: len(stored_files(server)) == 2)
    assert sha256 in stored_files(server) and two.send("GET", "/shapes/b/file").content == box()
    two.call("DELETE")
    until(lambda: not stored_files(server))
    assert [each["name"] for each in server.get("/v1/collections")["collections"]] == ["one"]


def test_discarded_originals_leave_the_disk_and_are_still_found(quick, server):
    quick.configure(originals="discard")
    content = box(1, 2, 3.25)
    sha256 = quick.put("a", content)["sha256"]
    until(lambda: sha256 not in stored_files(server))
    assert error_of(quick.send("GET", "/shapes/a/file"), 404)["code"] == "file_not_kept"
    assert quick.search(content)[0]["id"] == "a"


def test_a_mistyped_field_of_a_form_is_an_error(quick):
    reply = quick.send("POST", "/shapes", {"metdata": "{}"}, files={"f": ("a.stl", box())})
    assert error_of(reply, 400)["code"] == "unknown_parameter"


def test_deleting_by_filter_takes_its_turn_among_the_writes(quick, server):
    for n in range(6):
        quick.send("PUT", f"/shapes/before{n}", box(n + 1), wait=0)
    deletion = quick.send("DELETE", "/shapes", filter="format = stl", wait=0).json()
    quick.put("after", box())
    assert (server.finish(deletion)["result"] if "status" in deletion else deletion) == {"deleted": 6}
    assert quick.ids() == ["after"]
