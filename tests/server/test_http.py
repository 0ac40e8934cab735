import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from prometheus_client.parser import text_string_to_metric_families
from server.running import bearer, running

from hbrain import Memory
from hbrain.domain.results import SearchResult

SPACE = "/api/v1/spaces/default"
TEXTS = [{"id": f"note {n}", "text": f"Acme supplies part {n} to Orbix."} for n in range(5)]


def test_a_search_returns_what_the_library_does(server, memory):
    memory.add_texts(TEXTS)
    remote = SearchResult(**server.post("default", "search", question="Who supplies part 3?", k=2, learn=False).json())
    assert remote.evidence == memory.search("Who supplies part 3?", 2, learn=False).evidence
    assert remote.evidence[0].document == "note 3"


def test_an_upload_is_queued_and_its_job_can_be_followed_cancelled_and_retried(tmp_path, monkeypatch):
    monkeypatch.setenv("HBRAIN_STORAGE__QUEUE_ONLY", "true")  # so that nothing runs until the test says so
    with running(tmp_path) as server:
        upload = server.http.post(
            f"{SPACE}/add", files={"files": ("纪要/一月.md", "张伟迁到了杭州。".encode("gb18030"))}
        )
        assert upload.status_code == 202
        assert server.http.get(upload.headers["Location"]).json()["status"] == "pending"
        files = [("files", (name, b"words")) for name in ("late.md", "broken.pdf", "odd.xyz")]
        assert [one["source"] for one in server.http.post(f"{SPACE}/add", files=files).json()["failed"]] == ["odd.xyz"]

        assert server.post("default", "cancel", ids=["late.md"]).json()["dropped"] == ["late.md"]
        assert server.post("default", "retry", wait=True).json()["added"] == ["纪要/一月.md"]
        assert server.http.get(upload.headers["Location"]).json()["status"] == "understood"
        assert [(job["id"], job["state"]) for job in server.http.get(f"{SPACE}/jobs").json()] == [
            ("broken.pdf", "failed")
        ]
        original = server.http.get(f"{SPACE}/original", params={"id": "纪要/一月.md"})
        assert original.content.decode("gb18030") == "张伟迁到了杭州。"
        assert original.headers["Content-Disposition"].startswith("attachment")


def test_uploads_at_once_all_end_and_searches_go_on(server):
    def upload_and_search(n):
        upload = server.http.post(f"{SPACE}/add", files={"files": (f"{n}.md", f"Acme supplies part {n}.")})
        return upload.status_code, server.post("default", "search", question="Acme").status_code

    with ThreadPoolExecutor(20) as clients:
        assert set(clients.map(upload_and_search, range(40))) == {(202, 200)}
    server.post("default", "retry", wait=True)
    assert [one["status"] for one in server.post("default", "documents").json()] == ["understood"] * 40


def test_a_list_comes_in_pages(server, memory):
    memory.add_texts(TEXTS)
    pages, offset = [], 0
    while offset is not None:
        page = server.http.get(f"{SPACE}/documents", params={"offset": offset, "limit": 2})
        pages.append([one["id"] for one in page.json()])
        offset = page.headers.get("X-Next-Offset")
    assert pages == [["note 0", "note 1"], ["note 2", "note 3"], ["note 4"]] and page.headers["X-Total-Count"] == "5"


def test_an_export_restores_into_another_space(server, memory):
    memory.add_texts(TEXTS)
    archive = server.http.get(f"{SPACE}/export").content
    restored = server.http.post("/api/v1/spaces/副本/restore", files={"file": ("space.zip", archive)})
    assert restored.json()["counts"]["documents"] == 5
    assert server.post("副本", "search", question="part 3").json()["evidence"][0]["document"] == "note 3"
    tables = zipfile.ZipFile(io.BytesIO(server.post("default", "export", format="csv").content))
    assert "documents.csv" in tables.namelist()


def test_changes_name_their_makers_and_keep_nothing_of_what_is_forgotten(server, tmp_path):
    ann, bob = server.token("ann", hr="editor"), server.token("bob", hr="owner")
    server.post("hr", "add_texts", ann, texts=[{"id": "zebra77", "text": "Its codename is ZEBRA77."}, TEXTS[0]])
    server.post("hr", "search", ann, question="What is the codename?")
    server.post("hr", "forget", bob, ids=["zebra77"])

    def changes(**arguments):
        return [(c["by"], c["operation"], c["document"]) for c in server.post("hr", "changes", bob, **arguments).json()]

    assert changes() == [("bob", "forget", ""), ("ann", "add_texts", "note 0"), ("ann", "add_texts", "")]
    assert changes(document="zebra77") == [("bob", "forget", ""), ("ann", "add_texts", "")]
    kept = b"".join(file.read_bytes() for file in (tmp_path / "store").rglob("*") if file.is_file())
    assert b"zebra77" not in kept.lower() and ann.encode() not in kept


@pytest.mark.parametrize(
    ("path", "body", "status", "said"),
    [
        ("search", b"{", 400, "must be JSON"),
        ("search", b'{"question": "a", "k": 0}', 400, "k cannot be used"),
        ("search", b'{"question": "a", "path": "b"}', 400, "path cannot be used"),
        ("search", b'{"question": "\\ud800"}', 400, "question cannot be used"),
        ("check", b'{"situation": {"a": "\\ud800"}}', 400, "cannot be used"),
        ("add", b'{"paths": ["notes.md"]}', 400, "files cannot be used"),
        ("cypher", b"{}", 404, "There is no POST"),
        ("status", b"", 404, "There is no space"),
    ],
)
def test_every_error_has_one_shape(idle_server, path, body, status, said):
    reply = idle_server.http.post(f"{SPACE}/{path}", content=body, headers={"Content-Type": "application/json"})
    assert reply.status_code == status and list(reply.json()["error"]) == ["code", "message"]
    assert said in reply.json()["error"]["message"]


def test_metrics_count_operations_and_documents(server, memory):
    def figure(name, **labels):
        samples = (
            s for family in text_string_to_metric_families(server.http.get("/metrics").text) for s in family.samples
        )
        return sum(sample.value for sample in samples if (sample.name, sample.labels) == (name, labels))

    memory.add_texts(TEXTS)
    before = figure("hbrain_operation_seconds_count", operation="text", outcome="not_found")
    server.post("default", "text", id="missing")
    assert figure("hbrain_operation_seconds_count", operation="text", outcome="not_found") == before + 1
    assert figure("hbrain_documents", space="default") == 5


@pytest.mark.slow
def test_tokens_roles_and_changes_work_on_postgresql(team_store):
    with running(team_store) as server, Memory(team_store, "hr") as memory:
        ann, bob = server.token("ann", hr="reader"), server.token("bob", **{"*": "owner"})
        assert server.post("hr", "add_texts", ann, texts=TEXTS).status_code == 403
        assert len(server.post("hr", "add_texts", bob, texts=TEXTS).json()["added"]) == len(memory.documents()) == 5
        assert server.post("hr", "search", ann, question="part 3").json()["evidence"][0]["document"] == "note 3"
        assert server.post("hr", "changes", bob, document="note 3").json()[0]["by"] == "bob"
        assert server.post("h%00r", "status", bob).status_code == 404
        assert 'hbrain_documents{space="hr"} 5.0' in server.http.get("/metrics", headers=bearer(ann)).text
        assert server.http.get("/api/v1/spaces/hr/export", headers=bearer(bob)).content.startswith(b"PK")
