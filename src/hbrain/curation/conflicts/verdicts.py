"""An LLM's word on each conflict that the rules found. It is kept as a decision that goes with either document."""

from collections.abc import Mapping, Sequence
from typing import Annotated

import msgspec

from hbrain.domain.batching import batches
from hbrain.domain.results import Citation, Conflict
from hbrain.errors import ModelError
from hbrain.language.lexicon import lexicon
from hbrain.providers.llm import BadReplyError, Llm, Request, count_tokens, decoded, inert, schema_of, shown_as
from hbrain.store import decisions, documents
from hbrain.store.decisions import Decision
from hbrain.store.space import Space, Transaction

_VERDICT = "conflict verdict"
_INSTRUCTIONS = lexicon(__file__, "prompts")["confirm"]
_PAIRS_AT_ONCE, _TOKENS_AT_ONCE, _REPLY_TOKENS = 10, 1500, 20
_MOST_ASKED = 200
"""In one call of `conflicts`. The next call goes on from there."""


class Verdict(msgspec.Struct, frozen=True):
    """It holds no words of either side, so an edit of a document leaves none of the old text here."""

    model: str
    conflict: bool


class _Answer(msgspec.Struct):
    id: int
    conflict: bool


class _Reply(msgspec.Struct):
    pairs: Annotated[list[_Answer], shown_as(maxItems=_PAIRS_AT_ONCE)]


def _stored(tx: Transaction) -> dict[str, Verdict]:
    return {one.key: msgspec.json.decode(one.payload, type=Verdict) for one in decisions.of_kind(tx, _VERDICT)}


def heeded(tx: Transaction, conflicts: Sequence[Conflict]) -> list[Conflict]:
    """Without those that an LLM has rejected, and with its name on those that it has confirmed."""
    return _applied(conflicts, _stored(tx)) if conflicts else []


def _applied(conflicts: Sequence[Conflict], known: Mapping[str, Verdict], caveat: str = "") -> list[Conflict]:
    """`caveat` is added to the reason of those that have no verdict."""
    return [
        one.model_copy(update={"confirmed_by": verdict.model} if verdict else {"reason": one.reason + caveat})
        for one in conflicts
        if (verdict := known.get(one.key)) is None or verdict.conflict
    ]


def confirmed(space: Space, llm: Llm, conflicts: Sequence[Conflict]) -> list[Conflict]:
    """Those that the LLM does not reject. If it fails, the rest are kept, and their reasons say so."""
    with space.reading() as tx:
        known = {key: verdict for key, verdict in _stored(tx).items() if verdict.model == llm.settings.model}
    waiting = list({one.key: one for one in conflicts if one.key not in known}.values())
    trouble = f"the LLM is asked about {_MOST_ASKED} at a time"
    try:
        for batch in batches(waiting[:_MOST_ASKED], _TOKENS_AT_ONCE, _weight):
            given = _ask(llm, batch)
            known |= given
            _keep(space, batch, given)
    except ModelError as error:
        trouble = f"the LLM failed: {error}"
    return _applied(conflicts, known, f" (not confirmed: {trouble})")


def _weight(conflict: Conflict) -> int:
    return max(_TOKENS_AT_ONCE // _PAIRS_AT_ONCE, count_tokens(_shown(conflict)))


def _shown(conflict: Conflict) -> str:
    def side(label: str, cited: Citation, date: str) -> str:
        source = ", ".join(filter(None, (cited.title, cited.section, date)))
        return " ".join(f"{label}{f' ({source})' if source else ''}: {cited.quote}".split())

    return inert(f"{side('A', conflict.a, conflict.a_date)}\n{side('B', conflict.b, conflict.b_date)}")


def _ask(llm: Llm, batch: Sequence[Conflict]) -> dict[str, Verdict]:
    def check(json: str) -> dict[str, Verdict]:
        answers = {answer.id: answer.conflict for answer in decoded(json, _Reply).pairs}
        if missing := [id for id in range(1, len(batch) + 1) if id not in answers]:
            raise BadReplyError(f"the reply has no verdict on pair {missing[0]}")
        return {one.key: Verdict(llm.settings.model, answers[id]) for id, one in enumerate(batch, 1)}

    data = "\n".join(f'<text id="{id}">\n{_shown(one)}\n</text>' for id, one in enumerate(batch, 1))
    return llm.ask(Request(_INSTRUCTIONS, data, _REPLY_TOKENS * (len(batch) + 1), schema_of(_Reply)), check)


def _keep(space: Space, batch: Sequence[Conflict], given: Mapping[str, Verdict]) -> None:
    """Except on documents that were forgotten while the LLM was reading."""
    with space.writing() as tx:
        alive = documents.entries_by_id(tx, [side.document for one in batch for side in (one.a, one.b)])
        for one in batch:
            if one.a.document in alive and one.b.document in alive:
                payload = msgspec.json.encode(given[one.key]).decode()
                decisions.put(tx, Decision(_VERDICT, one.key, payload, (one.a.document, one.b.document)))
