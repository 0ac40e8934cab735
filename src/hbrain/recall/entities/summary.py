"""Put a Feynman summary together from what the sources say now.

It tells what the entity is, why it matters, how it connects and how to use it. A part that no source supports is left
out.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hbrain.domain.knowledge import Entity, EntityType
from hbrain.domain.results import Citation
from hbrain.domain.stored import StoredPassage
from hbrain.language.lexicon import lexicon
from hbrain.language.script import language_of
from hbrain.recall.entities.retelling import (
    Clause,
    Fact,
    Phrasebook,
    actions,
    as_written,
    clause,
    phrasebook,
    quoted,
    undergone,
)

__all__ = ["Fact", "Summary", "summarise"]

_ROLES: dict[EntityType, list[str]] = lexicon(__file__, "templates")["roles"]
_MOST_FACTS = 6


class Summary(NamedTuple):
    text: str
    sources: list[Citation]


def summarise(name: str, type: EntityType, passage: StoredPassage, lead: Entity, facts: Sequence[Fact]) -> Summary:
    """`lead` is the mention that says most about the entity, and `facts` are its relations, most telling first."""
    language = language_of(passage.text)
    teller = _Teller(name, type, passage, lead, phrasebook(language))
    facts = [fact for fact in facts if fact.passage is passage or language_of(fact.passage.text) == language]
    if lead.summary:  # it already tells what its own document says
        facts = [fact for fact in facts if fact.passage.document != passage.document]
    return teller.tell(sorted(facts, key=lambda fact: fact.tie not in _ROLES[type]))


class _Teller(NamedTuple):
    name: str
    type: EntityType
    passage: StoredPassage
    lead: Entity
    words: Phrasebook

    def tell(self, facts: list[Fact]) -> Summary:
        words, template = self.words, self.words.types[self.type]
        rules: list[Fact] = []
        told: list[Fact] = []
        for fact in facts:
            (rules if "Rule" in (self.type, fact.other_type) else told).append(fact)
        clauses = [clause(fact, self.name, words) for fact in told if fact.relation.type != "mentions"]
        definition = self._definition()
        lead = self.passage.address, self.lead.sentence
        is_own_words = self.type in ("Rule", "Statement", "Image")
        fresh = [] if is_own_words else [its for its in clauses if not definition or _place(its.fact) != lead]
        fresh = fresh[:_MOST_FACTS]
        duties = [] if is_own_words else [fact for fact in rules if not definition or _place(fact) != lead][:1]
        parts = [
            *self._opening(definition, [its for its in fresh if its.fact.outgoing]),
            *undergone([its for its in fresh if not its.fact.outgoing], template.pronoun, words),
            *(_quote(words.rule, fact.passage, fact.relation.sentence, words) for fact in duties),
        ]
        if not (definition or fresh or duties or is_own_words or self._is_own_title()):
            parts.append(_quote(words.says, self.passage, self.lead.sentence, words))
        if not self.lead.summary:
            parts += self._use(clauses, is_ruled=bool(rules))
        cited = {lead: self.passage} | {_place(fact): fact.passage for fact in (*(c.fact for c in fresh), *duties)}
        return Summary(words.space.join(parts), [passage.cite(number) for (_, number), passage in cited.items()])

    def _definition(self) -> str:
        """An LLM's summary, or the source's own sentence on what it is."""
        is_defined = self.lead.defined and self.passage.layout.kind == "prose" and self.type != "Image"
        if self.lead.summary or not (self.type == "Rule" or (is_defined and not self._is_own_title())):
            return self.lead.summary
        return self.words.sentence(quoted(self.passage, self.lead.sentence, self.words))

    def _is_own_title(self) -> bool:
        """Whether it is the document itself, whose first sentence need not be about it."""
        is_title = self.type == "Document" and self.passage.title.startswith(self.name)
        return is_title and self.name not in self.passage.sentence(self.lead.sentence)[: len(self.name) + 6]

    def _opening(self, definition: str, clauses: list[Clause]) -> Iterator[str]:
        """What it is, and what it does."""
        words, template = self.words, self.words.types[self.type]
        own = clauses[0].own if clauses else self._subject()
        if definition:
            yield definition
            if clauses:
                is_singular = own.endswith(self.name) and not self.name.endswith("s")
                yield actions(template.pronoun if template.pronoun and is_singular else own, clauses, words)
            return
        source = words.titled.format(title=self.passage.title) if self.passage.title else words.untitled
        what = words.own_title if self._is_own_title() else template.what.format(source=source)
        if clauses:
            yield actions(words.apposed.format(name=own, what=what), clauses, words)
        else:
            yield words.sentence(words.alone.format(name=own, what=what))

    def _subject(self) -> str:
        if self.type in ("Statement", "Image"):
            return self.words.quote.format(text=self.name)
        written = as_written(self.name, self.passage.sentence(self.lead.sentence))
        return written if written.endswith(self.name) else self.words.quote.format(text=self.name)

    def _use(self, clauses: list[Clause], *, is_ruled: bool) -> list[str]:
        """The first advice of the template for which the entity has a tie."""
        for tie, advice in self.words.types[self.type].use.items():
            others = [its.other for its in clauses if its.fact.tie == tie and its.fact.other_type != "Statement"]
            if others or (tie == "rule" and is_ruled):
                return [self.words.sentence(advice.format(name=self.name, others=self.words.listed(others or [""])))]
        return []


def _place(fact: Fact) -> tuple[int, int]:
    return fact.passage.address, fact.relation.sentence


def _quote(frame: str, passage: StoredPassage, number: int, words: Phrasebook) -> str:
    return words.sentence(frame.format(quote=quoted(passage, number, words)))
