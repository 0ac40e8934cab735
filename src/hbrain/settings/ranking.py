"""The weights of `search`, one set for every corpus. docs/ranking.md gives the formulas."""

from hbrain.settings.section import Section


class Ranking(Section):
    common_name: float = 0.5
    zh_name: float = 0.3
