"""ACT-R's base activation: what was needed often and lately is likely to be needed again."""

from collections.abc import Iterable
from math import exp, inf, log, log1p

_YOUNGEST = 1.0


def base_activation(hits: Iterable[float], now: float, decay: float) -> float:
    """B = ln(sum of t^-decay), where t is each hit's age in seconds."""
    total = sum(max(_YOUNGEST, now - at) ** -decay for at in hits)
    return log(total) if total else -inf


def bonus(activation: float, alpha: float) -> float:
    """alpha * softplus(B), which is nothing for what was never hit."""
    return alpha * log1p(exp(activation))
