"""Conflicts between the sources, and people's decisions on who is who."""

from collections.abc import Iterable, Sequence

from hbrain.domain.curation_results import Dismissal, Duplicate, Identification
from hbrain.domain.results import Conflict
from hbrain.errors import InputError, NotFoundError
from hbrain.memory.corrections import Corrections
from hbrain.store import decisions
from hbrain.store.ids import storable


class Curating(Corrections):
    def conflicts(self, *, confirm: bool = True) -> list[Conflict]:
        """Pairs of statements that cannot both hold, the earlier side first.

        An LLM confirms them if there is one. Without `confirm` none is asked, and those that one rejected are shown.
        """
        from hbrain.curation.conflicts import among, unconfirmed, verdicts

        llm = self._engine.llm
        with self._engine.index.reading() as (tx, snapshot):
            if confirm and llm is None:
                return among(tx, snapshot, None)
            found = unconfirmed(tx, snapshot)
        return verdicts.confirmed(self._space, llm.for_one_question(), found) if confirm and llm else found

    def duplicates(self, limit: int = 50) -> list[Duplicate]:
        """Entities that may be one, the likeliest first, each pair with its reasons."""
        if limit < 1:
            raise InputError(f"limit must be at least 1, not {limit}")
        return self._duplicates()[:limit]

    def dismiss(self, key: str, *, undo: bool = False) -> Dismissal:
        """Stop showing a conflict, a suggested duplicate, a digest's node or a rule, for good or until `undo`."""
        from hbrain.curation import dismissals

        key = storable(key)
        if key.startswith(("node-", "rule-")):
            self.correct(key, hidden=not undo)
            return Dismissal(key=key, kind="node" if key.startswith("node-") else "rule", dismissed=not undo)
        with self._space.writing() as tx:
            if undo:
                return dismissals.undo(tx, key)
            if kind := dismissals.dismissed(tx).get(key):
                return Dismissal(key=key, kind=kind, dismissed=True)
        if key.startswith("c") and (conflict := {one.key: one for one in self.conflicts(confirm=False)}.get(key)):
            self._decide([dismissals.of("conflict", key, (conflict.a.document, conflict.b.document))])
            return Dismissal(key=key, kind="conflict", dismissed=True)
        if key.startswith("d") and any(one.key == key for one in self._duplicates()):
            self._decide([dismissals.of("duplicate", key)])
            return Dismissal(key=key, kind="duplicate", dismissed=True)
        raise NotFoundError(f"No conflict, suggested duplicate, node or rule has the key {key!r}")

    def merge(self, a: str, b: str) -> Identification:
        """Make two entities one, in the documents of today and in those to come. `unmerge` takes the result's id."""
        from hbrain.curation.merges import Registrar

        with self._engine.index.reading() as (tx, snapshot):
            change = Registrar(tx, snapshot).merge(a, b)
        self._decide(change.decisions)
        return change.result

    def split(self, name: str, documents: Iterable[str] = (), label: str = "") -> Identification:
        """Tell namesakes apart: in `documents` the name now stands for another entity, called "name (label)".

        With no documents, the name is split between the groups of documents in which it keeps different company.
        """
        from hbrain.curation.merges import Registrar

        ids = [documents] if isinstance(documents, str) else list(documents)
        with self._engine.index.reading() as (tx, snapshot):
            change = Registrar(tx, snapshot).split(name, ids, label)
        self._decide(change.decisions)
        return change.result

    def unmerge(self, id: str) -> Identification:
        """Undo a merge or a split."""
        from hbrain.curation.merges import Registrar

        with self._engine.index.reading() as (tx, snapshot):
            change = Registrar(tx, snapshot).undo(id)
        with self._space.writing() as tx:
            for decision in change.decisions:
                decisions.withdraw(tx, decision.kind, decision.key)
        return change.result

    def merges(self) -> list[Identification]:
        """The merges and splits in force, oldest first."""
        from hbrain.curation.merges import Registrar

        with self._engine.index.reading() as (tx, snapshot):
            return Registrar(tx, snapshot).listed()

    def _duplicates(self) -> list[Duplicate]:
        from hbrain.curation.merges import duplicates

        with self._engine.index.reading() as (tx, snapshot):
            return duplicates(tx, snapshot, self._engine.embedder)

    def _decide(self, made: Sequence[decisions.Decision]) -> None:
        from hbrain.curation.deciding import decide

        with self._space.writing() as tx:
            for decision in made:
                decide(tx, decision)
