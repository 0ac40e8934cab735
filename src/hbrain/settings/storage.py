"""STUB."""

from hbrain.settings.section import Section


class StorageSettings(Section):
    pass
