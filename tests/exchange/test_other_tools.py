import csv
import re
from xml.etree import ElementTree

import pytest
import yaml
from ingest.views import notes

from hbrain.recall.entities import knowledge


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_csv_tells_what_entity_tells(filled, tmp_path):
    filled.export(tmp_path / "out", "csv")
    entities = {row["id"]: row for row in rows(tmp_path / "out/entities.csv")}
    relations = rows(tmp_path / "out/relations.csv")
    ada = filled.entity("Ada Byrne")
    assert (ada.type, ada.summary) in [(row["type"], row["summary"]) for row in entities.values()]
    stated = [(entities[row["source"]]["name"], entities[row["target"]]["name"], row["quote"]) for row in relations]
    assert ("Ada Byrne", "Orbix", "Ada Byrne founded Orbix in 2019.") in stated
    assert [{row["name"], row["aliases"]} for row in entities.values()].count({"王伟", "Wei Wang"}) == 1
    assert [row["id"] for row in rows(tmp_path / "out/documents.csv")] == ["handbook.md", "rules", "stock.csv"]


def test_graphml_holds_every_relation_of_a_hub(memory, tmp_path, monkeypatch):
    monkeypatch.setattr(knowledge, "MOST_RELATIONS", 1)
    memory.add_texts(notes(a="Ada Byrne founded Orbix. Mira Chen leads Orbix. Orbix acquired Ash & Oak\uffff."))
    counts = memory.export(tmp_path / "a.graphml").counts
    graph = ElementTree.parse(tmp_path / "a.graphml")
    names = {node.get("id"): node.findtext("*[@key='node_name']") for node in graph.findall(".//{*}node")}
    edges = [(names[edge.get("source")], names[edge.get("target")]) for edge in graph.findall(".//{*}edge")]
    assert (len(names), len(edges)) == (counts["entities"], counts["relations"])
    assert sum("Orbix" in edge for edge in edges) == memory.entity("Orbix").total_relations > 1


def test_a_cell_never_becomes_a_formula(memory, tmp_path):
    titles = ["=1+1", "+1", "-1", "@A1", "＝1", "a;=1+1", "\t=1"]
    memory.add_texts(
        [{"id": f"={n}", "title": t, "text": "=SUM(1) Ada Byrne founded Orbix."} for n, t in enumerate(titles)]
    )
    memory.export(tmp_path / "out", "csv")
    cells = [cell for path in (tmp_path / "out").iterdir() for row in rows(path) for cell in row.values()]
    assert "'=1+1" in cells and not [cell for cell in cells if re.search(r"(^|;)\s*[-=+@＝]", cell)]


def test_a_title_never_becomes_a_path_and_every_link_leads_to_a_note(memory, tmp_path):
    titles = ["../../up", "/etc/x", "..", "CON", "a\\b:c", "Plan", "plan", "plan (2)", "长" * 300, "x]] [[y|#^", ".git"]
    text = "Ada Byrne founded Orbix <img src=x> [[nowhere]]."
    memory.add_texts([{"id": str(n), "title": title, "text": text} for n, title in enumerate(titles)])
    out = tmp_path / "deep/er/out"
    memory.export(out, "markdown")
    written = list((tmp_path / "deep").rglob("*.md"))
    assert {path.parent for path in written} == {out / "Documents", out / "Entities"}
    documents = list((out / "Documents").glob("[!.]*"))
    assert len({path.name.casefold() for path in documents}) == len(titles) and out / "Documents/_CON.md" in documents
    assert {yaml.safe_load(path.read_text().split("---\n")[1])["title"] for path in documents} == set(titles)
    entities = "".join(path.read_text() for path in (out / "Entities").iterdir())
    links = re.findall(r"\[\[([^|\]]*)", entities)
    assert "Entities/Orbix" in links and all((out / f"{link}.md").exists() for link in links)
    assert not re.search(r"(?<!\\)<img", entities)


@pytest.mark.parametrize("format", ["archive", "graphml", "csv", "markdown"])
def test_an_empty_space_can_be_exported(memory, tmp_path, format):
    assert not any(memory.export(tmp_path / "out", format).counts.values()) and (tmp_path / "out").exists()
