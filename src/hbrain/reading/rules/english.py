"""Cut an English sentence into provisions."""

import re

from hbrain.language.quantities import quantities
from hbrain.reading.rules.grammar import Provision, grammar

_EN = grammar("en")
_NEW_CLAUSE = re.compile(r",? (?:and|but|while|whereas) |, ")


def provisions(sentence: str) -> list[Provision]:
    return [provision for limb in sentence.rstrip(".;:").split("; ") for provision in _limb(_EN.tidy(limb))]


def proviso(text: str) -> str:
    """The exception, if the text is nothing but one."""
    excuse = _EN.proviso.match(text.rstrip("."))
    return excuse["a"] if excuse else ""


def _limb(text: str) -> list[Provision]:
    conditions, occasions, exceptions = [], [], []
    while opening := _EN.leading_exception.match(text) or _EN.leading_condition.match(text):
        if _EN.modal.search(opening[0]) and not _EN.modal.search(text, opening.end()):
            break
        if opening.re is _EN.leading_exception:
            exceptions.append(opening["a"])
        elif opening["a"]:
            conditions.append(opening["a"])
        else:
            occasions.append(opening["occasion"])
        text = text[opening.end() :]
    found = _laid_down(text) or _bare_limit(text)
    for provision in found:
        provision.conditions += conditions
        provision.occasions += occasions
        provision.exceptions += exceptions
        _take_tail(provision)
    return found


def _laid_down(text: str) -> list[Provision]:
    modals, found = list(_EN.modals(text)), []
    subject = text[: modals[0].start()] if modals else ""
    for at, modal in enumerate(modals):
        following = modals[at + 1].start() if at + 1 < len(modals) else None
        action, next_subject = text[modal.end() : following], subject
        if following and (joint := _EN.coordinator.search(action)):
            action = action[: joint.start()]
        elif following and (joints := list(_NEW_CLAUSE.finditer(action))):
            joint = max(joints, key=lambda joint: (joint[0].startswith(", and"), joint[0] != ", ", joint.start()))
            action, next_subject = action[: joint.start()], action[joint.end() :]
        provision = _EN.provision(modal, _EN.tidy(subject), action)
        if _EN.nobody.match(provision.subject) and not provision.negative:
            provision.modality = "should" if provision.modality == "should" else "must_not"
            provision.subject, provision.negative = _EN.nobody.sub("", provision.subject), True
        found.append(provision)
        subject = next_subject
    return found


def _bare_limit(text: str) -> list[Provision]:
    stated = _EN.bare_limit.search(text) or _EN.bare_entitlement.search(text) or _EN.bare_deadline.search(text)
    if not stated or _EN.definition.search(text) or not quantities(text):
        return []
    return [Provision("must", "", _EN.tidy(text[: stated.start()]), [text[stated.start() :]])]


def _take_tail(provision: Provision) -> None:
    """Move "unless ...", "if ..." and "before ..." out of the action."""
    action = f" {provision.actions[0]}"
    if excuse := _EN.exception.search(action):
        provision.exceptions.append(excuse["a"])
        action = action[: excuse.start()]
    if condition := _EN.condition.search(action):
        provision.conditions.append(condition["a"])
        action = action[: condition.start()]
    if provision.negative and (unless := _EN.without.match(action)):
        provision.exceptions.append(unless["leave"])
        action = unless["subject"]
    if (timed := _EN.before.match(action)) and _EN.outcome.match(timed["subject"].strip()):
        provision.occasions.append(timed["occasion"])
        action = timed["subject"]
    provision.actions = [action.strip()]
