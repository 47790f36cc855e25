"""deploy/nginx.conf, in a real nginx. PROXY_MEGABYTES=200 makes the upload a large one."""

import hashlib
import os
import socket
import subprocess
from contextlib import contextmanager, suppress

import requests
from harness import ROOT, Client, Collection, error_of, until
from meshes import box, sample


@contextmanager
def nginx(folder, site):
    """Gives the address at which `site`, which says `listen 8080`, is served."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(f"daemon off; master_process off; pid {folder}/pid; events {{}}\n"
                                       f"http {{ access_log off; {scratch}\n{site.replace('8080', address)} }}")
    process = subprocess.Popen(["/usr/sbin/nginx", "-c", folder / "nginx.conf", "-e", "stderr"])

    def answers():
        assert process.poll() is None
        with suppress(requests.ConnectionError):
            return Client(f"http://{address}").send("GET", "/anything") is not None

    try:
        until(answers)
        yield f"http://{address}"
    finally:
        process.terminate()
        process.wait()


def test_a_large_upload_and_a_search_work_under_a_sub_path(start, tmp_path):
    server = start(key="secret")
    site = (ROOT / "deploy" / "nginx.conf").read_text().replace("shapeseek:7373", server.url.removeprefix("http://"))
    records = box()[84:] * (int(os.environ.get("PROXY_MEGABYTES", 3)) * 1_000_000 // 600)
    large = bytes(80) + (len(records) // 50).to_bytes(4, "little") + records
    with nginx(tmp_path, site) as url:
        collection = Collection(f"{url}/shapes/v1/collections/c", "secret")
        assert collection.put("large", large, {"note": "x" * 20000})["sha256"] == hashlib.sha256(large).hexdigest()
        collection.put("gear", sample("gear-16.stl"))
        assert [result["id"] for result in collection.search(sample("gear-22.stl"))] == ["gear", "large"]
        assert collection.send("GET", "/shapes/large/file").content == large
        assert Client(url).send("GET", "/shapes/v1/collections").status_code == 401


def test_a_server_without_a_key_refuses_even_the_barest_proxy(server, tmp_path):
    with nginx(tmp_path, f"server {{ listen 8080; location / {{ proxy_pass {server.url}; }} }}") as url:
        assert "proxy" in error_of(Client(url).send("GET", "/v1/collections"), 403)["message"]
