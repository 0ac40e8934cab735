"""All that one space learns, behind one door."""

import time
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

import numpy as np

from hbrain.domain.learning_results import Consolidation, FeedbackResult
from hbrain.domain.results import SearchResult
from hbrain.domain.stored import StoredPassage
from hbrain.errors import InputError, NotFoundError
from hbrain.language.parser import Parser
from hbrain.learning.activation import base_activation, bonus
from hbrain.learning.consolidation import consolidate
from hbrain.learning.experience import Experience
from hbrain.learning.feedback import ids_of, verdicts_of
from hbrain.learning.journal import DELAY_SECONDS, Journal, Note
from hbrain.learning.replay import NOISE
from hbrain.recall.entry import Entry
from hbrain.recall.hits import Hit
from hbrain.recall.index.follower import Index
from hbrain.recall.index.table import best
from hbrain.recall.searcher import Searcher
from hbrain.settings import Settings
from hbrain.store import learned, usage
from hbrain.store.space import Space, Transaction
from hbrain.store.usage import Ref, Returned, Search

_HIT = 0.2
"""A result with this much of the question's energy was hit. Being listed is not enough."""
_NEAR_TIE = 0.01
"""The most by which base activation can raise a score, as a share of it."""
_HALF_LIFT = 0.1
_CITED_ENERGY = 0.5
_LOOKS_FOR_A_SEARCH = 4


class Learner:
    def __init__(self, space: Space, index: Index, searcher: Searcher, parser: Parser, settings: Settings) -> None:
        self._space, self._index, self._searcher, self._settings = space, index, searcher, settings
        self.journal = Journal(space, settings.learning.hits_kept)
        self.experience = Experience(parser, searcher.embedder, settings)
        self.clock = time.time

    def searched(self, result: SearchResult, entry: Entry, hits: Sequence[Hit], cited: Collection[Hit] = ()) -> None:
        """`cited` are what an LLM's answer cites, which later searches may have found."""
        if not self._settings.learning.log:
            return
        self._searcher.prime(entry)
        used = {hit.passage.address for hit in cited}
        ranks = {hit.passage.address: rank for rank, hit in enumerate(hits)}
        results = []
        for hit in [*hits, *{h.passage.address: h for h in cited if h.passage.address not in ranks}.values()]:
            origin = ranks.get(hit.bridges[0].passage.address) if len(hit.bridges) > 1 else None
            is_cited = hit.passage.address in used
            energy = max(hit.chance, _CITED_ENERGY * is_cited)
            results.append(Returned(*Ref.to(hit.passage), hit.passage.ordinal, energy, origin, is_cited))
        now, terms, vector = self.clock(), entry.term_keys.tobytes(), entry.vector.values.tobytes()
        # `forget` finds a search by its results, so one that showed a document in another way keeps no words.
        shown = [*result.suppressed, *(side for conflict in result.conflicts for side in (conflict.a, conflict.b))]
        unlisted = {one.document for one in shown} - {hit.passage.document for hit in hits}
        question = "…" if unlisted else entry.known_part()
        search = Search(result.id, now, question, terms, self._searcher.embedder.name, vector, results)
        self.journal.note(Note(now, [one.ref for one in results if one.energy >= _HIT], search))

    def hit(self, passages: Iterable[StoredPassage]) -> None:
        if self._settings.learning.log and (refs := list(set(map(Ref.to, passages)))):
            self.journal.note(Note(self.clock(), refs))

    def bonuses(self, tx: Transaction, passages: Sequence[StoredPassage]) -> list[float]:
        """What base activation adds to each passage's energy."""
        if not passages:
            return []
        refs, now = list(map(Ref.to, passages)), self.clock()
        times, decay = self.journal.hit_times(tx, refs), self._settings.learning.hit_decay
        alpha = self._settings.activation.base_activation_alpha
        return [bonus(base_activation(times[ref], now, decay), alpha) for ref in refs]

    def primed(self, tx: Transaction, hits: list[Hit]) -> list[Hit]:
        """Near-ties in the order of base activation. The scores keep their places, so they do not drift with time."""
        tied = {
            hit.position: hit.passage
            for above, below in pairwise(hits)
            if below.score * (1 + _NEAR_TIE) > above.score and below.chance > NOISE
            for hit in (above, below)
        }
        bonuses = zip(tied, self.bonuses(tx, list(tied.values())), strict=True)
        lifts = {position: _NEAR_TIE * earned / (earned + _HALF_LIFT) for position, earned in bonuses}
        if not any(lifts.values()):
            return hits
        ordered = sorted(hits, key=lambda hit: -hit.score * (1 + lifts.get(hit.position, 0)))
        return [hit._replace(score=place.score) for hit, place in zip(ordered, hits, strict=True)]

    def feedback(self, search_id: str, useful: Iterable[str], useless: Iterable[str]) -> FeedbackResult:
        (id,), useful, useless = ids_of([search_id]), ids_of(useful), ids_of(useless)
        if not (useful or useless):
            raise InputError("Name at least one result as useful or as useless")
        search = self._logged(id)
        with self._space.reading() as tx:
            verdicts, result = verdicts_of(tx, search, useful, useless, self._closest)
        with self._space.writing() as tx:
            named = {ref.document for ref in verdicts}
            if not usage.search(tx, id) or len(usage.held(tx, named)) < len(named):
                raise NotFoundError("The search or one of the documents has just been forgotten")
            usage.judge(tx, id, verdicts)
        return result

    def consolidate(self) -> Consolidation:
        self.journal.flush()
        with self._space.writing() as tx:
            return consolidate(tx, self._settings.learning, self.clock())

    def maintain(self) -> None:
        """Nothing follows from an add: passages are found by their content when they are needed."""

    def purge(self) -> None:
        """Before each scrub, whichever way documents have gone."""
        self.journal.flush()
        with self._space.writing() as tx:
            learned.drop_orphans(tx)
        self._searcher.primed.clear()
        self.experience.release()

    def _logged(self, id: str) -> Search:
        self.journal.flush()
        for look in range(_LOOKS_FOR_A_SEARCH):
            time.sleep(DELAY_SECONDS if look else 0)  # another process may be about to write it
            with self._space.reading() as tx:
                if search := usage.search(tx, id):
                    return search
        raise NotFoundError(
            f"The log has no search {id[:40]!r}. It was not recorded, has expired, or found a document since forgotten"
        )

    def _closest(self, question: str, addresses: Sequence[int]) -> int:
        with self._index.reading() as (_, snapshot):
            own = np.flatnonzero(np.isin(snapshot.address, np.array(addresses, np.uint64)) & snapshot.alive)
            if not len(own):
                return addresses[0]
            entry = self._searcher.entry(snapshot, question)
            return int(snapshot.address[own[best((entry.lexical + entry.cosine)[own], snapshot.order[own], 1)[0]]])
