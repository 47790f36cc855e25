"""The client commands: reaching a server, what they print, and how they end."""

import csv
import http.server
import io
import json
import os
import pty
import re
import shutil
import socket
import subprocess
import threading
import time

import pytest
from harness import PATIENCE, PROGRAM, QUICK, SAMPLES, environment, run
from meshes import box, sample

ADMIN = "the-admin-key"


def output(*arguments, **options):
    done = run(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def reply(*arguments, **options):
    return json.loads(output(*arguments, "--json", **options))


@pytest.fixture
def silent_address():
    """A port of our own on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def scripted():
    """Starts a server that gives these (status, headers, body) in turn, and notes what it was asked."""
    servers = []

    def start(*replies):
        asked, left = [], list(replies)

        class Handler(http.server.BaseHTTPRequestHandler):
            def answer(self):
                asked.append((self.path, self.rfile.read(int(self.headers["Content-Length"] or 0))))
                status, headers, body = left.pop(0)
                time.sleep(headers.get("Delay", 0))
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

            do_GET = do_POST = answer

        servers.append(http.server.HTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=servers[-1].serve_forever, args=[0.01]).start()
        return f"http://127.0.0.1:{servers[-1].server_port}", asked

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def test_search_takes_a_file_or_an_id_and_every_parameter(quick):
    for name, length, model in [("a", 4, 1), ("b", 4.1, 1), ("c", 4.2, 2), ("d", 9, 3), ("e", 4, 4)]:
        quick.put(name, box(length), {"model": model})
    parameters = dict(mode="similar", method="harmonic", limit=3, filter="id != e", size_within=0.2,
                      distinct="metadata.model", min_similarity=0.01)
    flags = [word for name, value in parameters.items() for word in ("--" + name.replace("_", "-"), value)]
    results = reply("search", "a", *flags, *quick.flags())["results"]
    assert results == quick.similar("a", **parameters) and {result["id"] for result in results} == {"b", "c"}
    table = output("search", SAMPLES / "vase.stl", "--units", "cm", *quick.flags()).splitlines()
    assert table[0].split() == ["SCORE", "SIMILARITY", "NAME", "ID"]
    expected = quick.search(sample("vase.stl"), units="cm")
    assert [row.split()[-1] for row in table[1:]] == [result["id"] for result in expected]


def test_exit_codes_tell_misuse_from_failure(quick, silent_address, tmp_path):
    quick.put("a", box())
    for arguments, code, message in [
        (("search", "a", "--mode", "alike", *quick.flags()), 2, "mode takes"),
        (("search", "a", "--limt", 3, *quick.flags()), 2, "no flag --limt"),
        (("search", *quick.flags()), 2, "usage"),
        (("search", "typo.stl", *quick.flags()), 1, "neither a file nor the id"),
        (("search", tmp_path / "typo.stl", *quick.flags()), 1, "No such file"),
        (("search", "a", "--url", silent_address), 1, "no reply from"),
        (("search", "a", "--data", tmp_path / "typo"), 1, "no data folder"),
        (("search", "a", "--data", tmp_path, *quick.flags()), 2, "either --url or --data"),
        (("import", SAMPLES, "--metadata", "owner=ada", *quick.flags()), 2, "not JSON"),
        (("import", SAMPLES, "--metadata", "[]", *quick.flags()), 2, "JSON object"),
        (("compare", SAMPLES / "vase.stl", "typo.stl", "--data", tmp_path / "none"), 1, "typo.stl is no file"),
        (("import", SAMPLES, "--originals", "burn", *quick.flags()), 2, "keep or discard"),
        (("keys", "revoke", *quick.flags()[:2]), 2, "revoke with an id"),
    ]:
        done = run(*arguments)
        assert (done.returncode, done.stdout) == (code, "") and message in done.stderr, arguments
        assert message in json.loads(run(*arguments, "--json").stdout)["error"]["message"], arguments
    assert json.loads(run("search", "b", "--json", *quick.flags()).stdout)["error"]["code"] == "shape_not_found"
    assert not any(tmp_path.iterdir())


def test_a_standing_setting_applies_only_where_it_can(collection, tmp_path):
    collection.put("small", box())
    collection.put("large", box(), units="cm")
    (tmp_path / "a.stl").write_bytes(box())
    standing = {"SHAPESEEK_UNITS": "cm", "SHAPESEEK_METHOD": "views"}

    def found(*arguments):
        return [result["id"] for result in reply("search", *arguments, *collection.flags(), env=standing)["results"]]

    assert found(tmp_path / "a.stl", "--size-within", 0.1) == found("small", "--mode", "copy") == ["large"]
    assert reply("compare", "small", "small", *collection.flags(), env=standing)["region_count"] == 0
    assert run("search", "small", "--units", "cm", *collection.flags()).returncode == 2


def test_two_files_are_compared_beside_a_server_that_wants_a_key(start):
    listen = start(key=ADMIN).url.removeprefix("http://")
    assert "identical" in output("compare", SAMPLES / "vase.stl", SAMPLES / "vase.stl", "--listen", listen)


def test_without_flags_it_uses_the_running_server_or_else_the_folder(start, silent_address, tmp_path):
    server = start()
    running = {"SHAPESEEK_LISTEN": server.url.removeprefix("http://"), "http_proxy": silent_address, "no_proxy": ""}
    output("import", SAMPLES / "vase.stl", *QUICK, env=running, cwd=tmp_path)
    output("import", SAMPLES / "chair.stl", env=running | {"SHAPESEEK_DATA": str(server.data)}, cwd=tmp_path)
    assert len(server.collection().ids()) == 2 and not (tmp_path / "data").exists()
    stopped = {"SHAPESEEK_LISTEN": silent_address}
    output("import", SAMPLES / "plane.stl", *QUICK, env=stopped, cwd=tmp_path)
    found = reply("search", SAMPLES / "vase.stl", "--data", tmp_path / "data", env={"SHAPESEEK_URL": server.url})
    assert [result["name"] for result in found["results"]] == ["plane.stl"]


def test_it_retries_when_told_to_under_a_sub_path(scripted, tmp_path):
    busy = {"error": {"code": "overloaded", "message": "busy"}}
    url, asked = scripted((503, {"Retry-After": 1}, busy), (200, {}, {"results": []}),
                          (429, {"Retry-After": 9999}, busy))
    (tmp_path / "a.stl").write_bytes(box())
    assert output("search", tmp_path / "a.stl", "--url", url + "/shapes/") == "Nothing matches.\n"
    assert asked == 2 * [("/shapes/v1/collections/default/search", box())]
    assert run("search", "a", "--url", url).returncode == 1


def test_it_follows_a_task_with_a_bar_on_a_terminal_and_reads_all_pages(scripted):
    url, asked = scripted((202, {}, {"id": 7}), (200, {"Delay": 0.35}, {"progress": 0.5}), (200, {}, {"result": {}}),
                          (200, {}, {"groups": [{"id": "1"}], "next": "x"}), (200, {}, {"groups": [{"id": "2"}]}),
                          (200, {}, {"shapes": []}))
    ours, theirs = pty.openpty()
    done = subprocess.run([PROGRAM, "duplicates", "--json", "--url", url], env=environment(TERM="xterm"),
                          stdout=subprocess.PIPE, stderr=theirs, timeout=PATIENCE)
    os.close(theirs)
    drawn = os.read(ours, 1000).decode()
    os.close(ours)
    assert re.search(r"Grouping \[#{12}-{12}\]  50%  .* left", drawn) and drawn.endswith("\r\033[K")
    assert [group["id"] for group in json.loads(done.stdout)["groups"]] == ["1", "2"]
    assert asked[1][0].startswith("/v1/tasks/7") and asked[4][0].endswith("&cursor=x")


def test_keys_are_made_used_listed_and_revoked(start):
    server = start(key=ADMIN)
    admin = {"SHAPESEEK_URL": server.url, "SHAPESEEK_KEY": ADMIN}
    secret = output("keys", "create", "--role", "write", "--name", "ada", "--collections", "a, b", env=admin).strip()
    user = admin | {"SHAPESEEK_KEY": secret}
    output("import", SAMPLES / "vase.stl", "--collection", "b", *QUICK, env=user)
    assert run("import", SAMPLES / "vase.stl", env=user).returncode == 1
    key, *columns = output("keys", "list", env=admin).splitlines()[1].split()
    assert columns == ["write", "ada", "a,b", "no"]
    output("keys", "revoke", key, env=admin)
    assert "revoked" in run("search", "a", "--collection", "b", env=user).stderr
    assert "SHAPESEEK_KEY" in run("keys", "list", "--url", server.url).stderr
    made = reply("keys", "create", "--geometry", "--key-rate", 2.5, "--filter", "id = a", "--expires-at", "2200-03-04",
                 env=admin)
    assert [made[member] for member in ("role", "geometry", "rate", "filter", "expires_at")] == [
        "search", True, 2.5, "id = a", "2200-03-04T00:00:00.000Z"]


def test_compare_takes_files_and_ids_in_either_order(quick, silent_address, tmp_path):
    old, new, scratch = tmp_path / "old.stl", tmp_path / "new.stl", tmp_path / "scratch"
    old.write_bytes(box(1, 2, 3))
    new.write_bytes(box(1, 2, 4))
    scratch.mkdir()
    quick.put("old", old.read_bytes())
    quick.put("new", new.read_bytes())
    for a, b in [("old", "new"), (old, "new"), ("old", new), (old, new)]:
        given = reply("compare", a, b, "--tolerance", 0.1, "--align", "none", *quick.flags())
        assert given["deviation"] == pytest.approx(1) and given["added_area"] > 3 * given["removed_area"]
    alone = output("compare", old, old, "--listen", silent_address, cwd=scratch, env={"TMPDIR": str(scratch)})
    assert "identical" in alone and "Changes:    none" in alone and not any(scratch.iterdir())


def test_duplicates_keeps_only_a_file_that_is_there(collection, tmp_path):
    def advice(*flags):
        rows = csv.DictReader(io.StringIO(output("duplicates", "--csv", *flags, *collection.flags())))
        return {row["name"]: row["advice"] for row in rows}

    for name in "abcdef":
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{name}.stl").write_bytes(box())
    shutil.make_archive(tmp_path / "f/f", "zip", tmp_path / "e")
    (tmp_path / "d/d.stl").unlink()
    (tmp_path / "d/d.stl").symlink_to(tmp_path / "c/c.stl")
    for path in ["f/f.zip", "a", "b", "c", "d", "e"]:
        output("import", tmp_path / path, "--modes", "copy", *collection.flags())
    (tmp_path / "a/a.stl").unlink()
    (tmp_path / "b/b.stl").write_bytes(box(9))
    os.utime(tmp_path / "c/c.stl")
    assert advice() == {"a.stl": "gone", "b.stl": "changed", "c.stl": "keep", "d.stl": "link", "e.stl": "spare",
                        "f.zip/e.stl": "packed"}
    listed = reply("duplicates", "--last", *collection.flags())
    assert listed["spare_bytes"] == len(box())
    group = listed["groups"][0]["id"]
    assert "is dismissed" in output("duplicates", "--dismiss", group, *collection.flags())
    assert advice("--last") == {} and len(advice("--dismissed")) == 6
    assert "is back" in output("duplicates", "--undismiss", group, *collection.flags())
    for name in "cef":
        shutil.rmtree(tmp_path / name)
    assert set(advice("--last").values()) == {"gone", "changed"}


def test_names_stay_text(collection, tmp_path):
    for name in ["=1+1\033[2J\x9b\u202e.stl", '@"a",b\n.stl']:
        (tmp_path / name).write_bytes(box())
    (tmp_path / "\033]0;broken\a.stl").write_bytes(box()[:300])
    printed = [run(*arguments, *collection.flags()).stdout for arguments in [
        ("import", tmp_path, "--methods", "harmonic", "--modes", "similar,copy"), ("duplicates",),
        ("duplicates", "--csv"), ("duplicates", "--json"), ("search", SAMPLES / "vase.stl")]]
    assert all("\\u001" in text and not re.search("[\033\a\x9b\u202e]", text) for text in printed)
    assert sorted(row["name"][:2] for row in csv.DictReader(io.StringIO(printed[2]))) == ["'=", "'@"]


def test_output_that_cannot_be_written_is_a_failure():
    with open("/dev/full", "w") as full:
        done = subprocess.run([PROGRAM, "describe", "--method", "harmonic", SAMPLES / "vase.stl"], env=environment(),
                              stdout=full, stderr=subprocess.PIPE, text=True, timeout=PATIENCE)
    assert done.returncode == 1 and "No space left" in done.stderr


def test_help_fits_and_the_man_page_has_every_flag():
    manual = output("--manual").replace("\\-", "-")
    commands = re.findall(r"^  ([a-z]+)  ", output("--help"), re.MULTILINE)
    assert {"serve", "import", "search", "compare", "duplicates", "keys"} <= set(commands)
    for command in commands:
        examples, flags = output(command, "--help").split("\nFlags:\n")
        assert f"shapeseek {command}" in examples.split("Examples:")[1] and max(map(len, flags.splitlines())) < 80
        section = manual.split(f'.SS "{command} ')[1].split("\n.SS")[0]
        assert all(flag in section for flag in re.findall(r"^  (--[a-z-]+)", flags, re.MULTILINE)[:-1])
