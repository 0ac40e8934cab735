"""Turn a provision's words into tests: comparisons where it gives amounts, and statements elsewhere."""

from collections.abc import Iterator
from typing import cast

from hbrain.domain.rules import PLAIN_TYPES, Formula, Operator, Rule, RuleType, Scope, Test, all_of, any_of, leaves
from hbrain.language.quantities import (
    COMPARISON,
    DURATIONS,
    OPPOSITE,
    Quantity,
    bound_of,
    levelled,
    quantities,
    unit_named,
)
from hbrain.language.script import width
from hbrain.reading.rules.grammar import Grammar, Provision, captured

_WIDEST_FIELD, _NARROWEST_FIELD = 60, 9


def comparison(field: str, operator: str, amount: Quantity, of: tuple[str, ...] = (), since: str = "") -> Formula:
    value = int(amount.value) if amount.value.denominator == 1 else float(amount.value)
    noun = amount.written.replace("-", " ").rpartition(" ")[2]
    counted = amount.unit == amount.dimension and noun.isalpha() and noun.islower() and unit_named(noun) == amount.unit
    return Formula(field, cast(Operator, operator), value, noun if counted else amount.unit, of, since)


def comparisons(field: str, amount: Quantity, operator: str) -> list[Formula]:
    """A range gives two."""
    if amount.upto is not None and amount.bound == "eq":
        return [comparison(field, "ge", amount), comparison(field, "le", amount._replace(value=amount.upto))]
    return [comparison(field, operator, amount)]


class Logic:
    """For the provisions of one sentence, in order, since a later tier leaves out what the first has named."""

    def __init__(self, grammar: Grammar) -> None:
        self._words = grammar
        self._tier_field = self._limit_field = ""

    def rule(self, provision: Provision) -> Rule | None:
        words = self._words
        subject, conditions = provision.subject, [self.condition(text) for text in provision.conditions]
        occasions = [text for text in provision.occasions if text]
        framing = (text for text in (*occasions, subject) if not words.within.search(text))
        conditions += [self.condition(text) for text in framing if self._has_threshold(text)]
        special = words.special_party.match(subject)
        if special and subject not in occasions and not self._has_threshold(subject):
            conditions.append(special["kind"])
        conditions += [Formula(occasion=text) for text in occasions if self.condition(text) not in conditions]
        if not (actions := [action for action in provision.actions if action]) and not subject:
            return None
        constraint = all_of(self.constraint(provision, action) for action in actions or [""])
        if provision.modality == "may" and (notices := [c for c in conditions if self._is_notice(c)]):
            constraint = all_of(notices)
            conditions = [*(c for c in conditions if c not in notices), *(Formula(occasion=text) for text in actions)]
        if not provision.modal and not limits_in(constraint):
            return None
        action = words.joined(*actions[:1])
        target = words.object.match(action)
        return Rule(
            self._type(provision, constraint),
            provision.modality,
            constraint,
            Scope(subject=subject, action=action, object=captured(target) if target else ""),
            Formula(all=tuple(dict.fromkeys(conditions))) if conditions else None,
            tuple(self.condition(text) for text in provision.exceptions if text),
        )

    def condition(self, text: str) -> Test:
        words = self._words
        if not self._has_threshold(text):
            return text
        for joint, combined in ((words.tier_or, any_of), (words.and_, all_of)):
            if len(parts := [part for part in joint.split(text) if part]) > 1:
                return combined(map(self.condition, parts))
        return all_of(self._thresholds(text))

    def _has_threshold(self, text: str) -> bool:
        return any(amount.bound != "eq" or amount.upto or self._is_ahead(text, amount) for amount in quantities(text))

    def _thresholds(self, text: str) -> Iterator[Test]:
        words, amounts = self._words, quantities(text)
        start, field = 0, ""
        for amount in amounts:
            before, after = words.core(text[start : amount.start]), words.core(text[amounts[-1].end :])
            ahead, start = self._is_ahead(text, amount), amount.end
            if before or not field:
                field = words.joined(before, after) if ahead or words.language == "en" else before
                field = field or self._tier_field or after or words.texts["unnamed_field"]
                if amount.dimension == "age" and not words.names_its_measure.search(field):
                    noun = words.first_noun.match(after)
                    field = words.texts["age_field"].format(noun[0] if noun else field)
            if amount.bound != "eq" or amount.upto or ahead:
                self._tier_field = self._tier_field or field
                yield from comparisons(field, amount, "ge" if amount.bound in ("eq", "about") else amount.bound)

    def constraint(self, provision: Provision, action: str) -> Test:
        words = self._words
        if limits := list(self._limits(provision, action)):
            # "Not under 1 or over 5" is two limits, but "not from 1 to 5" is one gap.
            gap = provision.negative and [limit.operator in ("lt", "le") for limit in limits] == [True, False]
            return any_of(limits) if gap and not COMPARISON.match(levelled(action)) else all_of(limits)
        if relative := self._relative(provision, action):
            return relative
        if not provision.negative and (outcome := words.outcome.match(action)):
            return Formula(words.texts["outcome_field"].format(captured(outcome)), "eq", words.texts["outcome_value"])
        statement = action or provision.subject
        return Formula(not_=statement) if provision.negative else statement

    def _limits(self, provision: Provision, action: str) -> Iterator[Formula]:
        amounts = quantities(action)
        amounts = [amount for amount in amounts if amount.bound != "eq"] or amounts
        start, field, since = 0, "", ""
        for amount, following in zip(amounts, [*amounts[1:], None], strict=False):
            before, start = action[start : amount.start], amount.end
            after = action[amount.end : following.start if following else None]
            if not (operator := self._operator(provision, action, amount)):
                continue
            of: tuple[str, ...] = ()
            if amount.dimension == "ratio":
                of, before, after = self._base(before, after)
            if amount.dimension in DURATIONS and self._words.within.search(levelled(action)):
                since, before, after = self._since(before, after)
            if self._words.core(before) or not field:
                rest = action[amounts[-1].end :] if following and not self._words.core(after) else after
                field = self._field(provision, amount, before, rest)
            if amount.upto is not None and not provision.negative:
                yield from comparisons(field, amount, operator)
            else:
                yield comparison(field, operator, amount, of, since)

    def _operator(self, provision: Provision, action: str, amount: Quantity) -> str:
        """Empty if the amount sets no limit."""
        words, bound = self._words, amount.bound
        if bound == "eq" and amount.dimension == "ratio" and (opening := COMPARISON.search(levelled(action))):
            bound = bound_of(opening)  # the base stands between the two
        if words.no_later.search(action, 0, amount.end) and self._is_ahead(action, amount):
            return "ge"  # no later than 10 days before
        if bound in OPPOSITE:
            return OPPOSITE[bound] if provision.negative else bound
        if provision.negative or bound == "about" or words.each.search(action, 0, amount.start):
            return ""
        if self._is_ahead(action, amount) or words.at_least.search(action):
            return "ge"
        if words.only.search(provision.modal) or words.at_most.search(action) or provision.modality == "may":
            return "le"
        for text in (action, provision.subject, self._limit_field):
            floor, ceiling = words.floor.search(text), words.ceiling.search(text)
            if floor or ceiling:
                return "le" if ceiling else "ge"
        return "eq" if provision.modal and amount.unit and amount.dimension not in ("count", "people") else ""

    def _base(self, before: str, after: str) -> tuple[tuple[str, ...], str, str]:
        """What a percentage is of, and the words that are left on each side."""
        words = self._words
        if (opening := COMPARISON.search(levelled(before))) and before[opening.end() :].strip():
            return self._alternatives(before[opening.end() :]), before[: opening.start()], after
        if words.base_needs.search(before) and (base := words.base.search(before)):
            return self._alternatives(base["base"]), before[: base.start()], after
        if base := words.base_after.match(after):
            return self._alternatives(base["base"]), before, ""
        return (), before, after

    def _since(self, before: str, after: str) -> tuple[str, str, str]:
        if self._words.language == "en":
            since = self._words.since.search(after)
            return (captured(since), before, "") if since else ("", before, after)
        since = self._words.since.search(self._words.trailing_link.sub("", before))
        return (captured(since), before[: since.start()], after) if since else ("", before, after)

    def _field(self, provision: Provision, amount: Quantity, before: str, after: str) -> str:
        """What is measured: the rest of the action if it has a rest, and otherwise the subject."""
        words = self._words
        rest = words.joined(words.core(before), words.core(after))
        terse = width(rest) <= _NARROWEST_FIELD and not words.party.search(provision.subject)
        if not rest or terse or words.language == "en":
            rest = words.joined(self._measured(provision), rest)
        if amount.dimension in DURATIONS and words.within.search(levelled(provision.actions[0])):
            rest = words.texts["deadline_field"].format(rest)
        elif amount.dimension in ("age", "count") and not words.names_its_measure.search(rest):
            rest = words.texts[f"{amount.dimension}_field"].format(rest)
        self._limit_field = rest or self._limit_field or words.texts["unnamed_field"]
        return self._limit_field

    def _measured(self, provision: Provision) -> str:
        words, subject = self._words, provision.subject
        if self._has_threshold(subject):
            return ""
        if words.language == "en" and words.party.match(subject):
            return ""
        subject = words.core(subject or words.joined(*provision.conditions[-1:] * bool(provision.modal)))
        head = words.modifier.split(subject)[-1]
        return head if width(subject) > _WIDEST_FIELD and width(head) > _NARROWEST_FIELD else subject

    def _relative(self, provision: Provision, action: str) -> Formula | None:
        """A limit that is another fact: "not less than the minimum wage"."""
        opening = COMPARISON.match(levelled(action := self._words.core(action)))
        if not opening or not self._words.measure.search(base := action[opening.end() :]):
            return None
        operator = OPPOSITE[bound_of(opening)] if provision.negative else bound_of(opening)
        field = self._measured(provision)
        return Formula(field, cast(Operator, operator), 1, "times", self._alternatives(base)) if field else None

    def _alternatives(self, text: str) -> tuple[str, ...]:
        return tuple(filter(None, map(self._words.core, self._words.or_.split(text))))

    def _is_ahead(self, text: str, amount: Quantity) -> bool:
        words = self._words
        told = words.ahead.search(text, 0, amount.start) or words.ahead_after.match(text[amount.end :])
        return bool(told) and amount.dimension in DURATIONS

    def _is_notice(self, test: Test) -> bool:
        return isinstance(test, Formula) and test.operator == "ge" and bool(self._words.notice.search(test.field))

    def _type(self, provision: Provision, constraint: Test) -> RuleType:
        words, limits = self._words, limits_in(constraint)
        text = words.joined(*provision.occasions, provision.subject, *provision.actions)
        if not provision.negative and words.sanction.search(text):
            return "sanction"
        if any(limit.since for limit in limits) or (limits and words.within.search(text)):
            return "deadline"
        return "limit" if limits else PLAIN_TYPES[provision.modality]


def limits_in(test: Test) -> list[Formula]:
    return [leaf for leaf in leaves(test) if isinstance(leaf, Formula) and isinstance(leaf.value, int | float)]
