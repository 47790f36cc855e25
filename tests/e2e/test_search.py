"""Ranking, training and a collection's settings."""

import math
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import PATIENCE, SAMPLES, error_of
from meshes import box, sample, stl

METHODS = ["auto", "spectral", "spectral-standard", "spectral-spatial", "harmonic", "harmonic-abs", "views",
           "intrinsic"]


def found(results):
    return [result["id"] for result in results]


@pytest.fixture(scope="module")
def samples(server):
    collection = server.collection("samples")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda path: collection.put(path.name, path.read_bytes()), sorted(SAMPLES.glob("[!.]*"))))
    return collection


@pytest.mark.parametrize("method", METHODS)
def test_every_method_ranks_all_shapes_with_the_query_first(samples, method):
    results = samples.search(sample("vase.stl"), method=method, limit=1000)
    assert sorted(found(results)) == sorted(samples.ids())
    assert results[0]["id"] == "vase.stl" and results[0]["similarity"] == pytest.approx(1, abs=1e-3)
    scores = [result["score"] for result in results]
    assert scores == sorted(scores, reverse=True) and 0 <= scores[-1] and scores[0] <= 1
    assert samples.search(sample("vase.stl"), method=method, limit=3) == results[:3]


def test_the_very_file_comes_before_its_copies_and_distinct_takes_equal_numbers_for_one(collection):
    boxes = {"turned": box(3, 1, 2), "larger": box(2, 4, 6), "mirrored": box(-1, 2, 3), "same": box(1, 2, 3)}
    for (shape, content), number in zip(boxes.items(), [5, 5.0, 5.5, 5]):
        collection.put(shape, content, {"n": number})
    for shape, content in boxes.items():
        assert found(collection.search(content, limit=1)) == [shape]
    assert found(collection.search(box(), distinct="metadata.n")) == ["same", "mirrored"]


def test_a_stored_query_is_left_out_and_finds_its_kind(samples):
    assert set(found(samples.similar("chair.stl", limit=2))) == {"chair-arms.stl", "chair-spindles.stl"}
    assert len(samples.similar("chair.stl", limit=1000)) == len(samples.ids()) - 1


def test_similarity_depends_on_the_two_shapes_alone(samples):
    among_all = {result["id"]: result["similarity"] for result in samples.similar("gear-16.stl", limit=1000)}
    [alone] = samples.similar("gear-22.stl", filter="id = gear-16.stl")
    assert alone["similarity"] == pytest.approx(among_all["gear-22.stl"], abs=1e-5)


def test_a_filtered_search_is_that_of_a_collection_of_those_shapes_alone(samples, collection):
    kept = samples.ids(filter="name STARTS WITH plane OR name STARTS WITH gear")
    for shape in kept:
        collection.put(shape, sample(shape))
    assert samples.search(sample("chair.stl"), filter=f"id IN {kept}") == collection.search(sample("chair.stl"))


def test_a_query_is_not_stored_and_may_be_put_or_a_form(samples):
    before = samples.ids()
    assert samples.call("PUT", "/search", box())["results"] == samples.search(None, files={"f": ("q.stl", box())})
    assert samples.ids() == before


def test_signatures_are_shown_for_each_method(samples):
    assert set(samples.get("/shapes/vase.stl/signatures")) == {"spectral", "harmonic", "views", "intrinsic"}


def test_a_mistaken_search_names_the_choices(samples):
    assert "harmonic-abs" in error_of(samples.send("POST", "/search", box(), method="best"), 400)["message"]
    assert error_of(samples.send("POST", "/search", box(), limit=1001), 400)["code"] == "invalid_parameter"
    assert error_of(samples.send("POST", "/search", b"just some words"), 415)["code"] == "not_a_mesh"


def test_an_empty_collection_finds_nothing(quick):
    assert quick.search(box()) == []


def test_what_a_collection_leaves_out_is_refused_and_can_be_added_later(quick, collection):
    quick.put("chair", sample("chair.stl"))
    quick.put("gear", sample("gear-16.stl"))
    assert list(quick.get("/shapes/gear/signatures")) == ["harmonic"]
    for parameters in ({"method": "views"}, {"mode": "copy"}, {"mode": "part"}):
        reply = quick.send("GET", "/shapes/gear/similar", **parameters)
        assert error_of(reply, 409)["code"] == "disabled_in_collection"
    assert error_of(quick.send("PUT", "/shapes/new", box(), check="copy"), 409)["code"] == "disabled_in_collection"
    assert quick.ids() == ["chair", "gear"]
    quick.configure(methods=None, modes=None)
    assert found(quick.search(sample("gear-22.stl"), method="views")) == ["gear", "chair"]
    for mode in ("similar", "copy", "part"):
        assert found(quick.search(sample("chair.stl"), mode=mode))[0] == "chair"


@pytest.mark.parametrize("settings, hint", [
    ({"original": "keep"}, "originals"), ({"originals": "drop"}, "discard"), ({"methods": []}, "list"),
    ({"spectral": {"seeds": 1.5}}, "whole number"), ({"spectral": {"sead": 1}}, "seeds"), ({"harmonic": 3}, "object")])
def test_a_mistaken_setting_is_named_and_makes_no_collection(collection, settings, hint):
    assert hint in error_of(collection.send("PUT", json=settings), 400)["message"]
    assert collection.send("GET").status_code == 404


def test_a_collection_can_be_put_back_as_it_was_got(quick):
    shown = quick.get()
    assert quick.call("PUT", json=shown) == shown


def test_training_needs_a_hundred_shapes(quick):
    assert error_of(quick.send("POST", "/train"), 409)["code"] == "too_few_shapes"


def test_training_swaps_in_a_vocabulary_while_searches_and_uploads_go_on(quick, server, procedural):
    quick.configure(harmonic={"points": 50})
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda path: quick.put(path.stem, path.read_bytes()), procedural))
    first = procedural[0]
    before = quick.get(f"/shapes/{first.stem}/signatures")
    task, added = quick.send("POST", "/train", wait=0).json(), 0
    while server.get(f"/v1/tasks/{task['id']}", wait=0.5)["status"] in ("queued", "running"):
        quick.put(f"copy{added}", first.read_bytes())
        added += 1
        assert quick.similar(first.stem)[0]["similarity"] == pytest.approx(1, abs=1e-4)
    assert server.finish(task)["result"]["vocabulary"] == quick.get()["vocabulary"] == "collection"
    after = quick.get(f"/shapes/{first.stem}/signatures")
    assert after != before
    assert all(quick.get(f"/shapes/copy{n}/signatures") == after for n in range(added))

    canceled = quick.send("POST", "/train", wait=0).json()
    assert server.call("DELETE", f"/v1/tasks/{canceled['id']}")["status"] == "canceled"
    assert quick.configure(originals="keep")["pending"] == 0  # which waits for its turn
    assert quick.get(f"/shapes/{first.stem}/signatures") == after


def test_a_setting_that_needs_other_words_learns_them_from_procedural_shapes(quick):
    quick.put("gear", sample("gear-16.stl"))
    before = quick.get("/shapes/gear/signatures")
    shown = quick.call("PUT", json={"harmonic": {"words": 8, "points": 50}}, wait=PATIENCE)
    assert (shown["vocabulary"], shown["settings"]["harmonic"]["words"]) == ("procedural", 8)
    assert quick.search(sample("gear-16.stl"))[0]["similarity"] == pytest.approx(1, abs=1e-4)
    assert quick.configure(harmonic=None)["vocabulary"] == "built-in"
    assert quick.get("/shapes/gear/signatures") == before


def test_a_file_that_helpers_describe_together_gets_the_signature_of_its_upload(samples):
    for name in ("chair.stl", "gear-16.stl", "plane.stl"):
        stored = samples.similar(name, method="views", limit=1000)
        assert samples.search(sample(name), method="views", filter=f"id != {name}", limit=1000) == stored


def toothed_wheel(teeth, turn):
    """A closed prism, turned about its own axis and then tilted."""
    def corner(k, z):
        radius, angle = 20 + 1.5 * (k // 2 % 2), turn + math.tau * (k % (4 * teeth)) / (4 * teeth)
        return place(radius * math.cos(angle), radius * math.sin(angle), z)

    def place(x, y, z):
        return x, y * math.cos(turn) - z * math.sin(turn), y * math.sin(turn) + z * math.cos(turn)

    return stl(triangle for k in range(4 * teeth) for triangle in (
        (corner(k, 0), corner(k + 1, 0), corner(k + 1, 6)), (corner(k, 0), corner(k + 1, 6), corner(k, 6)),
        (place(0, 0, 0), corner(k + 1, 0), corner(k, 0)), (place(0, 0, 6), corner(k, 6), corner(k + 1, 6))))


def test_a_turned_copy_comes_before_siblings_that_look_the_same(collection):
    collection.configure(methods=["views"], modes=["similar"])
    for teeth in range(34, 41):
        collection.put(f"{teeth}", toothed_wheel(teeth, 0))
    assert [collection.search(toothed_wheel(teeth, teeth))[0]["id"] for teeth in range(34, 41)] == collection.ids()


def test_of_two_copies_that_arrive_together_the_later_sees_the_earlier(collection):
    names = ["bracket.stl", "bracket-moved.ply"]
    with ThreadPoolExecutor(2) as pool:
        shapes = list(pool.map(lambda name: collection.put(name, sample(name), check="copy,part"), names))
    seen = [[(match["id"], match["match"]["relation"]) for match in shape["matches"]] for shape in shapes]
    assert seen[0] == [(names[1], "copy")] or seen[1] == [(names[0], "copy")]
