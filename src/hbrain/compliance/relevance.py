"""Find the rules that a situation may fall under, and say how well each matches it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from hbrain.compliance.needs import Need, needs_of
from hbrain.compliance.rulebook import Entry, Rulebook
from hbrain.compliance.statements import options
from hbrain.compliance.wording import PATTERNS, Weights, Wording, other_words
from hbrain.domain.rules import Rule
from hbrain.language.script import fold
from hbrain.providers.embedder import Embedder, Vectors
from hbrain.recall.entry import UNSEEN_PASSAGES
from hbrain.recall.index.rule_rows import citing_key, field_key
from hbrain.recall.index.table import Keys, Scores, best, key_of, keys_of
from hbrain.recall.index.text_rows import TERMS
from hbrain.recall.index.vectors import VectorSet
from hbrain.recall.searcher import Searcher

_PASSAGES, _CITED = 20, 3
_PASSAGE_COSINE = 0.5

# A rule's score sums: its sentence's cosine; its passage's words in the situation, as they are and loosely; the
# situation's words in the rule; the rule's words in the situation; and those of its demand alone.
_COSINE, _PASSAGE, _LOOSELY, _OF_TEXT, _OF_RULE, _OF_DEMAND = 0.9, 0.8, 0.4, 0.5, 0.4, 0.2
# These seldom govern a case.
_SANCTION, _NOT_BINDING, _ADVICE_TO_THE_READER = 0.6, 0.88, 0.7
_BAN = 1.05
"""A ban is broken in other words than its own more often than a duty is."""
_WORDS_OF_A_RULE, _WORDS_OF_A_DEMAND = 5.0, 1.5
_TOWARD_THE_CITED = 0.5
_CHANCE, _CHANCE_GROWTH, _CHANCE_PASSAGES = 0.45, 0.042, (30, 400)

_SHAPES = PATTERNS["shapes"]

_OWN_VECTORS: WeakKeyDictionary[Embedder, dict[str, Vectors]] = WeakKeyDictionary()


class Candidate(NamedTuple):
    entry: Entry
    needs: list[Need]
    score: float
    explains: dict[str, float]
    """The words of the situation that it accounts for, each with its share of the situation's weight."""


class _Near(NamedTuple):
    entry: Entry
    cosine: float
    """Of its sentence."""
    context: float | None = None
    """How well its passage matches."""


class Finder:
    def __init__(self, book: Rulebook, searcher: Searcher, embedder: Embedder) -> None:
        self._book, self._snapshot, self._searcher, self._embedder = book, book.snapshot, searcher, embedder
        self.weights = Weights(self._rarity)
        self._holding = book.positions()
        self._corrected = book.positions(map(key_of, book.corrections))
        self._own = book.own()
        self.by_chance = _CHANCE + _CHANCE_GROWTH * math.log(np.clip(len(self._holding), *_CHANCE_PASSAGES))
        """What the best rule may score for a situation that none bears on. It grows with the number of rules."""

    def candidates(self, text: str, fields: Iterable[str] = ()) -> list[Candidate]:
        """Best first. Rules that compare one of the `fields` are among them, however they rank."""
        text = _SHAPES.sub(lambda found: f"{found.lastgroup} {found[0]}", text)
        near = [*self._read(text, fields), *self._written(text)]
        self.weights.learn([text, *(_words_of(each.entry)[0] for each in near)])
        found = _best_first(self._scored(text, each) for each in near)
        return _best_first(_beside(found[0], each) for each in found)

    def _read(self, text: str, fields: Iterable[str]) -> Iterator[_Near]:
        snapshot, holding = self._snapshot, self._holding
        if not len(holding):
            return
        match, loosely = self._searcher.entry(snapshot, text), self._loosely(text)
        scores = (match.lexical + loosely + _PASSAGE_COSINE * match.cosine)[holding]
        nearest = holding[best(scores, snapshot.order[holding], _PASSAGES)]
        leading = (entry for own in self._book.at(nearest[:_CITED].tolist()).values() for entry in own)
        keys = {*map(field_key, fields), *(citing_key(entry.document, entry.article) for entry in leading)}
        chosen = np.unique([*nearest, *self._book.positions(keys), *self._corrected])
        cosines, begins = snapshot.sentence_cosines(match.vector, chosen)
        for (at, entries), begin in zip(self._book.at(chosen.tolist()).items(), begins, strict=True):
            for entry in entries:
                own = cosines[begin + entry.rule.sentence : begin + (entry.rule.last or entry.rule.sentence) + 1]
                yield _Near(entry, float(own.max()), float(_PASSAGE * match.lexical[at] + _LOOSELY * loosely[at]))

    def _written(self, text: str) -> Iterator[_Near]:
        if self._own:
            cosines = self._own_vectors.cosines(VectorSet.of(self._embedder.embed([text], query=True)))[0]
            yield from map(_Near, self._own, cosines.tolist())

    @cached_property
    def _own_vectors(self) -> VectorSet:
        texts = [entry.text for entry in self._own]
        known = _OWN_VECTORS.setdefault(self._embedder, {})
        if new := [text for text in texts if text not in known]:
            known |= zip(new, self._embedder.embed(new), strict=True)
        return VectorSet.of(np.array([known[text] for text in texts]))

    def _loosely(self, text: str) -> Scores:
        """For each passage, the share of the text's words that it holds, as they are or in other words."""
        weights = self.weights.of(text)
        pairs = [(at, other) for at, word in enumerate(weights) for other in (word, *other_words(word))]
        which, rows = self._snapshot.find(TERMS, _term_keys(other for _, other in pairs))
        rarities = np.array(self._rarity([other for _, other in pairs]))
        owners = np.array([at for at, _ in pairs], np.intp)[which]
        held = np.zeros(self._snapshot.size)
        for at, weight in enumerate(weights.values()):
            own, mine = np.zeros_like(held), owners == at
            np.maximum.at(own, rows["passage"][mine], np.minimum(weight, rarities[which[mine]]))
            held += own
        return held / (sum(weights.values()) or 1)

    def _scored(self, text: str, near: _Near) -> Candidate:
        weights, wording, needs = self.weights, _wording(text), needs_of(near.entry.rule)
        own, around = _words_of(near.entry)
        found, whole = weights.found(own, wording)
        of_rule = found / max(min(whole, _WORDS_OF_A_RULE), 2 * whole**0.5, 1e-9)  # a long rule is never said whole
        explains = weights.shares(text, _wording(f"{own} {around}"))
        of_text = (weights.share(text, _wording(own)) + sum(explains.values())) / 2
        demands = [each for need in needs if need.role == "constraint" for each in options(need.name, need.is_duty)]
        shares = (weights.found(demand, wording) for demand in demands)
        of_demand = max((found / max(whole, _WORDS_OF_A_DEMAND) for found, whole in shares), default=0)
        score = _COSINE * near.cosine + _OF_TEXT * of_text + _OF_RULE * of_rule + _OF_DEMAND * of_demand
        score += of_text if near.context is None else near.context
        return Candidate(near.entry, needs, score * _prior(near.entry.rule), explains)

    def _rarity(self, words: Sequence[str]) -> list[float]:
        size = self._snapshot.living + UNSEEN_PASSAGES
        holders = np.maximum(self._snapshot.count(TERMS, _term_keys(words)), 1)
        return list(np.log1p(size / holders) / np.log1p(size))


_wording = lru_cache(maxsize=1024)(Wording)


def _best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: (-round(candidate.score, 6), candidate.entry.key))


def _beside(first: Candidate, other: Candidate) -> Candidate:
    """A ban that cites the best match's article is about the same thing, though it does not repeat the words."""
    rule = other.entry.rule
    cites = other.entry.document == first.entry.document and fold(first.entry.article) in map(fold, rule.references)
    if cites and rule.modality == "must_not":
        return other._replace(score=other.score + _TOWARD_THE_CITED * (first.score - other.score))
    return other


def _prior(rule: Rule) -> float:
    if rule.rule_type == "sanction":
        return _SANCTION
    if rule.modality in ("should", "may"):
        return _ADVICE_TO_THE_READER if PATTERNS["reader"].fullmatch(rule.scope.subject) else _NOT_BINDING
    return _BAN if rule.rule_type == "prohibition" else 1


def _term_keys(words: Iterable[str]) -> Keys:
    """The index spells a Chinese word with a space before it, to tell it from a bigram."""
    return keys_of(f" {word}" if len(word) > 1 and not word.isascii() else word for word in words)


def _words_of(entry: Entry) -> tuple[str, str]:
    """The rule's own words, and those of its sentence and headings."""
    rule = entry.rule
    own = " ".join((rule.scope.subject, rule.scope.action, *(need.name for need in needs_of(rule))))
    if entry.passage is None:
        return own, f"{rule.scope.domain} {entry.text}"
    return own, f"{entry.passage.heading} {entry.passage.sentence(rule.sentence)}"
