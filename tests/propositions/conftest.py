import pytest

from hbrain import Memory


@pytest.fixture(scope="module")
def holding(tmp_path_factory):
    """Open a memory in which each text is a document, with the text as its id."""
    opened = []

    def holding(*texts, notation=(), **settings):
        from hbrain import Settings

        folder = tmp_path_factory.mktemp("store")
        opened.append(memory := Memory(folder, settings=Settings.model_validate(settings)))
        records = [{"id": text, "text": text} for text in texts]
        assert not memory.add_texts(
            records + [{"id": line, "text": f"```svo\n{line}\n```"} for line in notation]
        ).failed
        return memory

    yield holding
    for memory in opened:
        memory.close()
