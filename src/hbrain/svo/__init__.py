"""Propositions: read from dependency trees, written in the SVO notation, and compared by meaning."""

from hbrain.svo.meaning import fingerprint, plainly
from hbrain.svo.notation import NotationError, from_notation, is_notation
from hbrain.svo.printer import canonical
from hbrain.svo.reader import read, read_text, triples
from hbrain.svo.words import word_key

__all__ = [
    "NotationError",
    "canonical",
    "fingerprint",
    "from_notation",
    "is_notation",
    "plainly",
    "read",
    "read_text",
    "triples",
    "word_key",
]
