"""Follow causes and conditions from sentence to sentence, across documents."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hbrain import svo
from hbrain.domain.assertions import claims
from hbrain.domain.propositions import Logic, Term
from hbrain.recall.hits import Said
from hbrain.recall.index.proposition_rows import SIDES
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.propositions.gates import force, gates_of
from hbrain.recall.propositions.matching import aligner_for
from hbrain.recall.propositions.passages import Passages, place_of, sentence_codes
from hbrain.recall.propositions.thesaurus import Thesaurus
from hbrain.recall.propositions.words import words_in

_SAME_EVENT = 0.8
_CANDIDATES, _BRANCHES, _MOST_LINKS = 6, 3, 8


class Link(NamedTuple):
    said: Said
    position: int
    """Of its passage, in the snapshot."""
    logic: Logic


def leads_on(logic: Logic) -> bool:
    """Whether one side follows from the other, so that it can be part of a chain."""
    return force(logic.kind) in ("cause", "condition") and gates_of(logic).polarity == 1


class Tracer:
    def __init__(self, snapshot: Snapshot, passages: Passages, thesaurus: Thesaurus, depth: int) -> None:
        self._snapshot, self._passages, self._thesaurus, self._depth = snapshot, passages, thesaurus, depth

    def paths(self, start: Link, *, backward: bool) -> list[list[Link]]:
        """Every path that leads on from a link, or back from it, shortest first. Each begins with that link."""
        paths, seen = [[start]], {start.logic}
        for path in paths:
            if len(path) < self._depth and len(paths) < _MOST_LINKS:
                last = path[-1].logic
                for link in self._links(last.antecedent if backward else last.consequent, backward):
                    if link.logic not in seen:
                        seen.add(link.logic)
                        paths.append([*path, link])
        return paths

    def _links(self, event: Term, backward: bool) -> list[Link]:
        """The links that end in an event, or that start from it."""
        fitting = []
        for link in self._candidates(event, backward):
            side = link.logic.consequent if backward else link.logic.antecedent
            aligner = aligner_for(link.said.passage, self._thesaurus)
            there, back = aligner.align(event, side), aligner.align(side, event)
            # One side may say more than the other, but a lone noun is not the event that it took part in.
            fit = (2 * max(there.fit, back.fit) + min(there.fit, back.fit)) / 3
            if fit >= _SAME_EVENT and not there.conflicts & {"polarity", "role"}:
                fitting.append((fit, link))
        return [link for _, link in sorted(fitting, key=lambda pair: -pair[0])[:_BRANCHES]]

    def _candidates(self, event: Term, backward: bool) -> Iterator[Link]:
        """The logical propositions that share most of the event's rarer words on the side that matters."""
        snapshot, words = self._snapshot, list(dict.fromkeys(words_in(event)))
        forms = [(place, key) for place, word in enumerate(words) for key in self._thesaurus.forms(word.stem)]
        which, rows = snapshot.find(SIDES, np.array([key for _, key in forms], np.uint64))
        own = rows["consequent"] == backward
        word, rows = np.array([place for place, _ in forms], np.intp)[which[own]], rows[own]
        codes, sentence = np.unique(sentence_codes(rows), return_inverse=True)
        shared = np.bincount(sentence, 1 + 1 / np.bincount(word)[word]).astype(np.float64)
        top = self._passages.best_sentences(codes, shared, _CANDIDATES)
        places = [place_of(code) for code in codes[top[shared[top] >= len(words) / 2]]]
        self._passages.fetch(place.passage for place in places)
        for place in places:
            said = self._passages.said(place)
            for stated, standing, _ in claims(map(svo.plainly, said.passage.reading.of(said.sentence).propositions)):
                if isinstance(stated, Logic) and leads_on(stated) and standing not in ("asked", "supposed"):
                    yield Link(said, place.passage, stated)
