"""Put a source's sentences and relations into words that can stand in a summary."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import msgspec

from hbrain.domain.knowledge import EntityType, Relation, RelationType
from hbrain.domain.stored import StoredPassage
from hbrain.language.lexicon import lexicon
from hbrain.language.script import Language
from hbrain.language.sentences import plain
from hbrain.language.wording import NUMBERING, cells, shortened

_WIDEST_QUOTE = 300
_MOST_LISTED = 4
_FINISHED = re.compile(r"[.!?。！？…][”\"」]*$")
_ARTICLE_BEFORE = re.compile(r"\b(?:[Tt]he|[Aa]n?) $")


class Template(msgspec.Struct, frozen=True):
    """templates.toml explains the fields."""

    what: str
    use: dict[str, str] = {}
    pronoun: str = ""


class Phrasebook(msgspec.Struct, frozen=True):
    space: str
    stop: str
    comma: str
    last_item: str
    last_clause: str
    possessive: str
    quote: str
    says: str
    rule: str
    cell: str
    titled: str
    untitled: str
    own_title: str
    alone: str
    apposed: str
    pause: str
    verbs: dict[RelationType, str]
    types: dict[EntityType, Template]

    def listed(self, items: Sequence[str]) -> str:
        *others, last = dict.fromkeys(items[:_MOST_LISTED])
        return self.comma.join(others) + self.last_item + last if others else last

    def sentence(self, *parts: str) -> str:
        text = self.space.join(parts)
        is_plain_word = text.partition(" ")[0].islower()  # unlike "iPhone"
        stop = "" if _FINISHED.search(text[-3:]) else self.stop
        return (text[0].upper() + text[1:] if is_plain_word else text) + stop


class Fact(NamedTuple):
    passage: StoredPassage
    relation: Relation
    outgoing: bool

    @property
    def tie(self) -> str:
        return f"{self.relation.type}>" if self.outgoing else f"<{self.relation.type}"

    @property
    def other(self) -> str:
        return self.relation.target if self.outgoing else self.relation.source

    @property
    def other_type(self) -> EntityType | None:
        return next((entity.type for entity in self.passage.reading.entities if entity.name == self.other), None)


class Clause(NamedTuple):
    """A fact in words. `own` is the entity whose summary it is."""

    own: str
    verb: str
    other: str
    fact: Fact


@cache
def phrasebook(language: Language) -> Phrasebook:
    return msgspec.convert(lexicon(__file__, "templates")[language], Phrasebook)


def quoted(passage: StoredPassage, number: int, words: Phrasebook) -> str:
    """A sentence without its markup and numbering, or a row with its headers."""
    if passage.layout.kind == "table":
        headers = cells(passage.lead.partition("\n")[0] or passage.sentence(0))
        row = zip(headers, cells(passage.sentence(number)), strict=False)
        text = words.pause.join(words.cell.format(header=header, value=value) for header, value in row if value)
    else:
        text = plain(passage.sentence(number))
        text = text[numbering.end() :] or text if (numbering := NUMBERING.match(text)) else text
    return shortened(text.rstrip(",;:，；：") or text, _WIDEST_QUOTE)


def clause(fact: Fact, name: str, words: Phrasebook) -> Clause:
    relation = fact.relation
    sentence = fact.passage.sentence(relation.sentence)
    verb = relation.wording or words.verbs[relation.type]
    if fact.other_type == "Statement" and fact.outgoing and words.space:
        other = fact.other
    elif fact.other_type in ("Statement", "Image"):
        other = words.quote.format(text=fact.other)
    elif fact.outgoing and verb.endswith((" a", " an", " the")):
        other = fact.other
    else:
        other = as_written(fact.other, sentence)
    return Clause(as_written(name, sentence), verb, other, fact)


def as_written(name: str, sentence: str) -> str:
    """A name with the article and plural ending that the sentence gives it, so that its verb still agrees."""
    start = sentence.find(name[1:]) - 1  # the first letter may be a capital
    if start < 0 or not name[-1].isascii() or sentence[start].lower() != name[0].lower():
        return name
    article = _ARTICLE_BEFORE.search(sentence, max(0, start - 4), start)
    after = sentence[start + len(name) :]
    plural = next((ending for ending in ("es", "s") if name[-1].islower() and after.startswith(ending)), "")
    return (article[0].lower() if article else "") + name + plural


def actions(subject: str, clauses: Sequence[Clause], words: Phrasebook) -> str:
    """One sentence for all that the entity does."""
    predicates: dict[str, list[str]] = {}
    for its in clauses:
        predicates.setdefault(its.verb, []).append(its.other)
    first, *rest = (words.space.join((verb, words.listed(others))) for verb, others in predicates.items())
    if subject.endswith(words.pause):
        first = first.removeprefix(words.possessive)
    *others, last = first, *(predicate.removeprefix(words.possessive) for predicate in rest)
    is_long = len(others) > 1 or any(len(its) > 1 for its in predicates.values())
    joiner = words.last_clause if is_long or not words.space else words.last_item
    return words.sentence(subject, words.pause.join(others) + joiner + last if others else last)


def undergone(clauses: Sequence[Clause], pronoun: str, words: Phrasebook) -> Iterator[str]:
    """A sentence for each thing that is done to the entity, with all who do it."""
    doers: dict[tuple[str, str], list[Clause]] = {}
    for its in clauses:
        takes_any_number = not words.space or not its.verb.partition(" ")[0].endswith("s")
        doers.setdefault((its.verb, "" if takes_any_number else its.other), []).append(its)
    for (verb, _), (first, *rest) in doers.items():
        if verb.endswith((" a", " an")):
            yield words.sentence(first.other, verb, first.fact.relation.target)
        else:
            yield words.sentence(words.listed([its.other for its in (first, *rest)]), verb, pronoun or first.own)
