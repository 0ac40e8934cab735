"""What is learned from use and from feedback. docs/learning.md gives the formulas."""

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from hbrain.settings.ranking import Weight
from hbrain.settings.recall import Share
from hbrain.settings.section import Section


class Salience(Section):
    """What a Hebbian update is multiplied by."""

    confirmed: NonNegativeFloat = 2.0
    cited: NonNegativeFloat = 1.5
    outstanding: NonNegativeFloat = 1.2
    ordinary: NonNegativeFloat = 1.0
    noise: NonNegativeFloat = 0.5


class FeedbackWeights(Section):
    """What questions with feedback add to a passage's merit, in the units of the ranking's weights."""

    same_question: Weight = 15
    wording: Weight = 3.2
    toward_answers: Weight = 8.7
    away_from_shown: Weight = 5.6
    confirmed: Weight = 0.25
    shown: Weight = 2.25
    series: Weight = 0.78
    series_size: Weight = 0.62


class Learning(Section):
    log: bool = True
    """Off, no search is recorded, and so none can get feedback."""
    retention_days: PositiveFloat = 90
    """How long a search that got no feedback is kept."""
    hits_kept: int = Field(20, ge=1, le=1000)
    hit_decay: Share = 0.5
    rate: Share = 0.01
    salience: Salience = Salience()
    often: PositiveInt = 2
    """How many different questions must activate a pair before plain use ties it."""
    homeostasis_cap: Share = 0.5
    """The most that a passage's learned edges may weigh together."""
    half_life_days: PositiveFloat = 180
    feedback: FeedbackWeights = FeedbackWeights()
