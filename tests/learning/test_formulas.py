from math import log

import pytest
from pytest import approx

from hbrain.learning.activation import base_activation, bonus
from hbrain.learning.replay import DAY, in_force, replay, saliences
from hbrain.settings.learning import Learning
from hbrain.store.learned import Edge
from hbrain.store.usage import Judged, Ref, Returned, Search

SETTINGS = Learning()
A, B, C = (Ref(name, 1) for name in "abc")


def result(ref, energy, origin=None, cited=False):
    return Returned(*ref, 0, energy, origin, cited)


def search(question, *results):
    return Search(question, 0, question, b"", "", b"", list(results))


def weights(edges):
    return {edge.source.document + edge.target.document: edge.weight for edge in edges}


def test_base_activation_sums_the_decayed_ages():
    activation = base_activation([96, 75, 0], now=100, decay=0.5)
    assert activation == approx(log(1 / 2 + 1 / 5 + 1 / 10))
    assert bonus(activation, 0.1) == approx(0.0587787)


def test_what_was_never_hit_gets_nothing_and_no_hit_is_younger_than_a_second():
    assert bonus(base_activation([], 100, 0.5), 0.1) == 0
    assert base_activation([100], 100, 0.5) == base_activation([500], 100, 0.5) == 0


def test_salience_has_its_levels():
    results = [result(A, 0.9), result(B, 0.1), result(C, 0.1, cited=True), *[result(C, 0.001)] * 7]
    assert saliences(results, SETTINGS.salience) == [1.2, 1.0, 1.5, *[0.5] * 7]


@pytest.mark.parametrize(("cited", "salience"), [(False, 1.0), (True, 1.5)])
def test_an_edge_grows_by_rate_energies_and_salience(cited, salience):
    searches = [search(q, result(A, 0.8, cited=cited), result(B, 0.5, cited=cited)) for q in ("one", "two")]
    assert weights(replay(searches, [], SETTINGS)) == approx(dict.fromkeys(("ab", "ba"), 2 * 0.004 * salience))


def test_one_question_ties_nothing_however_often_it_is_asked_unless_it_is_confirmed():
    asked = search("one", result(A, 0.8), result(B, 0.5))
    assert replay([asked] * 100, [], SETTINGS) == []
    confirmed = Judged(asked, {A: True, B: False, C: True})
    assert weights(replay([asked], [confirmed], SETTINGS)) == approx({"ac": 0.02, "ca": 0.02})


def test_a_path_that_is_taken_again_becomes_a_shortcut():
    searches = [search(q, result(A, 0.9), result(B, 0.8), result(C, 0.5, origin=0)) for q in ("one", "two")]
    assert [(edge.source, edge.target) for edge in replay(searches, [], SETTINGS) if edge.shortcut] == [(A, C)]


def test_edges_halve_with_time_and_are_scaled_together_under_the_cap():
    added = [(0, Edge(A, B, 1.2, False)), (180 * DAY, Edge(A, C, 0.4, False)), (0, Edge(B, A, 0.2, False))]
    edges = in_force(added, 180 * DAY, SETTINGS)
    assert (edges[A], edges[B]) == (approx({B: 0.3, C: 0.2}), approx({A: 0.1}))
