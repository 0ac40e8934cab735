"""A client for MinerU, hosted or self-hosted. It is used only when the options name a service."""

import time
from collections.abc import Callable
from typing import Any

import httpx2

from hbrain.documents.options import MEGABYTE, MinerU
from hbrain.errors import DocumentError

LARGEST = 200 * MEGABYTE

_ATTEMPTS = 5
_BAD_TOKEN = frozenset({"A0202", "A0211"})
_NO_QUOTA = frozenset({"-60018", "-60019"})
_TRANSIENT = frozenset({"-10001", "-60001", "-60007", "-60008", "-60009", "-60010", "-60020", "-60021", "-60022"})


def parse_remotely(data: bytes, suffix: str, service: MinerU) -> bytes:
    """The ZIP archive that MinerU makes of a file. The file's name is not sent."""
    if len(data) > LARGEST:
        raise DocumentError(f"it is larger than MinerU's limit of {LARGEST // MEGABYTE} MB")
    try:
        with httpx2.Client(timeout=120, follow_redirects=True) as http:
            session = _Session(http, service)
            return (session.hosted if service.hosted else session.self_hosted)(data, f"document{suffix}")
    except (KeyError, IndexError, TypeError, ValueError, httpx2.InvalidURL):
        raise DocumentError(f"{service.url} does not answer as MinerU does; check the address") from None


class _Session:
    def __init__(self, http: httpx2.Client, service: MinerU) -> None:
        self._http, self._service = http, service
        self._deadline = time.monotonic() + service.timeout

    def hosted(self, data: bytes, name: str) -> bytes:
        order = {"files": [{"name": name}], "model_version": "vlm"}
        batch = self._api("POST", "/file-urls/batch", json=order).json()["data"]
        # The addresses for upload and download are signed, and belong to a store that must not see the token.
        self._request("PUT", batch["file_urls"][0], content=data)
        path = f"/extract-results/batch/{batch['batch_id']}"
        job = self._wait(lambda: self._api("GET", path).json()["data"]["extract_result"][0], "state")
        if job["state"] != "done":
            raise DocumentError(f"MinerU could not read it: {job.get('err_msg')!r:.200}")
        return self._request("GET", job["full_zip_url"]).content

    def self_hosted(self, data: bytes, name: str) -> bytes:
        path = "/v1/tasks/" + self._api("POST", "/v1/tasks", files={"files": (name, data)}).json()["task_id"]
        job = self._wait(lambda: self._api("GET", path).json(), "status")
        if job["status"] != "completed":  # "partial" too, which would lose pages
            raise DocumentError(f"MinerU could not read it: the task ended as {job['status']!r:.40}")
        while (result := self._api("GET", f"{path}/result", params={"response_format": "zip"})).status_code == 202:
            self._pause(self._service.poll_interval)
        return result.content

    def _wait(self, poll: Callable[[], Any], key: str) -> Any:
        while (job := poll())[key] in ("waiting-file", "pending", "queued", "running", "converting"):
            self._pause(self._service.poll_interval)
        return job

    def _api(self, method: str, path: str, **request: Any) -> httpx2.Response:
        headers = {"Authorization": f"Bearer {self._service.token}"} if self._service.token else {}
        return self._request(method, self._service.url.rstrip("/") + path, headers=headers, **request)

    def _request(self, method: str, url: str, **request: Any) -> httpx2.Response:
        for attempt in range(_ATTEMPTS):
            if attempt:
                self._pause(self._service.poll_interval * 2 ** (attempt - 1))
            try:
                response = self._http.request(method, url, **request)
            except httpx2.RequestError as error:
                trouble = type(error).__name__
                continue
            if not (trouble := _passing_trouble(response)):
                return response
        raise DocumentError(f"MinerU at {self._service.url} is not available ({trouble}); try again later")

    def _pause(self, seconds: float) -> None:
        if time.monotonic() + seconds > self._deadline:
            raise DocumentError(f"MinerU did not finish within {self._service.timeout:g} s")
        time.sleep(seconds)


def _passing_trouble(response: httpx2.Response) -> str:
    """What is wrong that another try may mend, or "" if nothing is. Other faults are raised."""
    if response.status_code == 429 or response.is_server_error:
        return f"HTTP {response.status_code}"
    body = response.json() if response.content.lstrip().startswith(b"{") else {}
    code = str(body.get("code") or "")
    if code in _TRANSIENT:
        return f"code {code}"
    if code in _BAD_TOKEN or response.status_code == 401:
        raise DocumentError("MinerU refused the token: it is missing, wrong or expired")
    if code in _NO_QUOTA:
        raise DocumentError("the MinerU quota is used up for today")
    if code or response.is_error:
        raise DocumentError(f"MinerU refused it ({code or response.status_code}): {body.get('msg', '')!r:.200}")
    return ""
