"""Cross-validate the ranking's weights, and show what each part of it adds.

    python benchmarks/ranking.py STORE=FOLDER [STORE=FOLDER ...]

Each STORE holds the corpus of a BEIR FOLDER, as `hbrain eval FOLDER --store STORE` leaves it. Weights are fitted on the
even questions of all the sets together and scored on the odd ones, and the other way round. The gates are left out.
"""

import sys
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np

from hbrain import Memory
from hbrain.evaluation import beir
from hbrain.evaluation.fitting import fitted, lessons
from hbrain.recall.chains import spread
from hbrain.recall.entry import Entry
from hbrain.recall.guide import Guide
from hbrain.settings.ranking import Ranking
from hbrain.store import documents

FIRMNESS = 0.4
NEVER, ALWAYS = -50, 50

ABLATIONS = {
    "all": {},
    "no steps": {"end": {"base": ALWAYS}},
    "no links": {"link": {"to_definer": NEVER, "to_mentioner": NEVER}},
    "no cues": {"link": {"cue": 0, "far_cue": 0}},
    "no relations": {"link": {"relation": 0}},
}


class Case(NamedTuple):
    entry: Entry
    gold: set[str]
    ids: np.ndarray
    """The document of each passage."""


def cases_of(store: str, folder: str) -> list[Case]:
    with Memory(store) as memory, memory._engine.index.reading() as (tx, snapshot):
        id_of = {entry.serial: entry.id for entry in documents.entries(tx)}
        ids = np.array([id_of.get(serial, "") for part, _ in snapshot.parts for serial in part.documents.tolist()])
        searcher = memory._engine.searcher
        return [Case(searcher.entry(snapshot, q.text), set(q.gains), ids) for q in beir.load(Path(folder)).questions]


def changed(ranking: Ranking, changes: dict[str, dict[str, float]]) -> Ranking:
    values = ranking.model_dump()
    return Ranking.model_validate(values | {group: values[group] | own for group, own in changes.items()})


def recall(case: Case, ranking: Ranking) -> float:
    found = dict.fromkeys(case.ids[reached.route[-1].passage] for reached in spread(case.entry, Guide(ranking), 10))
    return len(case.gold.intersection(list(found)[:5])) / len(case.gold)


def main() -> None:
    sets = {Path(pair.split("=")[0]).name: cases_of(*pair.split("=")) for pair in sys.argv[1:]}
    default = Ranking()
    groups = {group: own for group, own in default.model_dump().items() if isinstance(own, dict)}
    blank = changed(default, {group: dict.fromkeys(own, 0) for group, own in groups.items()})
    taught = [[], []]
    for cases in sets.values():
        for number, case in enumerate(cases):
            gold = np.flatnonzero(np.isin(case.ids, list(case.gold)))
            taught[number % 2] += [one._replace(weight=300 / len(cases)) for one in lessons(case.entry, gold, default)]
    held_out = [fitted(taught[1 - half], blank, FIRMNESS) for half in (0, 1)]
    print("recall@5", *sets, sep="\t")
    for name, changes in ABLATIONS.items():
        rankings = [changed(ranking, changes) for ranking in held_out]
        shares = [mean(recall(case, rankings[n % 2]) for n, case in enumerate(cases)) for cases in sets.values()]
        print(name, *(f"{100 * share:.1f}" for share in shares), sep="\t", flush=True)


if __name__ == "__main__":
    main()
