"""The weights of `search`, one set for every corpus. docs/ranking.md says what each feature is."""

from functools import cached_property
from typing import Annotated

from pydantic import Field

from hbrain.settings.section import Section

Weight = Annotated[float, Field(ge=-50, le=50)]


class Weights(Section):
    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(type(self).model_fields)

    @cached_property
    def values(self) -> tuple[float, ...]:
        return tuple(getattr(self, name) for name in self.names)


class EntryWeights(Weights):
    """Of a passage as the first of a chain."""

    bm25: Weight = 1.78
    bm25_to_best: Weight = 2.25
    heading: Weight = 0.91
    length: Weight = -1.78
    terms: Weight = 4.11
    sentence_terms: Weight = 3.68
    defined: Weight = 4.19
    loosely_defined: Weight = 3.1
    mentioned: Weight = 2.17
    cosine: Weight = 3.01
    sentence_cosine: Weight = 6.97
    foreign_cosine: Weight = 6.51
    foreign_sentence_cosine: Weight = 7.64


class StepWeights(Weights):
    """Of a passage as a later one."""

    terms: Weight = -1.86
    sentence_terms: Weight = 3.08
    loosely_defined: Weight = 2.52
    cosine: Weight = 4.18


class GainWeights(Weights):
    """Of what a passage adds to a chain."""

    new_bm25: Weight = 0.03
    new_terms: Weight = 4.98
    new_defined: Weight = 4.22
    new_mentioned: Weight = 2.56


class LinkWeights(Weights):
    """Of a link."""

    to_definer: Weight = 7.27
    to_mentioner: Weight = 3.18
    from_definer: Weight = 2.22
    definer_share: Weight = 2.55
    definer_rarity: Weight = 1.69
    mentioner_rarity: Weight = 1.06
    passing: Weight = -0.58
    lower_case: Weight = -1.83
    unrecognised: Weight = -0.99
    nested: Weight = -0.28
    asked: Weight = -4.23
    cue: Weight = 1.62
    far_cue: Weight = 0.3
    sentence_terms: Weight = 0.89
    sentence_cosine: Weight = 1.56
    relation: Weight = 2.07
    opening: Weight = 0.54
    fan: Weight = -0.47


class BearingWeights(Weights):
    """Of a link, given the chain that would follow it."""

    new_terms_beside: Weight = 7.17
    source_spent: Weight = -2.74


class EndWeights(Weights):
    """Of ending a chain."""

    base: Weight = 6.03
    length: Weight = 1.21
    terms_left: Weight = -3.0


class Ranking(Section):
    entries: int = Field(60, ge=1, le=1000)
    """The passages that get a closer look as entries."""
    beam: int = Field(5, ge=1, le=50)
    hops: int = Field(3, ge=1, le=6)
    least_energy: float = Field(0.005, ge=0, le=1)
    """A chain with no more than this is not extended."""
    entry: EntryWeights = EntryWeights()
    step: StepWeights = StepWeights()
    gain: GainWeights = GainWeights()
    link: LinkWeights = LinkWeights()
    bearing: BearingWeights = BearingWeights()
    end: EndWeights = EndWeights()
