"""The evaluation agent: it scores what the Feynman agent proposed, and filters it."""

from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from hbrain.domain.knowledge import Entity, Rejection, Relation
from hbrain.language.sentences import split_sentences
from hbrain.providers.llm import BadReplyError, shown_as
from hbrain.reading.llm.feynman import described
from hbrain.reading.llm.findings import Findings
from hbrain.reading.llm.neighbours import Neighbours
from hbrain.reading.llm.parts import Part
from hbrain.reading.llm.step import Step, prompt

PASS_MARK = 0.7


class _Score(Struct):
    item: int
    score: Annotated[float, shown_as(enum=[tenths / 10 for tenths in range(11)])]


class _Reply(Struct):
    scores: Annotated[list[_Score], shown_as(maxItems=100)]


def to_score(part: Part, proposed: Findings) -> Part:
    items = [*(_entity_line(e) for _, e in proposed.entities), *(described(r) for _, r in proposed.relations)]
    return part.with_note("items", [f"{number}. {item}" for number, item in enumerate(items, 1)])


def filtered(proposed: Findings, scores: list[float]) -> Findings:
    """What reaches the pass mark. An entity's confidence is its score, and a relation's is its weaker end's."""
    kept = Findings(rejections=list(proposed.rejections))
    confidence: dict[str, float] = {}
    items: list[tuple[int, Entity | Relation]] = [*proposed.entities, *proposed.relations]
    for (ordinal, item), score in zip(items, scores, strict=True):
        if score < PASS_MARK:
            kept.rejections.append((ordinal, Rejection(described(item), f"it scored {score:g}, under {PASS_MARK}")))
        elif isinstance(item, Entity):
            confidence[item.name] = score
            kept.entities.append((ordinal, replace(item, confidence=score)))
        elif weaker := min(confidence.get(item.source, 0), confidence.get(item.target, 0)):
            kept.relations.append((ordinal, replace(item, confidence=weaker)))
        else:
            kept.rejections.append((ordinal, Rejection(described(item), "its source or target was rejected")))
    return kept


def _entity_line(entity: Entity) -> str:
    """Only a summary's first sentence is judged, which says what the thing is. The whole would double the cost."""
    aliases = "".join(f" = {alias}" for alias in entity.aliases)
    gist = "".join(f": {entity.summary[:end]}" for _, end in split_sentences(entity.summary)[:1])
    return described(entity) + aliases + gist


def _item_count(part: Part) -> int:
    return part.note.count("\n") - 1


def _check(part: Part, reply: _Reply, _: Neighbours) -> list[float]:
    scores = {score.item: score.score for score in reply.scores if 0 <= score.score <= 1}
    numbers = range(1, _item_count(part) + 1)
    if missing := [number for number in numbers if number not in scores]:
        raise BadReplyError(f"item {missing[0]} has no score from 0 to 1")
    return [scores[number] for number in numbers]


EVALUATION = Step(
    prompt("evaluation"), _Reply, list[float], _check, lambda part: 20 + 14 * _item_count(part), divisible=False
)
