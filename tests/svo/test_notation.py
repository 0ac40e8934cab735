from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from hbrain.domain.propositions import Action, Complement, Concept, Connector, Logic, Modality, Quantifier, nested
from hbrain.errors import InputError
from hbrain.svo import NotationError, canonical, from_notation, is_notation

AWKWARD = [
    *["a > b", "x:y", "(", "[]", '"', "\\", "_", "?", "？", "why?", " a", "a  b", "a\nb", "“引号”", "＞", "C++", "5%"],
    *["not", "must", "all", "No", "passive", "then", "because", "cause", "say", "so that", "Quill Bank"],
    *["不", "没有", "所有", "被", "则", "导致", "表示", "可能", "導致", "学生"],
]
words = st.sampled_from(AWKWARD) | st.text(min_size=1, max_size=6)


def concept(core, modifiers=()):
    return Concept(core, tuple(modifiers), "entity" if core[0].isupper() else "concept")


concepts = st.recursive(
    st.builds(concept, words), lambda inner: st.builds(concept, words, st.lists(inner, max_size=3)), max_leaves=4
)
modifiers = st.lists(
    concepts.map(lambda one: replace(one, role="scope")) | words.map(lambda word: Concept(word, role="sentence_mod")),
    max_size=2,
).map(tuple)
gates = st.tuples(st.sampled_from([1, -1, None]), st.sampled_from([None, *get_args(Modality)])).filter(
    lambda pair: pair != (-1, "must")  # that is written must_not
)


@st.composite
def actions(draw, terms):
    subject, object_ = draw(st.none() | terms), draw(st.none() | terms)
    polarity, modality = draw(gates)
    quantifier = draw(st.sampled_from([None, *get_args(Quantifier)]))
    on_object = quantifier and isinstance(object_, Concept) and draw(st.booleans())
    complements = draw(st.lists(st.builds(Complement, st.just("") | words, concepts), max_size=2))
    voice = draw(st.sampled_from(["active", "passive"]))
    action = Action(subject, draw(words), object_, tuple(complements), draw(modifiers), polarity, quantifier, modality)
    return replace(action, voice=voice, quantified="object" if on_object else "subject")


@st.composite
def logics(draw, terms):
    kind = draw(st.sampled_from(get_args(Connector)))
    return Logic(draw(terms), draw(words), kind, draw(terms), draw(modifiers), *draw(gates))


@settings(max_examples=300, deadline=None)
@given(st.recursive(concepts, lambda terms: actions(terms) | logics(terms), max_leaves=5))
def test_what_is_printed_reads_back_the_same(term):
    assert from_notation(canonical(term)) == term


@settings(max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from([*'>>>::()[]?_" ', "a", "then", "not", "all", "被", "cause"]), max_size=12).map("".join)
)
def test_any_text_is_read_or_refused_with_a_place(text):
    try:
        term = from_notation(text)
    except NotationError as error:
        assert 1 <= error.column <= len(text) + 1
    else:
        assert canonical(from_notation(canonical(term))) == canonical(term)


def test_a_causative_holds_its_propositions_one_inside_another():
    outer = from_notation("论文 > 促使 > (Tishby > 认识到 > (理论 > (可能:涵盖) > (广泛:过程)))")
    cause, belief, claim = nested(outer)
    assert (cause.antecedent, cause.kind) == (Concept("论文"), "causative")
    assert (belief.subject, belief.verb) == (Concept("Tishby", role="entity"), "认识到")
    assert claim == Action(Concept("理论"), "涵盖", Concept("过程", (Concept("广泛"),)), modality="might")


def test_attributes_nest_by_parentheses():
    assert from_notation("(前:负责人):Karpathy") == concept("Karpathy", [concept("负责人", [concept("前")])])
    assert from_notation("old:(red:car)") == concept("car", [concept("old"), concept("red")])


@pytest.mark.parametrize(
    ("text", "field", "value"),
    [
        ("所有:学生 > 通过 > 考试", "quantifier", "all"),
        ("patch > fix > some:leaks", "quantified", "object"),
        ("现有:框架 > 不:适用", "polarity", -1),
        ("shop > ?:deliver", "polarity", None),
        ("guests > must:not:smoke", "modality", "must_not"),
        ("B > 被:发布", "object", concept("B")),
        ("report > passive:publish > Orbix", "subject", concept("Orbix")),
        ("(AI:方面) : (K > 偏向 > X)", "modifiers", (Concept("方面", (concept("AI"),), "scope"),)),
        ("显然 : (K > 偏向 > X)", "modifiers", (Concept("显然", role="sentence_mod"),)),
        ("(模型>开源) > 则 > (?)", "consequent", Concept("?")),
        ("Ada > lend > van [to > Bo]", "complements", (Complement("to", concept("Bo")),)),
        ("(ice > melt) > because > (sun > shine)", "antecedent", Action(Concept("sun"), "shine")),
        ("rain > whence[cause] > flood", "kind", "cause"),
        ('Ada > "force" > door', "verb", "force"),
        ("Ada > say > Bo > leave", "object", Action(concept("Bo"), "leave")),
    ],
)
def test_gates_and_parts_are_read(text, field, value):
    assert getattr(from_notation(text), field) == value


def test_full_width_signs_are_the_same_signs():
    assert from_notation("（模型＞开源）＞则＞（哪种：？）") == from_notation("(模型>开源)>则>(哪种:?)")


@pytest.mark.parametrize(
    ("text", "column", "problem"),
    [
        ("(a > b", 7, r"expected `\)`"),
        ("a > > b", 5, "expected a word"),
        ('a > "b', 5, "quotation mark"),
        ("a > (b > c) > d", 6, "expected a verb"),
        ("rain > cause", 8, "needs a consequent"),
        ("(a > b):c > go", 2, "expected a concept"),
        ("", 1, "expected a word"),
        ("(" * 500 + "a" + ")" * 500, 61, "nests more than"),
    ],
)
def test_an_error_points_at_its_place(text, column, problem):
    with pytest.raises(InputError, match=f"column {column}: .*{problem}"):
        from_notation(text)


@pytest.mark.parametrize("text", ["? > found > Orbix", "(模型>开源) > 则 > (?)", "(a > b", 'x > be > "5, or 6?"'])
def test_a_pattern_is_told_from_prose(text):
    assert is_notation(text)


@pytest.mark.parametrize(
    "text",
    ["is 5 > 3?", "Who founded Orbix?", "what does a > b mean", "latency > 200 ms", "温度>5度吗", "a -> b", "x >= y"],
)
def test_prose_is_not_taken_for_a_pattern(text):
    assert not is_notation(text)
