"""Clauses in a form in which two that disagree look alike: the same words, with other gates or other values."""

from hbrain.recall.claims.statements import Statement, statements

__all__ = ["Statement", "statements"]
