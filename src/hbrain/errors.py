"""The errors that a caller can expect. Each message is one line that names the cause."""


class HBrainError(Exception):
    """The base of every expected error."""


class InputError(HBrainError):
    """An argument or a setting cannot be used."""


class DocumentError(HBrainError):
    """A file or text cannot be read."""


class NotFoundError(HBrainError):
    """The memory holds nothing under that id or name."""


class ModelError(HBrainError):
    """A model cannot be fetched or loaded, or is not the one that the store was built with."""


class StoreError(HBrainError):
    """The store cannot be opened or written."""
