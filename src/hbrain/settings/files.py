"""The limits on files, and the parsers that read them."""

from hbrain.settings.section import Section


class FileSettings(Section):
    pass
