"""An OpenAI-compatible server on the loopback address, which says what a test tells it to."""

import json
import re
import threading
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import hbrain


def _prompts() -> Iterator[tuple[str, str]]:
    package = Path(hbrain.__file__).parent
    for path in (package / "reading/llm/prompts").glob("*.toml"):
        yield from ((text, path.stem) for text in tomllib.loads(path.read_text("utf-8")).values())
    for language in tomllib.loads((package / "answer/written/prompts.toml").read_text("utf-8")).values():
        yield from ((language[step], step) for step in ("analysis", "filter", "answer"))


STEPS = {text.strip(): step for text, step in _prompts() if isinstance(text, str)}
"""A step is known by its instructions. One that reads documents has the name of its prompt's file."""


@dataclass
class Call:
    path: str
    headers: dict[str, str]
    body: dict

    @property
    def instructions(self) -> str:
        return self.body["messages"][0]["content"]

    @property
    def data(self) -> str:
        return self.body["messages"][-1]["content"]

    @property
    def step(self) -> str:
        named = [step for sign, step in STEPS.items() if "messages" in self.body and sign in self.instructions]
        return named[-1] if named else ""

    @property
    def texts(self) -> dict[int, str]:
        return {int(id): text for id, text in re.findall(r'<text id="(\d+)">\n(.*?)\n</text>', self.data, re.DOTALL)}

    def label(self, words: str) -> str:
        """The citation mark of the sentence of evidence that holds these words."""
        return re.search(rf"(\[S\d+\]) .*{re.escape(words)}", self.data)[1]


@dataclass
class Say:
    content: str | list[str]
    """A list gives the chunks."""
    finish: str | None = "stop"
    """With None, the connection is dropped instead."""
    streamed: bool = True
    prompt_tokens: int | None = None


@dataclass
class Http:
    status: int
    body: object = None
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Silence:
    keep_alive: bool = False


Reply = str | dict | Say | Http | Silence


def error(status: int, message: str = "", **headers: str) -> Http:
    return Http(status, {"error": {"message": message}}, {k.replace("_", "-"): v for k, v in headers.items()})


def entity(name: str, type: str = "Agent", **more: object) -> dict:
    return {"name": name, "type": type, "aliases": [], "quote": name, "summary": ""} | more


def relation(source: str, type: str, target: str, quote: str, **more: object) -> dict:
    return {"source": source, "type": type, "target": target, "wording": "", "quote": quote} | more


def for_each_text(call: Call, reply: Callable[[str], dict]) -> dict:
    return {"texts": [{"id": id} | reply(text) for id, text in call.texts.items()]}


def scores(call: Call, score: Callable[[str], float] = lambda item: 0.9) -> dict:
    def each(text: str) -> dict:
        items = re.findall(r"^(\d+)\. (.*)", text.partition("<items>")[2], re.MULTILINE)
        return {"scores": [{"item": int(number), "score": score(item)} for number, item in items]}

    return for_each_text(call, each)


def capitalised_words(text: str) -> dict:
    names = list(dict.fromkeys(re.findall(r"\b[A-Z]\w{2,}", text.partition("<refused>")[0])))[:5]
    return {"entities": [entity(name, summary=f"{name} is named here.") for name in names], "relations": []}


def nothing_found(call: Call) -> dict:
    """The emptiest reply about one text that the request's schema allows."""

    def blank(schema: dict) -> object:
        if "properties" in schema:
            return {name: blank(field) for name, field in schema["properties"].items() if name != "id"}
        empty = {"array": [], "string": "", "boolean": False, "integer": 0, "number": 0}
        return schema["enum"][0] if "enum" in schema else empty.get(schema.get("type"))

    return blank(call.body["response_format"]["json_schema"]["schema"]["properties"]["texts"]["items"])


def diligent(call: Call) -> Reply:
    """What a model that follows its instructions might say."""
    match call.step:
        case "feynman":
            return for_each_text(call, capitalised_words)
        case "evaluation":
            return scores(call)
        case "analysis":
            return {"restatement": "", "keywords": []}
        case "filter":
            return {"keep": []}
        case "answer":
            return "FOUND\n" + re.search(r"\[S1\] (.*)", call.data)[1] + " [S1]"
    return for_each_text(call, lambda _: nothing_found(call)) if call.texts else {"ok": True}


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script: Callable[[Call], Reply] = diligent
        self.calls: list[Call] = []
        self.tokens = self.busy = self.most_busy = 0
        self.lock, self.ended = threading.Lock(), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def on(self, step: str, reply: Reply | Callable[[Call], Reply]) -> None:
        """Answer one step in this way, and the others as before."""
        before = self.script
        self.script = lambda call: before(call) if call.step != step else reply(call) if callable(reply) else reply

    def first(self, *replies: Reply) -> None:
        """Give these replies in turn, and then go on as before."""
        before, waiting = self.script, iter(replies)
        self.script = lambda call: before(call) if (reply := next(waiting, None)) is None else reply

    def calls_to(self, step: str) -> list[Call]:
        return [call for call in self.calls if call.step == step]

    def stop(self) -> None:
        self.ended.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        call, server = Call(self.path, dict(self.headers), body), self.server
        with server.lock:
            server.calls.append(call)
            server.busy += 1
            server.most_busy = max(server.most_busy, server.busy)
        reply = server.script(call)
        with server.lock:
            server.busy -= 1
        with suppress(ConnectionError):
            self._send(call, reply)

    def log_message(self, *_: object) -> None:
        pass

    def _send(self, call: Call, reply: Reply) -> None:
        match reply:
            case Http(status, body, headers):
                self._begin(status, "application/json", headers)
                self.wfile.write(json.dumps(body).encode())
            case Silence(keep_alive):
                if keep_alive:
                    self._begin(200, "text/event-stream", {})
                while not self.server.ended.wait(0.02):
                    self.wfile.write(b": keep-alive\n\n" if keep_alive else b"")
            case Say():
                self._say(call, reply)
            case _:
                self._say(call, Say(reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False)))

    def _say(self, call: Call, say: Say) -> None:
        chunks, finish = [say.content] if isinstance(say.content, str) else say.content, say.finish
        content, limit = "".join(chunks), call.body.get("max_tokens") or call.body["max_completion_tokens"]
        if len(content) // 4 > limit:
            content, finish = content[: 4 * limit], "length"
            chunks = [content]
        prompt_tokens = say.prompt_tokens or len(call.instructions + call.data) // 4
        usage = {"prompt_tokens": prompt_tokens, "completion_tokens": len(content) // 4}
        with self.server.lock:
            self.server.tokens += sum(usage.values())
        if not say.streamed:
            choice = {"message": {"content": content}, "finish_reason": finish}
            return self._send(call, Http(200, {"choices": [choice], "usage": usage}))
        self._begin(200, "text/event-stream", {})
        events = [json.dumps({"choices": [{"delta": {"content": chunk}}]}, ensure_ascii=False) for chunk in chunks]
        if finish:
            events += [json.dumps({"choices": [{"delta": {}, "finish_reason": finish}]})]
            events += [json.dumps({"choices": [], "usage": usage}), "[DONE]"]
        self.wfile.write("".join(f"data: {event}\n\n" for event in events).encode())
        return None

    def _begin(self, status: int, kind: str, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in ({"Content-Type": kind} | headers).items():
            self.send_header(name, value)
        self.end_headers()
