"""The rules of a document: which sentences lay something down, and how lists, provisos and references join them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from hbrain.domain.reading import Reading
from hbrain.domain.rules import Formula, Rule, Test
from hbrain.domain.stored import StoredPassage
from hbrain.language.quantities import quantities
from hbrain.language.script import language_of, simplified
from hbrain.language.words import words as cut
from hbrain.reading.rules.grammar import Grammar, Provision, grammar
from hbrain.reading.rules.sentences import ITEM, Sentence
from hbrain.reading.rules.tables import table_rules

_BULLET = re.compile(r"(?:^|\n)[ \t>]*(?:[-*+•]|\d{1,3}[.)])[ \t]+$")
_NUMBERED_HEADING = re.compile(r"\d+(?:\.\d+)*")
_NORMATIVE_SHARE, _NORMATIVE_COUNT = 0.2, 2
_SHORT_NOTE = 3


def may_hold_rules(text: str) -> bool:
    """A quick test, which most narrative fails."""
    lower = text.lower()
    if any(word in lower for word in grammar("en").texts["cue"].split("|")):
        return True
    return not text.isascii() and bool(grammar("zh").cue.search(text))


class _Line(NamedTuple):
    place: int
    """Of its passage."""
    number: int
    markdown: str
    is_item: bool
    opens_paragraph: bool


class DocumentRules:
    def __init__(self, passages: Sequence[StoredPassage], readings: Sequence[Reading]) -> None:
        self._passages, self._readings = passages, readings
        self._lines = [
            line for place, p in enumerate(passages) if p.layout.kind == "prose" for line in _lines(place, p)
        ]
        self._found: defaultdict[int, list[Rule]] = defaultdict(list)

    def read(self) -> dict[int, list[Rule]]:
        """By the place of their passage."""
        for at, line in enumerate(self._lines):
            if may_hold_rules(line.markdown) or self._found.get(line.place):
                self._read_line(at, line)
        for line in self._lines if any(self._found.values()) else ():
            self._exempt(line)
        for place, passage in enumerate(self._passages):
            if passage.layout.kind == "table" and self.is_normative:
                self._found[place] += table_rules(passage)
        return {
            place: [self._finished(place, rule) for rule in sorted(rules, key=lambda rule: rule.sentence)]
            for place, rules in self._found.items()
            if rules
        }

    def likely_places(self) -> set[int]:
        """Of the passages that hold a rule, or in a set of rules a word or an amount that may be one."""
        suspects = (place for place, p in enumerate(self._passages) if may_hold_rules(p.text) or quantities(p.text))
        return {*self.read(), *(suspects if self.is_normative else ())}

    @cached_property
    def is_normative(self) -> bool:
        """Whether the document is a set of rules, so that a mere "may" or a bare limit in it is meant as one."""
        strong = self._count(lambda words: words.strong)
        return self._says_so or strong >= max(_NORMATIVE_COUNT, _NORMATIVE_SHARE * len(self._lines))

    @cached_property
    def _says_so(self) -> bool:
        """By its title or its articles. A story may be titled "The Contract" too."""
        title = simplified(self._passages[0].title)
        if grammar(language_of(title)).normative_title.search(title):
            return 2 * self._count(lambda words: words.narrative) <= len(self._lines) or self._has_articles
        return self._has_articles

    @property
    def _has_articles(self) -> bool:
        return sum(bool(passage.layout.article) for passage in self._passages) > 1

    def _count(self, pattern: Callable[[Grammar], re.Pattern[str]]) -> int:
        patterns = [pattern(grammar("zh")), pattern(grammar("en"))]
        return sum(any(each.search(line.markdown) for each in patterns) for line in self._lines)

    def _read_line(self, at: int, line: _Line) -> None:
        sentence, own = Sentence(line.markdown), self._found[line.place]
        items = self._items(at) if sentence.text.endswith(":") else []
        listed = [Sentence(item.markdown) for item in items]
        last = max((item.number for item in items if item.place == line.place), default=None)
        proviso = sentence.proviso
        for earlier, rule in enumerate(own):
            follows = (rule.sentence if rule.last is None else rule.last) == line.number - 1
            if follows and (excuse := proviso or sentence.waiver_of(rule)):
                excuses = [item.as_item for item in listed] or [excuse]
                own[earlier] = replace(rule, exceptions=(*rule.exceptions, *excuses), last=last or line.number)
        if proviso or not (provisions := [p for p in sentence.provisions() if self._is_meant(line, sentence, p)]):
            return
        if not items:
            own += [replace(rule, sentence=line.number) for rule in sentence.rules(provisions)]
            return
        for index, rule in sentence.with_list(provisions, listed):
            if index is None:
                own.append(replace(rule, sentence=line.number, last=last))
            else:
                self._found[items[index].place].append(replace(rule, sentence=items[index].number))

    def _exempt(self, line: _Line) -> None:
        """A line such as "Section 4 does not apply to guests" is an exception to each rule that it names."""
        if not any(grammar(language).exempting.search(line.markdown) for language in ("zh", "en")):
            return
        sentence = Sentence(line.markdown)
        named, case = sentence.exemption
        articles = {_number(found[0]) for found in sentence.words.reference.finditer(named) if not found["narrowed"]}
        for place, rules in self._found.items():
            is_above = place == line.place and sentence.words.preceding.search(named)
            for at, rule in enumerate(rules):
                if _article_of(self._passages[place]) in articles or (is_above and rule.sentence < line.number):
                    rules[at] = replace(rule, exceptions=tuple(dict.fromkeys((*rule.exceptions, case))))

    def _is_meant(self, line: _Line, sentence: Sentence, provision: Provision) -> bool:
        words = sentence.words
        if provision.modal.isupper() or self._passages[line.place].layout.article:
            return True
        if self.is_normative:
            trusted = words.formal.search(provision.modal) or (provision.modal and self._says_so)
            return bool(trusted) or not words.narrative.search(sentence.text)
        people = (name.text for name in self._readings[line.place].of(line.number).names if name.label == "PERSON")
        if words.narrative.search(sentence.text) or any(person in provision.subject for person in people):
            return False
        # Any prose says "must". It is a rule in a short note, or where it binds a party or sets an amount.
        particular = len(self._lines) <= _SHORT_NOTE or quantities(words.joined(*provision.actions))
        worded = words.formal.search(provision.modal) or (words.strong.search(provision.modal) and particular)
        if worded or (provision.modal and words.party.search(provision.subject)):
            return not words.pronoun.match(provision.subject)
        return not provision.modal and bool(words.named_limit.search(sentence.text))

    def _items(self, at: int) -> list[_Line]:
        section = self._passages[self._lines[at].place].layout.section
        following = takewhile(
            lambda line: (
                self._passages[line.place].layout.section == section and (line.is_item or not line.opens_paragraph)
            ),
            (self._lines[later] for later in range(at + 1, len(self._lines))),
        )
        return [line for line in following if line.is_item]

    def _finished(self, place: int, rule: Rule) -> Rule:
        passage = self._passages[place]
        return replace(
            rule,
            scope=replace(rule.scope, domain=passage.title),
            condition=rule.condition and self._resolved(rule.condition),
            exceptions=tuple(map(self._resolved, rule.exceptions)),
        )

    def _resolved(self, test: Test) -> Test:
        """A statement such as "the cases of Article 39" gains the cases that the article lists."""
        if isinstance(test, Formula):
            return replace(test, all=tuple(map(self._resolved, test.all))) if test.all else test
        words = grammar(language_of(test))
        if not words.refers_to_cases.search(test) or words.no_case.search(test):
            return test
        articles = [_number(found[0]) for found in words.reference.finditer(test) if not found["narrowed"]]
        cases = [case for article in articles for case in self._cases.get(article, ())]
        # The statement stays among the alternatives, since it may name more than was found.
        return Formula(field=test, any=(*cases, test)) if cases else test

    @cached_property
    def _cases(self) -> dict[str, tuple[Test, ...]]:
        return {
            _number(self._passages[place].layout.article): listed.any
            for place, rules in self._found.items()
            for rule in rules
            if rule.last is not None and isinstance(rule.condition, Formula)
            for listed in rule.condition.all[-1:]
            if isinstance(listed, Formula) and listed.any
        }


def _number(article: str) -> str:
    return " ".join(word.text for word in cut(article) if word.kind != "latin")


def _article_of(passage: StoredPassage) -> str:
    """Its number, which a policy gives in a heading such as "4. Visitors"."""
    heading = _NUMBERED_HEADING.match(passage.layout.section[-1]) if passage.layout.section else None
    return _number(passage.layout.article or (heading[0] if heading else ""))


def _lines(place: int, passage: StoredPassage) -> Iterator[_Line]:
    before = 0
    for number, (start, end) in enumerate(passage.layout.sentences):
        start, end = start - passage.layout.start, end - passage.layout.start
        gap, markdown = passage.text[before:start], passage.text[start:end]
        listed = _BULLET.search(gap) or ITEM.match(markdown) or markdown[:2] in ("- ", "* ", "+ ")
        yield _Line(place, number, markdown, bool(listed or (passage.lead and not number)), not number or "\n" in gap)
        before = end
