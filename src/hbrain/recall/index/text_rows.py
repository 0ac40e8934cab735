"""The rows that a passage's text gives: its terms, the names that it defines, and the phrases that it holds."""

from collections import Counter, defaultdict

from hbrain.domain.knowledge import RELATION_WEIGHTS
from hbrain.domain.reading import Reading
from hbrain.domain.stored import StoredPassage
from hbrain.language import names
from hbrain.language.sentences import plain
from hbrain.language.words import STOP_WORDS, Word, stem, terms, words
from hbrain.recall.index.layout import RowSink, layout
from hbrain.recall.index.table import key_of

TERMS = layout("terms", count="u1", sentences="u2")
"""By term. `sentences` has bit n % 16 set if sentence n holds the term."""

DEFINERS = layout("definers", strength="f4")
"""By name: the passages that define it."""

MENTIONS = layout("mentions", form="u1", sentences="u2")
"""By phrase: the passages that hold it."""

PHRASES = layout(
    "phrases", name="u8", sentence="u2", start="u2", end="u2", form="u1", relation="u1", cue="u2", far_cue="u2"
)
"""By passage address: its phrases, with their places in its plain sentences, in order and longest first.

`relation` is the weight, in per cent, of the strongest relation in the passage that it is party to.
The cues stand for the last two common words before it, which often tell its part: "directed by", "daughter of".
"""

COMMON, PROPER, FOUND, OWN = range(4)
"""A phrase's form: in lower case, written as a name, found to be a name, or defined by the passage's heading."""

EVERY_SENTENCE = 0xFFFF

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
        bit = sentence_bit(number)
        for term in own:
            holders[term] |= bit
    sink.extend(TERMS, map(key_of, counts), [min(n, 255) for n in counts.values()], [holders[t] for t in counts])
    return counts.total()


def _add_phrases(
    sink: RowSink, passage: StoredPassage, sentences: list[str], cuts: list[list[Word]], own: list[str]
) -> None:
    found = {name for text, cut in zip(sentences, cuts, strict=True) for name in names.capitalised(text, cut)}
    for reading in passage.reading.sentences:
        found.update(names.name_of(name.text) for name in reading.names if not names.is_value(name.label))
    related = _parties(passage.reading)
    found.update(related)
    rows = [(key_of(name), 0, 0, 0, OWN, 0, 0, 0) for name in own]
    forms, holders = dict.fromkeys(own, OWN), dict.fromkeys(own, 0)
    for number, (text, cut) in enumerate(zip(sentences[:_LAST_PLACE], cuts, strict=False)):
        held = [*names.phrases(text, cut), *names.own_articles(passage.title, text, cut)]
        cues, bit = _cues(text, cut), sentence_bit(number)
        for name, start, end, proper in sorted(held, key=lambda phrase: (phrase.start, -phrase.end)):
            form = COMMON if not proper else FOUND if name in found else PROPER
            forms[name] = max(form, forms.get(name, COMMON))
            holders[name] = holders.get(name, 0) | bit
            rows.append((key_of(name), number, start, min(end, _LAST_PLACE), form, related.get(name, 0), *cues[start]))
    if rows:
        sink.extend(PHRASES, [passage.address] * len(rows), *zip(*rows, strict=True))
    sink.extend(MENTIONS, map(key_of, forms), forms.values(), holders.values())


def sentence_bit(number: int) -> int:
    return 1 << number % 16


def cue_of(word: Word) -> int:
    """The same for `director` and `directed`, which have different stems."""
    return key_of(stem(word.text)[:5]) % 0xFFFF + 1


def _parties(reading: Reading) -> dict[str, int]:
    """The names that the reader's relations join, each with its strongest relation's weight in per cent."""
    values = {entity.name for entity in reading.entities if entity.type in ("Time", "Metric")}
    ends = [(RELATION_WEIGHTS[r.type], end) for r in reading.relations for end in {r.source, r.target} - values]
    return {names.name_of(end): round(100 * weight) for weight, end in sorted(ends)}


def _cues(text: str, cut: list[Word]) -> dict[int, tuple[int, int]]:
    cues, last = {}, (0, 0)
    for word in cut:
        cues[word.start] = last
        if word.text not in STOP_WORDS and word.kind != "digits" and not text[word.start].isupper():
            last = cue_of(word), last[0]
    return cues
