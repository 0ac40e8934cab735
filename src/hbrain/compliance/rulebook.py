"""The rules in force: those that were read, with people's corrections over them, and people's own."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from hbrain.compliance.explaining import Phrases
from hbrain.domain.batching import batches
from hbrain.domain.results import Citation
from hbrain.domain.rule_results import RuleResult
from hbrain.domain.rules import PLAIN_TYPES, Formula, Rule, RuleModality, rule_key
from hbrain.domain.stored import ORDINAL_BITS, StoredPassage
from hbrain.errors import InputError, NotFoundError
from hbrain.reading.rules.logic import limits_in
from hbrain.recall.index.rule_rows import EVERY_RULE, RULES, marked_rules
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.index.table import Positions, key_of
from hbrain.store import decisions, documents
from hbrain.store.space import Transaction

CORRECTION, OWN = "rule correction", "own rule"
"""The kinds of decision. A correction holds only the fields that it changes."""
HIDDEN = "hidden"

_FIELDS = ("rule_type", "modality", "scope", "condition", "constraint", "exceptions", "judgement", "references")


class OwnRule(msgspec.Struct, frozen=True):
    text: str
    rule: Rule


class Entry(NamedTuple):
    mark: str
    rule: Rule
    by: Literal["reader", "corrected", "user"]
    passage: StoredPassage | None = None
    text: str = ""
    """Of a user's own rule."""

    @property
    def document(self) -> str:
        return self.passage.document if self.passage else ""

    @property
    def article(self) -> str:
        return self.passage.layout.article if self.passage else ""

    @property
    def key(self) -> str:
        return rule_key(self.document, self.mark)

    @property
    def address(self) -> str:
        """What its decisions are filed under. The document's id is spelled out, so they follow a file that moves."""
        return f"{self.mark} {self.document}"

    @property
    def citation(self) -> Citation:
        if self.passage:
            return self.passage.cite(self.rule.sentence, self.rule.last)
        return Citation(document="", title="", section="", page=None, start=0, end=len(self.text), quote=self.text)

    def result(self) -> RuleResult:
        citation, rule = self.citation, self.rule
        tests = msgspec.json.decode(msgspec.json.encode([rule.condition, rule.constraint, *rule.exceptions]))
        return RuleResult(
            **dict(citation),
            key=self.key,
            by=self.by,
            rule_type=rule.rule_type,
            modality=rule.modality,
            scope=msgspec.structs.asdict(rule.scope),
            condition=tests[0],
            constraint=tests[1],
            exceptions=tests[2:],
            judgement=msgspec.structs.asdict(Phrases(citation.quote).judgement(rule)),
            references=list(rule.references),
            lead=rule.lead,
        )


class Rulebook:
    def __init__(self, tx: Transaction, snapshot: Snapshot, without: str = "") -> None:
        """The rules of the document `without` are left out."""
        self._tx, self.snapshot = tx, snapshot
        self._left_out = self._serials([without]) if without else []
        made = decisions.of_kind(tx, CORRECTION, OWN)
        self.corrections: dict[str, dict[str, Any]] = {
            key_at(decision.key): msgspec.json.decode(decision.payload)
            for decision in made
            if decision.kind == CORRECTION
        }
        written = [(d.key.strip(), msgspec.json.decode(d.payload, type=OwnRule)) for d in made if d.kind == OWN]
        self._own = [Entry(mark, own.rule, "user", text=own.text) for mark, own in written]
        self._passages: dict[int, StoredPassage] = {}

    def own(self) -> list[Entry]:
        return list(self._corrected(self._own))

    def positions(self, keys: Iterable[int] = (EVERY_RULE,)) -> Positions:
        """Of the passages that have a row under one of the keys."""
        found = np.unique(self.snapshot.find(RULES, np.fromiter(keys, np.uint64))[1]["passage"]).astype(np.intp)
        return found[~self._is_in(found, self._left_out)]

    def at(self, positions: Iterable[int]) -> dict[int, list[Entry]]:
        addresses = {position: int(self.snapshot.address[position]) for position in positions}
        for batch in batches(set(addresses.values()) - self._passages.keys()):
            self._passages |= documents.passages_at(self._tx, batch)
        return {at: list(self._corrected(_entries(self._passages[address]))) for at, address in addresses.items()}

    def every(self) -> list[Entry]:
        """In the order of their documents' ids and of their text. People's own come last."""
        return [*self._in_order(self.positions()), *self.own()]

    def of(self, names: Sequence[str]) -> list[Entry]:
        """Of the document that has one of these ids."""
        if not (serials := self._serials(names)):
            raise NotFoundError(f"No document has the id or path {names[0]!r}")
        positions = self.positions()
        return self._in_order(positions[self._is_in(positions, serials[:1])])

    def as_read(self, key: str) -> Entry:
        """A rule without its correction."""
        passages = documents.passages_at(self._tx, self.snapshot.address[self.positions([key_of(key)])].tolist())
        for entry in (*self._own, *(entry for passage in passages.values() for entry in _entries(passage))):
            if entry.key == key:
                return entry
        raise NotFoundError(f"No rule has the key {key!r}")

    def _serials(self, ids: Sequence[str]) -> list[int]:
        stored = documents.entries_by_id(self._tx, ids)
        return [stored[id].serial for id in ids if id in stored]

    def _is_in(self, positions: Positions, serials: Sequence[int]) -> NDArray[np.bool_]:
        return np.isin(self.snapshot.address[positions] >> np.uint64(ORDINAL_BITS), serials)

    def _in_order(self, positions: Positions) -> list[Entry]:
        entries = [entry for own in self.at(positions.tolist()).values() for entry in own]
        return sorted(entries, key=lambda e: (e.document, e.passage.ordinal if e.passage else 0))

    def _corrected(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in entries:
            if not (fields := self.corrections.get(entry.key)):
                yield entry
            elif not fields.get(HIDDEN):
                yield corrected(entry, fields)


def key_at(address: str) -> str:
    mark, _, document = address.partition(" ")
    return rule_key(document, mark)


def corrected(entry: Entry, fields: Mapping[str, object]) -> Entry:
    changes = {name: value for name, value in fields.items() if name != HIDDEN}
    rule = rule_from(changes, msgspec.to_builtins(entry.rule))
    if rule.modality != entry.rule.modality and "constraint" not in changes:
        rule = _turned(rule, entry.rule.modality)
    return entry._replace(rule=rule, by="corrected" if entry.passage else "user")


def _turned(rule: Rule, was: RuleModality) -> Rule:
    """A duty that is corrected to a ban, or the reverse, is met by the opposite. A limit stays as it is."""
    test = rule.constraint
    if limits_in(test):
        return rule
    if "must_not" in (was, rule.modality):
        test = test.not_ if isinstance(test, Formula) and test.not_ else Formula(not_=test)
    kind = PLAIN_TYPES[rule.modality] if rule.rule_type == PLAIN_TYPES[was] else rule.rule_type
    return msgspec.structs.replace(rule, constraint=test, rule_type=kind)


def rule_from(fields: Mapping[str, object], base: Mapping[str, Any]) -> Rule:
    """A rule with these fields in place of the base's. Of `scope`, the parts that are left out stay."""
    if unknown := [name for name in fields if name not in _FIELDS]:
        raise InputError(f"A rule has no field {unknown[0]!r}. It has {', '.join(_FIELDS)}")
    merged = {**base, **fields}
    if isinstance(scope := fields.get("scope"), Mapping):
        merged["scope"] = {**base.get("scope", {}), **scope}
    try:
        return msgspec.convert(merged, Rule)
    except (msgspec.ValidationError, RecursionError) as error:
        raise InputError(f"That is not a valid rule: {error}") from None


def _entries(passage: StoredPassage) -> Iterator[Entry]:
    return (Entry(mark, rule, "reader", passage) for mark, rule in marked_rules(passage))
