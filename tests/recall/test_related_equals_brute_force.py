"""`related` against a plain walk of every path, through a real store and index."""

import itertools
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from recall.scripted_knowledge import ScriptedStore

from hbrain.domain.knowledge import RELATION_WEIGHTS, WEAK_RELATIONS, Entity, Relation

NAMES = ["Alder", "Birch", "Cedar", "Damson", "Elm", "Fir", "Gorse", "Hazel", "Ivy", "Juniper", "Kauri", "Larch"]

names = st.sampled_from(NAMES)
types = st.sampled_from(sorted(RELATION_WEIGHTS)) | st.sampled_from(sorted(WEAK_RELATIONS))
notes = st.tuples(
    st.lists(st.tuples(names, types, names), min_size=1, max_size=6), st.lists(st.tuples(names, names), max_size=1)
)
spaces = itertools.count()


def entities_by_name(aliases):
    entity = {name: frozenset([name]) for name in NAMES}
    aliases = [(name, alias) for name, alias in aliases if name != alias]
    for _ in aliases:
        for name, alias in aliases:
            if len({entity[giver] for giver, given in aliases if given == alias}) == 1:
                entity |= dict.fromkeys(entity[name] | entity[alias], entity[name] | entity[alias])
    return entity


def walk_every_path(edges, seeds):
    scores = {}

    def walk(path, score, onward):
        scores[path[-1]] = max(score, scores.get(path[-1], 0))
        for source, type, target in edges if onward and len(path) <= 3 else ():
            for here, there in ((source, target), (target, source)):
                if here == path[-1] and there not in path:
                    walk([*path, there], score * RELATION_WEIGHTS[type] * 0.7, type not in WEAK_RELATIONS)

    for seed in seeds:
        walk([seed], 1.0, True)
    return scores


def score_of_path(path, entity, edges, seeds):
    here, *steps = re.split(r" (<?)-\[(\w+)\]->? ", path)
    assert entity[here] in seeds
    assert not WEAK_RELATIONS.intersection(steps[1:-3:3])
    score = 1.0
    for backward, type, there in zip(steps[::3], steps[1::3], steps[2::3], strict=True):
        source, target = (there, here) if backward else (here, there)
        assert (entity[source], type, entity[target]) in edges
        here, score = there, score * RELATION_WEIGHTS[type] * 0.7
    return here, score


def fill(store, numbered, cached_after=None):
    for count, (number, (triples, aliases)) in enumerate(numbered):
        mentioned = dict.fromkeys([*(name for triple in triples for name in triple[::2]), *dict(aliases)])
        entities = [Entity(n, "Concept", 0, aliases=tuple(a for giver, a in aliases if giver == n)) for n in mentioned]
        store.add(f"note{number}", [f"Note {number}."], entities, [Relation(*triple, 0) for triple in triples])
        if count == cached_after:
            store.index.maintain()


@settings(max_examples=150, deadline=None)
@given(st.lists(notes, min_size=3, max_size=9), st.sets(st.integers(0, 8), max_size=2), st.integers(0, 8), st.data())
def test_scores_and_paths_are_those_of_the_best_of_all_paths(tmp_path_factory, notes, forgotten, cached_after, data):
    folder = tmp_path_factory.getbasetemp() / "random-graphs"
    kept = [(number, note) for number, note in enumerate(notes) if number not in forgotten]
    entity = entities_by_name([pair for _, (_, aliases) in kept for pair in aliases])
    triples = [triple for _, (triples, _) in kept for triple in triples]
    edges = {(entity[source], type, entity[target]) for source, type, target in triples}
    asked = data.draw(st.lists(st.sampled_from([triple[0] for triple in triples]), min_size=1, max_size=3))
    question, seeds = f"What of {', '.join(asked)}?", {entity[name] for name in asked}
    limit = data.draw(st.integers(1, len(NAMES)))

    with ScriptedStore(folder, str(next(spaces))) as store, ScriptedStore(folder, str(next(spaces))) as fresh:
        fill(store, enumerate(notes), cached_after)
        store.related(question)
        store.forget(*(f"note{number}" for number in forgotten))
        fill(fresh, reversed(kept))
        found = store.related(question, limit)
        assert found == fresh.related(question, limit) == fresh.related(question)[:limit]

    expected = walk_every_path(edges, seeds)
    assert [each.score for each in found] == pytest.approx(sorted(expected.values(), reverse=True)[:limit])
    assert len({entity[each.name] for each in found}) == len(found)
    for each in found:
        assert each.score == pytest.approx(expected[entity[each.name]])
        assert score_of_path(each.path, entity, edges, seeds) == (each.name, pytest.approx(each.score))
