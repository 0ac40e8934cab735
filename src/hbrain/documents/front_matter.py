"""The YAML block that opens a note."""

import re
from typing import NamedTuple

import yaml

from hbrain.documents.dates import iso_date

_BLOCK = re.compile(r"---[ \t]*\n(?P<yaml>[\w#\"'].{0,20000}?\n)(?:---|\.\.\.)[ \t]*(?:\n+|\Z)", re.DOTALL)
_DATE_KEYS = ("date", "published", "created")


class FrontMatter(NamedTuple):
    title: str = ""
    date: str = ""
    properties: str = ""
    """The other fields as a Markdown list, so that an author or a tag can still be found."""


def split_front_matter(text: str) -> tuple[FrontMatter, str]:
    """The front matter and the rest. A block that is not a YAML mapping is left as text."""
    block = _BLOCK.match(text)
    fields = _fields(block["yaml"]) if block else {}
    if not block or not fields:
        return FrontMatter(), text
    keys = {key.lower(): key for key in fields}
    title = fields.pop(keys.get("title", ""), "")
    dated = next((keys[key] for key in _DATE_KEYS if key in keys and iso_date(fields[keys[key]])), "")
    date = iso_date(fields.pop(dated, ""))
    properties = "\n".join(f"- {key}: {value}" for key, value in fields.items() if value)
    return FrontMatter(title, date, properties), text[block.end() :]


def _fields(source: str) -> dict[str, str]:
    # Nodes rather than values: `version: 1.10` and `country: no` stay as they were typed.
    try:
        root = yaml.compose(source, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return {}
    if not isinstance(root, yaml.MappingNode):
        return {}
    return {_written(key, source): _written(value, source) for key, value in root.value}


def _written(node: yaml.Node, source: str) -> str:
    items = node.value if isinstance(node, yaml.SequenceNode) else [node]
    if all(isinstance(item, yaml.ScalarNode) for item in items):
        return " ".join(", ".join(item.value for item in items).split())
    return " ".join(source[node.start_mark.index : node.end_mark.index].split())
