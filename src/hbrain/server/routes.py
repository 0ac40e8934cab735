"""The HTTP routes of the operations that take and return JSON."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing
from typing import Annotated, Any

from fastapi import APIRouter, Body, Path, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import Field, create_model
from pydantic_core import to_json

from hbrain.domain.results import Answer
from hbrain.server import operations
from hbrain.server.dispatcher import Dispatcher
from hbrain.server.operation import Operation
from hbrain.server.problems import explained

SPACE = "/api/v1/spaces/{space}"
SpaceName = Annotated[str, Path(max_length=100, examples=["default"])]
EVENTS: dict[int | str, dict[str, Any]] = {200: {"content": {"text/event-stream": {}}}}

_STREAM = Field(False, description="Send `text` events as the answer is written, and then one `answer` event.")
_PAGE = {
    "X-Total-Count": {"description": "The length of the whole list.", "schema": {"type": "integer"}},
    "X-Next-Offset": {"description": "Absent on the last page.", "schema": {"type": "integer"}},
}


def described(operation: Operation[Any]) -> dict[str, Any]:
    """What every route says of its operation."""
    return {
        "path": f"{SPACE}/{operation.name}",
        "name": operation.name,
        "summary": operation.name,
        "description": f"{operation.description}\n\nIt needs the role {operation.role}.",
        "openapi_extra": {"x-role": operation.role},
        "tags": [operation.role],
    }


def add_operation(router: APIRouter, dispatcher: Dispatcher, operation: Operation[Any]) -> None:
    model, responses = operation.arguments, dict[int | str, dict[str, Any]]()
    if operation is operations.ask:
        model, responses = create_model(model.__name__, __base__=model, stream=(bool, _STREAM)), EVENTS
    elif operation.paged:
        responses[200] = {"headers": _PAGE}
    elif "wait" in model.model_fields:
        responses[202] = {"model": operation.result, "description": "Queued"}

    async def respond(request: Request, space: str, given: Any) -> Response:
        arguments, caller = dict(model() if given is None else given), request.state.caller
        if arguments.pop("stream", False):
            return await events(dispatcher.answer(caller, space, arguments), _answer_event)
        if not operation.paged:
            result = await dispatcher.run(operation, caller, space, arguments)
            return json_response(result, 200 if arguments.get("wait", True) else 202)
        start, end = arguments["offset"], arguments.pop("offset") + arguments.pop("limit")
        items = await dispatcher.run(operation, caller, space, arguments)
        more = {"X-Next-Offset": str(end)} if end < len(items) else {}
        return json_response(items[start:end], headers={"X-Total-Count": str(len(items))} | more)

    async def post(request: Request, space: SpaceName, given: Any = None) -> Response:
        return await respond(request, space, given)

    async def get(request: Request, space: SpaceName, given: Any) -> Response:
        return await respond(request, space, given)

    # FastAPI reads a route's arguments from its annotations. A body may be left out only if all in it may.
    post.__annotations__["given"] = Annotated[model, Body()]
    get.__annotations__["given"] = Annotated[model, Query()]
    if any(field.is_required() for field in model.model_fields.values()):
        post.__defaults__ = None
    shared: dict[str, Any] = described(operation) | {"response_model": operation.result, "responses": responses}
    router.post(**shared, operation_id=operation.name)(post)
    if operation.lookup:
        router.get(**shared, operation_id=f"get_{operation.name}")(get)


def json_response(result: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(to_json(result, inf_nan_mode="null"), status, headers, "application/json")


def event(data: object, name: str = "") -> bytes:
    return (f"event: {name}\n" if name else "").encode() + b"data: " + to_json(data) + b"\n\n"


async def events(answer: AsyncGenerator[str | Answer], encoded: Callable[[str | Answer], bytes]) -> Response:
    """Stream an answer. What fails before its first piece gets its own status, and what fails later an event."""
    first = await anext(answer)

    async def body() -> AsyncIterator[bytes]:
        async with aclosing(answer):
            try:
                yield encoded(first)
                async for piece in answer:
                    yield encoded(piece)
            except Exception as error:  # noqa: BLE001 (the request's edge)
                yield event(explained(error)[1], "error")

    unbuffered = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingResponse(body(), headers=unbuffered, media_type="text/event-stream")


def _answer_event(piece: str | Answer) -> bytes:
    return event(piece, "text" if isinstance(piece, str) else "answer")
