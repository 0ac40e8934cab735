"""Fit the ranking to questions with known answers. Each part is tried on questions held back, and kept if it helps."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

import msgspec
import numpy as np
from numpy.typing import NDArray

from hbrain.domain.learning_results import Trial, TuneResult
from hbrain.domain.stored import ORDINAL_BITS
from hbrain.errors import InputError
from hbrain.evaluation.beir import Question
from hbrain.evaluation.fitting import ENTRY_GROUPS, STEP_GROUPS, fitted, lessons, link_columns, merits
from hbrain.evaluation.metrics import ndcg, recall
from hbrain.learning.adapters import Choice, Part, Tuned, Tuning, Views, trained
from hbrain.learning.places import Places
from hbrain.learning.precedents import precedents_of
from hbrain.memory import Memory
from hbrain.recall.candidates import Candidates, weighed
from hbrain.recall.chains import spread
from hbrain.recall.entry import Entry
from hbrain.recall.guide import Centred, Guide
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.index.table import Positions, key_of
from hbrain.settings.ranking import Ranking
from hbrain.store import learned, usage
from hbrain.store.space import Transaction

FEWEST, _MOST = 40, 2000
_HELD_BACK = 0.3
_FIRMNESS = (100, 10, 1)
_STANDARD_ERRORS = 1.645
"""A part must gain this many, so that luck alone gets one adopted once in twenty."""
_NAMES = {"roles": "role adapters", "projections": "attribute and force projections", "edges": "edge scorer"}


class Example(NamedTuple):
    question: str
    answers: list[Positions]
    """For each thing that should be found, the passages of which any will do."""
    documents: set[str]


def tune(memory: Memory, questions: Sequence[Question] | None = None, *, adopt: bool = True) -> TuneResult:
    """Tune on labelled questions about the space's documents, or else on the feedback that it has collected."""
    with memory._engine.index.reading() as (tx, index):
        found = _from_feedback(tx, index) if questions is None else _from_labels(tx, index, questions)
        examples = sorted({one.question: one for one in found if one.answers}.values(), key=_shuffled)[:_MOST]
    if len(examples) < FEWEST:
        kind = "useful feedback" if questions is None else "a relevant document in this space"
        raise InputError(f"Tuning needs {FEWEST} different questions with {kind}, and there are {len(examples)}")
    cut = round(_HELD_BACK * len(examples))
    tuner = _Tuner(memory, index, examples[cut:], examples[:cut])
    tuner.try_weights()
    for part in get_args(Part):
        tuner.try_map(part)
    keep = adopt and any(trial.adopted for trial in tuner.trials)
    number = _store(memory, tuner, examples) if keep else None
    return TuneResult(fitted_on=len(examples) - cut, held_back=cut, trials=tuner.trials, revision=number)


class _Tuner:
    """It ranks without the feedback in force, which would give away the answers of the held-back questions."""

    def __init__(self, memory: Memory, index: Snapshot, taught: list[Example], held_back: list[Example]) -> None:
        self._engine, self._prior, self._index = memory._engine, memory.settings.ranking, index
        self._taught, self._held_back, self._vectors = taught, held_back, Centred(index)
        self._asked = {one.question: self._engine.searcher.vector(one.question) for one in (*taught, *held_back)}
        self._views = {
            question: Views(question, vector, self._engine.parser, self._engine.embedder)
            for question, vector in self._asked.items()
        }
        self._lessons = [(one, lesson) for one in taught for lesson in lessons(*self._gold(one), self._prior)]
        self.tuning = Tuning(self._engine.embedder.name)
        self._best = self._scores(self.tuning)
        self.trials = [_trial("untuned", self._best, adopted=False)]

    def try_weights(self) -> None:
        for firmness in _FIRMNESS:
            ranking = fitted([lesson for _, lesson in self._lessons], self._prior, firmness)
            weights = ranking.model_dump(include={*ENTRY_GROUPS, *STEP_GROUPS})
            self._try(f"weights, firmness {firmness}", msgspec.structs.replace(self.tuning, weights=weights))

    def try_map(self, part: Part) -> None:
        ranking = self._tuned(self.tuning).ranking
        choices = list(self._link_choices(ranking) if part == "edges" else self._entry_choices(part, ranking))
        if len(choices) < FEWEST / 2:
            self.trials.append(_trial(_NAMES[part], self._best, adopted=False, remark="too little to learn from"))
        else:
            maps = self.tuning.maps | {part: trained(choices)}
            self._try(_NAMES[part], msgspec.structs.replace(self.tuning, maps=maps))

    def _try(self, name: str, tuning: Tuning) -> None:
        scores = self._scores(tuning)
        recalls, gains = (scores - self._best).T
        helps = bool(gains.mean() > _STANDARD_ERRORS * gains.std(ddof=1) / len(gains) ** 0.5 and recalls.mean() >= 0)
        remark = "" if helps else "within chance" if gains.mean() > 0 and recalls.mean() >= 0 else "no gain"
        self.trials.append(_trial(name, scores, adopted=helps, remark=remark))
        if helps:
            self.tuning, self._best = tuning, scores

    def _scores(self, tuning: Tuning) -> NDArray[np.float64]:
        """Recall@5 and nDCG@10 of each held-back question."""
        tuned, rows = self._tuned(tuning), []
        for example in self._held_back:
            ranking, directions = tuned.applied(self._views[example.question])
            guide = Guide(ranking, toward=(self._vectors, np.sum(directions, 0)) if directions else None)
            names = {passage: f"answer {n}" for n, own in enumerate(example.answers) for passage in own.tolist()}
            top = [one.route[-1].passage for one in spread(self._entry(example), guide, 10)]
            ranked, gains = list(dict.fromkeys(names.get(p, str(p)) for p in top)), dict.fromkeys(names.values(), 1.0)
            rows.append((recall(ranked, gains, 5), ndcg(ranked, gains, 10)))
        return np.array(rows)

    def _entry_choices(self, part: Part, ranking: Ranking) -> Iterator[Choice]:
        for example in self._taught:
            entry, gold = self._gold(example)
            entered = Candidates(entry, np.sort(entry.strongest(ranking.entries)))
            if (right := np.isin(entered.passages, gold)).any():
                merit = weighed(entered.own, ranking.entry).astype(np.float32)
                yield Choice(self._views[example.question].of(part), self._vectors.at(entered.passages), merit, right)

    def _link_choices(self, ranking: Ranking) -> Iterator[Choice]:
        for example, lesson in self._lessons:
            if lesson.groups == STEP_GROUPS and (keys := link_columns(lesson, ranking)).any():
                yield Choice(self._views[example.question].of("edges"), keys, merits(lesson, ranking), lesson.right)

    def _tuned(self, tuning: Tuning) -> Tuned:
        return Tuned(tuning, self._prior, tuning.embedder)

    def _entry(self, example: Example) -> Entry:
        return Entry(self._index, example.question, lambda: self._asked[example.question])

    def _gold(self, example: Example) -> tuple[Entry, Positions]:
        entry = self._entry(example)
        return entry, np.array([own[np.argmax(entry.lexical[own] + entry.cosine[own])] for own in example.answers])


def _from_labels(tx: Transaction, index: Snapshot, questions: Sequence[Question]) -> Iterator[Example]:
    serials = usage.held(tx, (id for question in questions for id in question.gains))
    document = np.where(index.alive, index.address >> np.uint64(ORDINAL_BITS), 0)
    for question in (question for question in questions if question.text.strip()):
        ids = sorted(serials.keys() & question.gains)
        yield Example(question.text, [np.flatnonzero(document == serials[id]) for id in ids], set(ids))


def _from_feedback(tx: Transaction, index: Snapshot) -> Iterator[Example]:
    feedback = usage.judged(tx, waiting=True, in_force=True)
    positions = Places().positions(tx, index, {ref for one in feedback for ref in one.verdicts})
    document = {position: ref.document for ref, position in positions.items()}
    for case in precedents_of(feedback, positions):
        yield Example(case.search.question, [np.array([p]) for p in case.useful], {document[p] for p in case.useful})


def _store(memory: Memory, tuner: _Tuner, examples: list[Example]) -> int:
    ids = {id for example in examples for id in example.documents}
    first, last = tuner.trials[0], [trial for trial in tuner.trials if trial.adopted][-1]
    counts = {"questions": len(examples), "ndcg_before": first.ndcg_at_10, "ndcg_after": last.ndcg_at_10}
    with memory._space.writing() as tx:
        if len(usage.held(tx, ids)) < len(ids):
            raise InputError("A document was forgotten while tuning ran, so nothing was kept. Run it again")
        now = memory._engine.learner.clock()
        revision = learned.add_revision(tx, "tune", now, counts, msgspec.msgpack.encode(tuner.tuning))
        learned.add_tuning_sources(tx, revision, ids)
    return revision.number


def _trial(name: str, scores: NDArray[np.float64], *, adopted: bool, remark: str = "") -> Trial:
    recall_at_5, ndcg_at_10 = (100 * scores.mean(0)).round(1).tolist()
    return Trial(name=name, recall_at_5=recall_at_5, ndcg_at_10=ndcg_at_10, adopted=adopted, remark=remark)


def _shuffled(example: Example) -> int:
    return key_of(example.question)
