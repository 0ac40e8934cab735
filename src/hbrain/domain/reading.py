"""What a reader makes of a passage. Every reader returns this, and nothing downstream knows which one ran."""

from msgspec import Struct

from hbrain.domain.digest import PassageDigest
from hbrain.domain.knowledge import Entity, Rejection, Relation
from hbrain.domain.propositions import Proposition
from hbrain.domain.rules import Rule

LOCAL_READER = "local-1"
"""Raise the number when its readings change, so that `reindex` reads stored documents again."""


class Name(Struct, frozen=True, array_like=True):
    """A name, date or amount as written in a sentence, with its OntoNotes label if the reader knows one."""

    text: str
    label: str = ""


class SentenceReading(Struct, frozen=True, omit_defaults=True):
    names: tuple[Name, ...] = ()
    propositions: tuple[Proposition, ...] = ()


class Reading(Struct, frozen=True, omit_defaults=True):
    sentences: tuple[SentenceReading, ...] = ()
    """One for each sentence of the passage, or none before it is understood."""
    entities: tuple[Entity, ...] = ()
    relations: tuple[Relation, ...] = ()
    rules: tuple[Rule, ...] = ()
    digest: PassageDigest | None = None
    rejections: tuple[Rejection, ...] = ()

    def of(self, sentence: int) -> SentenceReading:
        return self.sentences[sentence] if self.sentences else _UNREAD


class DocumentReading(Struct, frozen=True):
    passages: list[Reading]
    reader: str
    """The reader that did the work, which is the local one where an LLM failed."""
    remark: str = ""
    """What the user should know about this reading, such as why the LLM failed."""


_UNREAD = SentenceReading()
