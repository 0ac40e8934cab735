"""The rules of one sentence, and of a lead-in with its list."""

import re
from collections.abc import Sequence
from dataclasses import replace as altered

from msgspec.structs import replace

from hbrain.domain.rules import Formula, Rule, Test, all_of, any_of
from hbrain.language.numerals import NUMERAL
from hbrain.language.script import language_of, simplified
from hbrain.language.sentences import plain
from hbrain.reading.rules import chinese, english
from hbrain.reading.rules.grammar import Grammar, Provision, grammar
from hbrain.reading.rules.logic import Logic

ITEM = re.compile(rf"\s*(?:[(（]\w{{1,3}}[)）]|[{NUMERAL}]{{1,3}}、|(?:\d{{1,3}}|[a-z])[.)、．）](?!\d)|[①-⑳•])\s*")

_NUMBERED = re.compile(r"^\d{1,2}(?:\.\d{1,2})+\.?\s+")
_HALF_WIDTH = str.maketrans("，；：（）％", ",;:()%")


class Sentence:
    def __init__(self, markdown: str) -> None:
        text = plain(markdown)
        self.words: Grammar = grammar(language_of(text))
        self._reader = chinese if self.words.language == "zh" else english
        text = _NUMBERED.sub("", self.words.numbering.sub("", simplified(text).translate(_HALF_WIDTH)))
        self.text = text[item.end() :] if (item := ITEM.match(text)) else text

    @property
    def proviso(self) -> str:
        return str(self._reader.proviso(self.text))

    @property
    def as_item(self) -> str:
        return self.words.item_end.sub("", self.text)

    def waiver_of(self, rule: Rule) -> str:
        """The case in which this sentence says that the rule's duty need not be done."""
        waiver = self.words.waiver.match(self.text.rstrip("。"))
        return waiver["case"] if waiver and rule.modality == "must" and waiver["duty"][:2] in rule.scope.action else ""

    @property
    def exemption(self) -> tuple[str, str]:
        """The words that name other rules, and the case to which those do not apply."""
        found = self.words.exemption.match(self.text.rstrip("。."))
        if not found or self.words.another_document.search(rules := found["a"] or found["d"]):
            return "", ""
        return rules, self.words.tidy(found["b"] or found["c"])

    def provisions(self) -> list[Provision]:
        return [] if self.words.question.search(self.text) else self._reader.provisions(self.text)

    def rules(self, provisions: Sequence[Provision]) -> list[Rule]:
        logic = Logic(self.words)
        references = self.words.references(self.text)
        return [replace(rule, references=references) for rule in map(logic.rule, provisions) if rule]

    def with_list(self, provisions: Sequence[Provision], items: Sequence["Sentence"]) -> list[tuple[int | None, Rule]]:
        """The rules of a lead-in. Each comes with the place of its item, or with None if it takes in the whole list."""
        words = self.words
        texts = [item.as_item for item in items]
        found: list[tuple[int | None, Rule]] = []
        for provision in provisions:
            if words.list_of_cases.search(words.joined(*provision.conditions, *provision.occasions, provision.subject)):
                found += [(None, rule) for rule in self._in_cases(provision, texts, items)]
            elif words.list.search(words.joined(*provision.exceptions)):
                cases = [*(text for text in provision.exceptions if not words.list.search(text)), *texts]
                found += [(None, rule) for rule in self.rules([altered(provision, exceptions=cases)])]
            elif provision is provisions[-1] and words.list_of_cases.search(provision.actions[-1]) and words.joiner:
                action = words.list_of_cases.sub("", provision.actions[-1])
                found += [(None, r) for r in self._in_cases(altered(provision, actions=[action]), texts, items)]
            elif provision is provisions[-1]:
                found += self._for_each(provision, texts, items)
            else:
                found += [(None, rule) for rule in self.rules([provision])]
        return found

    def _in_cases(self, provision: Provision, texts: list[str], items: Sequence["Sentence"]) -> list[Rule]:
        """The items say when the rule applies."""
        words = self.words

        def rest(parts: list[str]) -> list[str]:
            return [kept for part in parts if (kept := words.tidy(words.list_of_cases.sub("", part)))]

        named = [part for part in provision.conditions if words.list_of_cases.search(part)]
        subject = words.joined(*rest([provision.subject])) or words.joined(*rest(named))
        conditions = [part for part in provision.conditions if part not in named]
        bare = altered(provision, subject=subject, conditions=conditions, occasions=rest(provision.occasions))
        either = words.one_suffices.search(self.text) or any(words.or_.search(f"{item.text} "[-5:]) for item in items)
        cases = (any_of if either else all_of)(Logic(words).condition(text) for text in texts)
        return [replace(rule, condition=_and(rule.condition, cases)) for rule in self.rules([bare])]

    def _for_each(
        self, provision: Provision, texts: list[str], items: Sequence["Sentence"]
    ) -> list[tuple[int | None, Rule]]:
        """The items say what is to be done, or not done. One with a modal word of its own speaks for itself."""
        words = self.words
        if not provision.negative and words.one_suffices.search(self.text):
            choice = any_of(Logic(words).constraint(provision, text) for text in texts)
            return [(None, replace(rule, constraint=choice)) for rule in self.rules([provision])]
        verb = words.list_noun.sub("", provision.actions[-1]).strip()
        actions = [words.joined(verb, text) for text in texts]
        if not provision.negative and words.including.search(verb):  # one duty, since no item is enough alone
            return [(None, rule) for rule in self.rules([altered(provision, actions=actions)])]
        return [
            (place, replace(rule, lead=self.text))
            for place, (action, item) in enumerate(zip(actions, items, strict=True))
            if not any(own.modal for own in item.provisions())
            for rule in item.rules([altered(provision, actions=[action])])
        ]


def _and(first: Test | None, second: Test) -> Test:
    return Formula(all=(*first.all, second)) if isinstance(first, Formula) else Formula(all=(second,))


def rules_in(text: str) -> list[Rule]:
    """The rules of a sentence that is known to state some."""
    sentence = Sentence(text)
    return sentence.rules(sentence.provisions())
