"""Put a passage's rules into the graph, as entities that require, prohibit or permit others."""

from collections.abc import Sequence

from msgspec.structs import replace

from hbrain.domain.knowledge import Entity, Relation, RelationType
from hbrain.domain.reading import Reading
from hbrain.domain.rules import Rule
from hbrain.language.script import fold, language_of, width
from hbrain.reading.rules.grammar import grammar

_RELATIONS: dict[str, RelationType] = {"must": "requires", "must_not": "prohibits", "may": "permits"}
_LONGEST_NAME = {"zh": 40, "en": 100}
_WIDEST_TARGET = 45
_MOST_TARGETS = 4
_CONFIDENCE = 0.9


def with_graph(reading: Reading, rules: Sequence[Rule]) -> Reading:
    """The reading with these rules, in place of any that it had."""
    stale = {name_of_rule(rule) for rule in reading.rules}
    entities = {entity.name: entity for entity in reading.entities if entity.name not in stale}
    relations = [r for r in reading.relations if r.source not in stale and r.target not in stale]
    things = [entity for entity in entities.values() if entity.type not in ("Rule", "Statement", "Document")]
    for rule in rules:
        if rule.rule_type == "sanction" or (name := name_of_rule(rule)) in entities:
            continue
        entities[name] = Entity(name, "Rule", rule.sentence, _CONFIDENCE, defined=True)
        kind = _RELATIONS.get(rule.modality, "prohibits" if _discourages(rule) else "requires")
        for target in _targets(rule, things):
            if target.name != name:
                entities.setdefault(target.name, target)
                relations.append(Relation(name, kind, target.name, rule.sentence, _CONFIDENCE))
    return replace(reading, rules=tuple(rules), entities=tuple(entities.values()), relations=tuple(relations))


def name_of_rule(rule: Rule) -> str:
    scope = rule.scope
    words = grammar(language_of(scope.subject + scope.action))
    modal = words.texts["should_not_word" if _discourages(rule) else f"{rule.modality}_word"]
    name = words.joined(scope.subject, modal if scope.subject or rule.modality != "must" else "", scope.action)
    longest = _LONGEST_NAME[words.language]
    return name if len(name) <= longest else f"{name[:longest].rstrip()}…"


def _discourages(rule: Rule) -> bool:
    return rule.modality == "should" and not isinstance(rule.constraint, str) and rule.constraint.not_ is not None


def _targets(rule: Rule, things: Sequence[Entity]) -> list[Entity]:
    """The passage's entities that the rule names, and otherwise the action itself."""
    text = fold(f"{rule.scope.subject} {rule.scope.action}")
    named = sorted((thing for thing in things if fold(thing.name) in text), key=lambda thing: -len(thing.name))
    if not named and 0 < width(rule.scope.action) <= _WIDEST_TARGET:
        return [Entity(rule.scope.action, "Activity", rule.sentence, _CONFIDENCE)]
    return named[:_MOST_TARGETS]
