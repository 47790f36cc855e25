"""Keys, and a server without any."""

import json
from datetime import datetime, timedelta, timezone

import pytest
from harness import PATIENCE, Client, Server, error_of, run
from meshes import box

COLLECTION = "/v1/collections/{collection}"
SHAPE = COLLECTION + "/shapes/{id}"
DISMISSAL = COLLECTION + "/duplicates/{id}/dismissal"

# For each route: the least role, and what else a key needs.
RULES = {
    ("PUT", SHAPE): "write",
    ("GET", SHAPE): "search",
    ("PATCH", SHAPE): "write",
    ("DELETE", SHAPE): "write",
    ("GET", SHAPE + "/file"): "search geometry",
    ("GET", SHAPE + "/thumbnail.png"): "search",
    ("GET", SHAPE + "/preview.glb"): "search geometry",
    ("GET", SHAPE + "/signatures"): "search",
    ("GET", SHAPE + "/similar"): "search",
    ("GET", SHAPE + "/compare/{other}"): "search geometry",
    ("POST", COLLECTION + "/compare"): "search geometry",
    ("POST", COLLECTION + "/search"): "search",
    ("POST", COLLECTION + "/shapes"): "write",
    ("GET", COLLECTION + "/shapes"): "search",
    ("DELETE", COLLECTION + "/shapes"): "write",
    ("GET", COLLECTION + "/sources"): "write",
    ("POST", COLLECTION + "/duplicates"): "write",
    ("GET", COLLECTION + "/duplicates"): "search",
    ("PUT", DISMISSAL): "write",
    ("DELETE", DISMISSAL): "write",
    ("POST", COLLECTION + "/train"): "write unfiltered",
    ("GET", COLLECTION): "search",
    ("PUT", COLLECTION): "write unfiltered",
    ("DELETE", COLLECTION): "admin unfiltered",
    ("GET", "/v1/collections"): "search",
    ("POST", "/v1/thumbnail.png"): "search",
    ("POST", "/v1/preview.glb"): "search",
    ("GET", "/v1/tasks"): "write",
    ("GET", "/v1/tasks/{id}"): "write",
    ("DELETE", "/v1/tasks/{id}"): "write",
    ("GET", "/v1/keys"): "admin unfiltered unbound",
    ("POST", "/v1/keys"): "admin unfiltered unbound",
    ("DELETE", "/v1/keys/{id}"): "admin unfiltered unbound",
    ("GET", "/v1/access"): "search",
    ("GET", "/metrics"): "admin unfiltered unbound",
    ("GET", "/"): "public",
    ("GET", "/assets/{id}"): "public",
    ("GET", "/livez"): "public",
    ("GET", "/readyz"): "public",
    ("GET", "/openapi.json"): "public",
}
KEYS = {
    "search": {"role": "search", "geometry": True},
    "write": {"role": "write", "geometry": True},
    "admin": {"role": "admin"},
    "no geometry": {"role": "admin", "geometry": False},
    "elsewhere": {"role": "admin", "collections": ["other"]},
    "filtered": {"role": "admin", "filter": "metadata.owner = ada"},
    "expired": {"role": "admin", "expires_at": "2020-01-01"},
    "revoked": {"role": "admin"},
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A server where Ada has the shape `mine`, and Bob two copies of it that she must never hear of."""
    server = Server(tmp_path_factory.mktemp("site"), "--cors-origins", "https://app.example", key="first")
    made = {name: server.call("POST", "/v1/keys", json=wishes) for name, wishes in KEYS.items()}
    server.call("DELETE", f"/v1/keys/{made['revoked']['id']}")
    server.keys = {name: key["key"] for name, key in made.items()}
    server.collection("site").put("secret", box(), {"owner": "bob"})
    server.collection("site").put("secret2", box(), {"owner": "bob"})
    server.collection("site").put("mine", box(), {"owner": "ada"})
    server.collection("site").call("POST", "/duplicates")
    yield server
    server.stop()


def attempt(site, key, verb, path, collection="site", shape="secret", other="secret2"):
    """A request that would succeed for the admin, as far as one can."""
    if path == DISMISSAL and collection == "site":
        shape = site.collection("site").get("/duplicates")["groups"][0]["id"]
    shape = "1" if "/tasks/" in path else shape
    takes_body = "requestBody" in site.contract.operations[verb, path]
    body, parameters = {"PUT": box(), "POST": box(), "PATCH": b"{}"}[verb] if takes_body else None, {}
    if (verb, path) == ("DELETE", COLLECTION + "/shapes"):
        parameters = {"filter": "id = secret"}
    if path == COLLECTION + "/compare":
        parameters = {"before": shape}
    path = path.format(collection=collection, id=shape, other=other)
    return Client(site.url, site.keys.get(key)).send(verb, path, body, **parameters)


def test_every_route_has_a_rule_and_is_described(site):
    assert set(site.contract.operations) == set(RULES)
    for operation in site.contract.operations.values():
        assert operation["operationId"] and operation["summary"] and len(operation["responses"]) > 1
        assert all("schema" in parameter for parameter in operation["parameters"])


@pytest.mark.parametrize("verb, path", RULES)
def test_a_route_refuses_exactly_the_keys_that_its_rule_says(site, verb, path):
    role, *needs = RULES[verb, path].split()
    if role == "public":
        assert attempt(site, None, verb, path, shape="x").status_code not in (401, 403)
        return
    refused = {None: 401, "revoked": 401, "expired": 401}
    refused |= dict.fromkeys(["search", "write", "admin"][:["search", "write", "admin"].index(role)], 403)
    refused |= {"no geometry": 403} if "geometry" in needs else {}
    refused |= {"filtered": 403} if "unfiltered" in needs else {}
    refused |= {"elsewhere": 403} if "unbound" in needs or "{collection}" in path else {}
    assert {key: attempt(site, key, verb, path).status_code for key in refused} == refused
    assert attempt(site, role, verb, path, collection="spare", shape="x").status_code not in (401, 403)


@pytest.mark.parametrize("verb, path", [route for route in RULES if "public" not in RULES[route]])
def test_a_shape_outside_a_keys_filter_is_absent_from_every_route(site, verb, path):
    admin = site.collection("site")
    before = admin.get("/shapes"), admin.get("/duplicates")["groups"]
    reply = attempt(site, "filtered", verb, path, other="mine")
    if "{id}" in path or "compare" in path:
        assert reply.status_code in (403, 404)
        assert reply.status_code == 404 or (verb, path) == ("PUT", SHAPE) or "unfiltered" in RULES[verb, path]
    else:
        telltale = b"secret2" if path == "/v1/tasks" else b"secret"  # her tasks quote the ids that she tried
        assert telltale not in reply.content and b"bob" not in reply.content
    assert (admin.get("/shapes"), admin.get("/duplicates")["groups"]) == before


def test_a_filtered_key_counts_finds_and_writes_only_its_own(site):
    ada = site.collection("site", site.keys["filtered"])
    assert ada.get()["shapes"] == 1 and ada.ids(filter="id = secret OR id = mine") == ["mine"]
    assert ada.send("GET", "/shapes/mine/compare/secret").status_code == 404
    for mode in ("similar", "copy", "part"):
        assert [result["id"] for result in ada.search(box(), mode=mode)] == ["mine"]
    assert [match["id"] for match in ada.put("new", box(), {"owner": "ada"}, check="copy,part")["matches"]] == ["mine"]
    assert ada.send("PUT", "/shapes/secret", box(), metadata='{"owner": "ada"}').status_code == 403
    assert ada.send("PATCH", "/shapes/new", json={"metadata": {"owner": "bob"}}).status_code == 403
    ada.call("DELETE", "/shapes/new")


def test_a_key_for_other_collections_hears_nothing_of_this_one(site):
    stranger = Client(site.url, site.keys["elsewhere"])
    assert stranger.get("/v1/collections")["collections"] == []
    assert stranger.get("/v1/tasks", collection="site")["tasks"] == []
    assert [stranger.send(verb, "/v1/tasks/1").status_code for verb in ("GET", "DELETE")] == [404, 404]


def test_secrets_are_neither_listed_nor_stored_nor_logged(site):
    written = b"".join(path.read_bytes() for path in [*site.data.glob("shapeseek.db*"), site.log_path])
    listed = json.dumps(site.get("/v1/keys"))
    assert not [secret for secret in site.keys.values() if secret.encode() in written or secret in listed]


@pytest.mark.parametrize("wishes", [
    {}, {"role": "boss"}, {"role": "search", "colections": ["a"]}, {"role": "search", "filter": ""},
    {"role": "search", "collections": []}, {"role": "search", "expires_at": "soon"}])
def test_a_key_that_might_reach_further_than_was_meant_is_refused(site, wishes):
    assert site.send("POST", "/v1/keys", json=wishes).status_code == 400


def test_a_key_serves_until_its_date(site):
    key = site.send("POST", "/v1/keys", json={"role": "search", "expires_at": "2200-01-31T12:00:00.5+02:00"}).json()
    assert key["expires_at"] == "2200-01-31T10:00:00.500Z"
    assert site.send("GET", "/v1/collections", headers={"Authorization": f"Bearer {key['key']}"}).status_code == 200


def test_a_key_ends_at_its_date_in_whatever_zone_that_is_written(site):
    for minutes, hours, status in [(30, -8, 200), (-2, 8, 401)]:
        end = datetime.now(timezone(timedelta(hours=hours))) + timedelta(minutes=minutes)
        key = site.call("POST", "/v1/keys", json={"role": "search", "expires_at": end.isoformat(timespec="minutes")})
        assert key["expires_at"] == end.astimezone(timezone.utc).strftime("%FT%R:00.000Z")
        assert Client(site.url, key["key"]).send("GET", "/v1/access").status_code == status


def test_a_keys_filter_and_the_requests_hold_together_on_every_page(site):
    admin = site.collection("paged")
    admin.configure(methods=["harmonic"], modes=["similar"])
    for n in range(9):
        admin.put(f"s{n}", box(), {"owner": "bob" if n % 3 == 0 else "ada", "n": n})
    ada, pages, cursor = site.collection("paged", site.keys["filtered"]), [], ""
    while cursor is not None:
        page = ada.get("/shapes", filter="metadata.n != 4 OR metadata.owner = bob", limit=2, cursor=cursor)
        pages.append(([shape["id"] for shape in page["shapes"]], page["total"]))
        cursor = page["next"]
    assert pages == [(["s1", "s2"], 5), (["s5", "s7"], 5), (["s8"], 5)]
    assert ada.call("DELETE", "/shapes", filter="metadata.n < 7", wait=PATIENCE) == {"deleted": 4}
    assert admin.ids() == ["s0", "s3", "s6", "s7", "s8"]


def test_only_listed_origins_may_read_replies(site):
    asked = {"Origin": "https://app.example", "Access-Control-Request-Method": "PUT"}
    reply = Client(site.url).send("OPTIONS", "/v1/collections/site/shapes/a", headers=asked)
    assert reply.status_code == 204 and "PUT" in reply.headers["Access-Control-Allow-Methods"]
    reply = Client(site.url).send("GET", "/v1/keys", headers=asked)
    assert reply.headers["Access-Control-Allow-Origin"] == asked["Origin"]
    reply = site.send("GET", "/v1/keys", headers={"Origin": "https://app.example.evil"})
    assert "Access-Control-Allow-Origin" not in reply.headers


@pytest.mark.parametrize("headers", [
    {"Origin": "https://evil.example"}, {"Origin": "null"}, {"Origin": "http://localhost:1"},
    {"Sec-Fetch-Site": "cross-site"}, {"Host": "rebound.example"}, {"Host": "127.0.0.1.evil.example"},
    {"X-Forwarded-For": "203.0.113.9"}, {"Via": "1.1 proxy"}])
def test_without_a_key_only_the_machines_own_users_are_answered(server, headers):
    assert "SHAPESEEK_ADMIN_KEY" in error_of(server.send("GET", "/v1/collections", headers=headers), 403)["message"]
    assert server.get("/readyz", headers=headers)
    assert server.get("/v1/collections", headers={"Origin": server.url, "Sec-Fetch-Site": "same-origin"})


def test_without_a_key_the_server_stays_on_loopback(tmp_path):
    done = run("serve", "--data", tmp_path, "--listen", "0.0.0.0:0")
    assert done.returncode == 1 and "SHAPESEEK_ADMIN_KEY" in done.stderr


def test_the_admin_key_may_end_as_a_line_of_a_file_does(start):
    server = start(env={"SHAPESEEK_ADMIN_KEY": "secret\r\n"})
    assert [Client(server.url, key).send("GET", "/v1/keys").status_code for key in ("secret", None)] == [200, 401]


def test_the_first_key_locks_the_server_and_revoking_it_does_not_open_it(start):
    server = start()
    made = server.call("POST", "/v1/keys", json={"role": "admin"})
    assert server.send("GET", "/v1/collections").status_code == 401
    Client(server.url, made["key"]).call("DELETE", f"/v1/keys/{made['id']}")
    assert server.send("GET", "/v1/collections").status_code == 401
