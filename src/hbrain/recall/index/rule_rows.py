"""Where the rules are: all of them, and each by its key, the fields that it compares and the articles it cites."""

from collections import Counter
from collections.abc import Iterator

from hbrain.domain.rules import Formula, Rule, leaves, rule_key, rule_mark
from hbrain.domain.stored import StoredPassage
from hbrain.language.script import fold
from hbrain.recall.index.layout import Layout, RowSink, layout
from hbrain.recall.index.table import key_of

RULES = layout("rules")
RULE_TABLES: list[Layout] = [RULES]

EVERY_RULE = 0
"""Each passage that holds a rule has one row under this key."""


def marked_rules(passage: StoredPassage) -> Iterator[tuple[str, Rule]]:
    before = Counter[int]()
    for rule in passage.reading.rules:
        yield rule_mark(passage.sentence(rule.sentence), before[rule.sentence]), rule
        before[rule.sentence] += 1


def field_key(field: str) -> int:
    return key_of(f"field {fold(field)}")


def citing_key(document: str, article: str) -> int:
    return key_of(f"cites {fold(article)} {document}")


def add_rule_rows(sink: RowSink, passage: StoredPassage) -> None:
    keys = set()
    for mark, rule in marked_rules(passage):
        keys |= {EVERY_RULE, key_of(rule_key(passage.document, mark))}
        keys |= {field_key(test.field) for test in leaves(rule.constraint) if isinstance(test, Formula)}
        keys |= {citing_key(passage.document, article) for article in rule.references}
    for number in keys:
        sink.add(RULES, number)
