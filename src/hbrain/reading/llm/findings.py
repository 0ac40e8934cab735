"""What the LLM found in a part, once it has passed the checks."""

from msgspec import Struct

from hbrain.domain.knowledge import Entity, Rejection, Relation
from hbrain.domain.propositions import Proposition
from hbrain.providers.llm.content import one_line as one_line
from hbrain.reading.llm.neighbours import Neighbours
from hbrain.reading.llm.parts import Place

_LONGEST_ITEM = 200


class Findings(Struct, omit_defaults=True):
    """Each item comes with the ordinal of its passage, or with its sentence's place."""

    entities: list[tuple[int, Entity]] = []
    relations: list[tuple[int, Relation]] = []
    propositions: list[tuple[Place, Proposition]] = []
    rejections: list[tuple[int, Rejection]] = []

    @property
    def accepted(self) -> int:
        return len(self.entities) + len(self.relations) + len(self.propositions)

    def add(self, other: "Findings") -> None:
        self.entities += other.entities
        self.relations += other.relations
        self.propositions += other.propositions
        self.rejections += other.rejections


def rejection(item: str, reason: str, neighbours: Neighbours) -> Rejection:
    if neighbours.lent(item):
        return Rejection("(withheld, as it has words of another document)", reason)
    return Rejection(one_line(item)[:_LONGEST_ITEM], reason)
