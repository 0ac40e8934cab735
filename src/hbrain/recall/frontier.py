"""What lies one step beyond some chains of passages."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hbrain.recall.candidates import Candidates, Features
from hbrain.recall.index.table import Positions
from hbrain.recall.links import Links, links_from

NOWHERE = -1


class Step(NamedTuple):
    passage: int
    source: int = NOWHERE
    """The earlier passage of the chain that links to it, unless it was entered from the question."""
    phrase: np.void | None = None
    """The linking name's row in `PHRASES`."""


Chain = tuple[Step, ...]


class Choices(NamedTuple):
    """Each chain may end, jump to any candidate, or follow a link from one of its passages."""

    candidates: Candidates
    members: Positions
    """A row of passages for each chain."""
    ends: Features
    gains: Features
    links: Links
    chain: Positions
    link: Positions
    """With `chain`, the pairs of a chain and a link that it may follow."""
    bearings: Features
    """Of those pairs."""


class Frontier:
    """The passages in reach of one question. It grows as the chains do, and no passage's links are found twice."""

    def __init__(self, entered: Candidates) -> None:
        self._candidates = entered
        self._links: Links | None = None
        self._opened: set[int] = set()

    def choices(self, chains: Sequence[Chain]) -> Choices:
        """The chains are of one length."""
        members = np.array([[step.passage for step in chain] for chain in chains])
        followed = np.array([[step.source for step in chain] for chain in chains])
        links, candidates = self._open(members), self._candidates
        leaves, arrives = ((ends[:, None] == members[:, None]).any(2) for ends in (links.source, links.target))
        chain, link = np.nonzero(leaves & ~arrives)
        beside_name = candidates.term_sentences[candidates.row[links.target]] & links.held_in[:, None] > 0
        bearings = {
            "new_terms_beside": (candidates.lacking(members) @ beside_name.T)[chain, link],
            "source_spent": (links.source[link, None] == followed[chain]).any(1),
        }
        return Choices(
            candidates, members, candidates.ends(members), candidates.gains(members), links, chain, link, bearings
        )

    def _open(self, members: Positions) -> Links:
        new = set(members.ravel().tolist()) - self._opened
        if new or self._links is None:
            self._opened |= new
            links = links_from(self._candidates, np.array(sorted(new)))
            self._links = self._links.plus(links) if self._links else links
            if (self._candidates.row[links.target] < 0).any():
                self._candidates = Candidates(
                    self._candidates.entry, np.union1d(self._candidates.passages, links.target)
                )
        return self._links
