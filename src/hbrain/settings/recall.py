"""The weights and limits of spreading over propositions."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, PositiveInt

from hbrain.settings.section import Section

Share = Annotated[float, Field(ge=0, le=1)]
FanNormalizer = Literal["sqrt", "linear", "log", "none"]


class GatePenalties(Section):
    """What a conflict of each kind multiplies energy by."""

    polarity: Share = 0.05
    quantifier: Share = 0.20
    modality: Share = 0.40
    voice: Share = 1.00
    connector_class: Share = 0.25


class Activation(Section):
    """Spreading over propositions."""

    entry_top_k: PositiveInt = 5
    max_hops: int = Field(2, ge=1, le=8)
    global_decay: Share = 0.7
    threshold: NonNegativeFloat = 0.05
    gate_penalty: Share = 0.10
    """For a conflict of roles, and for every conflict if `graded_gates` is off."""
    graded_gates: bool = True
    gate_penalties: GatePenalties = GatePenalties()
    fan_trigger: PositiveInt = 20
    fan_normalizer: FanNormalizer = "sqrt"
    base_activation_alpha: NonNegativeFloat = 0.10
    max_visited_nodes: PositiveInt = 10_000


class ConnectorWeights(Section):
    """Each also goes by its Chinese name."""

    cause: Share = Field(0.80, alias="因果")
    causative: Share = Field(0.75, alias="致使")
    condition: Share = Field(0.70, alias="条件")
    inference: Share = Field(0.70, alias="推论")
    cognition: Share = Field(0.60, alias="认知")
    speech: Share = Field(0.60, alias="言说")
    comparison: Share = Field(0.60, alias="比较")
    purpose: Share = Field(0.50, alias="目的")
    concession: Share = Field(0.30, alias="让步")


class EdgeWeight(Section):
    slot: Share = 0.80
    utterance: Share = 0.50
    modifier: Share = 0.60
    logical: ConnectorWeights = ConnectorWeights.model_validate({})


class Output(Section):
    conclu_top_m: PositiveInt = 10
    info_top_n: PositiveInt = 30
    logic_chain_max_depth: PositiveInt = 4
