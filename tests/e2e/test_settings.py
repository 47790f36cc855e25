"""The program's settings, and `describe`."""

import json

import pytest
from harness import ROOT, SAMPLES, Client, run
from meshes import box


def methods_described(*flags, **options):
    done = run("describe", SAMPLES / "bracket.stl", *flags, **options)
    assert done.returncode == 0, done.stderr
    return list(json.loads(done.stdout)["signatures"])


def test_a_flag_beats_the_environment_which_beats_the_file(tmp_path):
    config = tmp_path / "shapeseek.conf"
    config.write_bytes(b"\xef\xbb\xbf# for two commands\r\nmax_body = 5MB\r\nMethod = \"spectral\" ; the first\r\n")
    assert methods_described("--config", config) == ["spectral"]
    environment = {"SHAPESEEK_METHOD": "harmonic", "SHAPESEEK_CONFIG": str(config)}
    assert methods_described(env=environment) == ["harmonic"]
    assert methods_described("--method", "views", env=environment) == ["views"]


@pytest.mark.parametrize("text", [
    b"method = harmonic  # the cheapest\n", b"# caf\xe9\rmethod = harmonic\r", b"  method: 'harmonic' #quoted",
    b"method = harmonic\nmethod = # none\n"])
def test_the_file_is_read_as_people_write_it(tmp_path, text):
    (tmp_path / "conf").write_bytes(text)
    assert methods_described("--config", tmp_path / "conf") == ["harmonic"]


@pytest.mark.parametrize("written, key", [("a#b;c", "a#b;c"), ("#abc", "#abc"), ('"a #b ;c" # mine', "a #b ;c")])
def test_the_sign_of_a_comment_may_be_part_of_a_value(tmp_path, start, written, key):
    (tmp_path / "conf").write_text(f"admin-key = {written}\n")
    server = start("--config", tmp_path / "conf")
    assert [Client(server.url, each).send("GET", "/v1/keys").status_code for each in (key, None)] == [200, 401]


@pytest.mark.parametrize("text, hint", [
    (b"workers = 2\nlisen = 127.0.0.1:0\n", "line 2: there is no setting lisen"),
    (b"\r\nworkers 2\r\n", "line 2: expected NAME = VALUE"), (b"[server]\nworkers = 2\n", "remove [server]"),
    ("# notes\nworkers = 2\n".encode("utf-16-le"), "UTF-16"), (b"data = ~/shapes\n", "full path")])
def test_a_mistake_in_the_file_is_named(tmp_path, text, hint):
    (tmp_path / "conf").write_bytes(text)
    done = run("serve", "--listen", "127.0.0.1:0", "--config", "conf", cwd=tmp_path)
    assert done.returncode == 2 and hint in done.stderr and len(list(tmp_path.iterdir())) == 1


def test_a_long_line_of_the_file_is_read_whole(tmp_path, start):
    origins = [f"https://site-{n}.example" for n in range(100)]
    (tmp_path / "conf").write_text(f"cors-origins = {', '.join(origins)}\n")
    reply = start("--config", tmp_path / "conf").send("GET", "/livez", headers={"Origin": origins[-1]})
    assert reply.headers["Access-Control-Allow-Origin"] == origins[-1]


@pytest.mark.parametrize("flags, hint", [
    (["--workers", "many"], "workers takes a whole number"), (["--max-body", "5 parsecs"], "a size"),
    (["--wrokers", "2"], "no flag --wrokers"), (["--data"], "needs a value"), (["extra"], "usage"),
    (["--config", "absent.conf"], "absent.conf"), (["--config", "."], "directory"),
    *((["--cors-origins", f"*, http://localhost:3000/, {origin}"], f'not "{origin}"') for origin in (
        "app.example", "https://app.example/page", "https://*.example", "https://app.example:443"))])
def test_a_mistaken_setting_is_named(tmp_path, flags, hint):
    done = run("serve", "--listen", "127.0.0.1:0", *flags, cwd=tmp_path)
    assert done.returncode == 2 and hint in done.stderr


def test_the_example_config_names_every_setting_of_serve(tmp_path):
    lines = [line[1:] for line in (ROOT / "config" / "shapeseek.conf").read_text().splitlines()
             if line.startswith("#") and line[1:2].isalpha()]
    given = dict(map(str.strip, line.split("=")) for line in lines)
    flags = {line.split()[0][2:] for line in run("serve", "--help").stdout.splitlines() if line.startswith("  --")}
    assert set(given) == flags - {"config", "help"}
    (tmp_path / "all.conf").write_text("\n".join(lines))
    assert methods_described("--method", "harmonic", "--config", tmp_path / "all.conf") == ["harmonic"]


def test_describe_gives_the_signatures_that_an_upload_gets(collection):
    collection.put("a", (SAMPLES / "bracket.stl").read_bytes())
    described = json.loads(run("describe", SAMPLES / "bracket.stl").stdout)["signatures"]
    assert collection.get("/shapes/a/signatures").items() <= described.items()


def test_describe_goes_on_past_a_broken_file(tmp_path):
    (tmp_path / "cut.stl").write_bytes(box()[:200])
    done = run("describe", "--method", "harmonic", tmp_path / "cut.stl", tmp_path, SAMPLES / "bracket.stl")
    cut, folder, fine = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, cut["error"]["code"]) == (3, "mesh_truncated") and folder["error"] and fine["signatures"]


def test_describe_keeps_the_order_of_many_files(tmp_path):
    paths = [str(tmp_path / f"{n}.stl") for n in range(300)]
    assert [json.loads(line)["file"] for line in run("describe", *paths).stdout.splitlines()] == paths


def test_describe_time_prints_one_number():
    assert float(run("describe", "--time", "--method", "harmonic", SAMPLES / "bracket.stl").stdout) > 0
