"""Against a loopback mock written from MinerU's documentation."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from documents.builders import pdf_with, zip_with
from documents.views import passage_with, quotes

from hbrain.documents import MinerU, Options, convert
from hbrain.errors import DocumentError

PDF = pdf_with(["Read locally."])
CONTENT = [
    {"type": "text", "text": "Pumps", "text_level": 1, "page_idx": 0},
    {"type": "page_number", "text": "1", "page_idx": 0},
    {"type": "table", "table_body": "<table><tr><td>Pump<td>Bar<tr><td>P2<td>40</table>", "page_idx": 2},
    {"type": "image", "img_path": "images/a.jpg", "image_caption": ["Figure 1: P2"], "page_idx": 2},
]
RESULT = zip_with({"full.md": "# Pumps", "a_content_list.json": json.dumps(CONTENT)})


class Mock(BaseHTTPRequestHandler):
    """Gives each path's replies in turn, and then repeats the last."""

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.path, self.headers, body))
        replies = self.server.replies[self.path]
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        self.send_response(reply if isinstance(reply, int) else 200)
        self.end_headers()
        if not isinstance(reply, int):
            self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(reply).encode())

    do_GET = do_POST = do_PUT = answer  # noqa: N815

    def log_message(self, *_):
        pass


def job(state, **fields):
    return {"code": 0, "data": {"extract_result": [{"state": state, **fields}]}}


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Mock) as mock:
        mock.url, mock.requests = f"http://127.0.0.1:{mock.server_port}", []
        mock.replies = {
            "/file-urls/batch": [{"code": 0, "data": {"batch_id": "b", "file_urls": [f"{mock.url}/upload"]}}],
            "/upload": [200],
            "/extract-results/batch/b": [
                job("pending"),
                429,
                {"code": -60009},
                job("done", full_zip_url=f"{mock.url}/zip"),
            ],
            "/zip": [RESULT],
            "/v1/tasks": [503, {"task_id": "t"}],
            "/v1/tasks/t": [{"status": "queued"}, {"status": "completed"}],
            "/v1/tasks/t/result?response_format=zip": [202, RESULT],
        }
        Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        yield mock
        mock.shutdown()


def parse(server, hosted, data=PDF, name="salaries.pdf", timeout=60):
    return convert(data, name, Options(mineru=MinerU(server.url, "secret", hosted, timeout, poll_interval=0.001)))


@pytest.mark.parametrize("hosted", [True, False])
def test_the_result_keeps_pages_tables_and_figures(server, hosted):
    document = parse(server, hosted)
    assert quotes(document) == ["| Pump | Bar |", "| P2 | 40 |", "![Figure 1: P2](#page=3)"]
    assert (passage_with(document, "| 40").page, document.title) == (3, "Pumps")
    assert any(PDF in body for *_, body in server.requests)
    assert not any(b"salaries" in body for *_, body in server.requests)


def test_the_token_goes_to_the_api_only(server):
    parse(server, hosted=True)
    headers = {path: headers for path, headers, _ in server.requests}
    assert headers["/file-urls/batch"]["Authorization"] == "Bearer secret"
    assert not any(
        [headers["/upload"]["Authorization"], headers["/upload"]["Content-Type"], headers["/zip"]["Authorization"]]
    )


def test_other_formats_are_not_sent(server):
    assert parse(server, True, b"A note.", "a.md").markdown == "A note."
    assert not server.requests


@pytest.mark.parametrize(
    ("path", "reply", "reason"),
    [
        ("/file-urls/batch", {"code": "A0211"}, "token"),
        ("/file-urls/batch", {"code": -60018}, "quota"),
        ("/file-urls/batch", {"code": -60006, "msg": "too many pages"}, "too many pages"),
        ("/file-urls/batch", b"<html>", "check the address"),
        ("/upload", 500, "not available"),
        ("/extract-results/batch/b", job("failed", err_msg="bad file"), "bad file"),
        ("/v1/tasks/t", {"status": "partial"}, "partial"),
    ],
)
def test_failures_give_the_reason(server, path, reply, reason):
    server.replies[path] = [reply]
    with pytest.raises(DocumentError, match=reason):
        parse(server, hosted=not path.startswith("/v1"))


def test_waiting_is_bounded(server):
    server.replies["/v1/tasks/t"] = [{"status": "running"}]
    with pytest.raises(DocumentError, match="did not finish"):
        parse(server, hosted=False, timeout=0.05)
