"""Ask an LLM about documents' parts: in batches, at once, from the cache where possible, and split by document."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

import msgspec

from hbrain.providers.llm import Llm, LlmError, OutageError, SpendingCapError, TooLongError
from hbrain.reading.llm.parts import Part
from hbrain.reading.llm.step import Step
from hbrain.store import replies
from hbrain.store.space import Space

Checked = TypeVar("Checked")

_MOST_HALVINGS = 3


class Survey:
    """Any number of steps over one group of documents. A document that fails one step is left out of the rest."""

    def __init__(self, llm: Llm, space: Space) -> None:
        self._llm, self._space = llm, space
        self.failures: dict[int, str] = {}
        """Why the LLM failed, by document serial."""

    def ask(self, step: Step[Any, Checked], parts: Iterable[Part]) -> dict[Part, Checked]:
        """A checked reply for each part, in order of document and place. A part may come back as its halves."""
        wanted = [part for part in parts if part.serial not in self.failures]
        with self._space.reading() as tx:
            cached = replies.cached(tx, (part.serial for part in wanted))
        found: dict[Part, Checked] = {}
        halvings: dict[Part, int] = {}
        for part in wanted:
            for piece, left in self.pieces(step, part, cached):
                if reply := cached.get(self._address(step, piece)):
                    found[piece] = msgspec.json.decode(reply, type=step.checked)
                else:
                    halvings[piece] = left
        try:
            with ThreadPoolExecutor(self._llm.settings.concurrency, thread_name_prefix="hbrain-llm") as threads:
                for answered in threads.map(partial(self._answer, step, halvings), step.packed(halvings, self._llm)):
                    found |= answered
        except SpendingCapError as stop:
            raise self._llm.meter.refusal(stop.needed) from None  # worded anew, now that the other calls have ended
        ordered = sorted(found, key=lambda part: (part.serial, part.lines[0].place))
        return {part: found[part] for part in ordered if part.serial not in self.failures}

    def pieces(
        self, step: Step[Any, Any], part: Part, cached: Mapping[replies.Address, str], left: int = _MOST_HALVINGS
    ) -> Iterator[tuple[Part, int]]:
        """The part, or its halves if it is too long or was answered so before. Each with the halvings left to it."""
        halves = part.halves() if step.divisible and left and self._address(step, part) not in cached else ()
        below = [piece for half in halves for piece in self.pieces(step, half, cached, left - 1)]
        if below and (any(self._address(step, p) in cached for p, _ in below) or not step.fits([part], self._llm)):
            yield from below
        else:
            yield part, left

    def give_up(self, serial: int, reason: str) -> None:
        """Fail a document whose replies were of no use, and drop them so that the next reading asks afresh."""
        self.failures[serial] = reason
        with self._space.writing() as tx:
            replies.drop(tx, [serial])

    def _answer(self, step: Step[Any, Checked], halvings: dict[Part, int], batch: list[Part]) -> dict[Part, Checked]:
        with self._space.reading() as tx:
            alive = replies.living(tx, (part.serial for part in batch))
        self.failures |= {part.serial: "the document is gone" for part in batch if part.serial not in alive}
        if not (batch := [part for part in batch if part.serial not in self.failures]):
            return {}
        try:
            found = self._llm.ask(step.request(batch), partial(step.split, batch))
        except LlmError as error:
            found, again = {}, self._smaller(step, halvings, batch, error)
            if not again:
                self.failures |= {part.serial: str(error) for part in batch}
        else:
            self._keep(step, found)
            again = [[part] for part in batch if part not in found]
        for smaller in again:
            found |= self._answer(step, halvings, smaller)
        return found

    @staticmethod
    def _smaller(
        step: Step[Any, Any], halvings: dict[Part, int], batch: list[Part], error: LlmError
    ) -> list[list[Part]]:
        """Requests that may succeed where this one failed. So no document is blamed for, or told of, another."""
        too_long = isinstance(error, TooLongError)
        if isinstance(error, OutageError):
            return []
        if len(batch) > 1:
            return [batch[: len(batch) // 2], batch[len(batch) // 2 :]] if too_long else [[part] for part in batch]
        left = halvings[batch[0]]
        halves = batch[0].halves() if too_long and step.divisible and left else ()
        halvings |= dict.fromkeys(halves, left - 1)
        return [[half] for half in halves]

    def _keep(self, step: Step[Any, Checked], found: dict[Part, Checked]) -> None:
        encoded = {self._address(step, part): msgspec.json.encode(checked).decode() for part, checked in found.items()}
        with self._space.writing() as tx:
            replies.put(tx, encoded)

    def _address(self, step: Step[Any, Any], part: Part) -> replies.Address:
        return part.serial, step.key(self._llm.settings.model, part)
