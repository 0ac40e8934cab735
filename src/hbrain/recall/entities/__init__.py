"""Recall over the knowledge layer: entities, what they are related to, and their Feynman summaries."""

from hbrain.recall.entities.knowledge import Knowledge

__all__ = ["Knowledge"]
