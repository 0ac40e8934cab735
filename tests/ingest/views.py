"""What the tests of adding and forgetting put in and look at."""

from pathlib import Path

from sqlalchemy import select

from hbrain import Memory
from hbrain.store import decisions, schema, team_schema
from hbrain.store.decisions import Decision


def notes(**texts: str) -> list[dict]:
    return [{"id": id, "text": text} for id, text in texts.items()]


def write(folder: Path, files: dict[str, str | bytes]) -> Path:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def texts(memory: Memory) -> dict[str, str]:
    """The text of each document that can be searched."""
    return {document.id: memory.text(document.id) for document in memory.documents() if document.passages}


def holds(memory: Memory, word: str) -> bool:
    """Whether a local file of the store has the word, or on PostgreSQL a row or an original, in any letter case."""
    space = memory._space
    contents = [path.read_bytes() for path in space.database.folder.rglob("*") if path.is_file()]
    if space.team:
        with space.reading() as tx:
            tables = *schema.metadata.sorted_tables, team_schema.originals
            contents += [str(tx.sql.execute(select(table)).all()).encode() for table in tables]
        contents += map(space.blobs.get, space.blobs._shelf.keys())
    return any(word.lower().encode() in content.lower() for content in contents)


def best(memory: Memory, question: str):
    return memory.search(question, learn=False).evidence[0]


def results(memory: Memory, *questions: str) -> list[dict]:
    """All that the searches return, but for their own ids."""
    return [memory.search(question, learn=False).model_dump(exclude={"id"}) for question in questions]


def decide(memory: Memory, decision: Decision) -> None:
    with memory._space.writing() as tx:
        decisions.put(tx, decision)


def decided(memory: Memory) -> list[Decision]:
    with memory._space.reading() as tx:
        return decisions.of_kind(tx)
