"""Chinese sentences to propositions, by a clause grammar over tagged words."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from hbrain.domain.propositions import Concept, Logic, Proposition, Term
from hbrain.language.tree import Tree
from hbrain.language.zh import Word
from hbrain.language.zh.cutting import cut, spelling
from hbrain.language.zh.dictionary import NAME_CLASSES, word_class
from hbrain.svo.chinese.function_words import WH_WORDS, settled
from hbrain.svo.chinese.lists import under
from hbrain.svo.chinese.nouns import Nominal
from hbrain.svo.chinese.referents import Referents
from hbrain.svo.chinese.sentences import SentenceReader
from hbrain.svo.chinese.vocabulary import PAUSES, WH, YES_NO, Phrase, listed

MOST_WORDS = 200
"""The rest of a longer sentence is not read, which bounds the time that one can take."""

_STOPS = frozenset("；。！？")
_KEPT_SIGNS = PAUSES | _STOPS | {"、"}
_COUNT = r"(?:\d+|[一二三四五六七八九十]+)"
_ITEM = re.compile(rf"\s*(?:[（(]{_COUNT}[)）]|{_COUNT}(?:、|\.(?!\d)))")
_ASIDE = re.compile(rf"[（(][^（()）]*[)）]|\[[^\[\]]*\]|^\s*第[^\s，]{{1,8}}[条款章节](?=\s)|^{_ITEM.pattern}")
_NAME = re.compile(r"(?!第.{1,8}[条章节编])[^\s，。：:？?]{2,16}")


def read(trees: Sequence[Tree], topic: str = "") -> list[tuple[Proposition, ...]]:
    """The root propositions of each of a passage's sentences: none where nothing is understood.

    `topic` is the passage's title or heading, which a pronoun or a dropped subject may refer to.
    """
    reader = SentenceReader(Referents(_referent(topic)), [])
    readings: list[tuple[Proposition, ...]] = []
    lead_in: list[Proposition] = []
    for tree in trees:
        is_item = _ITEM.match(tree.text) is not None
        found = list(_propositions(SentenceReader(Referents(), []) if is_item else reader, tree))
        if is_item:
            found = under(lead_in, found)
        else:
            lead_in = found if tree.text.rstrip().endswith(("：", ":")) else []
        readings.append(tuple(dict.fromkeys(found)))
    return readings


def _referent(topic: str) -> Concept | None:
    """The title as something that can act: a name, and not a heading of common words such as 安装步骤."""
    name = _ASIDE.sub("", topic).strip()
    if not _NAME.fullmatch(name):
        return None
    is_name = any(word_class(form) in NAME_CLASSES for form, _ in cut(spelling(name)))
    return Concept(name, role="entity") if is_name else None


def _propositions(reader: SentenceReader, tree: Tree) -> Iterator[Proposition]:
    words = _spoken(tree)[:MOST_WORDS]
    asking = _is_question(words)
    for is_stop, group in groupby(words, lambda word: word.lemma in _STOPS):
        if is_stop:
            continue
        stretches = groupby(group, lambda word: word.lemma in PAUSES)
        part = [word for _, stretch in stretches for word in settled(list(stretch), asking=asking)]
        terms = reader.read(part, Nominal(), [])
        if asking and _is_yes_no(part):
            terms = [_doubted(term) for term in terms]
        found = [term for term in terms if not isinstance(term, Concept)]
        reader.earlier = [_outcome(term) for term in found[-1:]]
        yield from found


def _outcome(term: Term) -> Term:
    """What the next sentence's 因此 or 这 builds on, so that a run of such sentences is a chain and not a nest."""
    while isinstance(term, Logic) and term.kind != "comparison":
        term = term.antecedent if term.kind == "purpose" else term.consequent
    return term


def _spoken(tree: Tree) -> Phrase:
    """The words, without asides in brackets, article numbers and signs that do not shape the sentence."""
    asides = [range(*aside.span()) for aside in _ASIDE.finditer(tree.text)]
    return [
        word
        for word in tree.tokens
        if isinstance(word, Word)
        and (word.tag != "PU" or word.lemma in _KEPT_SIGNS)
        and not any(word.start in aside for aside in asides)
    ]


def _is_question(words: Phrase) -> bool:
    """A query often lacks its question mark, but then it lacks a full stop too."""
    if not words or words[-1].lemma in _STOPS | PAUSES:
        return bool(words) and words[-1].lemma == "？"
    return any(word.lemma in WH_WORDS | listed("question_particles") for word in words)


def _is_yes_no(words: Phrase) -> bool:
    return not any(word.tag in (WH, YES_NO) for word in words)


def _doubted(term: Term) -> Term:
    if isinstance(term, Concept):
        return term
    if isinstance(term, Logic) and term.kind in ("condition", "concession"):
        return replace(term, consequent=_doubted(term.consequent))
    return replace(term, polarity=None, modality=None)
