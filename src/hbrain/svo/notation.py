"""Turn an expression in the notation into a term. docs/notation.md is the manual."""

import re
from dataclasses import dataclass, field
from typing import get_args

from msgspec.structs import replace

from hbrain.domain.propositions import (
    ASKED,
    Action,
    Complement,
    Concept,
    Connector,
    Logic,
    Modality,
    Polarity,
    Quantifier,
    Slot,
    Term,
)
from hbrain.language.script import width
from hbrain.svo import signs
from hbrain.svo.syntax import Cluster, Force, NotationError, Part, Word, shape_of

__all__ = ["NotationError", "from_notation", "is_notation"]

_CLASSES: dict[str, Connector] = {name: name for name in get_args(Connector)}

_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"|“[^”]*”|＂[^＂]*＂')
_SIGN = re.compile(f"[{re.escape(signs.SIGNS)}]")
_PROSE = re.compile(
    r"[-=>]>|>=|<|[，。；！!;]|,\s|\w\s*[?？]|\w\.$|^>|^[^>＞]*[>＞]\s*[-$¥€£]?\d|[吗呢]$|什么|怎[么样]|如何|哪"
    r"|^(?:wh(?:at|o|ich|en|ere|y)|how|is|are|was|were|does|do|did|can|should|if)\s+\w",
    re.IGNORECASE,
)
_WIDEST_WORD = 48


def is_notation(text: str) -> bool:
    """Whether the text is meant as notation, valid or not, rather than as prose that happens to hold a `>`."""
    if ">" not in text and "＞" not in text:
        return False
    bare = _QUOTED.sub("_", text).strip()
    if _PROSE.search(bare) or not (">" in bare or "＞" in bare):
        return False
    return all(width(word.strip()) <= _WIDEST_WORD and len(word.split()) <= 5 for word in _SIGN.split(bare))


def from_notation(text: str) -> Term:
    return _Expression(text).term(shape_of(text))


@dataclass
class _Link:
    """What stands between two slots: a verb or a connector, and all that is bound to it."""

    word: Word
    polarity: Polarity | None = 1
    modality: Modality | None = None
    quantifier: Quantifier | None = None
    passive: bool = False
    modifiers: list[Concept] = field(default_factory=list)

    def set_gate(self, word: Word) -> bool:
        reserved = word.reserved
        if reserved == ASKED:
            self.polarity = None
        elif reserved in signs.NEGATORS:
            self.polarity = 1 if self.polarity == -1 else -1
        elif reserved in signs.PASSIVES:
            self.passive = True
        elif reserved in signs.MODALITIES:
            self.modality = signs.MODALITIES[reserved]
        elif reserved in signs.QUANTIFIERS:
            self.quantifier = signs.QUANTIFIERS[reserved]
        else:
            return False
        if (self.modality, self.polarity) == ("must", -1):
            self.modality, self.polarity = "must_not", 1
        return True


class _Expression:
    def __init__(self, text: str) -> None:
        self._text = text

    def term(self, node: Word | Force) -> Term:
        if isinstance(node, Word):
            if node.is_empty or not node.text:
                raise NotationError("a word is needed here", self._text, node.offset)
            return Concept(node.text, role="entity" if node.text[0].isupper() else "concept")
        if len(node.parts) > 1:
            return self._proposition(node.parts)
        self._refuse_asides(node.parts[0])
        return self._bound(node.parts[0].cluster)

    def _bound(self, cluster: Cluster) -> Term:
        core = self.term(cluster.core)
        read = self._concept if isinstance(core, Concept) else self._sentence_modifier
        return replace(core, modifiers=(*map(read, cluster.attributes), *core.modifiers))

    def _concept(self, node: Word | Force | Cluster) -> Concept:
        term = self._bound(node) if isinstance(node, Cluster) else self.term(node)
        if not isinstance(term, Concept):
            raise NotationError("expected a concept, not a proposition", self._text, node.offset)
        return term

    def _sentence_modifier(self, node: Word | Force) -> Concept:
        return replace(self._concept(node), role="sentence_mod" if isinstance(node, Word) else "scope")

    def _proposition(self, parts: tuple[Part, ...]) -> Action | Logic:
        first, middle, *rest = parts
        if len(rest) > 1:  # `A > say > B > buy > C`
            inner = Force(tuple(rest), rest[0].cluster.offset)
            rest = [Part(Cluster((), inner, inner.offset), ())]
        self._refuse_asides(first)
        link = self._link(middle.cluster)
        kind = self._named_class(middle) if rest else None
        if kind is None and link.word.reserved in signs.BACKWARD and rest:
            link.word = link.word._replace(text=signs.BACKWARD[link.word.reserved])
            return self._logic(rest[0], link, signs.CONNECTORS[link.word.text], first)
        kind = kind or self._class_of(link.word, first.cluster)
        if kind is None:
            return self._action(first, link, rest[0] if rest else None, (middle, *rest))
        if not rest:
            raise NotationError("a connector needs a consequent, or `?`", self._text, link.word.offset)
        return self._logic(first, link, kind, rest[0])

    def _named_class(self, middle: Part) -> Connector | None:
        match middle.asides:
            case ((Cluster((), Word() as word, _),),):
                return _CLASSES.get(word.reserved)
        return None

    def _class_of(self, word: Word, source: Cluster) -> Connector | None:
        kind = signs.CONNECTORS.get(word.reserved)
        return None if kind in signs.REPORTING and not _holds_proposition(source) else kind

    def _link(self, cluster: Cluster) -> _Link:
        cluster = _unwrapped(cluster)
        if not isinstance(cluster.core, Word) or cluster.core.is_empty or not cluster.core.text:
            raise NotationError("expected a verb or a connector", self._text, cluster.core.offset)
        link = _Link(cluster.core)
        for attribute in cluster.attributes:
            if not (isinstance(attribute, Word) and link.set_gate(attribute)):
                link.modifiers.append(self._sentence_modifier(attribute))
        return link

    def _logic(self, first: Part, link: _Link, kind: Connector, last: Part) -> Logic:
        self._refuse_asides(first, last)
        source, target = (last, first) if link.passive else (first, last)
        antecedent, consequent = self._bound(source.cluster), self._bound(target.cluster)
        return Logic(antecedent, link.word.text, kind, consequent, tuple(link.modifiers), link.polarity, link.modality)

    def _action(self, first: Part, link: _Link, last: Part | None, with_asides: tuple[Part, ...]) -> Action:
        source, target = (last, first) if link.passive else (first, last)
        subject, on_subject = self._slot(source, gated=link.quantifier is None)
        object_, on_object = self._slot(target, gated=link.quantifier is None and on_subject is None)
        quantified: Slot = "object" if on_object else "subject"
        return Action(
            subject,
            link.word.text,
            object_,
            tuple(self._complement(aside) for part in with_asides for aside in part.asides),
            tuple(link.modifiers),
            link.polarity,
            link.quantifier or on_subject or on_object,
            link.modality,
            "passive" if link.passive else "active",
            quantified=quantified,
        )

    def _slot(self, part: Part | None, *, gated: bool) -> tuple[Term | None, Quantifier | None]:
        """What fills a slot, and its quantifier if that is the action's gate."""
        if part is None:
            return None, None
        cluster = _unwrapped(part.cluster)
        match cluster:
            case Cluster((), Word(is_empty=True), _):
                return None, None
            case Cluster((Word(reserved=word), *others), _, _) if gated and word in signs.QUANTIFIERS:
                if not _holds_proposition(cluster):
                    return self._bound(cluster._replace(attributes=tuple(others))), signs.QUANTIFIERS[word]
        return self._bound(cluster), None

    def _complement(self, aside: tuple[Cluster, ...]) -> Complement:
        match aside:
            case (Cluster((), Word(text=marker), _), cluster):
                return Complement(marker, self._concept(cluster))
            case (cluster,):
                return Complement("", self._concept(cluster))
        raise NotationError("a complement starts with one marker, as in `[to > Ada]`", self._text, aside[0].offset)

    def _refuse_asides(self, *parts: Part) -> None:
        for part in parts:
            if part.asides:
                raise NotationError("a complement belongs after an action", self._text, part.asides[0][0].offset)


def _unwrapped(cluster: Cluster) -> Cluster:
    """`a:(b:c)` and `(a:b:c)` as `a:b:c`."""
    core = cluster.core
    if isinstance(core, Force) and len(core.parts) == 1 and not core.parts[0].asides:
        inner = _unwrapped(core.parts[0].cluster)
        return inner._replace(attributes=cluster.attributes + inner.attributes)
    return cluster


def _holds_proposition(cluster: Cluster) -> bool:
    return isinstance(_unwrapped(cluster).core, Force)
