"""Cut a Chinese sentence into provisions. Conditions come first in it, and provisos last."""

import re
from dataclasses import replace

from hbrain.language.quantities import quantities
from hbrain.reading.rules.grammar import Provision, captured, grammar

_ZH = grammar("zh")
_COMMA = re.compile(r",(?![0-9]{3})(?![^()]*\))")
_LIMB = re.compile(r";(?![^()]*\))")


def provisions(sentence: str) -> list[Provision]:
    found: list[Provision] = []
    for limb in _LIMB.split(sentence.rstrip("。.;:")):
        if excuse := proviso(limb):
            for provision in found:
                provision.exceptions.append(excuse)
        else:
            found += _Limb(found[-1].subject if found else "").read(limb)
    return found


def proviso(text: str) -> str:
    """The exception, if the text is nothing but one."""
    excuse = _ZH.exception.match(text.rstrip("。:"))
    return _ZH.tidy(excuse["c"]) if excuse and excuse["c"] and not _ZH.modal.search(text) else ""


def _clauses(limb: str) -> list[str]:
    """An exception or a choice that runs over commas is one clause, and so is a deadline with its duty."""
    clauses: list[str] = []
    parts = [part.strip() for part in _COMMA.split(limb) if part.strip()]
    for at, part in enumerate(parts):
        opened = clauses and (_ZH.open_exception.match(clauses[-1]) or _ZH.proviso.match(clauses[-1]))
        unclosed = opened and not _ZH.exception.match(clauses[-1]) and any(map(_ZH.closing.search, parts[at:]))
        runs_on = clauses and not _ZH.modal.search(part) and (_ZH.alternative.match(part) or _is_deadline(clauses[-1]))
        if unclosed or runs_on:
            clauses[-1] += f",{part}"
        else:
            clauses.append(part)
    return clauses


def _is_deadline(clause: str) -> bool:
    return bool(_ZH.only_a_time.search(clause) and _ZH.modal.search(clause))


class _Limb:
    """What stands between semicolons."""

    def __init__(self, subject: str) -> None:
        self._found: list[Provision] = []
        self._subject = subject
        self._conditions: list[str] = []
        self._topics: list[str] = []
        self._exceptions: list[str] = []

    def read(self, limb: str) -> list[Provision]:
        if (gate := _ZH.only_then.match(limb)) and gate["first"]:
            return self._precondition(gate["first"], gate["then"])
        clauses = _clauses(limb)
        for at, clause in enumerate(clauses):
            more = at + 1 < len(clauses)
            if excuse := _ZH.exception.match(clause):
                self._except(_ZH.tidy(captured(excuse)), more)
            elif more and (condition := _ZH.condition.match(clause)) and (condition["b"] or not self._modals(clause)):
                self._suppose(captured(condition))
            elif self._topics and _ZH.defining.match(clause):
                self._suppose(self._topics.pop())  # a limit in a definition is only for the thing defined
            elif modals := self._modals(clause):
                self._lay_down(clause, modals)
            elif not any(map(self._modals, clauses[at:])) and self._is_bare_limit(clause):
                self._add(Provision("must_not" if _ZH.not_beyond.search(clause) else "must", "", "", [clause]))
            elif self._found and not self._topics and not self._is_supposing():
                self._continue(clause)
            elif _ZH.tidy(clause):
                self._topics.append(clause)
        return self._found

    @staticmethod
    def _modals(clause: str) -> list[re.Match[str]]:
        """Of two that are not joined by "and", the first is inside the subject."""
        modals: list[re.Match[str]] = []
        for modal in _ZH.modals(clause):
            if modals and not _ZH.coordinator.search(clause[: modal.start()].rstrip("、")):
                if not _ZH.relative.search(clause, modals[-1].end(), modal.start()):
                    continue
                modals.pop()
            modals.append(modal)
        return modals

    def _is_supposing(self) -> bool:
        return bool(self._conditions) and self._conditions != self._found[-1].conditions

    def _suppose(self, condition: str) -> None:
        if self._found and not self._is_supposing():
            self._conditions = []
        self._conditions += [*self._topics, _ZH.tidy(condition)]
        self._topics = []

    def _except(self, excuse: str, more: bool) -> None:
        if more or not self._found:
            self._exceptions.append(excuse)
        for provision in () if more else self._found:
            provision.exceptions.append(excuse)

    def _lay_down(self, clause: str, modals: list[re.Match[str]]) -> None:
        subject = _ZH.tidy(clause[: modals[0].start()])
        if unless := _ZH.without.match(subject):
            subject = unless["subject"]
            self._conditions.append(unless[0].removeprefix(subject))
        if (timed := _ZH.before.match(subject)) and not quantities(subject):
            self._topics.append(timed["occasion"])
            subject = timed["subject"]
        for modal, following in zip(modals, [*modals[1:], None], strict=True):
            action = clause[modal.end() : following.start() if following else None]
            self._add(_ZH.provision(modal, subject, _ZH.coordinator.sub("", action)))

    def _add(self, provision: Provision) -> None:
        if self._topics and not provision.subject and (provision.modal or _ZH.copula.match(provision.actions[0])):
            provision.subject = _ZH.tidy(self._topics[-1])
        self._subject = provision.subject = provision.subject or (self._subject if provision.modal else "")
        provision.occasions = self._topics or (self._found[-1].occasions if self._found else [])
        provision.conditions, provision.exceptions = [*self._conditions], [*self._exceptions]
        self._found.append(provision)
        self._topics = []

    def _continue(self, clause: str) -> None:
        """A clause after a duty carries the duty on."""
        last, action = self._found[-1], _ZH.tidy(clause)
        if _ZH.not_a_duty.search(action) or not last.modal:
            return
        if _ZH.further_duty.match(clause) or quantities(clause):
            self._found.append(replace(last, actions=[action], exceptions=[*last.exceptions]))
        elif last.negative:
            last.actions[-1] += f",{action}"  # what is banned is the two together
        else:
            last.actions.append(action)

    def _is_bare_limit(self, clause: str) -> bool:
        if _ZH.definition.search(clause) or not quantities(clause):
            return False
        if _ZH.bare_limit.search(clause):
            return True
        return not self._found and bool(_ZH.bare_entitlement.search(clause) or _ZH.bare_deadline.search(clause))

    def _precondition(self, first: str, then: str) -> list[Provision]:
        """Only after A may one B: to do B, one must A."""
        if not (found := self.read(first)):
            *context, needed = _clauses(first) or [first]
            found = [Provision("must", _ZH.texts["only_then_word"], "", [_ZH.tidy(needed)], occasions=context)]
        for provision in found:
            provision.occasions = [*provision.occasions, _ZH.tidy(then)]
        return found
