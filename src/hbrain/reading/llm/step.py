"""One thing that an LLM is asked about each part: its prompt, the form of its reply, and the check of that reply."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from hbrain.language.lexicon import lexicon
from hbrain.providers.llm import BadReplyError, Llm, Request, decoded, schema_of
from hbrain.reading.llm.neighbours import Neighbours
from hbrain.reading.llm.parts import Part

Reply = TypeVar("Reply")
Checked = TypeVar("Checked")

_MOST_IN_A_BATCH = 12


class _Envelope(msgspec.Struct):
    texts: list[msgspec.Raw]


class _Numbered(msgspec.Struct):
    id: int


def prompt(name: str) -> dict[str, str]:
    """The file prompts/`name`.toml, which has the instructions under `en` and `zh`."""
    return lexicon(str(Path(__file__).with_name("prompts") / name), name)


@dataclass(frozen=True)
class Step(Generic[Reply, Checked]):
    """The prompt must ask for `{"texts": [{"id": 1, ...}]}`, where each object also has the fields of `reply`."""

    prompt: dict[str, str]
    reply: type[Reply]
    checked: type[Checked]
    """What is cached. It must hold no text that the part's neighbours `lent`."""
    check: Callable[[Part, Reply, Neighbours], Checked]
    """It may raise `BadReplyError`."""
    reply_tokens: Callable[[Part], int]
    divisible: bool = True
    """Whether a part that is too long may be asked about in halves."""

    def key(self, model: str, part: Part) -> str:
        asked = (model, self.prompt[part.language], part.lines[0].place, part.shown)
        return hashlib.sha256(msgspec.json.encode(asked)).hexdigest()

    def request(self, batch: Sequence[Part]) -> Request:
        """The parts must be of one language."""
        texts = "\n".join(f'<text id="{id}">\n{part.shown}\n</text>' for id, part in enumerate(batch, 1))
        each = self._schema | {
            "properties": {"id": {"type": "integer", "enum": list(range(1, len(batch) + 1))}}
            | self._schema["properties"],
            "required": ["id", *self._schema["required"]],
        }
        listed = {"type": "array", "items": each, "minItems": len(batch), "maxItems": len(batch)}
        schema = {
            "type": "object",
            "properties": {"texts": listed},
            "required": ["texts"],
            "additionalProperties": False,
        }
        return Request(self.prompt[batch[0].language].strip(), texts, sum(map(self.reply_tokens, batch)), schema)

    def split(self, batch: Sequence[Part], json: str) -> dict[Part, Checked]:
        """Each part's share of a reply, checked against that part alone. It fails only if no share is usable."""
        checked: dict[Part, Checked] = {}
        fault = BadReplyError('the reply has no object in "texts" with the id of the text')
        for raw in decoded(json, _Envelope).texts:
            try:
                if 0 < (id := decoded(raw, _Numbered).id) <= len(batch) and (part := batch[id - 1]) not in checked:
                    checked[part] = self.check(part, decoded(raw, self.reply), Neighbours(part, batch))
            except BadReplyError as error:
                fault = error
        if not checked:
            raise fault
        return checked

    def packed(self, parts: Iterable[Part], llm: Llm) -> list[list[Part]]:
        """Batches that fit. Documents that share a name go apart, since an LLM would blend what they say of it."""
        batches: list[list[Part]] = []
        for part in parts:
            for batch in batches:
                if all(_may_share(part, other) for other in batch) and self.fits([*batch, part], llm):
                    batch.append(part)
                    break
            else:
                batches.append([part])
        return batches

    def fits(self, batch: Sequence[Part], llm: Llm) -> bool:
        request = self.request(batch)
        return len(batch) <= _MOST_IN_A_BATCH and llm.fits(request.prompt_tokens, request.reply_tokens)

    @cached_property
    def _schema(self) -> dict[str, Any]:
        return schema_of(self.reply)


def _may_share(part: Part, other: Part) -> bool:
    return part.language == other.language and (part.document == other.document or part.names.isdisjoint(other.names))
