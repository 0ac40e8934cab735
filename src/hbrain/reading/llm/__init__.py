"""The reader that asks an LLM to deepen the local reading."""

from hbrain.reading.llm.reader import LlmReader

__all__ = ["LlmReader"]
