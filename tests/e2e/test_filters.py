"""Filters, `distinct`, `min_similarity` and `size_within`."""

import random
import time
from datetime import datetime, timedelta, timezone

import pytest
from harness import PATIENCE, error_of
from meshes import box, box_triangles, stl

SHAPES = {
    "a": (box(1, 2, 3), "kits/a.stl", {"owner": "ada", "n": 1, "tags": ["red", "big"], "spec": {"fit": 0.2}}),
    "b": (box(2, 2, 3), "kits/B's.stl", {"owner": "bob", "n": 10, "tags": [], "public": True}),
    "c": (box(4, 2, 3), "kit_s/c.stl", {"owner": "ada", "n": "7", "note": None, "big": 2**62 + 1}),
    "d": (stl(box_triangles()[:-2]), "d é.stl", {"owner": "", "big": 2**62}),
}


@pytest.fixture(scope="module")
def library(server):
    collection = server.collection("filters")
    for shape, (content, name, metadata) in SHAPES.items():
        collection.put(shape, content, metadata, name=name)
    return collection


@pytest.mark.parametrize("text, expected", [
    ("metadata.owner = ada", "ac"), ("metadata.owner != ada", "bd"), ("metadata.owner = Ada", ""),
    ("metadata.n = 7", "c"), ("metadata.n = 1.0", "a"), ("metadata.n > 1", "b"), ("metadata.n <= 10", "ab"),
    ("metadata.n = '10'", "b"), ("metadata.n = '1e1'", ""), ("metadata.n = 1e1", "b"), ("metadata.n = 010", ""),
    ("metadata.n 2 TO 10", "b"), ("metadata.owner < b", "acd"), ("metadata.big = 4611686018427387905", "c"),
    ("metadata.tags = red", "a"), ("metadata.tags != red", "bcd"), ("metadata.tags IS EMPTY", "b"),
    ("metadata.owner IS EMPTY", "d"), ("metadata.note IS NULL", "c"), ("metadata.note EXISTS", "c"),
    ("metadata.spec EXISTS", "a"), ("metadata.n NOT EXISTS", "d"), ("metadata.spec.fit < 0.5", "a"),
    ("metadata.public = true", "b"), ("metadata.owner IN [bob, 'ada',]", "abc"), ("id NOT IN [a, b]", "cd"),
    ("id IN []", ""), ("name STARTS WITH 'kits/'", "ab"), ("name starts with kit_", "c"),
    ("name NOT STARTS WITH kit", "d"), ("name = 'kits/B\\'s.stl'", "b"), ('name CONTAINS "b\'S"', "b"),
    ("name CONTAINS é", "d"), ("volume >= 12", "bc"), ("NOT volume >= 12", "ad"), ("volume IS NULL", "d"),
    ("size.0 = 4 OR extent.2 > 1.9 AND id = b", "bc"), ("(size.0 = 4 OR extent.2 > 1.9) AND id = b", "b"),
    ("format = stl AND triangles < 12", "d"), ("created_at > 2020-01-01", "abcd"),
    ("created_at < 2020-01-01T01:00:00+02:00", ""), ("name = \"x' OR 1=1 --\"", ""),
    ("created_at < 2200-01-01", "abcd"), ("created_at > 2200-01-01", ""),
    ("created_at 0001-01-01 TO 9999-01-01", "abcd"),
    ("volume > 12", "c"), ("volume < 12", "a"), ("volume 6 TO 12", "ab"), ("volume IN [6, 24]", "ac"),
    ("volume IS NOT NULL", "abc"), ("volume IS EMPTY", ""), ("volume != 6", "bcd"), ("parent IS NULL", "abcd"),
    ("metadata.format = stl", ""), ("format != stl", ""), ("metadata.owner IS NULL", ""),
    ("metadata.spec.fit < .5", "a"), ("metadata.spec.fit < .1", ""), ("metadata.spec.fit = .2", "a"),
    ("metadata.spec.fit -.5 TO .5", "a"), ("metadata.n > +1", "b"), ("metadata.n < 5.", "a"),
    ("metadata.big < 99999999999999999999", "cd"), ("metadata.n = '+10'", ""), ("metadata.n > 010", "c"),
    ("bytes > 683", "abc"), ("bytes > 684", ""), ("vertices = 8", "abcd"), ("area < 32", "ad"), ("area <= 32", "abd"),
    ("size.1 = 2 AND size.2 = 3 AND extent.0 = 4 AND extent.1 = 3", "c"), ("count = 1", "abcd"),
    (f"volume IN {list(range(7, 200))}", "bc"),
])
def test_a_filter_keeps_what_it_says(library, text, expected):
    assert "".join(library.ids(filter=text)) == expected


@pytest.mark.parametrize("text, place, hint", [
    ("metadata.owner =", 17, "a value"), ("owner = ada", 1, "metadata.NAME"),
    ("name = 'é' AND area > big", 23, "number"),
    ("(id = a", 8, ")"), ("id = a id = b", 8, "AND, OR"), ("name = 'open", 8, "quote"), ("id ~ a", 4, "STARTS WITH"),
    ("created_at > today", 14, "date"), ("id IN [a b]", 10, "comma"), ("triangles STARTS WITH 1", 11, "for text"),
    ("(" * 500 + "id = a", 12, "nesting"),
], ids=lambda value: str(value)[:20])
def test_a_malformed_filter_is_pointed_at(library, text, place, hint):
    error = error_of(library.send("GET", "/shapes", filter=text), 400)
    assert error["code"] == "invalid_filter"
    assert f"at character {place} " in error["message"] and hint in error["message"]


def test_the_largest_filters_work(library):
    assert library.ids(filter=" OR ".join(f"metadata.n = {n}" for n in range(2, 202))) == ["b", "c"]
    assert library.ids(filter=f"metadata.n IN {list(range(2, 2002))}") == ["b", "c"]
    deepest = "metadata.x = 1 OR metadata.n != 1 AND (" * 10 + "metadata.x = 1 OR id != a AND metadata.n NOT IN [7]"
    assert library.search(box(), filter=deepest + ")" * 10)
    library.call("PATCH", "/shapes/b", json={})  # a filter that is known takes another way
    assert library.ids(filter=deepest + ")" * 10) == ["b", "d"]


def test_a_shape_passes_the_figures_that_its_record_shows(quick):
    shape = quick.put("odd", box(10.1, 0.7, 3.3))
    quick.put("other", box())
    assert shape["size"] == [10.1, 0.7, 3.3]
    for field, value in [("size.0", 10.1), ("size.1", 0.7), ("area", shape["area"]), ("volume", shape["volume"]),
                         ("extent.1", shape["extent"][1]), ("created_at", shape["created_at"])]:
        assert quick.ids(filter=f"{field} = {value}") == ["odd"], field
        assert "odd" not in quick.ids(filter=f"{field} < {value} OR {field} > {value}"), field


@pytest.mark.parametrize("sides", [(20, 20, 100), (25.4, 50.8, 76.2), (220, 210, 250)])
def test_the_extent_of_a_box_is_exactly_its_sides(quick, sides):
    assert quick.put("a", box(*sides))["extent"] == sorted(sides, reverse=True)


def test_a_date_divides_the_shapes_alike_in_every_zone_and_form(quick):
    quick.put("early", box())
    time.sleep(0.01)
    now = datetime.now(timezone.utc)
    time.sleep(0.01)
    quick.put("late", box())
    for hours in (0, 5.5, -11):
        date = now.astimezone(timezone(timedelta(hours=hours))).isoformat()
        assert [quick.ids(filter=f"created_at {sign} {date}") for sign in "<>"] == [["early"], ["late"]]
    for form, step in [("%F", timedelta(days=1)), ("%FT%R", timedelta(hours=1)), ("'%F %RZ'", timedelta(hours=1))]:
        before, after = (now - step).strftime(form), (now + step).strftime(form)
        assert quick.ids(filter=f"created_at {before} TO {after}") == ["early", "late"]
        assert quick.ids(filter=f"created_at < {before} OR created_at > {after}") == []


def random_filter(draw, depth=0):
    """Its text, and the same as a function of a shape's number."""
    if depth < 3 and draw.random() < 0.7:
        texts, tests = zip(*(random_filter(draw, depth + 1) for _ in range(draw.randint(2, 3))))
        return draw.choice([(f"({' AND '.join(texts)})", lambda n: all(test(n) for test in tests)),
                            (f"({' OR '.join(texts)})", lambda n: any(test(n) for test in tests)),
                            (f"NOT ({texts[0]})", lambda n: not tests[0](n))])
    k = draw.randrange(70)
    return draw.choice([(f"metadata.n = {k}", lambda n: n == k), (f"metadata.n < {k}", lambda n: n < k),
                        ("metadata.odd EXISTS", lambda n: n % 2), (f"id > s{k:02}", lambda n: n > k),
                        (f"size.0 <= {k + 1.5}", lambda n: n <= k)])


def test_random_filters_keep_what_they_say_among_the_rows_of_another_collection(quick, server):
    other = server.collection("interleaved")
    other.configure(methods=["harmonic"], modes=["similar"])
    for n in range(70):
        quick.put(f"s{n:02}", box(n + 1), {"n": n} | ({"odd": True} if n % 2 else {}))
        if n % 10 == 0:
            other.put(f"s{n:02}", box(), {"n": n + 1, "odd": True})
    draw = random.Random(1)
    for _ in range(150):
        text, passes = random_filter(draw)
        assert quick.ids(filter=text) == [f"s{n:02}" for n in range(70) if passes(n)], text


def test_a_filter_that_was_used_before_follows_every_change(quick):
    draw, owners = random.Random(5), {}
    for _ in range(40):
        shape, owner = f"s{draw.randrange(6)}", draw.randrange(3)
        if shape not in owners or draw.random() < 0.3:
            quick.put(shape, box(), {"owner": owner})
            owners[shape] = owner
        elif draw.random() < 0.7:
            quick.call("PATCH", f"/shapes/{shape}", json={"metadata": {"owner": owner}})
            owners[shape] = owner
        else:
            quick.call("DELETE", f"/shapes/{shape}")
            del owners[shape]
        asked = draw.randrange(3)
        assert set(quick.ids(filter=f"metadata.owner = {asked}")) == {s for s in owners if owners[s] == asked}


def test_deleting_by_filter_removes_those_alone(quick):
    for n in range(4):
        quick.put(f"s{n}", box(), {"n": n})
    assert error_of(quick.send("DELETE", "/shapes", filter=""), 400)["code"] == "invalid_parameter"
    assert quick.call("DELETE", "/shapes", filter="metadata.n >= 2", wait=PATIENCE) == {"deleted": 2}
    assert quick.ids() == ["s0", "s1"]


def found(results):
    return [result["id"] for result in results]


def test_distinct_keeps_the_best_of_each_value_and_all_that_lack_it(library):
    assert found(library.search(box(4, 2, 3), distinct="metadata.owner")).count("a") == 0
    assert len(library.search(box(4, 2, 3), distinct="metadata.owner")) == 3
    assert len(library.search(box(), distinct="metadata.none")) == 4


def test_min_similarity_drops_exactly_the_weaker(library):
    results = library.search(box(4, 2, 3))
    least = sorted(result["similarity"] for result in results)[2]
    assert library.search(box(4, 2, 3), min_similarity=least) == [r for r in results if r["similarity"] >= least]


def test_size_within_looks_at_each_side_in_any_order(library):
    assert found(library.search(box(3, 4.1, 2), size_within=0.05)) == ["c"]
    assert found(library.search(box(3, 4.4, 2), size_within=0.05)) == []
    assert found(library.search(box(0.3, 0.4, 0.2), size_within=0.01, units="cm")) == ["c"]


def test_size_within_is_a_share_of_the_querys_side(library):
    assert [found(library.search(box(5, 2, 3), size_within=share)) for share in (0.19, 0.21)] == [[], ["c"]]


@pytest.mark.parametrize("mode", ["similar", "copy", "part"])
def test_every_mode_keeps_to_what_narrows_a_search(collection, mode):
    collection.put("a", box(), {"model": 1})
    collection.put("b", box(), {"model": 1})
    collection.put("large", box(), {"model": 2}, units="in")

    def ids(**parameters):
        return sorted(found(collection.search(box(), mode=mode, **parameters)))

    assert ids() == ["a", "b", "large"] and len(ids(limit=2)) == 2
    assert ids(size_within=0.1) == ["a", "b"] and ids(size_within=0.1, units="in") == ["large"]
    assert ids(distinct="metadata.model", filter="id != a") == ["b", "large"]
    assert ids(distinct="metadata.model") in (["a", "large"], ["b", "large"])
