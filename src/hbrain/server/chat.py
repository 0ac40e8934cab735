"""OpenAI's chat interface, so that existing clients can talk to a space. The `model` is the space."""

import time
import uuid
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from hbrain.domain.results import Answer, Citation
from hbrain.errors import InputError, NotFoundError
from hbrain.providers.llm.request import count_tokens
from hbrain.server import operations
from hbrain.server.dispatcher import Dispatcher
from hbrain.server.problems import invalid
from hbrain.server.routes import EVENTS, event, events, json_response

_QUESTION = TypeAdapter[str](operations.Words)


class Part(BaseModel):
    """Only text is read. No image or file is fetched."""

    text: str = ""


class Message(BaseModel):
    role: str
    content: str | list[Part] | None = None


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class Chat(BaseModel):
    """Other fields, such as `temperature`, are accepted and have no effect."""

    model: str = Field(max_length=100, description="The space.", examples=["default"])
    messages: list[Message] = Field(description="The user's last message is the question.")
    stream: bool | None = None
    stream_options: StreamOptions | None = None

    def question(self) -> str:
        content = next((one.content for one in reversed(self.messages) if one.role == "user"), None)
        if not content:
            raise InputError("The messages hold no question from the user")
        try:
            return _QUESTION.validate_python(
                content if isinstance(content, str) else "\n".join(p.text for p in content)
            )
        except ValidationError as error:
            raise invalid([error.errors()[0] | {"loc": ["The question"]}]) from None


class Choice(BaseModel):
    index: int = 0
    message: Message
    finish_reason: Literal["stop"] = "stop"


class Completion(BaseModel):
    id: str
    object: Literal["chat.completion"] = "chat.completion"
    created: int
    model: str
    choices: list[Choice]
    usage: dict[str, int] = Field(description="Estimated from the lengths of the question and the answer.")
    found: bool
    sources: list[Citation]
    search_id: str = Field(description="What `feedback` takes.")


class Model(BaseModel):
    id: str
    object: Literal["model"] = "model"
    created: int = 0
    owned_by: str = "hbrain"


class Models(BaseModel):
    object: Literal["list"] = "list"
    data: list[Model]


def add_chat_routes(router: APIRouter, dispatcher: Dispatcher) -> None:
    @router.get("/v1/models", tags=["chat"])
    def models(request: Request) -> Models:
        """The spaces that the caller may read."""
        return Models(data=[Model(id=space) for space in dispatcher.gateway.spaces(request.state.caller)])

    @router.get("/v1/models/{space}", tags=["chat"])
    def model(request: Request, space: str) -> Model:
        if space not in dispatcher.gateway.spaces(request.state.caller):
            raise NotFoundError(f"You can see no space {space[:120]!r}")
        return Model(id=space)

    @router.post("/v1/chat/completions", tags=["chat"], response_model=Completion, responses=EVENTS)
    async def chat_completions(request: Request, chat: Chat) -> Response:
        """`ask`, with the sources listed under the answer."""
        reply, caller, arguments = _Reply(chat), request.state.caller, {"question": chat.question()}
        if chat.stream:
            return await events(dispatcher.answer(caller, chat.model, arguments), reply.chunks)
        return json_response(reply.whole(await dispatcher.run(operations.ask, caller, chat.model, arguments)))


class _Reply:
    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self._head: dict[str, Any] = {"id": f"chatcmpl-{uuid.uuid4().hex}", "created": int(time.time())}
        self._head["model"] = chat.model
        self._role = {"role": "assistant"}  # which only the first chunk states

    def whole(self, answer: Answer) -> Completion:
        message = Message(role="assistant", content=answer.text + _sources(answer))
        return Completion(**self._head, choices=[Choice(message=message)], usage=_usage(answer), **_grounds(answer))

    def chunks(self, piece: str | Answer) -> bytes:
        if isinstance(piece, str):
            delta, self._role = self._role | {"content": piece}, {}
            return self._chunk(choices=[{"index": 0, "delta": delta, "finish_reason": None}])
        stop = self._chunk(choices=[{"index": 0, "delta": {}, "finish_reason": "stop"}], **_grounds(piece))
        counted = self._chat.stream_options and self._chat.stream_options.include_usage
        usage = self._chunk(choices=[], usage=_usage(piece)) if counted else b""
        return self.chunks(_sources(piece)) + stop + usage + b"data: [DONE]\n\n"

    def _chunk(self, **fields: object) -> bytes:
        return event(self._head | {"object": "chat.completion.chunk"} | fields)


def _sources(answer: Answer) -> str:
    """A chat client shows only the text, so the sources go there too."""
    lines = [
        f"[{number}] {' · '.join(filter(None, dict.fromkeys((one.title, one.section, one.place, one.document))))}"
        for number, one in enumerate(answer.citations, 1)
    ]
    return "\n\n" + "  \n".join(lines) if lines else ""


def _grounds(answer: Answer) -> dict[str, Any]:
    return {"found": answer.found, "sources": answer.citations, "search_id": answer.search.id}


def _usage(answer: Answer) -> dict[str, int]:
    asked, answered = count_tokens(answer.search.question), count_tokens(answer.text)
    return {"prompt_tokens": asked, "completion_tokens": answered, "total_tokens": asked + answered}
