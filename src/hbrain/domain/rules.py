"""STUB."""

from msgspec import Struct


class Rule(Struct, frozen=True, omit_defaults=True):
    sentence: int
