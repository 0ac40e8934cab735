"""Which parts of the protocol a server takes, learned from its refusals and remembered."""

import re
from typing import Any, Literal, NamedTuple

from hbrain.providers.llm.request import Request

_ABOUT_FORMAT = re.compile("response.?format|json.?schema|json.?object|json mode|schema|grammar|guided|structured")


class Dialect(NamedTuple):
    format: Literal["json_schema", "json_object", "text"] = "json_schema"
    limit: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    temperature: bool = True
    stream_options: bool = True

    def body(self, model: str, request: Request, reply_tokens: int) -> dict[str, Any]:
        # Even JSON is streamed: a slow server can then be told from a dead one.
        body: dict[str, Any] = {"model": model, "messages": request.messages, "stream": True, self.limit: reply_tokens}
        if self.temperature:
            body["temperature"] = 0
        if self.stream_options:
            body["stream_options"] = {"include_usage": True}
        if request.schema and self.format != "text":
            schema = {"json_schema": {"name": "reply", "strict": True, "schema": request.schema}}
            body["response_format"] = {"type": self.format} | (schema if self.format == "json_schema" else {})
        return body

    def after(self, refusal: str, request: Request) -> "Dialect":
        """A plainer dialect, or this one if the refusal is about something else."""
        refusal = refusal.lower()
        if request.schema and self.format != "text" and _ABOUT_FORMAT.search(refusal):
            return self._replace(format="json_object" if self.format == "json_schema" else "text")
        if "max_completion_tokens" in refusal:
            return self._replace(limit="max_completion_tokens")
        return self._replace(
            temperature=self.temperature and "temperature" not in refusal,
            stream_options=self.stream_options and "stream_options" not in refusal,
        )
