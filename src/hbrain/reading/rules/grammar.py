"""The patterns of a language's rules, and the form in which both languages hand a provision on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import get_args

from hbrain.domain.rules import RuleModality
from hbrain.language.lexicon import lexicon
from hbrain.language.script import Language

_PUNCTUATION = " ,;:.。、"


@dataclass
class Provision:
    """One duty, ban or permission, still in the text's own words."""

    modality: RuleModality
    modal: str
    """The word that gave the modality. A limit may have none."""
    subject: str
    actions: list[str]
    conditions: list[str] = field(default_factory=list)
    occasions: list[str] = field(default_factory=list)
    exceptions: list[str] = field(default_factory=list)
    negative: bool = False
    """Whether the action is what must not, or should not, be done."""


class Grammar:
    """Each entry of the language's TOML file is an attribute, as a compiled pattern."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.texts: dict[str, str] = lexicon(__file__, language)
        self.joiner = " " if language == "en" else ""
        edge = r"\b" if language == "en" else ""
        kinds = sorted(get_args(RuleModality), key=lambda kind: kind != "must_not")
        self.modal = re.compile("|".join(f"{edge}(?P<{kind}>{self.texts[kind]})" for kind in kinds), re.IGNORECASE)

    def __getattr__(self, name: str) -> re.Pattern[str]:
        pattern = re.compile(self.texts[name.rstrip("_")], re.IGNORECASE)
        setattr(self, name, pattern)
        return pattern

    def modals(self, text: str) -> Iterator[re.Match[str]]:
        """The modal words that lay something down, and do not merely describe."""
        for modal in self.modal.finditer(text):
            before = text[: modal.start()]
            if not self.describing.search(before) or self.fine_all_the_same.search(before) or modal[0].isupper():
                yield modal

    def provision(self, modal: re.Match[str], subject: str, action: str) -> Provision:
        (modality,) = (kind for kind in get_args(RuleModality) if modal[kind])
        negative = modality == "must_not" or (modality == "should" and bool(self.negative_should.search(modal[0])))
        only = bool(self.only.search(modal[0]))
        return Provision(modality, modal[0], subject, [self.tidy(action)], negative=negative and not only)

    def references(self, text: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(found[0] for found in self.reference.finditer(self.numbering.sub("", text))))

    def tidy(self, text: str) -> str:
        return self.adverbs.sub("", text.strip(_PUNCTUATION)).strip(_PUNCTUATION)

    def core(self, text: str) -> str:
        """The words, without those that only tied them to an amount."""
        return self.link.sub("", self.tidy(text)).strip(_PUNCTUATION)

    def joined(self, *parts: str) -> str:
        return self.joiner.join(filter(None, parts))


@cache
def grammar(language: Language) -> Grammar:
    return Grammar(language)


def captured(match: re.Match[str]) -> str:
    """What the one alternative that matched has captured."""
    return next((group for group in match.groupdict().values() if group), "")
