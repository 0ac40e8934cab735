"""How well propositions are read, and how well energy spreads over them."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import mean, median

import msgspec
import numpy as np
from msgspec.structs import replace

from hbrain import svo
from hbrain.domain.assertions import asserted, is_plain
from hbrain.domain.propositions import ASKED, Action, Concept, Logic, Proposition, Term, nested, slots
from hbrain.domain.results import Result
from hbrain.errors import InputError
from hbrain.language.parser import Parser
from hbrain.memory import Memory
from hbrain.recall.hits import Hit
from hbrain.recall.index.proposition_rows import EDGES
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.index.table import Keys, best
from hbrain.recall.propositions.facts import FactFinder
from hbrain.recall.propositions.passages import Place
from hbrain.recall.propositions.question import Question, read_question
from hbrain.recall.propositions.words import words_in

_HUBS = 20
_MOST_QUESTIONS = 300
_GATES = ("polarity", "quantifier", "modality", "voice")


class PropositionFigures(Result):
    """Shares are in percent, and None where there was nothing to measure.

    A probe is a stored action, from the best passage for a question, that is asked back as a pattern.
    """

    questions: int
    probes: int
    coverage: float | None
    """Probes with `?` for the object, whose sentence gets energy over the threshold. The target is over 90."""
    question_coverage: float | None
    """Questions whose energy reaches the passage that `search` puts first."""
    signal_to_noise: float | None
    """The mean energy of the top sentences over that of the next, as a median over questions. The target is over 2."""
    hub_share: float | None
    """Energy in the 20 nodes with most edges. The target is under 30."""
    gate_accuracy: float | None
    """Negated probes whose sentence is kept out of the conclusions. The target is over 85."""
    reading: dict[str, dict[str, float | None]]
    """For each language in the memory, the accuracy of each field on hbrain's own model-labelled sentences."""


class _Label(msgspec.Struct):
    sentence: str
    verb: str
    subject: str | None
    object: str | None
    polarity: int | None
    quantifier: str | None
    modality: str | None
    voice: str
    connector: str | None
    scope: str | None
    depth: int


def report(memory: Memory, questions: Sequence[str]) -> PropositionFigures:
    engine, settings = memory._engine, memory.settings
    count = settings.output.conclu_top_m
    covered, reached, gated, ratios, hub_shares = [], [], [], [], []
    with engine.index.reading() as (tx, snapshot):

        def spread(question: Question) -> FactFinder:
            return FactFinder(tx, snapshot, engine.embedder, settings, question)

        hubs, asked = _hubs(snapshot), list(_readable(questions[:_MOST_QUESTIONS], engine.parser))
        for question in asked:
            reach = spread(question).reach
            energies = reach.sentences(settings.activation.max_visited_nodes)
            if len(top := list(energies.values())) > count:
                ratios.append(mean(top[:count]) / top[count])
            if total := reach.activation.energy.sum():
                hub_shares.append(reach.activation.energy[np.isin(reach.activation.nodes, hubs)].sum() / total)
            for hit in engine.searcher.search(tx, snapshot, question.text, 1).hits[:1]:
                reached.append(any(place.passage == hit.position for place in energies))
                for place, action in _probe(hit):
                    found = spread(_pattern(replace(action, object=Concept(ASKED)))).reach
                    energy = found.sentences(settings.activation.max_visited_nodes).get(place, 0)
                    covered.append(energy >= settings.activation.threshold)
                    stated = hit.passage.cite(place.sentence)
                    kept = spread(_pattern(replace(action, polarity=-1))).facts().conclusions
                    gated.append(all((one.document, one.start) != (stated.document, stated.start) for one in kept))
        languages = sorted({"zh" if chinese else "en" for chinese in np.unique(snapshot.chinese[snapshot.alive])})
    return PropositionFigures(
        questions=len(asked),
        probes=len(covered),
        coverage=_percent(covered),
        question_coverage=_percent(reached),
        signal_to_noise=round(median(ratios), 2) if ratios else None,
        hub_share=_percent(hub_shares),
        gate_accuracy=_percent(gated),
        reading={language: reading_accuracy(language, engine.parser) for language in languages},
    )


def reading_accuracy(language: str, parser: Parser) -> dict[str, float | None]:
    """Subjects and objects count together as `role`. A sentence whose action is not found is wrong in every field."""
    lines = Path(__file__).with_name(f"labelled_{language}.jsonl").read_bytes()
    labels = msgspec.json.Decoder(_Label).decode_lines(lines)
    trees = parser.parse([label.sentence for label in labels])
    marks = [_marks(label, svo.read([tree])[0]) for label, tree in zip(labels, trees, strict=True)]
    return {name: _percent(own[name] for own in marks) for name in marks[0]}


def _marks(label: _Label, roots: Sequence[Proposition]) -> dict[str, bool]:
    every = [proposition for root in roots for proposition in nested(root)]
    action = next((one for one in every if isinstance(one, Action) and one.verb == label.verb), None)
    kinds = [one.kind for one in every if isinstance(one, Logic)]
    scopes = [svo.canonical(scope) for one in every for scope in one.modifiers if scope.role == "scope"]
    return {
        "role": action is not None and tuple(map(_core, slots(action))) == (label.subject, label.object),
        **{gate: action is not None and getattr(action, gate) == getattr(label, gate) for gate in _GATES},
        "connector": label.connector in kinds if label.connector else not kinds,
        "scope": any(label.scope in scope for scope in scopes) if label.scope else not scopes,
        "depth": max(map(_depth, roots), default=0) == label.depth,
    }


def _core(term: Term | None) -> str | None:
    return term.core if isinstance(term, Concept) else None


def _depth(term: Term | None) -> int:
    return 1 + max(map(_depth, slots(term))) if isinstance(term, Action | Logic) else 0


def _readable(questions: Iterable[str], parser: Parser) -> Iterator[Question]:
    for text in questions:
        try:
            yield read_question(text, parser)
        except InputError:
            continue


def _probe(hit: Hit) -> list[tuple[Place, Action]]:
    """The passage's first plain statement that has a subject and an object, if it has one."""
    return [
        (Place(hit.position, number), action)
        for number, sentence in enumerate(hit.passage.reading.sentences)
        for action in asserted(sentence.propositions)
        if isinstance(action, Action) and is_plain(action)
        if all(isinstance(party, Concept) and any(words_in(party)) for party in slots(action))
    ][:1]


def _pattern(action: Action) -> Question:
    bare = replace(action, complements=(), modifiers=())
    return Question(svo.canonical(bare), [bare])


def _hubs(snapshot: Snapshot) -> Keys:
    tables = [segment.tables[EDGES.name] for segment, _ in snapshot.parts]
    nodes = np.unique(np.concatenate([np.empty(0, np.uint64), *(table.keys for table in tables)]))
    return nodes[best(snapshot.count(EDGES, nodes).astype(np.float64), nodes, _HUBS)]


def _percent(shares: Iterable[float]) -> float | None:
    values = list(shares)
    return round(100 * float(np.mean(values)), 1) if values else None
