import itertools
import subprocess

import pytest
from harness import BUILD, Server

NUMBERS = itertools.count()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server without keys, for the tests that need only a collection of their own."""
    shared = Server(tmp_path_factory.mktemp("server"))
    yield shared
    shared.stop()


@pytest.fixture
def collection(server):
    return server.collection(f"c{next(NUMBERS)}")


@pytest.fixture
def quick(collection):
    """A collection with the cheapest method alone, for tests that are not about ranking."""
    collection.configure(methods=["harmonic"], modes=["similar"])
    return collection


@pytest.fixture
def start(tmp_path):
    """Starts servers of the test's own, each with Server's arguments but the folder."""
    started = []

    def start_one(*flags, **options):
        started.append(Server(tmp_path / f"server{len(started)}", *flags, **options))
        return started[-1]

    yield start_one
    for each in started:
        if each.process.returncode is None:
            each.stop()


@pytest.fixture(scope="session")
def procedural(tmp_path_factory):
    """The paths of 110 of the project's own shapes, in a folder for each family."""
    folder = tmp_path_factory.mktemp("procedural")
    subprocess.run([BUILD / "tools" / "make-shapes", folder, "110", "900000"], check=True)
    return sorted(folder.glob("*/*.ply"))


@pytest.fixture
def small_disk(tmp_path):
    """A file system of 16 MB."""
    folder = tmp_path / "disk"
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", folder], capture_output=True).returncode:
        pytest.skip("mounting a tmpfs needs root")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)
