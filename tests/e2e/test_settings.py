"""The program's settings, and `describe`."""

import json

import pytest
from harness import ROOT, SAMPLES, run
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


def test_a_long_line_of_the_file_is_read_whole(tmp_path, start):
    origins = [f"https://site-{n}.example" for n in range(100)]
    (tmp_path / "conf").write_text(f"cors-origins = {', '.join(origins)}\n")
    reply = start("--config", tmp_path / "conf").send("GET", "/livez", headers={"Origin": origins[-1]})
    assert reply.headers["Access-Control-Allow-Origin"] == origins[-1]


@pytest.mark.parametrize("flags, hint", [
    (["--workers", "many"], "workers takes a whole number"), (["--max-body", "5 parsecs"], "a size"),
    (["--wrokers", "2"], "no flag --wrokers"), (["--data"], "needs a value"), (["extra"], "usage"),
    (["--config", "absent.conf"], "cannot read"), (["--config", "typo.conf"], "line 2")])
def test_a_mistaken_setting_is_named(tmp_path, flags, hint):
    (tmp_path / "typo.conf").write_text("workers = 2\nlisen = 127.0.0.1:0\n")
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


def test_describe_time_prints_one_number():
    assert float(run("describe", "--time", "--method", "harmonic", SAMPLES / "bracket.stl").stdout) > 0
