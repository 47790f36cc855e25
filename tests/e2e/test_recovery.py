"""Crashes, stops, upgrades and backups. CRASH_ROUNDS=200 makes the first test thorough."""

import hashlib
import os
import random
import shutil
import signal
import sqlite3
import threading
import time
from contextlib import closing, contextmanager, suppress

import requests
from harness import PATIENCE, run, until
from meshes import box, sample

CHEAP = {"methods": ["harmonic"], "modes": ["similar"]}


class Writer(threading.Thread):
    """Puts and deletes under ids of its own, and remembers which states each may be in."""

    def __init__(self, collection, states, seed):
        super().__init__()
        self.collection, self.states, self.draw = collection, states, random.Random(seed)
        self.statuses, self.stopping = set(), False
        self.start()

    def run(self):
        with suppress(requests.RequestException):
            while not self.stopping:
                shape = self.draw.choice(list(self.states))
                content = box(self.draw.uniform(1, 9)) if self.draw.random() < 0.7 else None
                state = content and hashlib.sha256(content).hexdigest()
                self.states[shape].add(state)
                reply = self.collection.send("PUT" if content else "DELETE", f"/shapes/{shape}", content,
                                             wait=self.draw.choice([0, PATIENCE, PATIENCE]))
                self.statuses.add(reply.status_code)
                self.states[shape] = {state}


@contextmanager
def writing(collection, ledgers, seed):
    writers = [Writer(collection, ledger, f"{seed}/{n}") for n, ledger in enumerate(ledgers)]
    yield
    for writer in writers:
        writer.stopping = True
    for writer in writers:
        writer.join()
        assert writer.statuses <= {200, 201, 202, 404}


def new_ledgers():
    return [{f"w{writer}-{n}": {None} for n in range(5)} for writer in range(3)]


def passes_check(folder):
    done = run("check", folder)
    assert done.returncode == 0, done.stderr
    return True


def test_kill_9_loses_nothing_that_was_acknowledged(start):
    server, draw, ledgers = start(), random.Random(1), new_ledgers()
    server.collection().configure(**CHEAP, harmonic={"points": 50})
    for n in range(100):
        server.collection().put(f"base{n}", box(1 + n / 10))
    for round_ in range(int(os.environ.get("CRASH_ROUNDS", 3))):
        if round_ % 2 and not server.get("/v1/tasks", status="running")["tasks"]:
            server.collection().send("POST", "/train", wait=0)
        with writing(server.collection(), ledgers, round_):
            time.sleep(draw.uniform(0.02, 0.6))
            server.stop(signal.SIGKILL)
        assert passes_check(server.data)
        server.start()
        until(lambda: all(task["kind"] == "train" for status in ("queued", "running", "queued", "running")
                          for task in server.get("/v1/tasks", status=status)["tasks"]))
        collection = server.collection()
        stored = {shape["id"]: shape["sha256"] for shape in collection.get("/shapes", limit=1000)["shapes"]}
        for ledger in ledgers:
            for shape, states in ledger.items():
                assert stored.get(shape) in states
                ledger[shape] = {stored.get(shape)}
        results = collection.similar("base0", limit=1000)
        assert {result["id"] for result in results if result["similarity"] > 0} == set(stored) - {"base0"}
        assert len(stored) >= 100
    assert {task["kind"] for task in server.get("/v1/tasks", status="failed", limit=1000)["tasks"]} <= {"delete"}


def test_a_helper_that_is_killed_costs_no_upload(start):
    server = start()
    server.collection().put("first", box())
    for pid in server.helpers():
        os.kill(pid, signal.SIGKILL)
    assert server.collection().put("second", box(2))["volume"] == 12
    assert "shapeseek_helper_deaths_total 0" not in server.send("GET", "/metrics").text


def test_helpers_are_confined_and_know_no_key(start):
    server = start(key="the-secret")
    server.collection().put("first", box())
    [helper, *_] = server.helpers()
    with open(f"/proc/{helper}/status") as status, open(f"/proc/{helper}/environ") as environment:
        assert "Seccomp:\t2" in status.read() and "the-secret" not in environment.read()
    assert sorted(os.listdir(f"/proc/{helper}/fd")) == ["0", "1", "2"]


def test_sigterm_answers_what_was_under_way_and_queued_tasks_resume(start):
    server = start("--drain", PATIENCE)
    collection, replies = server.collection(), []
    tasks = [collection.send("PUT", f"/shapes/s{n}", box(n + 1), wait=0).json() for n in range(4)]

    def body():
        yield box()[:100]
        until(lambda: list(server.spool.iterdir()) and server.collection().get()["pending"] == 0)
        server.process.send_signal(signal.SIGTERM)
        until(lambda: server.send("GET", "/readyz").status_code == 503)
        replies.append(collection.send("GET"))
        yield box()[100:]

    replies.append(collection.send("PUT", "/shapes/last", body(), wait=PATIENCE))
    assert [reply.status_code for reply in replies] == [503, 201]
    assert server.process.wait(PATIENCE) == 0
    server.start()
    tasks += [server.collection().send("PUT", f"/shapes/t{n}", sample("chair.stl"), wait=0).json() for n in range(6)]
    server.restart()
    assert {server.finish(task)["status"] for task in tasks} == {"succeeded"}
    assert server.collection().get()["shapes"] == 11


def test_one_process_holds_a_data_folder(server):
    done = run("serve", "--data", server.data, "--listen", "127.0.0.1:0")
    assert done.returncode == 1 and "another shapeseek is using" in done.stderr


def edit_database(server, *statements):
    with closing(sqlite3.connect(server.data / "shapeseek.db")) as database, database:
        for statement in statements:
            database.execute(statement)


def test_a_newer_database_is_refused_and_left_alone(start):
    server = start()
    server.stop()
    edit_database(server, "PRAGMA user_version = 999")
    before = (server.data / "shapeseek.db").read_bytes()
    for command in (["serve", "--listen", "127.0.0.1:0"], ["check"], ["backup", server.data.parent / "backup"]):
        done = run(*command, "--data", server.data)
        assert done.returncode == 1 and "newer" in done.stderr
    assert (server.data / "shapeseek.db").read_bytes() == before


def test_a_method_of_another_version_is_rebuilt_from_the_working_meshes(start):
    server = start()
    server.collection().configure(originals="discard")
    for name in ("chair.stl", "chair-arms.stl", "gear-16.stl"):
        server.collection().put(name, sample(name))
    before = server.collection().similar("chair.stl")
    server.stop()
    edit_database(server, "UPDATE codebooks SET version = version + 1000", "UPDATE signatures SET bytes = x'00'",
                  "UPDATE entries SET bytes = zeroblob(length(bytes))")
    server.start()
    assert len(server.collection().similar("chair.stl")) == 2
    until(lambda: server.collection().get()["pending"] == 0)
    assert server.collection().similar("chair.stl") == before


def test_training_that_a_crash_cut_short_goes_on_with_the_words_it_had(start, procedural):
    server = start("--workers", 1)
    server.collection().configure(**CHEAP, harmonic={"points": 50})
    for path in procedural:
        server.collection().put(path.stem, path.read_bytes())

    def codebooks(state):
        with closing(sqlite3.connect(f"file:{server.data}/shapeseek.db?mode=ro", uri=True)) as database:
            query = "SELECT id FROM codebooks WHERE state = ? AND origin = 'collection'"
            return database.execute(query, [state]).fetchall()

    task = server.collection().send("POST", "/train", wait=0).json()
    begun = until(lambda: codebooks("next") or codebooks("current"))
    server.restart(signal.SIGKILL)
    assert server.finish(task)["status"] == "succeeded"
    assert codebooks("current") == begun and passes_check(server.data)


def test_old_tasks_and_abandoned_spool_files_are_reclaimed(start):
    server = start("--keep-tasks", 7200)
    for name in ("old", "recent"):
        server.collection().put(name, box())
    server.stop()
    (server.spool / "left").write_bytes(b"half an upload")
    edit_database(server, "UPDATE tasks SET finished_at = strftime('%Y-%m-%dT%H:%M:%fZ', 'now', "
                          "iif(lane = 'old', '-121 minutes', '-110 minutes'))")
    server.start()
    until(lambda: [task["shape"] for task in server.get("/v1/tasks")["tasks"]] == ["recent"])
    assert not list(server.spool.iterdir())


def test_a_backup_under_load_restores_to_the_same_answers(start, tmp_path):
    server, backup = start(), tmp_path / "backup"
    still, busy = server.collection("still"), server.collection("busy")
    busy.configure(**CHEAP)
    for name in ("chair.stl", "chair-arms.stl", "plane.stl", "plane-fragment.stl", "bracket.stl", "bracket-moved.ply"):
        still.put(name, sample(name), {"kind": name[:5]})

    def answers(collection):
        return [collection.get("/shapes"), collection.similar("chair.stl"),
                collection.similar("bracket.stl", mode="copy"), collection.similar("plane-fragment.stl", mode="part"),
                collection.send("GET", "/shapes/plane.stl/file").content]

    with writing(busy, new_ledgers(), 0):
        for _ in range(3):
            assert run("backup", backup, "--data", server.data).returncode == 0
    assert passes_check(backup)
    restored = start()
    restored.stop()
    assert "not empty" in run("restore", backup, "--data", restored.data).stderr
    assert "another data folder" in run("backup", backup, "--data", restored.data).stderr
    assert "not a backup" in run("backup", restored.data, "--data", server.data).stderr
    assert "restore" in run("serve", "--data", backup, "--listen", "127.0.0.1:0").stderr
    shutil.rmtree(restored.data)
    assert run("restore", backup, "--data", restored.data).returncode == 0
    restored.start()
    assert answers(restored.collection("still")) == answers(still) and passes_check(restored.data)


def test_a_backup_copies_only_what_it_lacks_and_check_names_a_damaged_shape(start, tmp_path):
    server, backup = start(), tmp_path / "backup"
    sha256 = server.collection().put("a", box())["sha256"]
    assert "2 copied" in run("backup", backup, "--data", server.data).stdout
    server.collection().put("b", box(2))
    assert "4 files, 2 copied" in run("backup", backup, "--data", server.data).stdout

    (server.data / "files" / sha256[:2] / sha256).write_bytes(b"rot")
    done = run("check", "--data", server.data)
    assert done.returncode == 3 and "damaged" in done.stderr and "default/a" in done.stderr
    assert run("backup", backup, "--data", server.data).returncode == 3 and passes_check(backup)
    server.collection().put("a", box())
    assert passes_check(server.data)


def test_a_backup_and_a_restore_delete_nothing_that_is_not_theirs(start, tmp_path):
    server, backup = start(), tmp_path / "backup"
    for mine in (backup / "spool" / "mail", backup / "files" / "notes.txt"):
        mine.parent.mkdir(parents=True)
        mine.write_text("mine")
    server.collection().put("old", box())
    assert run("backup", backup, "--data", server.data).returncode == 0
    assert (backup / "spool" / "mail").exists() and (backup / "files" / "notes.txt").exists()

    newer = server.collection().put("new", box(2))["sha256"]
    server.stop()
    (server.data / "shapeseek.db").unlink()
    assert "restore" in run("serve", "--data", server.data, "--listen", "127.0.0.1:0").stderr
    assert "orphans" in run("restore", backup, "--data", server.data).stderr
    assert (server.data / "orphans" / newer).read_bytes() == box(2) and passes_check(server.data)


def test_the_index_holds_what_the_current_methods_say_whatever_was_changed_or_canceled(start):
    server = start()
    collection = server.collection()

    def entries():
        until(lambda: collection.get()["pending"] == 0)
        with closing(sqlite3.connect(f"file:{server.data}/shapeseek.db?mode=ro", uri=True)) as database:
            return database.execute("SELECT * FROM entries").fetchall()

    collection.configure(methods=["views", "intrinsic"], modes=["similar"])
    for n in range(12):
        collection.put(f"s{n}", box(n + 1))
    both = entries()
    task = collection.send("PUT", json={"methods": ["spectral"]}, wait=0).json()
    until(lambda: server.get(f"/v1/tasks/{task['id']}")["progress"] > 0.5)
    server.call("DELETE", f"/v1/tasks/{task['id']}")
    assert entries() == both  # also where the task was done first, since no code is then in use
    collection.configure(methods=["views"])
    assert entries() != both
    collection.configure(methods=["views", "intrinsic"])
    assert entries() == both
