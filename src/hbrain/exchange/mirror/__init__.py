"""A copy of a space's graph in Ladybug, for Cypher. It follows the change log one way, and can always be rebuilt."""

from hbrain.exchange.mirror.follower import Mirror

__all__ = ["Mirror"]
