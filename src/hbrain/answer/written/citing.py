"""Turn an LLM's streamed draft into the text that is shown, with its citations checked and numbered."""

import re
from collections.abc import Callable, Iterator, Sequence

from hbrain.domain.results import Citation
from hbrain.language.script import language_of
from hbrain.language.words import terms, words

VERDICT = re.compile(r"[\s*#]*(?P<verdict>NOT[ _]FOUND|FOUND)\b[*:：. ]*\n")
"""The first line that the prompt asks for."""

_LABEL = r"[Ss]?\d{1,6}"
_MARK = re.compile(rf"(?P<gap> ?)[\[【]\s*(?P<labels>{_LABEL}(?:\s*[,，、;–-]\s*{_LABEL})*)\s*[\]】]")
_RANGE = re.compile(r"(\d+)(?:\s*[–-]\s*[Ss]?(\d+))?")
_UNFINISHED = re.compile(r"\s*(?:[\[【][Ss\d\s,，、;–-]{0,80})?\Z")
_LEADING_VERDICT = re.compile(r"[\s*#]*(?P<verdict>NOT[ _]FOUND|FOUND)(?![A-Za-z])[\s*:：.。]*")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LONGEST_RANGE = 20


class Draft:
    """Nothing is shown before the first true citation, so an answer that rests on nothing is never seen."""

    def __init__(self, question: str, sentences: Sequence[Citation], on_text: Callable[[str], None]) -> None:
        self._question, self._sentences, self._on_text = question, sentences, on_text
        self._held = ""
        self._shown = 0
        self._begun = False
        self.text = ""
        self.declined = False
        """Whether the LLM says that the evidence holds no answer."""
        self.citations: list[Citation] = []
        self.warnings: list[str] = []

    def feed(self, chunk: str) -> None:
        """The first chunk holds the whole of the verdict, if there is one."""
        self._held += _CONTROL.sub("", chunk)
        if not self._begun and (verdict := _LEADING_VERDICT.match(self._held)):
            self.declined, self._held = verdict["verdict"] != "FOUND", self._held[verdict.end() :]
        self._begun = True
        self._take(_UNFINISHED.sub("", self._held, count=1))

    def finish(self, if_blank: str) -> None:
        """What is still held is blank, or a mark that was cut off."""
        if self.declined and not self.text:
            self._take(if_blank)

    def _take(self, ready: str) -> None:
        self._held = self._held[len(ready) :]
        position = 0
        for mark in _MARK.finditer(ready):
            self.text += ready[position : mark.start()]
            self.text += self._checked(mark)
            position = mark.end()
        self.text = (self.text + ready[position:]).lstrip()
        if (self.citations or self.declined) and len(self.text) > self._shown:
            self._on_text(self.text[self._shown :])
            self._shown = len(self.text)

    def _checked(self, mark: re.Match[str]) -> str:
        if self._is_quoted(mark):
            return mark[0]
        numbers = [] if self.declined else [self._number(label) for label in _labels(mark["labels"])]
        shown = "".join(f"[{number}]" for number in dict.fromkeys(numbers) if number)
        return mark["gap"] + shown if shown else ""

    def _is_quoted(self, mark: re.Match[str]) -> bool:
        """Whether the brackets are the source's own, as in `rows[0]`."""
        attached = self.text[-3:] + mark[0]
        return mark["labels"][0].isdigit() and any(attached in sentence.quote for sentence in self._sentences)

    def _number(self, label: int) -> int | None:
        if not 0 < label <= len(self._sentences):
            return self._refuse(f"The LLM cited S{label}, which is not in the evidence, so that citation was removed")
        sentence = self._sentences[label - 1]
        if sentence not in self.citations:
            if not _may_support(sentence, f"{self._question}\n{self.text}"):
                where = sentence.title or sentence.document
                return self._refuse(f"The LLM cited an unrelated sentence of {where}, so that citation was removed")
            self.citations.append(sentence)
        return self.citations.index(sentence) + 1

    def _refuse(self, warning: str) -> int | None:
        if warning not in self.warnings:
            self.warnings.append(warning)
        return None


def _labels(written: str) -> Iterator[int]:
    """Of `S1, S4-S6`: 1, 4, 5 and 6."""
    for first, last in _RANGE.findall(written):
        yield int(first)
        yield from range(int(first) + 1, int(last or 0) + 1)[:_LONGEST_RANGE]


def _may_support(sentence: Citation, claim: str) -> bool:
    """Words can show only that a sentence is beside the point, and only within one language."""
    if language_of(sentence.quote) != language_of(claim):
        return True
    return not set(terms(words(claim))).isdisjoint(
        terms(words(f"{sentence.title} {sentence.section} {sentence.quote}"))
    )
