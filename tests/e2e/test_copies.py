"""mode=copy, compare and duplicate groups, on a plate with holes and a post, which has a left and a right hand."""

import csv
import io
import math
from random import Random

import pytest
from harness import PATIENCE, error_of
from meshes import box, box_triangles, stl

HOLES = {(0, 0): 3, (3, 0): 8, (1, 2): 5}


def plate(holes=HOLES, facets=32, post=10):
    """80 × 60 × 5, of tiles that are 20 wide; `holes` gives the diameters in the middle of some."""
    quads = []
    rays = [(math.cos(2 * math.pi * i / facets), math.sin(2 * math.pi * i / facets)) for i in range(facets)]
    for column, row in ((column, row) for column in range(4) for row in range(3)):
        x, y, radius = 20 * column + 10, 20 * row + 10, holes.get((column, row), 0) / 2
        inner = [(x + radius * u, y + radius * v) for u, v in rays]
        outer = [(x + 10 * u / max(abs(u), abs(v)), y + 10 * v / max(abs(u), abs(v))) for u, v in rays]
        for a, b, c, d in zip(inner, outer, outer[1:] + outer[:1], inner[1:] + inner[:1]):
            quads += [[(*p, 5) for p in (a, b, c, d)], [(*p, 0) for p in (d, c, b, a)]]
            quads.append([(*d, 0), (*a, 0), (*a, 5), (*d, 5)])
            if abs(b[0] + c[0] - 80) > 79.99 or abs(b[1] + c[1] - 60) > 59.99:
                quads.append([(*b, 0), (*c, 0), (*c, 5), (*b, 5)])
    triangles = [triangle for a, b, c, d in quads for triangle in ((a, b, c), (a, c, d))]
    return triangles + moved(box_triangles(6, 6, post), shift=(67, 27, 5))


def moved(triangles, angle=0, scale=1, shift=(0, 0, 0)):
    """Turned about z; a negative scale mirrors."""
    cos, sin = scale * math.cos(angle), scale * math.sin(angle)
    return [[(cos * x - sin * y + shift[0], sin * x + cos * y + shift[1], scale * z + shift[2])
             for x, y, z in (triangle if scale > 0 else triangle[::-1])] for triangle in triangles]


def obj(triangles):
    points = "".join("v %g %g %g\n" % point for triangle in triangles for point in triangle)
    return (points + "".join(f"f {i + 1} {i + 2} {i + 3}\n" for i in range(0, 3 * len(triangles), 3))).encode()


def supported(triangles):
    struts = [moved(box_triangles(1, 1, 8), shift=(x, y, -8)) for x in (2, 40, 77) for y in (2, 57)]
    return triangles + [triangle for strut in struts for triangle in strut]


def dense():
    """A rough, hilly sheet of over 100,000 triangles, which simplifies with a large error."""
    random = Random(1)
    points = {(i, j): (i, j, 20 * math.sin(i / 30) * math.cos(j * j / 9000) + random.random())
              for i in range(281) for j in range(201)}
    cells = [(points[i, j], points[i + 1, j], points[i + 1, j + 1], points[i, j + 1])
             for i in range(280) for j in range(200)]
    return [triangle for a, b, c, d in cells for triangle in ((a, b, c), (a, c, d))]


NEAR_MISSES = {
    "mirrored": stl(moved(plate(), scale=-1)),
    "larger": stl(moved(plate(), scale=1.02)),
    "drilled": stl(plate(HOLES | {(2, 1): 3})),
    "supported": stl(supported(plate())),
}


@pytest.fixture
def library(collection):
    collection.configure(methods=["views"], modes=["copy"])
    return collection


def fill(collection, files):
    for shape, data in files.items():
        collection.put(shape, data)


def group(collection):
    return collection.call("POST", "/duplicates", wait=PATIENCE)


def members(page):
    return [[shape["id"] for shape in each["shapes"]] for each in page["groups"]]


def relations(results):
    return {result["id"]: result["match"]["relation"] for result in results}


def test_a_copy_search_names_each_relation_and_leaves_strangers_out(library):
    fill(library, NEAR_MISSES | {"part": stl(plate()), "text": obj(plate()[::-1]), "box": box(80, 60, 15),
                                 "moved": stl(moved(plate(), 1, shift=(5, 6, 7))), "coarse": stl(plate(facets=16))})
    results = library.search(stl(plate()), mode="copy")
    assert relations(results) == {"part": "identical", "text": "identical", "moved": "copy", "coarse": "copy",
                                  "mirrored": "copy", "larger": "copy", "drilled": "variant", "supported": "variant"}
    assert [result["score"] for result in results] == sorted((result["score"] for result in results), reverse=True)
    matches = {result["id"]: result["match"] for result in results}
    assert [shape for shape, match in matches.items() if match["mirrored"]] == ["mirrored"]
    assert {shape: round(match["scale"], 4) for shape, match in matches.items() if match["scale"] != 1} == {
        "larger": 1.02}
    cos, sin = math.cos(1), math.sin(1)
    assert matches["moved"]["transform"] == pytest.approx([cos, -sin, 0, 5, sin, cos, 0, 6, 0, 0, 1, 7, 0, 0, 0, 1],
                                                          abs=1e-3)
    assert relations(library.similar("part", mode="copy", filter="id = drilled")) == {"drilled": "variant"}
    assert library.search(box(1, 1, 30), mode="copy") == []


def test_many_copies_are_all_found_and_form_one_group(library):
    fill(library, {f"c{i}": stl(moved(box_triangles(), i, shift=(i, 0, 0))) for i in range(60)})
    assert len(library.search(box(), mode="copy", limit=100)) == 60
    assert len(library.search(box(), mode="copy", limit=25)) == 25
    assert members(group(library)) == [[f"c{i}" for i in range(60)]]


def test_an_m3_hole_opened_to_m4_is_one_region_whether_stored_or_not(library):
    m3, m4 = stl(plate()), stl(moved(plate(HOLES | {(0, 0): 4}), math.pi))
    fill(library, {"m3": m3, "m4": m4})
    reply = library.get("/shapes/m3/compare/m4", tolerance=0.05)
    [region] = reply["regions"]
    assert (region["change"], region["deviation"]) == ("removed", pytest.approx(0.5, abs=0.01))
    assert region["centre"] == pytest.approx([-10, -10, 2.5], abs=0.1)
    assert library.call("POST", "/compare", files={"a": m3, "b": m4}, tolerance=0.05) == reply
    assert library.call("POST", "/compare", m3, after="m4", tolerance=0.05) == reply
    assert library.get("/shapes/m3/compare/m4", align="none")["match"]["relation"] is None
    assert error_of(library.send("POST", "/compare", m3), 400)["code"] == "invalid_request"
    assert error_of(library.send("GET", "/shapes/m3/compare/m5"), 404)["code"] == "shape_not_found"


def test_near_misses_share_no_group_and_are_related(library):
    fill(library, NEAR_MISSES | {"part": stl(plate())})
    assert library.get("/duplicates")["grouped_at"] is None
    assert group(library)["groups"] == []
    fill(library, {"turned": stl(moved(plate(), math.pi / 2)), "coarse": stl(plate(facets=16))})
    page = group(library)
    assert members(page) == [["part", "turned", "coarse"]]
    assert page["groups"][0]["relation"] == "copy"
    assert set(relations(page["groups"][0]["related"])) == set(NEAR_MISSES)

    library.call("DELETE", "/shapes/part")
    related = {each["id"]: each["match"] for each in library.get("/duplicates")["groups"][0]["related"]}
    assert related["drilled"]["transform"][:8] == pytest.approx([0, 1, 0, 0, -1, 0, 0, 0], abs=0.01)


def test_a_group_is_never_a_chain(library):
    """Each post is within the tolerance of the middle one, but the two ends are not within that of each other."""
    fill(library, {name: stl(plate(post=post)) for name, post in (("middle", 10), ("low", 9.992), ("high", 10.008))})
    assert relations(library.similar("low", mode="copy")) == {"middle": "copy", "high": "variant"}
    assert members(group(library)) in ([["middle", "low"]], [["middle", "high"]])


def test_groups_come_by_waste_in_pages_without_shapes_that_have_gone(library):
    fill(library, {"a1": box(), "a2": box(), "b1": stl(plate()), "b2": stl(plate()[::-1]),
                   "c1": box(5, 5, 9), "c2": box(5, 5, 9), "c3": box(5, 5, 9)})
    page = group(library)
    assert members(page) == [["b1", "b2"], ["c1", "c2", "c3"], ["a1", "a2"]]
    assert {each["relation"] for each in page["groups"]} == {"identical"}
    assert page["wasted_bytes"] == len(stl(plate())) + 3 * len(box())
    first = library.get("/duplicates", limit=1)
    library.call("DELETE", "/shapes/b1")
    library.put("c2", box(7, 7, 7))
    rest = library.get("/duplicates", cursor=first["next"])
    assert (members(rest), rest["next"]) == ([["a1", "a2"], ["c1", "c3"]], None)


def test_a_dismissal_lasts_until_the_group_changes(library):
    fill(library, {"a": box(), "b": box()})
    dismissal = f"/duplicates/{group(library)['groups'][0]['id']}/dismissal"
    library.call("PUT", dismissal)
    library.call("DELETE", dismissal)
    assert members(library.get("/duplicates")) == [["a", "b"]]
    library.call("PUT", dismissal)
    library.put("b", box())
    assert group(library)["groups"] == []
    assert members(library.get("/duplicates", dismissed="true")) == [["a", "b"]]
    library.put("c", box())
    assert members(group(library)) == [["a", "b", "c"]]
    assert error_of(library.send("PUT", "/duplicates/0/dismissal"), 404)["code"] == "group_not_found"


def test_names_stay_text_in_a_spreadsheet(library):
    names = ["=1+1", ' @x,"y"\nz', "a;-1", "plain-name.stl"]
    for i, name in enumerate(names):
        library.put(f"s{i}", box(), name=name)
    group(library)
    rows = list(csv.DictReader(io.StringIO(library.send("GET", "/duplicates", format="csv").text, newline="")))
    assert [row["name"] for row in rows] == ["'=1+1", ' \'@x,"y"\nz', "a;'-1", "plain-name.stl"]
    assert {(row["relation"], row["bytes"]) for row in rows} == {("identical", str(len(box())))}


def test_a_key_sees_and_dismisses_only_what_passes_its_filter(start):
    server = start(key="k" * 32)
    everything = server.collection()
    for shape, owner, data in (("a1", "ada", box()), ("b1", "bob", box()), ("a2", "ada", box()),
                               ("b2", "bob", box(2, 4, 6)), ("b3", "bob", box(2, 4, 6))):
        everything.put(shape, data, {"owner": owner})
    key = server.call("POST", "/v1/keys", json={"name": "ada", "role": "write", "geometry": True,
                                                "filter": "metadata.owner = ada"})["key"]
    own = server.collection(key=key)
    page = group(own)
    assert (members(page), page["groups"][0]["related"], page["total"]) == ([["a1", "a2"]], [], 1)
    assert set(relations(own.search(box(), mode="copy"))) == {"a1", "a2"}
    assert error_of(own.send("GET", "/shapes/a1/compare/b1"), 404)["code"] == "shape_not_found"
    own.call("PUT", f"/duplicates/{page['groups'][0]['id']}/dismissal")
    assert own.get("/duplicates")["groups"] == []
    assert members(everything.get("/duplicates")) == [["a1", "b1", "a2"], ["b2", "b3"]]


def test_originals_decide_for_simplified_meshes_and_no_more_is_claimed_without_them(library):
    sheet = dense()
    fill(library, {"kept": stl(sheet), "moved": stl(moved(sheet[::-1], 1))})
    library.configure(originals="discard")
    fill(library, {"same": stl(sheet), "reordered": stl(sheet[::-1]), "unkept": stl(moved(sheet, 2))})
    [found] = group(library)["groups"]
    assert [shape["id"] for shape in found["shapes"]] == ["kept", "moved", "same", "reordered"]
    assert relations(found["related"]) == {"unkept": "variant"}
