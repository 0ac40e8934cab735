"""Decide whether an English parse is wrong, and what to show the parser instead.

A small model reads "Declan mentors Imogen." as three nouns, and loses its way in a question's word order. It does
well on "Declan receives Imogen." and on a question put in the order of a statement, so it is asked again with those.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from hbrain.language.en_questions import Inversion, inversion_of
from hbrain.language.en_verbs import FINITE, OPENS_NOUN_PHRASE, WORDS, Verb, VerbFinder
from hbrain.language.tree import Token

LONGEST = 32
"""Longer sentences have enough context, and too many words that could be the missing verb."""

_STEMS = {"transitive": "receiv", "intransitive": "arriv", "reporting": "believ"}
_ENDINGS = {"VB": "e", "VBP": "e", "VBZ": "es", "VBD": "ed", "VBN": "ed", "VBG": "ing"}
_PLAIN_WH = {"who": "him", "whom": "him", "whose": "his", "what": "this", "which": "this", "how": "very"}
_NOMINAL = ("compound", "amod", "nsubj", "acl")
_TENSED = ("VBZ", "VBD", "VBP")


class Shown(NamedTuple):
    """The word that the parser sees for a token. A stand-in brings the token's true tag and lemma."""

    token: Token
    word: str
    tag: str = ""
    pos: str = ""
    lemma: str = ""


def second_reading(tokens: list[Token], finder: VerbFinder) -> list[Shown] | None:
    """Every token, in the order and the words in which to parse them again, or None if the parse is sound."""
    if not 1 < len(tokens) <= LONGEST:
        return None
    mistagged = [*_false_prepositions(tokens), *_false_subjects(tokens)]
    inversion = inversion_of(tokens, finder)
    verbs = list(_lost_verbs(tokens, finder, inversion))
    strays = _stray_determiners(tokens)
    if not (verbs or strays or mistagged) and (inversion is None or inversion.is_parsed_well()):
        return None
    if inversion and inversion.verb:
        verbs.append(inversion.verb)
    shown = {token: Shown(token, finder.spelling(token)) for token in tokens}
    shown |= {one.token: one for one in mistagged}
    shown |= {token: _plain_wh(token, "this") for token in strays}
    for verb in verbs:
        shown |= {one.token: one for one in _plain_clause(verb, tokens, finder)}
    if inversion and inversion.predicate:
        shown |= {one.token: one for one in _plain_question(inversion)}
        tokens = inversion.as_statement(tokens)
    return [shown[token] for token in tokens]


def _false_prepositions(tokens: list[Token]) -> list[Shown]:
    """The tagger takes some rare words for prepositions. They become nouns, of which one may yet prove the verb."""
    found = []
    for token in tokens:
        if token.tag == "IN" and token.text.isalpha() and len(token.text) > 3:
            word = token.text.lower()
            if word not in WORDS["prepositions"] and not word.endswith("ing"):
                stand_in, token.tag, token.pos = (
                    ("equipment", "NN", "NOUN") if token.text == word else ("Smith", "NNP", "PROPN")
                )
                found.append(Shown(token, stand_in, token.tag, token.pos, token.text))
    return found


def _false_subjects(tokens: list[Token]) -> list[Shown]:
    """The "both" of "The robot both sorts and stacks" counts nothing."""
    doubled = [token for before, token in pairwise(tokens) if token.text == "both" and before.tag == "NN"]
    return [Shown(token, "also", "RB", "ADV", "also") for token in doubled if token.dep == "nsubj"]


def _lost_verbs(tokens: list[Token], finder: VerbFinder, inversion: Inversion | None) -> Iterator[Verb]:
    main: list[list[Token]] = []
    for opener, clause in _clauses(tokens):
        if opener is None:
            main.append(clause)
            yield from _comment(clause, finder)
        elif (
            len(clause) > 1 and not any(token.tag in FINITE for token in clause) and clause[0].tag not in ("VBG", "IN")
        ):
            verb = finder.likeliest(clause, _TENSED, gapped=opener.text == "whom")
            if verb and (opener.pos != "VERB" or verb.token is not clause[-1]):
                yield verb
    if not inversion or tokens[-1].text == ".":
        yield from _main_verb(main, tokens, finder)
    yield from _parallel_verbs(tokens, finder)
    yield from _participles(tokens, finder)
    yield from _passives(tokens, finder)
    yield from _bare_infinitives(tokens, finder)


def _clauses(tokens: list[Token]) -> Iterator[tuple[Token | None, list[Token]]]:
    """The stretches between pauses and conjunctions, each with the word that makes it a clause of its own."""
    opener: Token | None = None
    clause: list[Token] = []
    for before, token in pairwise([tokens[0], *tokens]):
        word = token.text.lower()
        opens = (
            (word in WORDS["subordinators"] and (token.index > 0 or word != "when" or tokens[-1].text != "?"))
            or (word in WORDS["coordinators"] and before.text == ",")
            or (word == "should" and token.index == 0 and tokens[-1].text == ".")
            or (word == "that" and token.dep != "det")
        )
        if opens or word in (",", ";", ":", ".", "?", "!"):
            yield opener, clause
            opener, clause = token if opens else None, []
            continue
        clause.append(token)
        if token.lemma in WORDS["reporting"] and token.tag in FINITE:
            yield opener, clause
            opener, clause = token, []
    yield opener, clause


def _main_verb(stretches: list[list[Token]], tokens: list[Token], finder: VerbFinder) -> Iterator[Verb]:
    words = [token for stretch in stretches for token in stretch]
    if not words or any(stretch[0].tag == "VB" for stretch in stretches if stretch):
        return
    finite = [token for token in words if token.tag in FINITE and not _in_relative_clause(token)]
    root = next(token for token in tokens if token.head is None)
    for before, token in pairwise(words):  # "trams outperform buses"
        if before in finite and before.tag == "VBZ" and token.tag in ("JJ", "NN") and finder.can_only_be_verb(token):
            yield from finder.forms(token, ["VBP"])
            return
    if finite:
        verb = finite[0]
        is_nominal = verb.dep in _NOMINAL or any(child.dep == "compound" for child in verb.children)
        if verb.pos == "VERB" and (is_nominal or root.pos not in ("VERB", "AUX")):
            yield Verb(verb, verb.tag, verb.lemma)
        return
    for stretch in sorted(stretches, key=lambda one: not one or one[0].tag == "IN"):
        if found := finder.likeliest([token for token in stretch if token.tag not in FINITE], _TENSED):
            # With no full stop it may be a title, so it takes a plain verb with an object to make it a sentence.
            if tokens[-1].text in ".?!" or (found.tag != "VBP" and _takes_object(found.token, tokens)):
                yield found
            return


def _comment(stretch: list[Token], finder: VerbFinder) -> Iterator[Verb]:
    """ "..., the mechanic suspects."."""
    if 1 < len(stretch) <= 4 and stretch[0].index > 0 and stretch[0].tag in ("DT", "NNP") and stretch[-1].tag == "NNS":
        yield from (verb for verb in finder.forms(stretch[-1], ["VBZ"]) if verb.lemma in WORDS["reporting"])


def _bare_infinitives(tokens: list[Token], finder: VerbFinder) -> Iterator[Verb]:
    """A verb must follow an auxiliary or "let", and a second one can hardly follow that."""
    for before, token in pairwise(tokens):
        if (before.dep == "aux" and before.lemma == "do" and before.head is token and token.pos == "NOUN") or (
            token.dep == "compound" and _promises_verb(before, tokens)
        ):
            yield from finder.forms(token, ["VB"])
        elif before.tag == token.tag == "VB" and before.pos == "VERB" and before.lemma not in WORDS["catenatives"]:
            yield Verb(before, "VB", before.lemma)
        elif before.lemma in ("let", "make") and before.pos == "VERB":
            rest = [one for one in tokens[token.index :] if one.pos != "PUNCT"]
            verb = None if any(one.pos in ("VERB", "AUX", "ADP") for one in rest) else finder.likeliest(rest, ["VB"])
            if verb and (before.lemma == "let" or finder.can_only_be_verb(verb.token)):
                yield verb


def _promises_verb(token: Token, tokens: list[Token]) -> bool:
    """A modal, "need not", or a "to" that the tagger did not take for a preposition."""
    if token.lemma == "not" and token.index:
        return tokens[token.index - 1].tag == "MD" or tokens[token.index - 1].text == "need"
    return token.tag in ("MD", "TO") and not (
        token.head and token.head.index > token.index + 1 and token.head.pos == "VERB"
    )


def _in_relative_clause(token: Token) -> bool:
    verb = token.head if token.head and token.dep in ("aux", "auxpass") else token
    return verb.dep == "relcl" and any(child.tag in ("WP", "WDT") for child in verb.children)


def _parallel_verbs(tokens: list[Token], finder: VerbFinder) -> Iterator[Verb]:
    """ "reads barcodes and prints labels": a plural seldom modifies a noun."""
    if any(token.tag == "VBZ" and token.pos == "VERB" for token in tokens):
        for before, token in pairwise(tokens):
            mistaken = token.tag == "NNS" or (token.tag == "VBZ" and token.dep in ("compound", "nmod"))
            if mistaken and before.text in WORDS["parallel"] and _takes_object(token, tokens):
                yield from finder.forms(token, ["VBZ"])


def _participles(tokens: list[Token], finder: VerbFinder) -> Iterator[Verb]:
    """ "There is no dog barking" and "A man is dancing", where the participle was taken for a noun."""
    existential = tokens[0].tag == "EX" and not any(token.tag == "VBG" and token.dep == "acl" for token in tokens)
    for before, token in pairwise(tokens):
        if token.text.endswith("ing") and (token.tag == "NN" or (token.tag == "VBG" and token.dep != "ROOT")):
            after_be = before.lemma in ("be", "not") and token.dep in ("attr", "acomp", "compound", "amod")
            if (after_be and token.dep != "amod") or (existential and before.tag in ("NN", "NNS")):
                yield from finder.forms(token, ["VBG"])
                return


def _passives(tokens: list[Token], finder: VerbFinder) -> Iterator[Verb]:
    """ "were underpaid by the agency", where the participle was taken for an adjective."""
    for token, after in pairwise(tokens):
        if token.dep == "acomp" and after.text == "by":
            yield from finder.forms(token, ["VBN"])


def _takes_object(verb: Token, tokens: Sequence[Token]) -> bool:
    following = tokens[verb.index + 1 : verb.index + 2]
    return any(token.tag in OPENS_NOUN_PHRASE or token.tag in ("VBG", "VB", "VBP", "VBZ") for token in following)


def _plain_clause(verb: Verb, tokens: list[Token], finder: VerbFinder) -> Iterator[Shown]:
    """Stand-ins for a verb, and for the nouns beside it that look like something else."""
    token = verb.token
    if verb.lemma in ("be", "have", "do"):
        return
    kind = "transitive" if _takes_object(token, tokens) or token.tag == "VBN" or verb.tag == "VBN" else "intransitive"
    stem = _STEMS["reporting" if verb.lemma in WORDS["reporting"] else kind]
    followed_by_infinitive = any(one.tag == "TO" for one in tokens[token.index + 1 : token.index + 2])
    word = token.text if followed_by_infinitive else stem + _ENDINGS[verb.tag]
    yield Shown(token, word, verb.tag, "VERB", verb.lemma)
    for near in tokens[max(0, token.index - 1) : token.index + 4]:
        before = tokens[near.index - 1]
        ends_subject = near.index == token.index - 1 and near.tag in ("JJ", "VB", "VBP", "VBG") and near.pos != "AUX"
        ends_object = near.index > token.index + 1 and near.tag == "VBG" and before.tag in ("NN", "VB", "JJ")
        opens_object = near.index == token.index + 1 and near.tag == "VB"
        if ends_subject or ((opens_object or ends_object) and finder.can_be_noun(near)):
            yield Shown(near, "equipment", "NN", "NOUN", near.text)
        elif abs(near.index - token.index) == 1 and near.tag == "VBZ" and near.pos == "VERB":
            yield Shown(near, "students", "NNS", "NOUN", near.lemma)


def _plain_question(inversion: Inversion) -> Iterator[Shown]:
    auxiliary = inversion.auxiliary
    yield Shown(auxiliary, auxiliary.text.lower(), auxiliary.tag, "AUX", auxiliary.lemma)
    for token in inversion.fronted:
        if token.tag.startswith("W"):
            alone = token.tag == "WRB" and len(inversion.fronted) == 1
            yield _plain_wh(token, "Then" if alone else _PLAIN_WH.get(token.text.lower(), "this"))


def _plain_wh(token: Token, word: str) -> Shown:
    return Shown(token, word, token.tag, token.pos, token.lemma)


def _stray_determiners(tokens: list[Token]) -> list[Token]:
    """The "which" of "On price, which supplier wins?", when it was taken for a relative pronoun."""
    if tokens[-1].text != "?" or tokens[0].tag != "IN":
        return []
    opening = [token for before, token in pairwise(tokens) if before.text == "," and token.tag == "WDT"]
    return [token for token in opening if token.dep != "det" or tokens[0].dep == "ROOT"]
