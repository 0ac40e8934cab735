"""List rules, check situations and documents against them, and write one's own."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, get_args

from hbrain.domain.rule_results import CheckResult, Review, RuleResult
from hbrain.domain.rules import RuleModality
from hbrain.errors import InputError
from hbrain.memory.handle import Handle, PathLike
from hbrain.store.ids import path_id, storable

if TYPE_CHECKING:
    from hbrain.compliance.checker import Checker
    from hbrain.compliance.rulebook import Rulebook

_LONGEST_SITUATION = 4000


class Rules(Handle):
    def rules(
        self, document: PathLike | None = None, *, party: str | None = None, modality: str | None = None
    ) -> list[RuleResult]:
        """The rules of every document and your own, or those of one document. `party` is sought in their subjects."""
        from hbrain.language.script import fold

        if modality not in (None, *get_args(RuleModality)):
            raise InputError(f"The modality must be one of {', '.join(get_args(RuleModality))}, not {modality!r}")
        with self._rulebook() as book:
            entries = book.every() if document is None else book.of([storable(document), path_id(document)])
        return [
            entry.result()
            for entry in entries
            if modality in (None, entry.rule.modality) and fold(party or "") in fold(entry.rule.scope.subject)
        ]

    def check(self, situation: str | Mapping[str, object]) -> CheckResult:
        """Judge a situation, given in plain words or as a dict of facts, by the rules that bear on it."""
        if not (situation.strip() if isinstance(situation, str) else isinstance(situation, Mapping) and situation):
            raise InputError("Describe the situation in words, or give a dict with at least one fact")
        if len(str(situation)) > _LONGEST_SITUATION:
            raise InputError(
                f"A situation takes up to {_LONGEST_SITUATION:,} characters. Review a longer text as a file"
            )
        with self._checker() as checker:
            if isinstance(situation, Mapping):
                return checker.given(situation)
            return checker.described(storable(situation), self._engine.llm)

    def review(self, path: PathLike) -> Review:
        """Check a file, such as a contract, clause by clause. It is not added, and no LLM sees it."""
        from hbrain.compliance.review import content_of

        return self.review_bytes(content_of(id := path_id(path), self._engine.librarian.options), id)

    def review_bytes(self, data: bytes, name: str) -> Review:
        """`review` for a file's content. The suffix of `name` gives the format."""
        from hbrain.compliance.review import converted, review

        document = converted(data, name := storable(name), self._engine.librarian.options)
        with self._checker(without=name) as checker:
            return review(checker, document, name)

    def add_rule(self, rule: str | Mapping[str, object]) -> list[RuleResult]:
        """Write a rule of your own: as a sentence, which may hold several, or as the fields that `rules` shows."""
        from hbrain.compliance import authoring

        return authoring.write(self._space, rule)

    def withdraw_rule(self, key: str) -> None:
        """Remove a rule of your own, or undo all corrections of a rule that was read."""
        from hbrain.compliance import authoring

        authoring.withdraw(self._space, key)

    def _correct_rule(self, key: str, /, **fields: object) -> RuleResult:
        """Replace fields of a rule, or set it aside with `hidden=True`. `undo=True` puts it back as it was read."""
        from hbrain.compliance import authoring

        return authoring.correct(self._space, self._engine.index, key, fields)

    @contextmanager
    def _rulebook(self, without: str = "") -> Iterator["Rulebook"]:
        from hbrain.compliance.rulebook import Rulebook

        with self._engine.index.reading() as (tx, snapshot):
            yield Rulebook(tx, snapshot, without)

    @contextmanager
    def _checker(self, without: str = "") -> Iterator["Checker"]:
        from hbrain.compliance.checker import Checker
        from hbrain.compliance.relevance import Finder

        with self._rulebook(without) as book:
            yield Checker(Finder(book, self._engine.searcher, self._engine.embedder))
