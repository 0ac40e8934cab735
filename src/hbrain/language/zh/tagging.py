"""Give each word its part of speech, from the statistical tagger and the dictionary together."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from hbrain.language.gate_words import by_word
from hbrain.language.script import han_count
from hbrain.language.tree import Token
from hbrain.language.zh.cutting import DATE, NUMERAL, Cut
from hbrain.language.zh.dictionary import FIXED_TAGS, NAME_CLASSES, WHOLE, WORDS, word_class

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_UNIVERSAL: dict[str, str] = by_word({pos: tags.split() for pos, tags in WORDS["universal"].items()})
_STAND_INS: dict[str, str] = by_word({common: rare.split() for common, rare in WORDS["stand_ins"].items()})
_MEASURES = frozenset(WORDS["measures"].split())
_OPEN_TAGS = ("NN", "NR", "VV", "VA", "JJ")
_SIGN = re.compile(r"\W|_")

# How the dictionary's class shifts the odds that the tagger gives to a verb.
_VERB_ODDS = {"v": 5.0, "vn": 1.5, "vd": 3.0, "n": 0.4, "nr": 0.2, "ns": 0.3, "nz": 0.2, "nt": 0.05, "": 0.25}
_SUFFIXED_ODDS = 0.002


@dataclass(slots=True, eq=False)
class Word(Token):
    """A token whose `lemma` is its simplified form and whose `tag` is the Chinese Treebank's."""

    verbal: float = 0.0
    """The probability that it is a verb here. Most Chinese verbs are nouns too, so the grammar has the last word."""


@dataclass(slots=True)
class _Guess:
    tag: str
    verb: float
    name: float


def document(pipeline: Language, forms: list[str]) -> Doc:
    from spacy.tokens import Doc

    return Doc(pipeline.vocab, words=forms, spaces=[False] * len(forms))


def tagged(pipeline: Language, sentences: Sequence[str], cuts: Sequence[list[Cut]]) -> list[list[Word]]:
    # A possible name is judged alone, so that it is a name in every sentence or in none.
    doubtful = sorted({form for own in cuts for form, _ in own if _may_be_name(form)})
    shown = [[_STAND_INS.get(form, form) for form, _ in own] for own in cuts]
    guesses = _guesses(pipeline, shown + [[form] for form in doubtful])
    names = {form for form, [alone] in zip(doubtful, guesses[len(cuts) :], strict=True) if _is_name(form, alone)}
    return [_words(*sentence, names) for sentence in zip(sentences, cuts, guesses, strict=False)]


def _guesses(pipeline: Language, sentences: list[list[str]]) -> list[list[_Guess]]:
    import numpy as np

    encoder: Any = pipeline.get_pipe("tok2vec")
    tagger: Any = pipeline.get_pipe("tagger")
    docs = [document(pipeline, forms) for forms in sentences if forms]
    if not docs:
        return [[] for _ in sentences]
    scores = np.concatenate(tagger.model.predict(list(encoder.pipe(docs, batch_size=len(docs)))))
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares /= shares.sum(axis=1, keepdims=True)
    labels = tagger.labels
    verbs, names = (shares[:, labels.index(tag)].tolist() for tag in ("VV", "NR"))
    guesses = map(_Guess, [labels[best] for best in shares.argmax(axis=1).tolist()], verbs, names)
    return [[next(guesses) for _ in forms] for forms in sentences]


def _may_be_name(form: str) -> bool:
    if form in WHOLE or han_count(form) < max(2, len(form)) or NUMERAL.fullmatch(form) or DATE.fullmatch(form):
        return False
    return word_class(form) in NAME_CLASSES


def _is_name(form: str, alone: _Guess) -> bool:
    if not word_class(form):
        if form[-1] in WORDS["suffixes"] and len(form) > 2:
            return form[-1] in WORDS["name_suffixes"] and word_class(form[:-1]) in NAME_CLASSES
        is_foreign = len(form) > 2 and all(character in WORDS["foreign"] for character in form)
        return (
            is_foreign
            or form[:2] in WORDS["double_surnames"]
            or alone.name > 0.5
            or (form[0] in WORDS["surnames"] and len(form) <= 3)
        )
    return alone.name > (0.5 if word_class(form) in ("nz", "j") else 0.15)


def _words(text: str, cuts: list[Cut], guesses: list[_Guess], names: set[str]) -> list[Word]:
    words: list[Word] = []
    for (form, start), guess in zip(cuts, guesses, strict=True):
        tag = _certain_tag(form, words[-1] if words else None)
        verbal = float(tag in ("VV", "VC", "VE")) if tag else _verb_probability(form, guess.verb)
        if not tag:
            tag = "NR" if form in names else _open_tag(form, guess.tag, verbal)
            verbal *= 0.3 if form in names else 1
        written = text[start : start + len(form)]
        words.append(Word(len(words), written, start, form, _UNIVERSAL.get(tag, "X"), tag, "", verbal=verbal))
    return words


def _certain_tag(form: str, before: Word | None) -> str:
    if before and before.tag in ("CD", "OD", "DT") and form in _MEASURES:
        return "M"
    if form in FIXED_TAGS:
        return FIXED_TAGS[form]
    if DATE.fullmatch(form) or (before and before.tag == "NT" and form[-1] in "日号" and NUMERAL.fullmatch(form[:-1])):
        return "NT"
    if NUMERAL.fullmatch(form):
        return "OD" if form[0] == "第" else "CD"
    if "·" in form[1:]:
        return "NR"
    if _SIGN.match(form):
        return "PU" if len(form) == 1 else "NR" if form[0] == "《" else "NN"
    if not han_count(form):
        return "NN" if form.islower() else "NR"
    return ""


def _verb_probability(form: str, guessed: float) -> float:
    suffixed = len(form) > 2 and form[-1] in WORDS["suffixes"]
    odds = _SUFFIXED_ODDS if suffixed else _VERB_ODDS.get(word_class(form), 1.0)
    guessed = min(max(guessed, 0.02), 0.98)
    return odds * guessed / (odds * guessed + 1 - guessed)


def _open_tag(form: str, guessed: str, verbal: float) -> str:
    usual = word_class(form)
    if guessed == "AD" and NUMERAL.match(form) and form[-1] in WORDS["numbered"]:
        return "NN"
    if usual == "t" and guessed in ("NN", "AD", "JJ", "NR") and form[-1] in WORDS["time_suffixes"]:
        return "NT"
    if guessed in _OPEN_TAGS and verbal > 0.5:
        return "VV"
    if guessed in ("VV", "NR", "PU"):
        return "VA" if usual == "a" else "NN"
    # The tagger gives function tags to rare words, which are nearly always nouns.
    is_content = len(form) > 1 and usual[:1] in ("n", "v", "", "j") and guessed not in (*_OPEN_TAGS, "NT", "M")
    if is_content and not (guessed == "AD" and usual.startswith("v")):
        return "VV" if verbal > 0.5 else "NN"
    return guessed
