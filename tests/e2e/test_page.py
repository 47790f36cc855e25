"""How the web page's files are served. What the page does is tested in tests/web."""

import re

from harness import error_of


def test_the_page_names_its_files_by_relative_addresses_that_need_no_key(start):
    server = start(key="an-admin-key-for-this-test")
    server.key = None
    addresses = re.findall(r'(?:src|href)="([^"]*)"', server.send("GET", "/").text)
    assert len(addresses) == 3
    for address in addresses:
        assert address.startswith("assets/") and server.send("GET", f"/{address}").status_code == 200
    error_of(server.send("GET", "/assets/missing.js"), 404)


def test_files_are_compressed_for_those_who_take_it_and_are_cached(server):
    def fetch(encodings, **headers):
        return server.send("GET", "/assets/viewer.js", headers={"Accept-Encoding": encodings} | headers)

    plain, packed = fetch("identity"), fetch("br, gzip;q=0.5")
    assert plain.content == packed.content and plain.headers["ETag"] != packed.headers["ETag"]
    assert int(packed.headers["Content-Length"]) < len(plain.content) / 2
    assert "Content-Encoding" not in fetch("gzip;q=0, br").headers
    assert fetch("gzip", **{"If-None-Match": packed.headers["ETag"]}).status_code == 304
