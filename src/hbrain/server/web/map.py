"""Map: the graph, drawn on a canvas, beside a panel that offers the same by keyboard."""

from collections import Counter
from functools import partial
from typing import Any

from nicegui import ui

from hbrain.domain.entity_results import EntityResult
from hbrain.memory import Memory
from hbrain.server.web import kit, library
from hbrain.server.web.atlas import MOST_NODES, SENTENCES, Atlas, Node, entity_named
from hbrain.server.web.kit import Loaded, box, button, text
from hbrain.server.web.source import clipped, quoted
from hbrain.server.web.visit import t, visit

_COLOURS = {
    "Topic": "#2f8f83",
    "Insight": "#e0a030",
    "Action": "#d9694f",
    "Question": "#9a72d0",
    "Concept": "#5b8fd6",
    "Person": "#d0709f",
    "Project": "#6fa84f",
    "Resource": "#a88a68",
    "Entity": "#7189a3",
    "Proposition": "#a9aea9",
}
_MOST_SOURCES = 4


def page(find: str = "") -> None:
    with box("page wide full"):
        _Map(find)


class _Map:
    def __init__(self, find: str) -> None:
        self._atlas, self._hidden, self._chosen = Atlas(), set[str](), ""
        with box("line spread"):
            kit.heading("map")
            with box("line nowrap map-search"):
                self._words = kit.field(t("map.search"), lambda: self._loaded.reload(), "search", find).classes("grow")
                button(t("map.reset"), self._reset, "bare", "restart_alt")
        self._loaded: Loaded[Atlas] = Loaded(self._fetch, self._show, "map")

    def _fetch(self, memory: Memory) -> Atlas:
        return Atlas.around(memory, words) if (words := self._words.value.strip()) else Atlas.opening(memory)

    async def _reset(self) -> None:
        self._words.value = ""
        await self._loaded.reload()

    def _show(self, atlas: Atlas) -> None:
        if not atlas.nodes:
            kit.empty("search_off", t("no_match"), t("no_match_advice")) if self._words.value else library.welcome()
            return
        self._atlas, self._hidden = atlas, set()
        with box("card canvas"):
            self._legend = box("line legend", role="group", aria_label=t("map.types"))
            self._chart = ui.echart({}).props("role=img")
            self._chart.props["aria-label"] = t("map.name")
            self._chart.on("chart:click", lambda event: self._choose(event.args["data"].get("id", "")), ["data"])
        self._panel = box("card panel stack", "aside", tabindex=-1, aria_label=t("map.details"))
        self._list_types()
        self._choose(next(iter(atlas.nodes)) if self._words.value.strip() else "", focus=False)

    def _choose(self, id: str, *, focus: bool = True) -> None:
        self._chosen = id if id in self._atlas.nodes else ""
        self._chart.options.update(chart_options(self._atlas, self._shown(), self._chosen))
        with self._panel.clear():
            self._details(self._atlas.nodes[id]) if self._chosen else self._index()
            if focus:
                kit.focus(self._panel)

    def _toggle(self, kind: str) -> None:
        self._hidden ^= {kind}
        self._chips[kind].props["aria-pressed"] = kind not in self._hidden
        self._choose(self._chosen, focus=False)

    async def _expand(self, node: Node) -> None:
        before, panel = self._atlas, self._panel
        atlas = await visit().read(lambda memory: before.expanded(memory, node))
        if len(atlas.links) == len(before.links):
            kit.tell(t("map.full", count=MOST_NODES) if len(atlas.nodes) >= MOST_NODES else t("map.no_more"), "info")
        elif not panel.is_deleted:
            self._atlas = atlas
            self._list_types()
            self._choose(node.id)

    def _shown(self) -> list[Node]:
        return [node for node in self._atlas.nodes.values() if node.type not in self._hidden]

    def _list_types(self) -> None:
        self._chips: dict[str, ui.element] = {}
        counts = Counter(node.type for node in self._atlas.nodes.values())
        with self._legend.clear():
            for kind in filter(counts.get, _COLOURS):
                chip = button(f"{t(f'types.{kind}')} {counts[kind]}", partial(self._toggle, kind), "chip dotted")
                chip.style(f"--dot: {_COLOURS[kind]}").props["aria-pressed"] = kind not in self._hidden
                self._chips[kind] = chip

    def _index(self) -> None:
        text(t("map.on_the_map"), "eyebrow", "h2")
        text(t("map.advice"), "muted small")
        ranked = sorted(self._shown(), key=lambda node: list(_COLOURS).index(node.type))
        kit.listing(ranked, self._node_button, "nodes", step=50)

    def _node_button(self, node: Node, note: str = "") -> None:
        with button(clipped(node.label, 80), partial(self._choose, node.id), "node dotted") as element:
            element.style(f"--dot: {_COLOURS[node.type]}")
            text(note, "muted small", "span")

    def _details(self, node: Node) -> None:
        with box("line spread"):
            text(t(f"types.{node.type}"), "eyebrow dotted").style(f"--dot: {_COLOURS[node.type]}")
            button(t("close"), partial(self._choose, ""), "bare", "close")
        text(node.label, "sentence" if node.type in SENTENCES else "", "h2")
        if node.notation:
            text(node.notation, "notation", "pre")
        button(t("map.expand"), partial(self._expand, node), symbol="hub")
        Loaded(
            lambda memory: None if node.type in SENTENCES else entity_named(memory, node.label), partial(_about, node)
        )
        if neighbours := self._atlas.neighbours(node.id):
            text(t("map.links"), "eyebrow", "h3")
            with box("nodes"):
                for other, kind, outward in neighbours:
                    relation = t(f"links.{kind.lower()}")
                    self._node_button(other, f"{relation} →" if outward else f"← {relation}")


def _about(node: Node, entity: EntityResult | None) -> None:
    if entity:
        with box("line"):
            kit.badge(t(f"types.{entity.type}"))
            text(" · ".join(entity.aliases[:_MOST_SOURCES]), "muted small")
        text(entity.summary, "feynman", "p")
    if sources := (entity and (entity.sources or entity.mentions)) or ([node.source] if node.source else []):
        text(t("ask.sources"), "eyebrow", "h3")
        for source in sources[:_MOST_SOURCES]:
            quoted(source, "side small")


def chart_options(atlas: Atlas, nodes: list[Node], chosen: str = "") -> dict[str, Any]:
    """Labels and tooltips are painted on the canvas, where no text can become HTML."""
    ids, degrees = {node.id for node in nodes}, Counter(id for link in atlas.links for id in link)
    captions = atlas.captions()
    scale = 1 if len(nodes) < MOST_NODES // 3 else 0.6
    data = [
        {
            "id": node.id,
            "name": captions[node.id],
            "full": clipped(node.label, 160).translate(_NO_BRACES),
            "x": atlas.places[node.id][0],
            "y": atlas.places[node.id][1],
            "symbol": "roundRect" if node.type in SENTENCES else "circle",
            "symbolSize": scale * min(30, 9 + 3 * degrees[node.id] + 5 * (node.type == "Topic")),
            "itemStyle": {"color": _COLOURS[node.type]}
            | ({"borderColor": f"{_COLOURS[node.type]}55", "borderWidth": 12} if node.id == chosen else {}),
            "label": {"fontWeight": 600 if degrees[node.id] > 2 or node.type == "Topic" else 400},
        }
        for node in nodes
    ]
    links = [
        {"source": a, "target": b} | ({"lineStyle": _DISPUTED} if kind.lower() == "contradicts" else {})
        for (a, b), kind in atlas.links.items()
        if a in ids and b in ids
    ]
    tooltip = {"renderMode": "richText", "confine": True, "borderWidth": 0, ":backgroundColor": _css("--ink")}
    tooltip |= {"textStyle": {":color": _css("--surface"), "fontSize": 13}, ":formatter": _TOOLTIP}
    return {"animation": False, "tooltip": tooltip, "series": [_SERIES | {"data": data, "links": links}]}


def _css(variable: str) -> str:
    return f"getComputedStyle(document.body).getPropertyValue('{variable}')"


_NO_BRACES = str.maketrans("{}", "｛｝")
"""A painted tooltip takes `{style|words}` for markup."""
_TOOLTIP = r"item => (item.data.full ?? '').replace(/(.{1,44}(?: |$)|.{24})/gu, '$1\n').trim()"
_DISPUTED = {"color": _COLOURS["Action"], "type": "dashed"}
_SERIES = {
    "type": "graph",
    "layout": "none",
    "roam": True,
    "roamTrigger": "global",
    "preserveAspect": True,
    "nodeScaleRatio": 0.2,
    "scaleLimit": {"min": 0.5, "max": 12},
    "left": 88,
    "right": 88,
    "top": 28,
    "bottom": 42,
    "label": {
        "show": True,
        "position": "bottom",
        "fontSize": 12,
        ":color": _css("--ink"),
        ":textBorderColor": _css("--surface"),
        "textBorderWidth": 4,
        ":fontFamily": _css("--sans"),
    },
    "labelLayout": {"hideOverlap": True},
    "lineStyle": {":color": _css("--faint"), "opacity": 0.7, "width": 1},
    "emphasis": {"focus": "adjacency"},
    "blur": {"itemStyle": {"opacity": 0.3}, "label": {"opacity": 0.3}},
}
