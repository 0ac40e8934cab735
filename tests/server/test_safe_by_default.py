import os

import pytest
from server.running import bearer, running
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from hbrain.errors import StoreError
from hbrain.server.served import ServedMemory
from hbrain.settings import Settings
from hbrain.settings.server import ServerSettings

EVERY_KIND_OF_PATH = ("/", "/health", "/openapi.json", "/api/v1/spaces", "/v1/models", "/mcp", "/_nicegui_ws/")
OTHER_SITE = "https://other.example"


def code(response):
    return response.status_code, response.json()["error"]["code"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "127.0.0.1.other.example"},
        {"Host": "["},
        {"Origin": OTHER_SITE},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
    ],
)
def test_another_site_reaches_no_path(idle_server, headers):
    for path in EVERY_KIND_OF_PATH:
        assert code(idle_server.http.get(path, headers=headers)) == (403, "forbidden")


def test_the_servers_own_page_and_links_to_it_pass(idle_server):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    for headers in ({"Origin": idle_server.url}, {"Host": "localhost:8765"}, {"Host": "[::1]:8765"}, link):
        assert idle_server.http.get("/health", headers=headers).json() == {"status": "ok"}


def test_a_link_on_another_site_starts_no_export(idle_server):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert code(idle_server.http.get("/api/v1/spaces/default/export", headers=link)) == (403, "forbidden")


def test_a_websocket_of_a_mounted_app_is_checked_too(server):
    async def accepting(scope, receive, send):
        await receive()
        await send({"type": "websocket.accept"})
        await send({"type": "websocket.send", "text": "in"})
        await receive()

    server.app.mount("/mounted", accepting)
    server.app.routes.insert(0, server.app.routes.pop())
    url = f"ws{server.url.removeprefix('http')}/mounted/"
    with connect(url, origin=server.url, proxy=None) as socket:
        assert socket.recv() == "in"
    with pytest.raises(InvalidStatus, match="403"), connect(url, origin=OTHER_SITE, proxy=None):
        pass


def test_a_name_or_a_site_that_is_let_in_still_needs_a_token(tmp_path):
    with running(tmp_path, names=["brain.example"], origins=[OTHER_SITE]) as server:
        headers = {"Host": "brain.example", "Origin": OTHER_SITE}
        assert code(server.http.get("/v1/models", headers=headers)) == (401, "unauthorized")
        asking = headers | {"Access-Control-Request-Method": "GET", "Access-Control-Request-Headers": "authorization"}
        assert server.http.options("/v1/models", headers=asking).status_code == 200
        allowed = server.http.get("/v1/models", headers=headers | bearer(server.token("ann", hr="reader")))
        assert (allowed.status_code, allowed.headers["Access-Control-Allow-Origin"]) == (200, OTHER_SITE)


def test_only_loopback_is_private():
    hosts = ("127.0.0.1", "::1", "localhost", "0.0.0.0", "::", "brain.example")
    assert [ServerSettings(host=host).private for host in hosts] == [True] * 3 + [False] * 3


def test_bodies_are_capped_whether_or_not_they_declare_their_length(tmp_path):
    with running(tmp_path, max_body_megabytes=0.001, max_upload_megabytes=0.004) as server:
        post, space = server.http.post, "/api/v1/spaces/default"
        assert code(server.post("default", "search", question="a" * 2000)) == (413, "too_large")
        assert code(post(f"{space}/search", content=iter([b" " * 600] * 2))) == (413, "too_large")
        assert code(post(f"{space}/search", files={"files": ("a.xyz", b"a" * 2000)})) == (413, "too_large")
        assert code(post(f"{space}/add", files={"files": ("a.xyz", b"a" * 5000)})) == (413, "too_large")
        assert code(post("/sign-in", files={"token": ("a.xyz", b"a" * 2000)})) == (413, "too_large")
        assert post("/_nicegui/client/gone/upload/1", files={"file": ("a.xyz", b"a" * 2000)}).status_code == 404
        assert post(f"{space}/add", files={"files": ("a.xyz", b"a" * 2000)}).status_code == 202


def test_a_client_that_asks_too_often_is_told_to_wait(tmp_path):
    with running(tmp_path, requests_per_second=0.001) as server:
        first, second = server.http.get("/health"), server.http.get("/health")
    assert first.status_code == 200 and code(second) == (429, "too_fast") and "Retry-After" in second.headers


def test_an_id_is_never_taken_for_a_path(server, memory, tmp_path, monkeypatch):
    (tmp_path / "pay.md").write_text("Noor must sign the Orbix payroll.")
    (tmp_path / "link.md").symlink_to(tmp_path / "pay.md")
    (id,) = memory.add(tmp_path / "pay.md").added
    search = server.post("default", "search", question="Who signs?").json()["id"]
    monkeypatch.chdir(tmp_path)
    resolved, realpath = [], os.path.realpath
    monkeypatch.setattr(os.path, "realpath", lambda path, **how: resolved.append(path) or realpath(path, **how))
    paths = ("pay.md", "./link.md", f"{tmp_path}/", f"{tmp_path}/link.md", "~/pay.md")
    for path in paths:
        for name, arguments in {
            **{name: {"id": path} for name in ("text", "job", "history")},
            **{name: {"ids": [path]} for name in ("forget", "retry", "cancel")},
            **{name: {"document": path} for name in ("rules", "digest")},
            "note": {"text": "Noted.", "about": path},
            "supersede": {"old": path, "new": id},
            "split": {"name": "Orbix", "documents": [path]},
            "feedback": {"search_id": search, "useful": [f"{path}#0"]},
        }.items():
            reply = server.post("default", name, **arguments)
            assert reply.json()["error"]["message"] == f"No document has the id {path!r}", name
    assert not set(map(str, resolved)) & set(paths)
    assert server.post("default", "text", id=id).json() == memory.text("link.md")


def test_an_uploads_name_is_only_its_id(server, tmp_path):
    name = f"../../{tmp_path.name}/escaped.md"
    added = server.http.post("/api/v1/spaces/default/add?wait=true", files={"files": (name, b"Mira plays oboe.")})
    assert added.json()["added"] == [name] and not list(tmp_path.parent.rglob("escaped.md"))


def test_status_names_a_local_model_without_its_folder(tmp_path):
    with ServedMemory(tmp_path / "store", settings=Settings.load(embedder=str(tmp_path / "e5-small"))) as memory:
        assert memory.status_for_others().models["embedder"] == "e5-small"


def test_no_reply_names_the_servers_files(server, memory, tmp_path, monkeypatch, caplog):
    assert str(tmp_path) not in server.post("default", "status").text
    damaged = server.http.post("/api/v1/spaces/default/restore", files={"file": ("a.zip", b"no archive")})
    assert damaged.json()["error"]["message"].startswith("The file is damaged")
    for error, expected in ((StoreError, (503, "unavailable")), (ValueError, (500, "internal"))):

        def fail(_, error=error):
            raise error(f"{tmp_path} is full")

        monkeypatch.setattr(ServedMemory, "documents", fail)
        reply = server.post("default", "documents")
        assert code(reply) == expected and str(tmp_path) not in reply.text
    assert f"{tmp_path} is full" in caplog.text
