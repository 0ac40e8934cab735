"""A folder of Markdown notes, joined by wiki links, as Obsidian and Logseq read them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import yaml

from hbrain.domain.results import Citation, Document
from hbrain.exchange.atlas import Node
from hbrain.language.sentences import plain

_LONGEST_NAME_BYTES = 120
_NOT_IN_A_NAME = re.compile(r'[\\/:*?"<>|#^\[\]`%$]')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])(?= *(?:\.|$))", re.IGNORECASE)
_MARKUP = re.compile(r"[\\`*_\[\]<>#|$%~=&]|^[-+]|(?<=^\d)[.)]")


def write_vault(
    folder: Path, nodes: Sequence[Node], documents: Sequence[Document], text_of: Callable[[str], str]
) -> None:
    entities = _note_paths("Entities", ((node.id, node.name) for node in nodes))
    sources = _note_paths("Documents", ((document.id, document.title or document.id) for document in documents))
    for document in documents:
        properties = {"title": document.title, "id": document.id, "date": document.date}
        _write_note(folder, sources[document.id], properties, text_of(document.id))
    for node in nodes:
        body = "\n".join(_entity_lines(node, entities, sources)) + "\n"
        _write_note(folder, entities[node.id], {"type": node.type, "aliases": node.aliases}, body)


def _entity_lines(node: Node, entities: Mapping[str, str], sources: Mapping[str, str]) -> Iterator[str]:
    def cited(citation: Citation) -> str:
        where = ", ".join(filter(None, (_link(sources[citation.document]), _literal(citation.section), citation.place)))
        return f"{_literal(plain(citation.quote))} ({where})"

    yield from (f"# {_literal(node.name)}", "", _literal(node.summary))
    if node.relations:
        yield from ("", "## Relations", "")
    for other, relation in node.relations:
        ends = _literal(node.name), _link(entities[other])
        source, target = ends if relation.direction == "out" else reversed(ends)
        yield f"- {source} *{relation.type.replace('_', ' ')}* {target}"
        yield f"  - {cited(relation.citation)}"
    yield from ("", "## Mentions", "")
    yield from (f"- {cited(mention)}" for mention in node.mentions)


def _note_paths(folder: str, titles: Iterable[tuple[str, str]]) -> dict[str, str]:
    """For each id, a path of its own that is safe on every file system and inside a wiki link."""
    paths, taken, repeats = {}, set(), dict[str, int]()
    for id, title in titles:
        name = stem = _file_name(title)
        while name.casefold() in taken:
            repeats[stem] = repeats.get(stem, 1) + 1
            name = f"{stem} ({repeats[stem]})"
        taken.add(name.casefold())
        paths[id] = f"{folder}/{name}"
    return paths


def _file_name(title: str) -> str:
    shown = "".join(sign if sign.isprintable() else " " for sign in unicodedata.normalize("NFC", title))
    words = " ".join(_NOT_IN_A_NAME.sub(" ", shown).split())
    name = words.encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore").strip(". ") or "Untitled"
    return f"_{name}" if _DEVICE.match(name) else name


def _link(path: str) -> str:
    return f"[[{path}|{path.partition('/')[2]}]]"


def _literal(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _write_note(folder: Path, path: str, properties: Mapping[str, object], body: str) -> None:
    given = {name: value for name, value in properties.items() if value}
    file = folder / f"{path}.md"
    file.parent.mkdir(exist_ok=True)
    matter = yaml.safe_dump(given, allow_unicode=True, sort_keys=False)
    file.write_text(f"---\n{matter}---\n{body}", encoding="utf-8", newline="\n")
