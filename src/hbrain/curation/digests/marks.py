"""What people have said about a node or a summary. A mark holds their own words, and none of the document's."""

import msgspec

from hbrain.curation.deciding import decide
from hbrain.domain.digest import NodeType
from hbrain.recall.index.table import key_of
from hbrain.store import decisions
from hbrain.store.decisions import Decision
from hbrain.store.space import Transaction

_MARK, _ABOUT = "digest", "about"


class Mark(msgspec.Struct, frozen=True, omit_defaults=True):
    document: str
    read_as: NodeType | None = None
    """The type that the reader gave the node. By that it is found again if a later reader passes over it."""
    text: str = ""
    type: NodeType | None = None
    done: bool | None = None
    hidden: bool = False


def node_key(key: int) -> str:
    return f"node-{key:016x}"


def summary_key(document: str) -> str:
    return f"summary-{key_of(document):016x}"


def marks(tx: Transaction) -> dict[str, Mark]:
    return {made.key: msgspec.json.decode(made.payload, type=Mark) for made in decisions.of_kind(tx, _MARK)}


def put(tx: Transaction, key: str, mark: Mark) -> None:
    if mark == Mark(mark.document, mark.read_as):
        decisions.withdraw(tx, _MARK, key)
    else:
        decide(tx, Decision(_MARK, key, msgspec.json.encode(mark).decode(), (mark.document,)))


def attach(tx: Transaction, note: str, document: str) -> None:
    """The note is a document of its own, so it stays when this record goes with the document that it is about."""
    decide(tx, Decision(_ABOUT, note, msgspec.json.encode(document).decode(), (note, document)))


def notes_on(tx: Transaction, document: str) -> set[str]:
    return {made.key for made in decisions.of_kind(tx, _ABOUT) if msgspec.json.decode(made.payload) == document}
