"""import, and above all the ways in which --sync must not lose a shape."""

import hashlib
import io
import json
import os
import shutil
import signal
import subprocess
import tarfile
import zipfile

import pytest
from harness import PATIENCE, PROGRAM, QUICK, environment, run, until
from meshes import box, zipped

STATUSES = ("added", "replaced", "moved", "removed", "unchanged", "skipped", "failed")


def write(path, content):
    """A number stands for a box of that length. All boxes have files of one size."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else box(content))


def counts(report):
    return {status: report[status] for status in STATUSES if report[status]}


class Library:
    """A folder, and the collection that it is imported into."""

    def __init__(self, root, collection):
        self.root, self.collection = root, collection
        self.flags = [*collection.flags(), "--json"]

    def __truediv__(self, name):
        return self.root / name

    def write(self, files):
        for name, content in files.items():
            write(self / name, content)

    def run(self, *flags, paths=None, code=0):
        done = run("import", *(paths or [self.root]), *self.flags, *flags)
        assert done.returncode == code, done.stdout + done.stderr
        self.report, self.complaints = json.loads(done.stdout), done.stderr
        return counts(self.report) if "files" in self.report else self.report["error"]

    def shapes(self):
        return self.collection.get("/shapes", limit=1000)["shapes"]

    def contents(self):
        return sorted((shape["name"], shape["sha256"]) for shape in self.shapes())

    def label(self):
        """Notes each shape's present name and id in its metadata."""
        for shape in self.shapes():
            self.collection.call("PATCH", f"/shapes/{shape['id']}",
                                 json={"metadata": {"was": shape["name"], "id": shape["id"]}})

    def history(self):
        """For each name, the one that its shape had when labelled."""
        shapes = self.shapes()
        assert all(shape["metadata"].get("id", shape["id"]) == shape["id"] for shape in shapes)
        return {shape["name"]: shape["metadata"].get("was") for shape in shapes}


@pytest.fixture
def library(tmp_path, quick):
    return Library(tmp_path / "models", quick)


def hashed(length):
    return hashlib.sha256(box(length)).hexdigest()


def test_each_file_of_a_folder_gets_an_outcome(library):
    library.write({"a.stl": 4, "toys/b.STL": 5, "no-extension": 6, "cut.stl": box()[:300], "notes.txt": b"Print it.",
                   "photo.jpg": b"\xff\xd8\xff\xe0" + bytes(99), "report.docx": zipped({"x.stl": 7}),
                   ".Trash/c.stl": 8, "#recycle/d.stl": 9})
    os.mkfifo(library / "pipe.stl")
    assert library.run("--metadata", '{"owner": "ada"}', code=3) == {"added": 3, "skipped": 3, "failed": 1}
    assert [file["error"]["code"] for file in library.report["files"] if "error" in file] == ["mesh_truncated"]
    assert library.contents() == [("a.stl", hashed(4)), ("no-extension", hashed(6)), ("toys/b.STL", hashed(5))]
    assert all(shape["metadata"] == {"owner": "ada"} for shape in library.shapes())


def test_an_unchanged_file_causes_no_write_and_a_touched_one_no_upload(library, server):
    def kinds():
        return [task["kind"] for task in server.get("/v1/tasks", collection=library.flags[3])["tasks"]]

    library.write({"a.stl": 4, "b.stl": 5, "pack.zip": zipped({"c.stl": 6})})
    library.run()
    library.run()  # a file that is imported within a tick of being written is looked at once more
    before = kinds()
    assert library.run("--sync") == {"unchanged": 3} and kinds() == before
    os.utime(library / "a.stl", (0, 0))
    assert library.run() == {"unchanged": 3} and kinds() == ["patch"] + before


def test_an_edit_that_keeps_size_and_date_is_seen(library):
    library.write({"a.stl": 4})
    os.utime(library / "a.stl", (1, 1))
    library.run()
    library.label()
    library.write({"a.stl": 5})
    os.utime(library / "a.stl", (1, 1))
    assert library.run("--metadata", '{"was": "lost"}') == {"replaced": 1}
    assert library.contents() == [("a.stl", hashed(5))] and library.history() == {"a.stl": "a.stl"}


def test_sync_gives_what_a_fresh_import_gives_and_keeps_ids_and_metadata(library, server):
    library.write({"same.stl": 4, "renamed.stl": 5, "copied.stl": 6, "edited.stl": 7, "deleted.stl": 8, "saved.stl": 9})
    library.run()
    library.label()
    library.write({"edited.stl": 10, "new.stl": 11, "far/away.stl": 6, "saved-backup.stl": 9, "saved.stl": 12})
    (library / "renamed.stl").rename(library / "far/renamed.stl")
    (library / "copied.stl").unlink()
    (library / "deleted.stl").unlink()
    expected = {"added": 2, "replaced": 2, "moved": 2, "removed": 1, "unchanged": 1}
    before = library.contents()
    assert library.run("--sync", "--dry-run") == expected and library.contents() == before
    assert library.run("--sync") == expected
    assert library.history() == {"same.stl": "same.stl", "far/renamed.stl": "renamed.stl", "far/away.stl": "copied.stl",
                                 "edited.stl": "edited.stl", "saved.stl": "saved.stl", "new.stl": None,
                                 "saved-backup.stl": None}
    fresh = Library(library.root, server.collection("fresh-import"))
    fresh.run(*QUICK)
    assert library.contents() == fresh.contents()


def test_a_new_file_at_the_old_path_of_a_moved_one_overwrites_nothing(library):
    library.write({"a.stl": 4})
    library.run()
    library.label()
    (library / "a.stl").rename(library / "b.stl")
    library.run("--sync")
    library.write({"a.stl": 5})
    assert library.run("--sync") == {"added": 1, "unchanged": 1}
    assert library.history() == {"a.stl": None, "b.stl": "a.stl"}


def test_files_that_swap_names_or_are_moved_and_edited_keep_their_shapes(library):
    library.write({"left.stl": 4, "right.stl": 5, "c.stl": 6})
    if subprocess.check_output(["stat", "--format=%W", library / "c.stl"]).strip() == b"0":
        pytest.skip("this file system keeps no times of birth")
    library.run()
    library.label()
    for old, new in [("left", "x"), ("right", "left"), ("x", "right"), ("c", "d")]:
        (library / f"{old}.stl").rename(library / f"{new}.stl")
    library.write({"d.stl": 7})
    assert library.run("--sync") == {"moved": 2, "replaced": 1}
    assert library.history() == {"left.stl": "right.stl", "right.stl": "left.stl", "d.stl": "c.stl"}


def test_nothing_is_removed_without_sync_or_for_a_broken_edit(library):
    library.write({"a.stl": 4, "b.stl": 5, "c.stl": 6})
    library.run()
    before = library.contents()
    (library / "a.stl").unlink()
    assert library.run() == {"unchanged": 2} and library.contents() == before
    library.write({"a.stl": 4, "b.stl": box()[:300]})
    assert library.run("--sync", code=3) == {"unchanged": 2, "failed": 1} and library.contents() == before


def test_links_count_once_and_loops_end(library, tmp_path):
    library.write({"real/m.stl": 4, "../outside/n.stl": 5, "../beside.stl": 6})
    os.link(library / "real/m.stl", library / "real/z.stl")
    for name, target in {"a.stl": "real/m.stl", "alias": "real", "real/up": "..", "top": tmp_path, "self": "self",
                         "broken.stl": "nowhere", "out": "../outside"}.items():
        (library / name).symlink_to(target)
    assert library.run() == {"added": 2}
    library.label()
    os.link(library / "real/m.stl", library / "first.stl")
    assert library.run() == {"moved": 1, "unchanged": 1}
    (tmp_path / "outside").rename(tmp_path / "unmounted")
    assert library.run("--sync") == {"unchanged": 1}
    assert library.history() == {"first.stl": "real/m.stl", "out/n.stl": "out/n.stl"}


def test_a_missing_or_empty_root_removes_nothing(library):
    library.write({"a.stl": 4, "sub/b.stl": 5})
    library.run()
    shutil.rmtree(library.root)
    assert "No such file" in library.run("--sync", "--allow-empty", code=1)["message"]
    library.write({"not-mounted.txt": b"-"})
    assert library.run("--sync", code=1) == {"skipped": 1} and library.report["held"] == 2
    assert "--allow-empty" in library.complaints and len(library.shapes()) == 2
    assert library.run("--sync", "--allow-empty") == {"removed": 2, "skipped": 1}


def test_another_disk_in_the_same_place_removes_nothing(library):
    library.write({f"{n}.stl": 4 + n for n in range(20)})
    library.run()
    library.root.rename(library.root.with_name("away"))
    library.write({"other.stl": 99})
    assert library.run("--sync", code=3) == {"added": 1}
    assert library.run("--sync", code=3) == {"unchanged": 1} and len(library.shapes()) == 21
    shutil.rmtree(library.root)
    for path in library.root.with_name("away").rename(library.root).iterdir():
        path.unlink()
    library.write({"only.stl": 98})
    assert library.run("--sync") == {"added": 1, "removed": 21}


def test_an_unmounted_subfolder_removes_nothing_but_an_emptied_one_does(library, tmp_path, small_disk):
    library.root = tmp_path
    library.write({"a.stl": 4, "plain/b.stl": 5, "disk/c.stl": 6})
    library.run()
    (small_disk / "c.stl").unlink()
    (library / "plain/b.stl").unlink()
    assert library.run("--sync", code=3) == {"removed": 1, "unchanged": 1}
    assert [name for name, _ in library.contents()] == ["a.stl", "disk/c.stl"]


def test_a_subfolder_that_cannot_be_read_removes_nothing(library):
    library.write({"a.stl": 4, "b.stl": 5, "locked/c.stl": 6})
    library.run()
    (library / "b.stl").rename(library / "locked/b.stl")
    (library / "locked").chmod(0)
    as_plain_user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    done = subprocess.run([*as_plain_user, PROGRAM, "import", library.root, "--sync", *library.flags],
                          env=environment(), capture_output=True, timeout=PATIENCE)
    (library / "locked").chmod(0o700)
    assert (done.returncode, counts(json.loads(done.stdout))) == (3, {"unchanged": 1, "failed": 1})
    assert library.run("--sync") == {"moved": 1, "unchanged": 2}


def test_sync_leaves_other_roots_excluded_files_and_uploads_alone(library, tmp_path):
    library.write({"a.stl": 4, "stays.stl": 5, "drafts/b.stl": 6, "deep/c.ply.stl": 7, "taken.stl": 8,
                   "../models2/a.stl": 9})
    library.run()
    assert library.run("--sync", paths=[tmp_path / "models2"]) == {"added": 1}
    library.collection.put("a.stl", box(10), name="a.stl")
    taken, = library.collection.ids(filter="name = taken.stl")
    library.collection.put(taken, box(11))
    shutil.rmtree(library / "drafts")
    shutil.rmtree(library / "deep")
    (library / "a.stl").unlink()
    assert library.run("--sync", "--exclude", "drafts/", "--exclude", "*.ply.*") == {
        "removed": 1, "added": 1, "unchanged": 1}
    assert {sha256 for _, sha256 in library.contents()} == {hashed(n) for n in range(5, 12)}


@pytest.mark.parametrize("glob, excluded", [
    ("test*.stl", "1"), ("test*", "12"), ("old", "345"), ("old/", "345"), ("/old", "34"), ("./old", "34"),
    ("old/*.stl", "3"), ("*/*.stl", "23"), ("old/**/*.stl", "34"), ("**/old/*.stl", "35"), ("{root}/old/", "34")])
def test_an_exclude_leaves_out_what_it_would_in_gitignore(library, glob, excluded):
    names = ["test1.stl", "testing/2.stl", "old/3.stl", "old/deep/4.stl", "new/old/5.stl"]
    library.write(dict.fromkeys(names, 1))
    library.run("--dry-run", "--exclude", glob.format(root=library.root.resolve()))
    assert {file["name"] for file in library.report["files"]} == {name for name in names if name[-5] not in excluded}


def test_a_file_is_one_shape_by_whatever_path_it_is_imported(library, tmp_path):
    library.write({"sub/a.stl": 4, "b.stl": 5})
    library.run()
    (tmp_path / "link").symlink_to(library.root)
    assert library.run("--sync", paths=[library / "sub"]) == {"unchanged": 1}
    assert library.run("--sync", paths=[library / "b.stl", tmp_path / "link/sub/.."]) == {"unchanged": 2}


def test_another_machine_or_place_is_taken_over_only_when_named(library, tmp_path):
    library.write({"a.stl": 4, "b.stl": 5})
    library.run()
    library.label()
    for shape in library.collection.get("/sources")["shapes"]:
        foreign = "file://0123456789ab" + shape["source"][len("file://0123456789ab"):]
        library.collection.call("PATCH", f"/shapes/{shape['id']}", json={"source": foreign})
    assert library.run("--sync") == {"added": 2} and "another machine" in library.complaints
    assert library.run("--sync", "--moved-from", library.root) == {"unchanged": 2, "removed": 2}
    old, library.root = library.root, library.root.rename(tmp_path / "elsewhere")
    assert library.run("--sync", "--moved-from", old) == {"unchanged": 2}
    assert library.run("--sync") == {"unchanged": 2} and library.history() == {"a.stl": "a.stl", "b.stl": "b.stl"}


def test_a_wrong_old_place_removes_nothing(library, tmp_path):
    library.write({"a.stl": 4, "../other/b.stl": 5})
    library.run(paths=[tmp_path / "other"])
    assert "no shape" in library.run("--sync", "--moved-from", tmp_path / "typo", code=2)["message"]
    assert library.run("--sync", "--moved-from", tmp_path / "other", code=3) == {"added": 1}
    assert library.run("--sync", paths=[tmp_path / "other"]) == {"unchanged": 1}


def test_a_file_past_the_servers_limit_fails_alone(start, tmp_path):
    library = Library(tmp_path / "models", start("--max-body", "1kB").collection())
    library.write({"a.stl": 4, "large.stl": box() + bytes(5000), "huge.stl": box() + bytes(5000000)})
    assert library.run(*QUICK, code=3) == {"added": 1, "failed": 2}


def test_odd_names_work(library):
    names = [os.fsdecode(name) for name in (b"caf\xe9.stl", b"caf\xe8.stl", b"\xff/a?b#c&d=%41 +\n.stl")]
    library.write({name: 4 + n for n, name in enumerate(names)})
    assert library.run() == {"added": 3} and library.run("--sync") == {"unchanged": 3}
    (library / names[0]).unlink()
    assert library.run("--sync") == {"removed": 1, "unchanged": 2}
    assert library.contents() == [("caf\ufffd.stl", hashed(5)), ("\ufffd/a?b#c&d=%41 +\n.stl", hashed(6))]


def test_units_stay_with_a_file_until_others_are_given(library):
    def lengths():
        return sorted(shape["size"][0] for shape in library.shapes())

    library.write({"a.stl": 4, "pack.zip": zipped({"b.stl": 5})})
    library.run()
    assert library.run("--units", "cm") == {"replaced": 2} and lengths() == [40, 50]
    library.write({"a.stl": 6})
    assert library.run() == {"replaced": 1, "unchanged": 1} and lengths() == [50, 60]


def test_archives_nest_and_each_entry_gets_an_outcome(library):
    inner = zipped({"lid.stl": 4, "read me.txt": b"Glue.", "cut.stl": box()[:300]})
    library.write({"photos.zip": zipped({"a.txt": b"a"})})
    with tarfile.open(library / "kit.tar.gz", "w:gz") as archive:
        for name, content in [("inner.zip", inner), ("twice.stl", box(5)), ("twice.stl", box(6))]:
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    assert library.run(code=3) == {"added": 3, "skipped": 2, "failed": 1}
    assert [file["name"] for file in library.report["files"] if "error" in file] == ["kit.tar.gz/inner.zip/cut.stl"]
    assert library.run("--sync", code=3) == {"unchanged": 3, "skipped": 2, "failed": 1}


def test_entries_keep_their_shapes_when_their_archive_is_moved_or_edited(library):
    library.write({"kit.zip": zipped({"same.stl": 4, "edited.stl": 5, "dropped.stl": 6})})
    library.run()
    library.label()
    (library / "kit.zip").rename(library / "set.zip")
    assert library.run("--sync") == {"moved": 3}
    edited = zipped({"same.stl": 4, "edited.stl": 7, "new.stl": 8}, zipfile.ZIP_STORED)
    library.write({"set.zip": edited[:900]})
    library.run("--sync", code=3)
    assert len(library.shapes()) == 3
    library.write({"set.zip": edited})
    assert library.run() == {"unchanged": 1, "replaced": 1, "added": 1}
    library.write({"kit.zip": zipped({"same.stl": 9})})
    assert library.run("--sync") == {"unchanged": 3, "removed": 1, "added": 1}
    assert library.history() == {"set.zip/same.stl": "kit.zip/same.stl", "set.zip/edited.stl": "kit.zip/edited.stl",
                                 "set.zip/new.stl": None, "kit.zip/same.stl": None}
    (library / "set.zip").unlink()
    assert library.run("--sync") == {"unchanged": 1, "removed": 3}


@pytest.mark.parametrize("spoilt", [b"", bytes(900), b"version https://git-lfs.github.com/spec/v1\n"],
                         ids=["empty", "zeros", "pointer"])
def test_an_archive_that_no_longer_looks_like_one_fails_and_keeps_its_shapes(library, spoilt):
    kit = zipped({"a.stl": 4, "b.stl": 5})
    library.write({"kit.zip": kit, "stays.stl": 6, "deleted.stl": 7})
    library.run()
    library.label()
    library.write({"kit.zip": spoilt})
    (library / "deleted.stl").unlink()
    assert library.run("--sync", code=3) == {"unchanged": 1, "failed": 1, "removed": 1}
    library.write({"kit.zip": kit})
    assert library.run("--sync") == {"unchanged": 3}
    assert library.history() == {name: name for name in ("kit.zip/a.stl", "kit.zip/b.stl", "stays.stl")}


def test_a_flag_of_search_does_not_pass_for_the_start_of_a_setting(library):
    library.write({"a.stl": 4})
    for flags in (["--mode", "copy"], ["--method=views"]):
        done = run("import", library.root, *library.flags, *flags)
        assert done.returncode == 2 and "there is no flag --m" in done.stderr
    settings = library.collection.get()["settings"]
    assert (settings["modes"], settings["methods"]) == (["similar"], ["harmonic"])


def test_metadata_may_come_from_a_file_that_windows_saved(library):
    library.write({"a.stl": 4})
    library.run("--metadata", '\ufeff{\r\n"owner": "Zoë"}\r')
    assert [shape["metadata"] for shape in library.shapes()] == [{"owner": "Zoë"}]


def test_a_killed_import_resumes(library):
    library.write({f"{n}.stl": 4 + n for n in range(30)})
    process = subprocess.Popen([PROGRAM, "import", library.root, *library.flags], env=environment(),
                               stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    done = until(library.shapes)
    process.send_signal(signal.SIGKILL)
    process.wait()
    assert library.run("--sync")["unchanged"] >= len(done)
    assert library.contents() == sorted((f"{n}.stl", hashed(4 + n)) for n in range(30))


def test_it_stops_before_a_disk_that_is_too_small(tmp_path):
    write(tmp_path / "models/a.stl", 4)
    os.truncate(tmp_path / "models/a.stl", 10**9)
    reserve = shutil.disk_usage(tmp_path).free + 1
    done = run("import", tmp_path / "models", "--data", tmp_path / "data", "--disk-reserve", 2 * reserve)
    assert done.returncode == 1 and "will take about 1.0 GB" in done.stderr and "--originals discard" in done.stderr
    assert not any(path.is_file() for path in (tmp_path / "data/files").rglob("*"))


def test_a_dry_run_makes_no_folder_and_the_data_folder_is_never_imported(tmp_path):
    write(tmp_path / "a.stl", 4)
    flags = ("import", tmp_path, "--data", tmp_path / "data", "--json", *QUICK)
    assert counts(json.loads(run(*flags, "--dry-run").stdout)) == {"added": 1} and not (tmp_path / "data").exists()
    assert counts(json.loads(run(*flags).stdout)) == {"added": 1}
    assert counts(json.loads(run(*flags).stdout)) == {"unchanged": 1}
