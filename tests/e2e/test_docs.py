"""The manual's links, and the README's commands."""

import json
import re
import subprocess

import pytest
from harness import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors_of(target)), f"{path}#{anchor}"


def test_the_readmes_curl_lines_find_what_they_promise(start):
    [lines] = [block for block in re.findall(r"```sh\n(.*?)```", PAGES[0].read_text(), re.S) if "curl" in block]
    done = subprocess.run(["bash", "-e"], input=lines.replace("localhost:7373", start().url), cwd=ROOT, text=True,
                          capture_output=True, check=True)
    similar, copies, parts = ({result["id"] for result in json.loads(line)["results"]}
                              for line in done.stdout.splitlines()[-3:])
    assert similar == {"chair.stl", "chair-arms.stl", "chair-spindles.stl"}
    assert copies == {"bracket.stl", "bracket-moved.ply", "bracket-mirrored.stl", "bracket-v2.stl"}
    assert "plane.stl" in parts
