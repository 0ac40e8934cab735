"""The energies of single edges, from text and from the notation. An exact concept enters at 1."""

import pytest

from hbrain import parse
from hbrain.domain.propositions import Concept
from hbrain.recall.propositions.words import composition
from hbrain.svo import from_notation

PROSE = (
    "Ada founded Orbix.",
    "If Bruno resigns, Quillon closes.",
    "Despite Katrina, Delmar reopened.",
    "Evert said that Fenwick won.",
    "Obviously, Gorse failed.",
)
NOTATION = (
    "Ada > found > Orbix",
    "(Bruno > resign) > then > (Quillon > close)",
    "Katrina > yet > (Delmar > reopen)",
    "Evert > say > (Fenwick > win)",
    "obviously : (Gorse > fail)",
)


def energy(memory, question, atom):
    return next(one.energy for one in memory.facts(question).atoms if one.canonical.lower() == atom.lower())


@pytest.fixture(scope="module", params=["prose", "notation"])
def stored(request, holding):
    settings = {"activation": {"entry_top_k": 1, "threshold": 0.001}}
    return holding(*PROSE, **settings) if request.param == "prose" else holding(notation=NOTATION, **settings)


@pytest.mark.parametrize(
    ("question", "atom", "weights"),
    [
        ("Ada", "Ada > found > Orbix", [0.8]),
        ("Ada", "Orbix", [0.8, 0.8]),
        ("Bruno", "Quillon > close", [0.8, 0.7]),
        ("Fenwick", "Evert > say > (Fenwick > win)", [0.8, 0.5]),
        ("obviously", "obviously : (Gorse > fail)", [0.6]),
        ("? > found > Ada", "Ada > found > Orbix", [0.8 * 0.1]),
        ("Ada > not:found > ?", "Ada > found > Orbix", [0.8 * 0.05]),
        ("? > passive:found > Ada", "Ada > found > Orbix", [0.8]),
        ("(Bruno > resign) > cause > ?", "Quillon > close", [0.8, 0.7 * 0.25]),
    ],
)
def test_each_hop_takes_its_weight_and_the_decay(stored, question, atom, weights):
    expected = 1.0
    for weight in weights:
        expected *= weight * 0.7
    assert energy(stored, question, atom) == pytest.approx(expected, abs=1e-4)


def test_a_concession_passes_little_on(stored):
    across, through_its_node = 0.3 * 0.7, (0.3 * 0.7) ** 2
    assert energy(stored, "Katrina", "Delmar > reopen") == pytest.approx(across + through_its_node)


def test_energy_from_two_concepts_adds_up(stored):
    assert energy(stored, "Ada > found > Orbix", "Ada > found > Orbix") == pytest.approx(2 * 0.56)


@pytest.mark.parametrize(("graded", "penalties"), [(True, (0.2, 0.4)), (False, (0.1, 0.1))])
def test_each_conflict_has_its_penalty(holding, graded, penalties):
    lines = ["some:Kites > fly", "Larks > may:sing"]
    memory = holding(notation=lines, activation={"graded_gates": graded, "entry_top_k": 1})
    found = energy(memory, "all:Kites > fly", lines[0]), energy(memory, "Larks > must:sing", lines[1])
    assert found == pytest.approx([0.56 * penalty for penalty in penalties])


@pytest.mark.parametrize(("normalizer", "damping"), [("sqrt", 5), ("linear", 25), ("log", 3.2189), ("none", 1)])
def test_a_hub_shares_out_its_energy(holding, normalizer, damping):
    lines = "\n".join(f"Acme > supply > P{number}" for number in range(25))
    memory = holding(notation=[lines], activation={"fan_normalizer": normalizer})
    conclusions = memory.facts("Acme > supply > ?").conclusions
    assert len(conclusions) == 10, "they say just what was asked, however thin their energy"
    assert conclusions[0].energy == pytest.approx(0.56 / damping, abs=1e-4)


def test_a_word_weighs_less_the_deeper_it_is_bound():
    concept = from_notation("(前:负责人):Karpathy")
    assert isinstance(concept, Concept)
    weights = {word.text: weight for word, weight in composition(concept).items()}
    assert weights == pytest.approx({"karpathy": 1, "负责人": 0.8, "前": 0.64})


@pytest.mark.parametrize("prose", [True, False])
def test_a_nested_sentence_becomes_two_actions_and_a_link(holding, prose):
    inner = "理论 > 可能:涵盖 > 广泛:过程"
    whole = f"论文 > 促使 > (Tishby > 认识到 > ({inner}))"
    text = "论文促使Tishby认识到理论可能涵盖广泛的过程。"
    assert parse(text).canonical == whole
    atoms = (holding(text) if prose else holding(notation=[whole])).facts(whole).atoms
    assert {(atom.kind, atom.canonical) for atom in atoms} == {
        ("logic", whole),
        ("action", f"Tishby > 认识到 > ({inner})"),
        ("action", inner),
        *(("concept", concept) for concept in ("论文", "Tishby", "理论", "广泛:过程")),
    }
