import pytest


@pytest.fixture
def holding(memory):
    """Add texts under the names of the arguments."""

    def holding(**texts):
        records = [{"id": id} | (text if isinstance(text, dict) else {"text": text}) for id, text in texts.items()]
        assert not memory.add_texts(records).failed
        return memory

    return holding
