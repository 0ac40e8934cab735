"""One msgspec type gives both the schema that a server enforces and the decoder of its reply."""

from contextlib import suppress
from typing import Any, TypeVar

import msgspec

from hbrain.providers.llm.errors import BadReplyError

T = TypeVar("T")


def shown_as(**limits: object) -> msgspec.Meta:
    """Limits that guide the server but do not fail the decoding, since one odd item must not cost a whole reply."""
    return msgspec.Meta(extra_json_schema=limits)


def schema_of(kind: type) -> dict[str, Any]:
    """A JSON schema in the strict form that every server takes: no references, and every property required."""
    whole = msgspec.json.schema(kind)

    def strict(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            node = whole["$defs"][node["$ref"].rpartition("/")[2]]
        node = {key: value for key, value in node.items() if key not in ("title", "description", "default")}
        if "items" in node:
            node["items"] = strict(node["items"])
        if "properties" in node:
            properties = {name: strict(value) for name, value in node["properties"].items()}
            node |= {"properties": properties, "required": list(properties), "additionalProperties": False}
        return node

    return strict(whole)


def decoded(json: str | msgspec.Raw, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(json, type=kind, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        with suppress(msgspec.DecodeError, RecursionError):
            return msgspec.convert(_loosened(msgspec.json.decode(json)), kind, strict=False)
        raise BadReplyError(f"the reply is not the JSON that was asked for ({error})") from None


def _loosened(value: object) -> object:
    """Where a server enforces no schema, models write null for an empty field, and 1963 for the name "1963"."""
    if isinstance(value, dict):
        return {name: _loosened(field) for name, field in value.items() if field is not None}
    if isinstance(value, list):
        return [_loosened(item) for item in value if item is not None]
    return str(value) if type(value) in (int, float) else value
