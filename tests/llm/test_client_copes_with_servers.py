import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from llm.scripted import Http, Say, Silence, error
from msgspec import Struct

from hbrain.errors import ModelError
from hbrain.providers.llm import (
    BadReplyError,
    LlmError,
    OutageError,
    Request,
    SpendingCapError,
    TooLongError,
    decoded,
    endpoint,
    schema_of,
)
from hbrain.providers.llm.connection import Connection
from hbrain.providers.llm.content import StreamedContent


class Ok(Struct):
    ok: bool


REQUEST = Request("Reply in JSON.", "some data", 50, schema_of(Ok))
OPENING = re.compile("FOUND\n")


def ask(llm, request=REQUEST):
    return llm.ask(request, lambda reply: decoded(reply, Ok)).ok


def outcome(llm):
    try:
        return ask(llm)
    except ModelError as failure:
        return type(failure)


@pytest.mark.parametrize(
    "reply",
    [
        '<think>{"ok":false}</think>\n```json\n{"ok":true}\n```',
        '{"ok":false}</think>{"ok":true}',
        'Here it is:\n```\n{"ok":true}\n```\nAnything else?',
        Say(["<thi", 'nk>{"ok":false}</th', "ink>", '{"ok":', "true}"]),
        Say('{"ok":true}', streamed=False),
        '{"ok":true,"note":"a line\u2028separator"}',
    ],
)
def test_only_the_real_content_counts(server, connect, reply):
    server.first(reply)
    assert ask(connect())
    assert len(server.calls) == 1


@given(
    st.sampled_from(["{}", "<think>FOUND\nno</think>\n{}", "Let me see.</think>{}", "```markdown\n{}\n```\n"]),
    st.sampled_from(["", "<think>hm</think>"]),
    st.sets(st.integers(0, 90)),
)
def test_a_stream_gives_the_same_content_wherever_it_is_cut(wrapping, aside, cuts):
    reply = wrapping.format(f"FOUND\nIf a <b or `c`,{aside} then d.")
    content, edges = StreamedContent(OPENING), [0, *sorted(cuts), len(reply) + 90]
    shown = [content.feed(reply[start:end]) for start, end in pairwise(edges)]
    assert "".join(shown) + content.finish() == "FOUND\nIf a <b or `c`, then d."


def test_it_steps_down_from_a_schema_and_remembers(server, connect):
    def json_object_only(call):
        strict = call.body["response_format"]["type"] == "json_schema"
        return error(400, "This response_format type is unavailable now") if strict else {"ok": True}

    server.script, llm = json_object_only, connect()
    assert ask(llm) and ask(llm)
    assert [call.body["response_format"]["type"] for call in server.calls] == ["json_schema", *["json_object"] * 2]


def test_it_drops_the_parameters_that_a_server_refuses(server, connect):
    def particular(call):
        if "max_tokens" in call.body:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        refused = [name for name in ("temperature", "stream_options", "response_format") if name in call.body]
        return error(400, f"Unsupported parameter: '{refused[0]}'") if refused else {"ok": True}

    server.script = particular
    assert ask(connect(extra_body={"enable_thinking": False}))
    assert set(server.calls[-1].body) == {"model", "messages", "stream", "max_completion_tokens", "enable_thinking"}


def test_an_invalid_reply_is_retried_once_with_its_error(server, connect):
    server.first({"ok": "perhaps"})
    assert ask(connect())
    assert "Expected `bool`" in server.calls[1].data
    server.script = lambda call: "[]"
    assert outcome(connect()) is BadReplyError
    assert len(server.calls) == 4


@pytest.mark.parametrize("fault", ["   ", "<think>so</think>", error(429), error(503), Say('{"ok', finish=None)])
def test_a_passing_fault_is_retried(server, connect, fault):
    server.first(fault)
    assert ask(connect())
    assert server.calls[0].body == server.calls[1].body


@pytest.mark.parametrize(
    "reply",
    [
        Say('{"ok":true}', finish="length"),
        Say("", finish="length"),
        error(400, "the request exceeds the available context size"),
        Say('{"ok":true}', prompt_tokens=2048),
    ],
)
def test_what_does_not_fit_is_not_sent_again(server, connect, reply):
    server.first(reply)
    with pytest.raises(TooLongError):
        ask(connect(), REQUEST._replace(data="word " * 4000))
    assert len(server.calls) == 1


def test_back_off_grows_and_obeys_retry_after(server, connect, monkeypatch):
    waits = []
    monkeypatch.setattr(endpoint, "FIRST_PAUSE_SECONDS", 8)
    monkeypatch.setattr(Connection, "pause", lambda self, seconds=None: seconds and waits.append(seconds))
    server.first(error(500), error(500), error(429, Retry_After="100"))
    assert ask(connect())
    assert waits[0] < 0 < waits[1] <= 8 < waits[2] <= 16 < 90 < waits[3] <= 100


@pytest.mark.parametrize(
    ("reply", "calls", "said"),
    [
        (error(500), 4, "HTTP 500"),
        (error(429, Retry_After="3600"), 1, "rate limit"),
        (error(401), 1, "api_key"),
        (error(404), 1, "base_url"),
        (Http(307, headers={"Location": "/elsewhere"}), 1, "HTTP 307"),
        (Http(200, "<html>"), 1, "not a chat completion"),
        (Silence(), 2, "silent"),
        (Silence(keep_alive=True), 2, "silent"),
    ],
)
def test_an_outage_ends_after_bounded_tries_and_names_its_cause(server, connect, reply, calls, said):
    server.script = lambda call: reply
    with pytest.raises(OutageError, match=said):
        ask(connect(timeout=0.5 if isinstance(reply, Silence) else 60))
    assert len(server.calls) == calls


def test_a_dead_endpoint_is_left_alone_until_the_next_run(server, connect):
    server.first(*[error(500)] * 3)
    llm = connect(retries=0)
    assert {outcome(llm) for _ in range(50)} == {OutageError}
    assert len(server.calls) == 3
    llm.begin_run()
    assert ask(llm)


def test_a_model_that_never_complies_is_left_alone_too(server, connect):
    server.script, llm = lambda call: "no", connect()
    assert all(issubclass(outcome(llm), LlmError) for _ in range(100))
    assert len(server.calls) == 80


def test_calls_run_together_up_to_the_limit(server, connect):
    together = threading.Barrier(3, timeout=30)
    server.script = lambda call: {"ok": together.wait() >= 0}
    with ThreadPoolExecutor(12) as threads:
        assert all(threads.map(ask, [connect(concurrency=3)] * 12))
    assert server.most_busy == 3


def test_calls_that_run_together_do_not_overrun_the_cap(server, connect):
    server.script = lambda call: json.dumps({"ok": True, "padding": "x" * 900})
    paid = []
    llm = connect(
        lambda model, *tokens: paid.extend(tokens), concurrency=8, max_tokens_spent=2000, max_reply_tokens=256
    )
    with ThreadPoolExecutor(16) as threads:
        assert set(threads.map(outcome, [llm] * 32)) == {True, SpendingCapError}
    assert 1700 < server.tokens == sum(paid) == llm.meter.spent <= 2000


def test_someone_at_a_prompt_does_not_sit_through_a_long_pause(server, connect):
    server.first(error(429, Retry_After="60"))
    assert outcome(connect().for_one_question()) is OutageError


@pytest.mark.parametrize("keep_alive", [False, True])
def test_closing_ends_a_call_that_waits(server, connect, keep_alive):
    llm = connect(timeout=86_400)
    server.script = lambda call: llm.close() or Silence(keep_alive)
    assert outcome(llm) is ModelError
