"""STUB."""

from hbrain.settings.section import Section


class MirrorSettings(Section):
    pass
