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

    bm25: Weight = 1.57
    bm25_to_best: Weight = 2.72
    heading: Weight = 1.09
    length: Weight = -1.74
    terms: Weight = 4.23
    sentence_terms: Weight = 3.46
    defined: Weight = 4.08
    loosely_defined: Weight = 2.87
    mentioned: Weight = 1.97
    cosine: Weight = 3.19
    sentence_cosine: Weight = 6.67
    foreign_rivalled: Weight = -1.13
    foreign_cosine: Weight = 6.05
    foreign_sentence_cosine: Weight = 7.75


class StepWeights(Weights):
    """Of a passage as a later one."""

    terms: Weight = -1.59
    sentence_terms: Weight = 2.97
    loosely_defined: Weight = 3.04
    cosine: Weight = 4.22


class GainWeights(Weights):
    """Of what a passage adds to a chain."""

    new_terms: Weight = 4.9
    new_defined: Weight = 4.47
    new_mentioned: Weight = 2.43


class LinkWeights(Weights):
    """Of a link."""

    to_definer: Weight = 7.34
    to_mentioner: Weight = 3.49
    from_definer: Weight = 1.86
    definer_share: Weight = 3.7
    definer_rarity: Weight = 1.55
    mentioner_rarity: Weight = 1.16
    passing: Weight = -0.44
    lower_case: Weight = -1.89
    unrecognised: Weight = -0.94
    nested: Weight = -0.38
    asked: Weight = -5.41
    cue: Weight = 1.53
    far_cue: Weight = 0.31
    sentence_terms: Weight = 1.28
    sentence_cosine: Weight = 0.86
    relation: Weight = 1.8
    opening: Weight = 0.45
    fan: Weight = -0.51


class BearingWeights(Weights):
    """Of a link, given the chain that would follow it."""

    new_terms_beside: Weight = 7.35
    source_spent: Weight = -2.45


class EndWeights(Weights):
    """Of ending a chain."""

    base: Weight = 6.09
    length: Weight = 1.17
    terms_left: Weight = -3.15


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
