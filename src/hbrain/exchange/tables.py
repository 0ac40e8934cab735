"""The graph as rows, and those as CSV files and as GraphML."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from hbrain.domain.results import Citation, Document
from hbrain.exchange.atlas import Node

Row = Mapping[str, object]

_NODE = {"name": "string", "type": "string", "summary": "string", "aliases": "string", "mentions": "int"}
_EDGE = {"type": "string", "wording": "string", "weight": "double", "confidence": "double", "statements": "int"}
_CITATION = {"document": "string", "section": "string", "place": "string", "quote": "string"}
_DOCUMENT = ("id", "title", "source", "date", "status", "passages")

# Where the list separator is a semicolon, a spreadsheet begins a cell after one, even within quotes.
_FORMULA = re.compile(r"(?:^|(?<=;))(?=[ \"]*[-=+@－＝＋＠])")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_csv(folder: Path, nodes: Sequence[Node], documents: Sequence[Document]) -> None:
    mentions = ({"id": node.id, "name": node.name} | _cited(mention) for node in nodes for mention in node.mentions)
    ends = ("source", "source_name", "target", "target_name")
    _write_table(folder / "entities.csv", ("id", *_NODE), map(_node, nodes))
    _write_table(folder / "relations.csv", (*ends, *_EDGE, *_CITATION), _edges(nodes))
    _write_table(folder / "mentions.csv", ("id", "name", *_CITATION), mentions)
    _write_table(folder / "documents.csv", _DOCUMENT, map(dict, documents))


def write_graphml(path: Path, nodes: Sequence[Node]) -> None:
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    columns = {"node": {"label": "string"} | _NODE, "edge": _EDGE | _CITATION}  # viewers show a `label`
    for kind, types in columns.items():
        for name, type in types.items():
            SubElement(root, "key", {"id": f"{kind}_{name}", "for": kind, "attr.name": name, "attr.type": type})
    graph = SubElement(root, "graph", edgedefault="directed")

    def add(kind: str, row: Row, *attributes: str) -> None:
        element = SubElement(graph, kind, {name: str(row[name]) for name in attributes})
        for name in columns[kind]:
            SubElement(element, "data", key=f"{kind}_{name}").text = _NOT_XML.sub("\ufffd", str(row[name]))

    for node in nodes:
        add("node", {"label": node.name, **_node(node)}, "id")
    for edge in _edges(nodes):
        add("edge", edge, "source", "target")
    indent(root)
    ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)


def _node(node: Node) -> Row:
    return node._asdict() | {"aliases": " | ".join(node.aliases), "mentions": len(node.mentions)}


def _edges(nodes: Iterable[Node]) -> Iterator[Row]:
    for node in nodes:
        for other, relation in node.outgoing:
            ends = {"source": node.id, "source_name": node.name, "target": other, "target_name": relation.other}
            yield ends | dict(relation) | _cited(relation.citation)


def _cited(citation: Citation) -> dict[str, str]:
    return {name: getattr(citation, name) for name in _CITATION}


def _write_table(path: Path, columns: Sequence[str], rows: Iterable[Row]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # without the mark, Excel misreads Chinese
        writer = csv.writer(file)
        writer.writerow(columns)
        writer.writerows([inert_cell(row[name]) for name in columns] for row in rows)


def inert_cell(value: object) -> object:
    """One line, with an apostrophe before whatever a spreadsheet would run as a formula."""
    return _FORMULA.sub("'", " ".join(value.split())) if isinstance(value, str) else value
