"""Write one's own rules, correct those that were read, and undo either."""

from collections.abc import Mapping

import msgspec

from hbrain.compliance.explaining import Phrases
from hbrain.compliance.rulebook import (
    CORRECTION,
    HIDDEN,
    OWN,
    Entry,
    OwnRule,
    Rulebook,
    corrected,
    key_at,
    rule_from,
)
from hbrain.domain.rule_results import RuleResult
from hbrain.domain.rules import PLAIN_TYPES, rule_mark
from hbrain.errors import InputError, NotFoundError
from hbrain.language.sentences import split_sentences
from hbrain.reading.rules.sentences import rules_in
from hbrain.recall.index.follower import Index
from hbrain.store import decisions, documents
from hbrain.store.decisions import Decision
from hbrain.store.ids import storable
from hbrain.store.space import Space


def write(space: Space, rule: str | Mapping[str, object]) -> list[RuleResult]:
    entries = _from_text(storable(rule)) if isinstance(rule, str) else [_from_fields(rule)]
    with space.writing() as tx:
        for entry in entries:
            decisions.put(tx, Decision(OWN, entry.address, _json(OwnRule(entry.text, entry.rule))))
    return [entry.result() for entry in entries]


def correct(space: Space, index: Index, key: str, fields: Mapping[str, object]) -> RuleResult:
    if not fields:
        raise InputError(f"Name a field to correct, such as constraint, or give {HIDDEN}=true")
    if not isinstance(fields.get(HIDDEN, False), bool):
        raise InputError(f"{HIDDEN} must be true or false")
    with index.reading() as (tx, snapshot):
        book = Rulebook(tx, snapshot)
        entry, changes = book.as_read(key), book.corrections.get(key, {}) | dict(fields)
    if fields == {"undo": True}:
        with space.writing() as tx:
            decisions.withdraw(tx, CORRECTION, entry.address)
        return entry.result()
    result = corrected(entry, changes).result()
    sources = (entry.passage.document,) if entry.passage else ()
    with space.writing() as tx:
        if len(documents.entries_by_id(tx, sources)) < len(sources):  # forgotten meanwhile
            raise NotFoundError(f"No rule has the key {key!r}")
        decisions.put(tx, Decision(CORRECTION, entry.address, _json(changes), sources))
    return result


def withdraw(space: Space, key: str) -> None:
    with space.writing() as tx:
        if not (made := [each for each in decisions.of_kind(tx, CORRECTION, OWN) if key_at(each.key) == key]):
            raise NotFoundError(f"{key!r} is neither a rule of your own nor one that you have corrected")
        for decision in made:
            decisions.withdraw(tx, decision.kind, decision.key)


def _from_text(text: str) -> list[Entry]:
    entries = []
    for sentence in (text[start:end] for start, end in split_sentences(text)):
        if not (rules := rules_in(sentence)):
            raise InputError(f"No rule can be read from {sentence[:80]!r}. Use a word such as must, or give its fields")
        entries += [Entry(rule_mark(sentence, at), rule, "user", text=sentence) for at, rule in enumerate(rules)]
    if not entries:
        raise InputError("The rule is empty")
    return entries


def _from_fields(fields: Mapping[str, object]) -> Entry:
    if not isinstance(fields, Mapping):
        raise InputError("A rule is a sentence, or a dict of fields")
    kind = next((kind for known, kind in PLAIN_TYPES.items() if known == fields.get("modality")), "requirement")
    own = {name: value for name, value in fields.items() if name != "text"}
    rule = rule_from(own, {"modality": "must", "rule_type": kind})
    logic = _json(rule)
    sample = "".join(letter for letter in logic if not letter.isascii())
    text = storable(str(fields.get("text") or Phrases(sample).judgement(rule).compliant_if))
    return Entry(rule_mark(logic, 0), rule, "user", text=text)


def _json(value: object) -> str:
    try:
        return msgspec.json.encode(value).decode()
    except (TypeError, UnicodeError) as error:
        raise InputError(f"That is not a valid rule: {error}") from None
