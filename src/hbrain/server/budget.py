"""Fit a result into an agent's token budget. What is left is still JSON, with the best of every list."""

from collections import Counter
from typing import Any

from pydantic_core import to_json, to_jsonable_python

from hbrain.providers.llm.request import count_tokens

# The same again in another form, or the workings. HTTP gives them.
_LEFT_OUT = {"steps", "sources", "atoms", "nodes", "links", "elsewhere", "pieces", "piece", "scope", "judgement"}
# These get a third as many items as the other lists.
_SIDELINES = {"entities", "search", "topics"}
# Another call takes these, so they are never cut.
_HANDLES = {"id", "document", "key", "documents", "added", "updated", "unchanged", "missing"}
_UNCUT = 10**9
_CUTS = (
    *((items, _UNCUT) for items in (_UNCUT, 50, 30, 20, 15, 12, 10, 9, 8, 7, 6, 5, 4, 3)),
    *((3, 1000), (3, 500), (2, 500), (1, 500), (1, 200), (1, 80), (1, 30), (0, 200), (0, 30)),
)
"""The most items in a list and characters in a text, from the most generous down."""


def fitted(result: object, budget: int) -> dict[str, Any]:
    """`omitted` counts the items that each list has lost, and a text that was cut ends in "…"."""
    whole = to_jsonable_python(result)
    whole = whole if isinstance(whole, dict) else {"items": whole}
    for items, characters in _CUTS:
        omitted: Counter[str] = Counter()
        reply: dict[str, Any] = _cut("", whole, items, characters, omitted) | ({"omitted": omitted} if omitted else {})
        if count_tokens(to_json(reply).decode()) <= budget:
            break
    return reply


def _cut(name: str, value: Any, items: int, characters: int, omitted: Counter[str]) -> Any:
    items = -(-items // 3) if name in _SIDELINES else items
    if isinstance(value, dict):
        # An empty list at the top says that there is none, and deeper down only costs tokens.
        empty: tuple[object, ...] = (None, "", [], {}) if name else (None, "")
        kept = {key: item for key, item in value.items() if key not in _LEFT_OUT and item not in empty}
        return {key: _cut(key, item, items, characters, omitted) for key, item in kept.items()}
    if isinstance(value, list):
        if len(value) > items:
            omitted[name] += len(value) - items
        return [_cut(name, item, items, characters, omitted) for item in value[:items]]
    if isinstance(value, str) and len(value) > characters and name not in _HANDLES:
        return f"{value[:characters]}…"
    return round(value, 3) if isinstance(value, float) else value
