"""correct."""

import json

from hbrain.cli.options import DEFAULTS, Options
from hbrain.errors import InputError

_WORDED = ("text", "type")


def correct(key: str, /, *changes: str, options: Options = DEFAULTS) -> None:
    """
    Args:
        key: Of a summary, a digest's node or a rule, as `digest` and `rules` show it.
        changes: Each is FIELD=VALUE, such as text="Ship in May", hidden=true or modality=must_not.
    """
    with options.open() as memory:
        options.show(memory.correct(key, **dict(map(_field, changes))), lambda _: [f"Corrected {key}."])


def _field(change: str) -> tuple[str, object]:
    """A value is JSON where it can be, and otherwise words."""
    name, equals, value = change.partition("=")
    if not equals:
        raise InputError(f"A change is written FIELD=VALUE, not {change[:80]!r}")
    try:
        return name, value if name in _WORDED else json.loads(value)
    except ValueError:
        return name, value
