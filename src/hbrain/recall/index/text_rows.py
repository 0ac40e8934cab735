"""The rows that a passage's text gives: its terms, the names that it defines, and the phrases that it holds."""

from collections import Counter, defaultdict

from hbrain.domain.stored import StoredPassage
from hbrain.language import names
from hbrain.language.sentences import plain
from hbrain.language.words import Word, terms, words
from hbrain.recall.index.layout import RowSink, layout
from hbrain.recall.index.table import key_of

TERMS = layout("terms", count="u1", sentences="u2")
"""By term. `sentences` has bit n % 16 set if sentence n holds the term."""

DEFINERS = layout("definers", strength="f4")
"""By name: the passages that define it."""

MENTIONS = layout("mentions", form="u1")
"""By phrase: the passages that hold it."""

PHRASES = layout("phrases", name="u8", sentence="u2", start="u2", end="u2", form="u1")
"""By passage address: its phrases, with their places in its plain sentences, in order and longest first."""

COMMON, PROPER, FOUND, OWN = range(4)
"""A phrase's form: in lower case, written as a name, found to be a name, or defined by the passage's heading."""

TEXT_TABLES = [TERMS, DEFINERS, MENTIONS, PHRASES]

_HEADING_COUNTS = 2
_LAST_PLACE = 0xFFFF


def add_text_rows(sink: RowSink, passage: StoredPassage) -> int:
    """Returns the passage's length in terms."""
    sentences = [plain(sentence) for sentence in passage.sentences()]
    cuts = [words(sentence) for sentence in sentences]
    defined = names.defined(passage.title, passage.section, sentences)
    for name, strength in defined.items():
        sink.add(DEFINERS, key_of(name), strength)
    _add_phrases(sink, passage, sentences, cuts, [name for name, strength in defined.items() if strength == 1])

    counts = Counter(terms(words(passage.heading)) * _HEADING_COUNTS + terms(words(plain(passage.lead))))
    holders: dict[str, int] = defaultdict(int)
    for number, cut in enumerate(cuts):
        counts.update(own := terms(cut))
        for term in own:
            holders[term] |= 1 << number % 16
    for term, count in counts.items():
        sink.add(TERMS, key_of(term), min(count, 255), holders[term])
    return counts.total()


def _add_phrases(
    sink: RowSink, passage: StoredPassage, sentences: list[str], cuts: list[list[Word]], own: list[str]
) -> None:
    found = {name for text, cut in zip(sentences, cuts, strict=True) for name in names.capitalised(text, cut)}
    for reading in passage.reading.sentences:
        found.update(names.name_of(name.text) for name in reading.names if not names.is_value(name.label))
    for name in own:
        sink.add(PHRASES, passage.address, key_of(name), 0, 0, 0, OWN)
    forms = dict.fromkeys(own, PROPER)
    for number, (text, cut) in enumerate(zip(sentences[:_LAST_PLACE], cuts, strict=False)):
        held = [*names.phrases(text, cut), *names.own_articles(passage.title, text, cut)]
        for name, start, end, proper in sorted(held, key=lambda phrase: (phrase.start, -phrase.end)):
            form = COMMON if not proper else FOUND if name in found else PROPER
            forms[name] = max(form, forms.get(name, COMMON))
            sink.add(PHRASES, passage.address, key_of(name), number, start, min(end, _LAST_PLACE), form)
    for name, form in forms.items():
        sink.add(MENTIONS, key_of(name), form)
