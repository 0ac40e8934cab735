"""The passages that a request has in hand."""

from collections.abc import Iterable

from hbrain.domain.knowledge import Entity, Relation
from hbrain.domain.stored import StoredPassage
from hbrain.recall.entities.graph import Place
from hbrain.recall.entities.namesakes import Namesakes
from hbrain.recall.index.knowledge_rows import names_of
from hbrain.store.documents import passages_at
from hbrain.store.space import Transaction


class Shelf:
    def __init__(self, tx: Transaction, namesakes: Namesakes) -> None:
        self._tx, self._namesakes = tx, namesakes
        self._passages: dict[int, StoredPassage] = {}

    def put(self, passages: Iterable[StoredPassage]) -> None:
        self._passages.update((passage.address, passage) for passage in passages)

    def fetch(self, addresses: Iterable[int]) -> None:
        """One SQL call, or none if they are all here."""
        if missing := set(addresses).difference(self._passages):
            self._passages |= passages_at(self._tx, missing)

    def __getitem__(self, address: int) -> StoredPassage:
        return self._passages[address]

    def mention(self, place: Place) -> tuple[StoredPassage, Entity]:
        passage = self[place.address]
        return passage, passage.reading.entities[place.number]

    def relation(self, place: Place) -> tuple[StoredPassage, Relation]:
        passage = self[place.address]
        return passage, passage.reading.relations[place.number]

    def name(self, place: Place) -> str:
        """With its label, if it is a namesake's."""
        passage, mention = self.mention(place)
        name = names_of(mention)[0]
        return self._namesakes.meant(name, passage.document)[1] if self._namesakes else name
