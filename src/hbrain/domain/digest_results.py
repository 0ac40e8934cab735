"""What `digest`, `note`, `done`, `supersede` and `history` return."""

from typing import Literal

from pydantic import Field

from hbrain.domain.digest import LinkType, NodeType, Voice
from hbrain.domain.results import Citation, Conflict, Result


class Piece(Citation):
    """A piece of a summary, with the words that it rests on."""

    text: str
    by: Voice


class DigestNode(Piece):
    key: str
    """What `done`, `correct`, `supersede` and `history` take."""
    type: NodeType
    piece: str
    """The piece of the summary that it was drawn from."""
    date: str = ""
    """Its document's."""
    done: bool = False
    """An action that is finished, or a question that is settled."""


class DigestLink(Result):
    """`source` and `target` are the keys of nodes."""

    source: str
    type: LinkType
    target: str
    weight: float


class Topic(Result):
    name: str
    documents: list[str]
    """The newest few. A large topic has more: see `total_documents`."""
    total_documents: int
    insights: list[DigestNode] = Field(default_factory=list)
    actions: list[DigestNode] = Field(default_factory=list)
    questions: list[DigestNode] = Field(default_factory=list)


class Digest(Result):
    """Of one document, or of the whole space if `document` is empty."""

    key: str = ""
    """What `correct` takes to change a document's summary."""
    document: str = ""
    title: str = ""
    date: str = ""
    summary: str
    by: Voice = "author"
    """Whose words the summary is in."""
    pieces: list[Piece] = Field(default_factory=list)
    insights: list[DigestNode]
    actions: list[DigestNode]
    """What was left to do, the open ones first."""
    questions: list[DigestNode]
    completed: list[DigestNode] = Field(default_factory=list)
    """Actions that the text itself has ticked off."""
    topics: list[Topic]
    nodes: list[DigestNode]
    """All of the above, with the topics, concepts, people, projects and resources."""
    elsewhere: list[DigestNode] = Field(default_factory=list)
    """The other nodes that `links` reach."""
    links: list[DigestLink]
    conflicts: list[Conflict] = Field(default_factory=list)
    totals: dict[str, int] = Field(default_factory=dict)
    """The `documents`, `insights`, open `actions` and open `questions` that there are, listed or not."""
    superseded_by: str = ""


class Note(Result):
    id: str
    """The note is a document, and this is what `forget` takes."""
    about: str = ""
    nodes: list[DigestNode]


class Version(Result):
    id: str
    """A document's id, or a node's key."""
    kind: Literal["document", "node"]
    text: str
    """The document's title, or the node's words."""
    date: str
    document: str


class Succession(Result):
    """One version that takes, or may take, the place of another."""

    old: Version
    new: Version
    reason: str = ""
    """Why it is suggested."""


class History(Result):
    versions: list[Version]
    """Oldest first, so the last is the one that stands."""
    suggestions: list[Succession]
