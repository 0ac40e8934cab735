"""Whatever a memory holds, a merge or a split that is undone, or a note that is forgotten, leaves it as it was."""

from contextlib import suppress
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hbrain import Memory
from hbrain.errors import InputError, NotFoundError

PEOPLE = ["Mira Holt", "Ivo Brandt", "Lena Ortiz", "王伟"]
FIRMS = ["Orbix", "Tarn Labs", "Tarn Lab"]
FORMS = [
    "{0} founded {1}.",
    "{0} did not found {1}.",
    "{0} is the sole owner of {1}.",
    "{1} employs {0}.",
    "{0}负责{1}。",
]

names = st.sampled_from(PEOPLE + FIRMS)
sentences = st.builds(str.format, st.sampled_from(FORMS), st.sampled_from(PEOPLE), st.sampled_from(FIRMS))
notes = st.lists(sentences, min_size=1, max_size=3).map(" ".join)
ids = count()
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with Memory(tmp_path_factory.mktemp("store")) as memory:
        yield memory


def graph(memory):
    seen = {"conflicts": memory.conflicts(), "duplicates": memory.duplicates(), "merges": memory.merges()}
    for name in PEOPLE + FIRMS:
        with suppress(NotFoundError):
            seen[name] = memory.entity(name), memory.related(name)
    return seen


def add(memory, texts):
    return memory.add_texts([{"id": f"note{next(ids)}", "text": text} for text in texts]).added


def refill(memory, texts, merges):
    for decided in memory.merges():
        memory.unmerge(decided.id)
    if old := [document.id for document in memory.documents()]:
        memory.forget(*old)
    add(memory, texts)
    for pair in merges:
        with suppress(InputError, NotFoundError):
            memory.merge(*pair)


memories = {"texts": st.lists(notes, min_size=2, max_size=5), "merges": st.lists(st.tuples(names, names), max_size=2)}


@settings(max_examples=20, deadline=None)
@given(**memories, data=st.data())
def test_merge_or_split_then_unmerge(shared, texts, merges, data):
    refill(shared, texts, merges)
    before = graph(shared)
    held = {name: before[name][0] for name in PEOPLE + FIRMS if name in before}
    acts = [(shared.merge, a, b) for a in held for b in held if held[a].name != held[b].name]
    for name, entity in held.items():
        documents = sorted({mention.document for mention in entity.mentions})
        acts += [(shared.split, name, [id]) for id in documents if len(documents) > 1]
    if acts:
        act, *arguments = data.draw(st.sampled_from(acts))
        decided = act(*arguments)
        assert graph(shared)[arguments[0]] != before[arguments[0]]
        shared.unmerge(decided.id)
    assert graph(shared) == before


@settings(max_examples=15, deadline=None)
@given(**memories, extra=st.lists(notes, min_size=1, max_size=2))
def test_add_then_forget(shared, texts, merges, extra):
    refill(shared, texts, merges)
    before = graph(shared)
    added = add(shared, extra)
    graph(shared)
    shared.forget(*added)
    assert graph(shared) == before
