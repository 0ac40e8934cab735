"""A parsed sentence, in a form that does not depend on the parser."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from hbrain.language.script import Language

if TYPE_CHECKING:
    from spacy.tokens import Doc


@dataclass(slots=True, eq=False)
class Token:
    index: int
    text: str
    start: int
    lemma: str
    pos: str
    """The universal part of speech."""
    tag: str
    """The treebank's own, finer tag."""
    dep: str
    head: Token | None = field(default=None, repr=False)
    children: list[Token] = field(default_factory=list, repr=False)

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Named(NamedTuple):
    """A named entity, date or amount, as character offsets into its sentence, with its OntoNotes label."""

    start: int
    end: int
    label: str


@dataclass(slots=True)
class Tree:
    text: str
    language: Language
    tokens: list[Token]
    named: list[Named]

    @classmethod
    def of(cls, doc: Doc, language: Language) -> Tree:
        tokens = [Token(t.i, t.text, t.idx, t.lemma_ or t.text, t.pos_, t.tag_, t.dep_) for t in doc]
        for token, parsed in zip(tokens, doc, strict=True):
            if parsed.head.i != token.index:
                token.head = tokens[parsed.head.i]
                token.head.children.append(token)
        return cls(doc.text, language, tokens, [Named(e.start_char, e.end_char, e.label_) for e in doc.ents])
