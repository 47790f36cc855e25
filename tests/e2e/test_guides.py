"""Runs the sh blocks of each guide in one shell, in a home folder that has the files which the guide names."""

import csv
import json
import os
import re
import shutil
import subprocess

from harness import BUILD, PATIENCE, ROOT, SAMPLES, assert_sane, environment
from meshes import box_triangles, stl

ADMIN = "the-admin-key"
MARK = "-- end of block --"


def follow(guide, server, home, files):
    """What each block printed."""
    for name, source in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(SAMPLES / source, home / name)
    blocks = re.findall(r"^```sh\n(.*?)^```", (ROOT / "docs/guides" / guide).read_text(), re.MULTILINE | re.DOTALL)
    env = environment(HOME=str(home), PATH=f"{BUILD}:{os.environ['PATH']}", SHAPESEEK_URL=server.url,
                      SHAPESEEK_KEY=server.key or "", no_proxy="*")
    done = subprocess.run(["bash", "-euo", "pipefail", "-c", f"echo '{MARK}'\n".join(blocks)], cwd=home, env=env,
                          capture_output=True, text=True, timeout=PATIENCE)
    assert_sane(done.stderr)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.split(MARK + "\n")


def test_a_library_on_a_nas(server, tmp_path):
    files = {"nas/models/bracket.stl": "bracket.stl", "nas/models/old/bracket (1).ply": "bracket-moved.ply",
             "nas/models/drafts/vase.stl": "vase.stl", "Downloads/bracket.stl": "bracket-v2.stl"}
    dry, first, sync, duplicates, search = follow("library.md", server, tmp_path, files)
    assert "Dry run: 2 added" in dry and "2 added" in first and "2 unchanged" in sync
    library = server.collection("library")
    assert library.send("GET", f"/shapes/{library.ids()[0]}/file").status_code == 404
    rows = csv.DictReader((tmp_path / "duplicates.csv").read_text().splitlines())
    assert sorted(row["advice"] for row in rows) == ["keep", "spare"] and "1 group" in duplicates
    assert search.count("variant") == 2


def test_a_sharing_site(start, tmp_path):
    server = start(key=ADMIN)
    files = {"uploads/ada/bracket.stl": "bracket.stl", "uploads/ada/vase.stl": "vase.stl",
             "incoming.ply": "bracket-moved.ply"}
    _, upload, _, public, own = follow("sharing-site.md", server, tmp_path, files)
    match, = json.loads(upload)["matches"]
    assert (match["metadata"]["owner"], match["match"]["relation"]) == ("ada", "copy")
    assert "bracket.stl" in public and "model-1042" not in public
    assert "model-1042" in own and "bracket.stl" not in own


def test_reusing_parts(server, tmp_path):
    (tmp_path / "cad").mkdir()
    shutil.copy(ROOT / "tests/data/reader-cases/3mf-components.3mf", tmp_path / "cad/gearbox.3mf")
    (tmp_path / "cad/large.stl").write_bytes(stl(box_triangles(400, 200, 300)))
    files = {"cad/bracket.stl": "bracket.stl", "new-bracket.stl": "bracket-v2.stl", "broken-piece.stl":
             "plane-fragment.stl", "cad/plane.stl": "plane.stl"}
    _, sized, parts, compared, piece = follow("reusing-parts.md", server, tmp_path, files)
    assert [row.split()[2] for row in sized.splitlines()[1:]] == ["bracket.stl"]
    found = [row.split()[-1] for row in parts.splitlines()[1:]]
    assert found and all(part.startswith("gearbox-") and "~" in part for part in found)
    assert "variant" in compared and re.search(r"part-of .* plane.stl", piece)
