"""STUB."""

from msgspec import Struct


class PassageDigest(Struct, frozen=True, omit_defaults=True):
    pass
