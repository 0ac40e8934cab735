"""Small low-rank maps over the frozen embedder. Each turns views of a question into a shift of the ranking."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple, get_args

import msgspec
import numpy as np
from numpy.typing import NDArray

from hbrain.domain.propositions import ASKED, Action, Concept, Role, Term, slots
from hbrain.errors import StoreError
from hbrain.language.parser import Parser
from hbrain.providers.embedder import Embedder
from hbrain.recall.guide import Floats, unit_rows
from hbrain.recall.index.vectors import VectorSet
from hbrain.recall.propositions.question import LONGEST
from hbrain.recall.propositions.words import composition
from hbrain.settings.ranking import LinkWeights, Ranking
from hbrain.svo import read_text

Part = Literal["roles", "projections", "edges"]

_RANK, _STEPS, _PACE, _SHRINKING, _FURTHEST_LINK_SHIFT = 4, 40, 0.02, 0.003, 3


class Views:
    """A question as each part sees it: a row for each of the part's maps."""

    def __init__(self, question: str, vector: VectorSet, parser: Parser, embedder: Embedder) -> None:
        self._question, self._parser, self._embedder = question[:LONGEST], parser, embedder
        self._vector = vector
        self._made: dict[Part, Floats] = {}

    def of(self, part: Part) -> Floats:
        if part not in self._made:
            self._made[part] = self._view(part)
        return self._made[part]

    def _view(self, part: Part) -> Floats:
        if part == "edges":
            return unit_rows(self._vector.values.astype(np.float32))
        concepts = [term for term in self._terms if isinstance(term, Concept)]
        if part == "roles":
            return self._sums([_words([one for one in concepts if one.role == role]) for role in get_args(Role)])
        verbs = {term.verb: 1.0 for term in self._terms if isinstance(term, Action) and term.verb != ASKED}
        return self._sums([_words(concepts), verbs])  # attributes, then forces

    @cached_property
    def _terms(self) -> list[Term]:
        return [term for root in read_text(self._question, self._parser) for term in _within(root)]

    def _sums(self, bags: list[dict[str, float]]) -> Floats:
        if not (words := sorted({word for bag in bags for word in bag})):
            return np.zeros((len(bags), self._vector.values.shape[1]), np.float32)
        weights = np.array([[bag.get(word, 0) for word in words] for bag in bags], np.float32)
        return unit_rows(weights @ unit_rows(self._embedder.embed(words).astype(np.float32)))


class Choice(NamedTuple):
    """A softmax over options, whose merits a map changes by the product of its shift with their `keys`."""

    views: Floats
    keys: Floats
    merits: Floats
    right: NDArray[np.bool_]


class LowRank(msgspec.Struct, frozen=True):
    """shift = the sum over views v of  view[v] @ down[v] @ up[v]."""

    down: list[list[list[float]]]
    up: list[list[list[float]]]


class Tuning(msgspec.Struct, frozen=True):
    """What `tune` adopted."""

    embedder: str
    weights: dict[str, dict[str, float]] = {}
    maps: dict[Part, LowRank] = {}


class Tuned:
    """A tuning, ready for use. Its maps are of no use with another embedder, and its weights still are."""

    def __init__(self, tuning: Tuning, ranking: Ranking, embedder: str) -> None:
        self.ranking = Ranking.model_validate(ranking.model_dump() | tuning.weights)
        maps = tuning.maps if tuning.embedder == embedder else {}
        self.maps = {part: (np.array(m.down, np.float32), np.array(m.up, np.float32)) for part, m in maps.items()}

    def applied(self, views: Views) -> tuple[Ranking, list[Floats]]:
        """The weights for one question, and directions among the passages' vectors."""
        shifts = {part: np.einsum("vi,vir,vrj->j", views.of(part), *m, optimize=True) for part, m in self.maps.items()}
        if (shift := shifts.pop("edges", None)) is None:
            return self.ranking, list(shifts.values())
        link = self.ranking.link
        values = link.values + shift.clip(-_FURTHEST_LINK_SHIFT, _FURTHEST_LINK_SHIFT)
        shifted = LinkWeights.model_construct(**dict(zip(link.names, values.tolist(), strict=True)))
        return self.ranking.model_copy(update={"link": shifted}), list(shifts.values())


def stored_tuning(stored: bytes | None, ranking: Ranking, embedder: str) -> Tuned:
    try:
        return Tuned(msgspec.msgpack.decode(stored, type=Tuning) if stored else Tuning(embedder), ranking, embedder)
    except (ValueError, msgspec.DecodeError) as error:
        raise StoreError("The stored tuning cannot be used. Roll it back with `hbrain learned --rollback`") from error


def trained(choices: Sequence[Choice]) -> LowRank:
    """Minimise the mean of -log P(a right option), by Adam, from a map that changes nothing."""
    views = np.array([choice.views for choice in choices]).swapaxes(0, 1)
    down = np.random.default_rng(0).normal(0, 0.1, (*views.shape[::2], _RANK)).astype(np.float32)
    up = np.zeros((len(views), _RANK, choices[0].keys.shape[1]), np.float32)
    moments = [(np.zeros_like(factor), np.zeros_like(factor)) for factor in (down, up)]
    for step in range(1, _STEPS + 1):
        narrow = views @ down
        errors = np.array(list(map(_slope, choices, (narrow @ up).sum(0)))) / len(choices)
        slopes = views.swapaxes(1, 2) @ (errors @ up.swapaxes(1, 2)), narrow.swapaxes(1, 2) @ errors
        for factor, slope, (mean, square) in zip((down, up), slopes, moments, strict=True):
            slope += _SHRINKING * factor
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            factor -= _PACE * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return LowRank(down.tolist(), up.tolist())


def _slope(choice: Choice, shift: Floats) -> Floats:
    merits = choice.merits + choice.keys @ shift
    odds = np.exp(np.maximum(merits - merits.max(), -60))
    deserved = odds * choice.right
    return np.asarray((odds / odds.sum() - deserved / deserved.sum()) @ choice.keys)


def _words(concepts: list[Concept]) -> dict[str, float]:
    return {word.text: weight for concept in concepts for word, weight in composition(concept).items()}


def _within(term: Term | None) -> Iterator[Term]:
    if term is None:
        return
    yield term
    if not isinstance(term, Concept):
        yield from (inner for side in slots(term) for inner in _within(side))
        yield from term.modifiers
    if isinstance(term, Action):
        yield from (complement.concept for complement in term.complements)
