import json

import numpy as np
import pytest

from hbrain import Settings
from hbrain.errors import ModelError
from hbrain.providers.embedder import LocalEmbedder

TEXTS = [
    "The cat sleeps on the sofa.",
    "猫在沙发上睡觉。",
    "The dog runs in the park.",
    "Interest rates rose again.",
    "",
    "😀",
    "A long report about the quarter. " * 60,
]


@pytest.fixture(scope="module")
def embedder():
    return LocalEmbedder(Settings().embedder, Settings().models)


def cosine(a, b):
    a, b = a.astype(float), b.astype(float)
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def test_a_vector_does_not_depend_on_its_batch(embedder):
    alone = np.concatenate([embedder.embed([text]) for text in TEXTS])
    same_length = [f"The {animal} sleeps on the sofa." for animal in ("dog", "man", "boy", "girl", "bird")]
    assert np.array_equal(embedder.embed(TEXTS), alone)
    assert np.array_equal(embedder.embed([*same_length, *TEXTS[::-1], *TEXTS])[-len(TEXTS) :], alone)


def test_a_translation_is_nearer_than_another_sentence(embedder):
    cat, translation, dog = embedder.embed(TEXTS[:3])
    assert cosine(cat, translation) > 0.8 > cosine(cat, dog)


def test_the_end_of_a_long_text_counts(embedder):
    opening = "The committee met and read the minutes. " * 20
    rates, volcano, question = embedder.embed(
        [opening + "Interest rates rose again. " * 10, opening + "The volcano erupted. " * 10, "lava"]
    )
    assert cosine(question, volcano) > cosine(question, rates) + 0.05


def test_a_model_of_another_family_is_refused_by_name(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "t5"}))
    with pytest.raises(ModelError, match="not a BERT-family model"):
        LocalEmbedder(str(tmp_path), tmp_path / "models").embed(["text"])
