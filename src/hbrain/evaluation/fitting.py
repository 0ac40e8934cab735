"""Fit the ranking's weights to questions whose passages are known.

Each entry and each step is a choice by softmax. The fit makes the right options of those choices as likely as it can.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hbrain.recall.candidates import Candidates, Features
from hbrain.recall.entry import Entry
from hbrain.recall.frontier import Chain, Choices, Frontier, Step
from hbrain.recall.index.table import Positions, Scores
from hbrain.settings.ranking import Ranking, Weights

ENTRY_GROUPS = ("entry",)
STEP_GROUPS = ("step", "gain", "link", "bearing", "end")

_ROUNDS = 25


class Lesson(NamedTuple):
    """One choice, with a row of features for each option."""

    groups: tuple[str, ...]
    options: NDArray[np.float32]
    right: NDArray[np.bool_]
    weight: float = 1


def lessons(entry: Entry, gold: Positions, ranking: Ranking) -> Iterator[Lesson]:
    """The choices along the right chains, which are walked in the order that `ranking` prefers."""
    entered = Candidates(entry, np.sort(entry.strongest(ranking.entries)))
    options, right = _columns(entered.own, ranking.entry), np.isin(entered.passages, gold)
    if not right.any():
        return
    yield Lesson(ENTRY_GROUPS, options, right)
    merit = (options @ _vector(ranking, ENTRY_GROUPS))[right]
    for start in np.argsort(-merit)[:2]:
        if merit[start] > merit.max() - 3:
            yield from _walk(Frontier(entered), (Step(int(entered.passages[right][start])),), gold, ranking)


def fitted(taught: Sequence[Lesson], prior: Ranking, firmness: float) -> Ranking:
    """`firmness` holds the weights near the prior's, so that a few questions cannot move them far."""
    values = prior.model_dump()
    for groups in (ENTRY_GROUPS, STEP_GROUPS):
        if own := [lesson for lesson in taught if lesson.groups == groups]:
            found = iter(_newton(own, _vector(prior, groups), firmness).round(2).tolist())
            values |= {group: {name: next(found) for name in values[group]} for group in groups}
    return Ranking.model_validate(values)


def merits(lesson: Lesson, ranking: Ranking) -> NDArray[np.float32]:
    return lesson.options @ _vector(ranking, lesson.groups).astype(np.float32)


def link_columns(step: Lesson, ranking: Ranking) -> NDArray[np.float32]:
    first = len(_vector(ranking, STEP_GROUPS[: STEP_GROUPS.index("link")]))
    return step.options[:, first : first + len(ranking.link.names)]


def _walk(frontier: Frontier, chain: Chain, gold: Positions, ranking: Ranking) -> Iterator[Lesson]:
    for _ in range(ranking.hops):
        choices = frontier.choices([chain])
        options, steps = _options(choices, ranking)
        missing = np.setdiff1d(gold, choices.members)
        right = np.append(np.isin([step.passage for step in steps], missing), not len(missing))
        if right.any():
            yield Lesson(STEP_GROUPS, options, right)
        if not right[:-1].any():
            return
        chain = (*chain, steps[np.argmax(np.where(right, options @ _vector(ranking, STEP_GROUPS), -np.inf))])


def _options(choices: Choices, ranking: Ranking) -> tuple[NDArray[np.float32], list[Step]]:
    """One chain's jumps, then its links, and last its end."""
    candidates, links, link = choices.candidates, choices.links, choices.link
    passage = np.hstack([_columns(candidates.own, ranking.step), _columns(choices.gains, ranking.gain)])
    way = np.hstack([_columns(links.features, ranking.link)[link], _columns(choices.bearings, ranking.bearing)])
    end = _columns(choices.ends, ranking.end)
    jumps = np.setdiff1d(candidates.passages, choices.members)
    targets = np.concatenate([jumps, links.target[link]])
    options = np.zeros((len(targets) + 1, passage.shape[1] + way.shape[1] + end.shape[1]), np.float32)
    options[:-1, : passage.shape[1]] = passage[candidates.row[targets]]
    options[len(jumps) : -1, passage.shape[1] : -end.shape[1]] = way
    options[-1, -end.shape[1] :] = end
    return options, [*map(Step, jumps.tolist()), *map(Step, links.target[link].tolist(), links.source[link].tolist())]


def _columns(features: Features, weights: Weights) -> NDArray[np.float32]:
    return np.array([features[name].ravel() for name in weights.names], np.float32).T


def _vector(ranking: Ranking, groups: tuple[str, ...]) -> Scores:
    return np.concatenate([getattr(ranking, group).values for group in groups])


def _newton(taught: Sequence[Lesson], prior: Scores, firmness: float) -> Scores:
    """Minimise  -sum(weight * log P(a right option))  +  firmness / 2 * |w - prior|^2."""
    options, right = np.concatenate([t.options for t in taught]), np.concatenate([t.right for t in taught])
    sizes, weight = np.array([len(t.right) for t in taught]), np.array([t.weight for t in taught])
    starts, w = sizes.cumsum() - sizes, prior.copy()

    def softmax(merit: Scores) -> Scores:
        odds = np.exp(merit - np.maximum.reduceat(merit, starts).repeat(sizes))
        return np.asarray(odds / np.add.reduceat(odds, starts).repeat(sizes))

    for _ in range(_ROUNDS):
        merit = options @ w.astype(np.float32)
        chance, deserved = softmax(merit), softmax(np.where(right, merit, -np.inf))
        slope = (weight.repeat(sizes) * (chance - deserved)).astype(np.float32) @ options + firmness * (w - prior)
        expected = options * chance[:, None]
        means = np.add.reduceat(expected, starts)
        spread = (expected.T * weight.repeat(sizes).astype(np.float32)) @ options - (means.T * weight) @ means
        step = np.linalg.solve(spread + firmness * np.eye(len(w)), slope)
        w -= step / max(1, np.abs(step).max() / 2)
        if np.abs(step).max() < 0.01:
            break
    return w
