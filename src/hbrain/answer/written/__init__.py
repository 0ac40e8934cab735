"""Answers that an LLM writes from graded evidence, with citations that are checked."""

from hbrain.answer.written.writer import Writer

__all__ = ["Writer"]
