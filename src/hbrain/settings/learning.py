"""STUB."""

from hbrain.settings.section import Section


class Learning(Section):
    pass
