"""SmolLM2 is far too small to read well. These tests prove the protocol and the guards, not quality."""

import asyncio
import re
import socket
import subprocess
import time
from pathlib import Path
from typing import Literal

import httpx2
import pytest
from llm import smollm
from llm.inspection import holds, passages, spent
from msgspec import Struct

from hbrain import Memory
from hbrain.domain.reading import LOCAL_READER
from hbrain.providers.downloads import cached, download_encoder
from hbrain.providers.llm import Llm, Request, TooLongError, decoded, schema_of
from hbrain.reading.llm import reader
from hbrain.settings import Settings
from hbrain.settings.llm import LlmSettings

pytestmark = pytest.mark.slow

CONTEXT = 4096
NOTE = {"id": "note", "text": "Ada Byrne founded Orbix in Oslo."}


def install_llama_cpp(prefix: Path) -> None:
    from rattler import VirtualPackage, install, solve

    async def fetch() -> None:
        records = await solve(
            [Settings().conda_channel], ["llama.cpp * cpu*"], virtual_packages=VirtualPackage.detect()
        )
        await install(records, prefix, show_progress=False)

    asyncio.run(fetch())


def convert_model(folder: Path) -> None:
    download_encoder(smollm.MODEL, folder.with_name("source"))
    smollm.convert(folder.with_name("source"), folder / "model.gguf")


def wait_until_ready(process: subprocess.Popen, url: str, log: Path) -> None:
    for _ in range(600):
        assert process.poll() is None, log.read_text("utf-8")
        try:
            httpx2.get(f"{url}/health", trust_env=False).raise_for_status()
        except httpx2.HTTPError:
            time.sleep(0.1)
        else:
            return
    pytest.fail("llama-server did not become ready")


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    cache = Settings().models.with_name("test-servers")
    program = cached(cache / "llama.cpp", "llama.cpp", install_llama_cpp) / "bin" / "llama-server"
    model = cached(cache / "smollm2", smollm.MODEL, convert_model) / "model.gguf"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} -c {CONTEXT} -np 1 -t 1 --jinja --offline --no-webui"
    url, log = f"http://127.0.0.1:{port}", tmp_path_factory.mktemp("llama") / "server.log"
    with (
        log.open("w") as out,
        subprocess.Popen([program, "-m", model, *options.split()], stdout=out, stderr=out) as server,
    ):
        try:
            wait_until_ready(server, url, log)
            yield LlmSettings(
                base_url=f"{url}/v1", model="smollm2", concurrency=1, context=CONTEXT, max_reply_tokens=256
            )
        finally:
            server.kill()


class Capital(Struct):
    city: Literal["Paris", "Lima", "Oslo"]


def test_the_schema_is_enforced_and_the_tokens_are_counted(settings):
    paid = []
    request = Request("Reply in JSON.", "What is the capital of France?", 20, schema_of(Capital))
    assert Llm(settings, lambda *call: paid.append(call)).ask(request, lambda r: decoded(r, Capital)).city == "Paris"
    ((model, prompt_tokens, completion_tokens),) = paid
    assert model == "smollm2"
    assert 0 < completion_tokens < prompt_tokens <= request.prompt_tokens


def test_prose_arrives_in_pieces(settings):
    pieces = []
    request = Request("Answer in one sentence.", "What is the capital of France?", 20)
    assert Llm(settings).write(request, re.compile(r"\S"), pieces.append)
    assert len(pieces) > 3
    assert "Paris" in "".join(pieces)


def test_an_overflowing_prompt_and_a_cut_off_reply_are_both_too_long(settings):
    request = Request("Reply in JSON.", "What is the capital of France?", 20, schema_of(Capital))
    with pytest.raises(TooLongError, match="context"):
        Llm(settings).ask(request._replace(data="7 " * CONTEXT), str)
    with pytest.raises(TooLongError, match="cut off"):
        Llm(settings.model_copy(update={"extra_body": {"max_tokens": 2}})).ask(request, str)


def test_a_document_is_read_asked_about_and_forgotten(settings, tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "_RETRIES", 0)  # each would take as long again, and show nothing new
    with Memory(tmp_path, settings=Settings(llm=settings)) as memory:
        result = memory.add_texts([NOTE])
        (document,), (passage,) = memory.documents(), passages(memory, "note")
        assert document.status == "understood"
        assert document.reader == (LOCAL_READER if result.warnings else settings.reader)
        assert not any("HTTP" in warning.reason or "connection" in warning.reason for warning in result.warnings)
        assert spent(memory)["completion_tokens"] > 0
        assert all(entity.confidence >= 0.7 for entity in passage.reading.entities if entity.summary)

        calls, answer = spent(memory)["calls"], memory.ask("Who founded Orbix?")
        assert spent(memory)["calls"] >= calls + 2
        assert answer.writer == "smollm2" or "quoted instead" in answer.warnings[-1]
        assert answer.found == bool(answer.citations)
        assert all(cited.quote == NOTE["text"][cited.start : cited.end] for cited in answer.citations)

        memory.forget("note")
        assert not holds(memory, "orbix")
