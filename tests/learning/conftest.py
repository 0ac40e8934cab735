import pytest
from cli.conftest import hbrain  # noqa: F401
from llm.conftest import open_memory, server  # noqa: F401

from hbrain import Memory

TEXTS = {
    "leave": "Staff accrue 25 days of annual leave.",
    "portal": "Requests are filed in the Heron portal.",
    "parking": "The garage opens at seven and holds forty cars.",
    "holidays": "The office is closed on public holidays.",
    "kiln": "# Kiln\n\n## Firing\n\nThe kiln is fired on Mondays.\n\n## Glaze\n\nCeladon glaze needs a slow cooling.",
    "报销": "差旅报销上限为800元。",
}


@pytest.fixture
def office(memory: Memory) -> Memory:
    memory.add_texts({"id": id, "text": text} for id, text in TEXTS.items())
    return memory


@pytest.fixture
def ranked():
    def ranked(memory, question):
        return [(passage.id, passage.score) for passage in memory.search(question, learn=False).evidence]

    return ranked
