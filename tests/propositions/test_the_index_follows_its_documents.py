import numpy as np

from hbrain import Memory
from hbrain.evaluation.propositions import report
from hbrain.providers.embedder import LocalEmbedder
from hbrain.recall.index.table import key_of

NOTES = [
    "The storm caused the power cut.",
    "The pumps stopped because of the power cut.",
    "Ines repaired the pump.",
    "Ravi did not repair the pump.",
    "Tobias repaired the fence.",
]


def add(memory, *texts):
    memory.add_texts([{"id": text[:8], "text": text} for text in texts])


def test_neither_the_order_of_adds_nor_a_replaced_text_matters(tmp_path):
    with Memory(tmp_path / "a") as once, Memory(tmp_path / "b") as piecemeal:
        add(once, *NOTES)
        add(piecemeal, "Ines repaired the pumping engines.", "Tobias repairs valves.")
        for note in reversed(NOTES):
            add(piecemeal, note)
        for question in ("Who repaired the pump?", "Why did the pump stop?", "engines"):
            assert once.facts(question) == piecemeal.facts(question)


def test_a_word_is_embedded_once_and_a_name_never(tmp_path, monkeypatch):
    embedded, embed = [], LocalEmbedder.embed
    monkeypatch.setattr(
        LocalEmbedder, "embed", lambda self, texts, **how: embedded.extend(texts) or embed(self, texts, **how)
    )
    for note in NOTES[2:]:
        with Memory(tmp_path) as memory:
            add(memory, note)
            assert memory.facts("Who repaired the pump?").bindings[0].value == "Ines"
    assert embedded.count("pump") == embedded.count("fence") == 1
    assert "tobias" not in embedded


def test_the_words_of_a_forgotten_document_leave_the_cache(memory):
    def cached():
        return b"".join(path.read_bytes() for path in memory.settings.store.glob("spaces/*/index/*"))

    add(memory, "Mira owns a kiln.", "Mira plays the oboe.")
    with memory._engine.index.reading() as (_, snapshot):
        [vocabulary] = snapshot.vocabularies
    key = np.uint64(key_of("kiln"))
    traces = key.tobytes(), vocabulary.vectors.values[vocabulary.keys.searchsorted(key)].tobytes()
    assert all(trace in cached() for trace in traces)
    memory.forget("Mira own")
    assert not any(trace in cached() for trace in traces)
    assert [one.quote for one in memory.facts("Mira").conclusions] == ["Mira plays the oboe."]


def test_the_figures_of_a_small_memory(memory):
    assert report(memory, ["Who?"]).coverage is None
    add(memory, *NOTES)
    figures = report(memory, ["Who repaired the pump?", "Who repaired the fence?", ""])
    assert (figures.questions, figures.probes, figures.coverage, figures.gate_accuracy) == (2, 2, 100, 100)
    assert list(figures.reading) == ["en"]
    assert min(figures.reading["en"].values()) > 85
