"""STUB."""

from hbrain.settings.section import Section


class ServerSettings(Section):
    pass
