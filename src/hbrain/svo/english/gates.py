"""Work out polarity and modality from the negators and modals on the way down to a verb."""

from dataclasses import dataclass

from hbrain.domain.propositions import Modality, Polarity
from hbrain.svo.english.vocabulary import Effect

_DENIED: dict[Modality, Modality] = {"must": "need_not", "need_not": "must", "may": "must_not", "must_not": "may"}
_OF_A_DENIAL: dict[Modality | None, Modality] = {"must": "must_not", "may": "need_not", "must_not": "must"}


@dataclass(slots=True)
class Gates:
    """Effects are applied outermost first: "not required to" is need_not, and "required not to" is must_not."""

    negated: bool = False
    modality: Modality | None = None

    def apply(self, effect: Effect) -> None:
        if effect == "not":
            self.negated = not self.negated
        elif effect != "plain":
            if self.negated and effect in _DENIED:
                effect, self.negated = _DENIED[effect], False
            self.modality = effect

    def deny(self) -> None:
        """A negation from outside the modal: "not all must" is "some need not"."""
        if self.modality in _DENIED and not self.negated:
            self.modality = _DENIED[self.modality]
        else:
            self.apply("not")

    def settled(self) -> tuple[Polarity, Modality | None]:
        if self.negated and self.modality in _OF_A_DENIAL:
            return 1, _OF_A_DENIAL[self.modality]
        return -1 if self.negated else 1, self.modality
