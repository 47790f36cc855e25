import json
import math
import os
import shutil
import signal
import subprocess
from xml.etree import ElementTree

import pytest
from harness import PATIENCE, PROGRAM, SAMPLES, environment, run, until
from meshes import box

SVG = "{http://www.w3.org/2000/svg}"
BOXES = {
    "rod": [(1, 1, 30), (1, 1.1, 31), (1, 1.2, 29)],
    "plate": [(1, 20, 30), (1, 21, 30), (1, 20, 32)],
    "brick": [(10, 15, 20), (10, 16, 21)],
}


@pytest.fixture
def boxes(tmp_path):
    """Three classes that no method can confuse."""
    for name, sizes in BOXES.items():
        (tmp_path / "set" / name).mkdir(parents=True)
        for number, sides in enumerate(sizes):
            (tmp_path / "set" / name / f"{number}.stl").write_bytes(box(*sides))
    return tmp_path / "set"


def report(*arguments):
    done = run("eval", *arguments, "--json", env={"TMPDIR": "/dev/shm"})  # where syncing costs nothing
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_classes_that_are_far_apart_score_in_full(boxes):
    scored = report(boxes, "--method", "harmonic,harmonic-abs")
    assert scored["shapes"] == 8
    assert [row["method"] for row in scored["results"]] == ["harmonic", "harmonic-abs"]
    for row in scored["results"]:
        assert [row[name] for name in ("queries", "NN", "FT", "ST", "DCG")] == [8, 100, 100, 100, 100]
        assert row["precision"] == [100] * 20
        by_class = {one["class"]: one["E"] for one in row["classes"]}
        assert by_class == pytest.approx({"brick": 25, "plate": 400 / 9, "rod": 400 / 9}, abs=0.01)  # 7 results


def test_auto_is_the_default_and_the_table_ends_with_its_means(boxes):
    lines = [line.split() for line in run("eval", boxes).stdout.splitlines()]
    assert lines[-2] == ["overall", "queries", "NN", "FT", "ST", "E", "DCG"]
    assert lines[-1][:3] == ["auto", "8", "100.0"]
    assert [line[:2] for line in lines[1:4]] == [["brick", "2"], ["plate", "3"], ["rod", "3"]]


def test_it_agrees_with_searches_over_http(quick, procedural, tmp_path):
    paths = procedural[::3]
    for path in paths:
        (tmp_path / path.parent.name).mkdir(exist_ok=True)
        shutil.copy(path, tmp_path / path.parent.name)
        quick.put(path.stem, path.read_bytes())
    tiers = []
    for path in paths:
        mates = {other.stem for other in paths if other.parent == path.parent} - {path.stem}
        if mates:
            found = quick.similar(path.stem, method="harmonic", limit=len(mates))
            tiers.append(len(mates & {result["id"] for result in found}) / len(mates))
    [row] = report(tmp_path, "--method", "harmonic", "--as-posed")["results"]
    assert row["queries"] == len(tiers)
    assert row["FT"] == pytest.approx(100 * sum(tiers) / len(tiers), abs=0.01)


def test_training_changes_the_scores_and_gives_the_same_ones_again(procedural):
    settings = json.dumps({"harmonic": {"points": 50}})
    command = procedural[0].parents[1], "--method", "harmonic", "--settings", settings
    trained = report(*command, "--train", "--workers", "1")
    assert trained == report(*command, "--train", "--workers", "3")
    assert trained != report(*command)


def test_a_cla_file_finds_its_models_in_the_princeton_layout(tmp_path):
    for number, sides in enumerate(BOXES["rod"] + BOXES["plate"]):
        folder = tmp_path / "db" / "0" / f"m{number}"
        folder.mkdir(parents=True)
        (folder / f"m{number}.stl").write_bytes(box(*sides))
        (folder / f"m{number}.txt").write_text("notes")
    cla = tmp_path / "classification" / "v1" / "base" / "test.cla"
    cla.parent.mkdir(parents=True)
    cla.write_text("PSB 1\n3 5\n\nbox 0 0\n\nrod box 3\n0\n1\n2\n\nplate box 2\n5\n3\n", "utf-8-sig", newline="\r\n")
    scored = report(cla, "--method", "harmonic")
    assert scored["shapes"] == 5
    classes = scored["results"][0]["classes"]
    assert [(one["class"], one["queries"], one["FT"]) for one in classes] == [("rod", 3, 100), ("plate", 2, 100)]


@pytest.mark.parametrize("text, cause", [
    ("OFF", "starts with PSB"),
    ("PSB 1 1 2 a 0 2 0", "ends inside the class a"),
    ("PSB 1 1 2 a 0 x", "lacks its parent or its number"),
    ("PSB 1 1 2 a 0 2 0 77", "no file is named m77"),
    ("PSB 1 1 3 a 0 2 0 1", "announces 3 models, and lists 2"),
    ("PSB 1 1 3 a 0 3 0 1 0", "lists the model 0 twice"),
    ("P\0S\0B\0", "UTF-16"),
])
def test_a_broken_cla_file_is_refused_with_its_cause(boxes, tmp_path, text, cause):
    (tmp_path / "a.cla").write_text(text)
    done = run("eval", tmp_path / "a.cla", boxes / "rod", "--method", "harmonic")
    assert done.returncode == 1 and cause in done.stderr


def test_a_name_that_several_files_have_is_not_guessed_at(boxes, tmp_path):
    (tmp_path / "a.cla").write_text("PSB 1 1 2 a 0 2 0 1")
    (tmp_path / "truth.json").write_text(json.dumps([{"query": "set/rod/0.stl", "sources": ["0.stl"]}]))
    for arguments, cause in [([tmp_path / "a.cla", boxes], "could be"), ([boxes, "--queries", tmp_path], "one 0.stl")]:
        done = run("eval", *arguments, "--method", "harmonic")
        assert done.returncode == 1 and cause in done.stderr


def test_queries_are_scored_by_ndcg_and_drawn(boxes, tmp_path):
    (tmp_path / "q.stl").write_bytes(box(*BOXES["brick"][0]))
    (tmp_path / "truth.json").write_text(json.dumps([
        {"query": "q.stl", "kind": "right", "sources": ["brick/0.stl"]},
        {"query": "q.stl", "kind": "<wrong> & more", "sources": ["rod/0.stl", "plate/1.stl"]},
    ]), "utf-8-sig")
    chart = tmp_path / "chart.svg"
    right, wrong = report(boxes, "--queries", tmp_path, "--method", "harmonic", "--depth", 4, "--svg", chart)["results"]
    assert (right["kind"], right["NDCG"], right["source_first"]) == ("right", 100, 100)
    third = 1 / math.log2(3)  # the two bricks come first, and all else is relevant
    assert wrong["curve"] == pytest.approx([0, 0, 100 * third / (2 + third), 100 * (third + 0.5) / (2.5 + third)],
                                           abs=0.01)
    table = run("eval", boxes, "--queries", tmp_path, "--method", "harmonic").stdout.splitlines()
    assert "NDCG@20" in table[0] and table[1].split() == ["harmonic", "right", "1", "100.0", "100.0"]
    drawing = ElementTree.parse(chart)
    assert [len(line.get("points").split()) for line in drawing.iter(f"{SVG}polyline")] == [4, 4]
    assert "harmonic, <wrong> & more" in [text.text for text in drawing.iter(f"{SVG}text")]


def test_other_files_are_left_out_and_a_broken_mesh_stops_it(boxes):
    (boxes / "rod" / "notes.txt").write_text("three rods")
    shutil.copy(SAMPLES / "chair.stl", boxes)
    scored = report(boxes, "--method", "harmonic")
    assert (scored["shapes"], scored["results"][0]["queries"], scored["results"][0]["ST"]) == (9, 8, 100)
    (boxes / "rod" / "cut.stl").write_bytes(box()[:-70])
    done = run("eval", boxes, "--method", "harmonic")
    assert done.returncode == 1 and "cut.stl" in done.stderr and not done.stdout


@pytest.mark.parametrize("flags, status, cause", [
    (["--method", "magic"], 2, "harmonic-abs"),
    (["--settings", "[]"], 2, "JSON object"),
    (["--settings", '{"harmonic": {"radii": [3]}}'], 2, "bands"),
    (["--train"], 1, "training needs 100 shapes"),
    (["--queries", "nowhere"], 1, "truth.json"),
])
def test_mistakes_are_refused_before_any_work(boxes, flags, status, cause):
    done = run("eval", boxes, "--method", "harmonic", *flags)
    assert done.returncode == status and cause in done.stderr and "Uploading" not in done.stderr


def test_an_interruption_leaves_no_scratch_folder(procedural, tmp_path):
    process = subprocess.Popen([PROGRAM, "eval", procedural[0].parents[1], "--method", "spectral", "--train"],
                               env=environment(TMPDIR=str(tmp_path)), stderr=subprocess.PIPE, text=True)
    until(lambda: os.listdir(tmp_path))
    process.send_signal(signal.SIGINT)
    assert "interrupted" in process.communicate(timeout=PATIENCE)[1]
    assert process.returncode == 1 and not os.listdir(tmp_path)
