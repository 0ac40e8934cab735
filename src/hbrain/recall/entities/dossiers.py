"""Decide from the index alone what an entity is called, what type it has, and which few passages tell the most."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hbrain.domain.knowledge import EntityType
from hbrain.recall.entities.graph import WEIGHTS, Graph, Place
from hbrain.recall.index.knowledge_rows import DEFINED, ENTITY_TYPES, RELATION_TYPES
from hbrain.recall.index.table import Keys, Positions, Rows, place_in_run, run_starts

_DEFINITION_VOTES = 3
_FACTS = 10
_FURTHER_PASSAGES = 2
_DUTIES = np.isin(RELATION_TYPES, ("requires", "prohibits", "permits"))


class Verdict(NamedTuple):
    """The result of the vote of an entity's mentions."""

    type: EntityType
    spelled: Place
    """A mention that spells the name as most do."""
    lead: Place
    """The mention that says most about it."""


class Facts(NamedTuple):
    """Distinct relations, in the order of their entities, and each entity's most telling first."""

    which: Positions
    links: Rows
    """The surest statement of each."""
    statements: Positions


class Dossier(NamedTuple):
    verdict: Verdict
    facts: list[tuple[Place, bool]]
    """The relations that its summary may tell, and whether the entity is the source of each."""

    def addresses(self) -> list[int]:
        return [self.verdict.spelled.address, self.verdict.lead.address, *(place.address for place, _ in self.facts)]


def ranked_mentions(graph: Graph, entities: Keys) -> tuple[Positions, Rows]:
    """Mentions in the order of their entities, and each entity's most telling first."""
    which, rows = graph.mentions(entities)
    ranked = np.lexsort((rows["number"], graph.order(rows), rows["sentence"], ~rows["sureness"], ~rows["depth"], which))
    return which[ranked], rows.take(ranked)


def verdicts(graph: Graph, entities: Keys) -> list[Verdict]:
    """Each mention votes with its confidence, and a definition counts thrice. A tie goes to the most telling."""
    which, rows = ranked_mentions(graph, entities)
    votes = rows["sureness"] * np.where(rows["depth"] & DEFINED, _DEFINITION_VOTES, 1)
    types = rows["type"][_elected(which, rows["type"], votes)].tolist()
    spelled = graph.places(rows.take(_elected(which, rows["name"], votes)))
    leads = graph.places(rows.take(run_starts(which)))
    return [Verdict(ENTITY_TYPES[type], *places) for type, *places in zip(types, spelled, leads, strict=True)]


def facts(graph: Graph, entities: Keys) -> Facts:
    """A relation is the more telling the heavier its type, the surer its reader, and the more often it is stated."""
    which, links = graph.links(entities)
    order = graph.order(links)
    kind = which << 9 | links["type"].astype(np.intp) << 1 | links["outgoing"]
    ranked = np.lexsort((links["number"], order, ~links["sureness"], links["other"], kind))
    starts = np.union1d(run_starts(kind[ranked]), run_starts(links["other"][ranked]))
    statements, surest = np.diff(starts, append=len(ranked)), ranked[starts]
    which, links = which[surest], links.take(surest)
    merit = WEIGHTS[links["type"]] * links["sureness"] * (1 + np.log(statements) / 2)
    ranked = np.lexsort((links["number"], order[surest], -merit, which))
    return Facts(which[ranked], links.take(ranked), statements[ranked])


def dossiers(graph: Graph, entities: Keys) -> list[Dossier]:
    found = [Dossier(verdict, []) for verdict in verdicts(graph, entities)]
    which, links, _ = facts(graph, entities)
    duties = np.flatnonzero(_DUTIES[links["type"]] & ~links["outgoing"])
    varied = np.delete(np.arange(len(which)), duties[place_in_run(which[duties]) > 0])  # one rule stands for all
    near = varied[place_in_run(which[varied]) < _FACTS]
    links = links.take(near)
    for at, place, outgoing in zip(which[near].tolist(), graph.places(links), links["outgoing"].tolist(), strict=True):
        dossier = found[at]
        if len({*dossier.addresses(), place.address}) <= 1 + _FURTHER_PASSAGES:
            dossier.facts.append((place, outgoing))
    return found


def _elected(which: Positions, choices: NDArray[np.generic], votes: Positions) -> Positions:
    """For each entity, the first of its rows that made the winning choice."""
    ballots = which << 32 | choices.astype(np.intp)
    ranked = ballots.argsort(kind="stable")
    starts = run_starts(ballots[ranked])
    firsts, totals = ranked[starts], np.add.reduceat(votes[ranked], starts)
    firsts = firsts[np.lexsort((firsts, -totals, which[firsts]))]
    return np.asarray(firsts[run_starts(which[firsts])])
