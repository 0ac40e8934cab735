"""The gates of the default search. A hit moves only where one of its sentences aligns with the question."""

from collections.abc import Iterator

from hbrain.domain.assertions import claims
from hbrain.domain.propositions import Logic
from hbrain.errors import InputError
from hbrain.language.parser import Parser
from hbrain.language.script import fold, width
from hbrain.providers.embedder import Embedder
from hbrain.recall.hits import Gated, Hit, Said, step_to
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.propositions.matching import ALIGNED, Match, Matcher
from hbrain.recall.propositions.parties import is_open
from hbrain.recall.propositions.passages import Passages
from hbrain.recall.propositions.question import Question, read_question
from hbrain.recall.propositions.thesaurus import Thesaurus
from hbrain.recall.propositions.tracing import Link, Tracer, leads_on
from hbrain.recall.propositions.words import bare_words
from hbrain.settings import Settings
from hbrain.store.space import Transaction

_SHORT, _LONG = 45, 200
"""Widths of a question. A short one is parsed ahead, and a long one never: no single sentence aligns with it."""
_BRIEF = 120, 180
"""A passage under the first width says one thing, and one over the second says several."""
_SURE = 0.85
_NEAR_TIE = 0.05
_FEWEST_CANDIDATES = 6


class Gatekeeper:
    def __init__(self, embedder: Embedder, parser: Parser, settings: Settings) -> None:
        self._embedder, self._parser, self._settings = embedder, parser, settings

    def read(self, snapshot: Snapshot, question: str) -> Question | str:
        """It runs while another thread embeds the question. A longer one waits until a hit makes it worth parsing."""
        return self._parsed(question) if snapshot.living and width(question) <= _SHORT else question

    def gate(self, tx: Transaction, snapshot: Snapshot, asked: Question | str, hits: list[Hit]) -> Gated:
        candidates = _candidates(asked if isinstance(asked, str) else asked.text, hits)
        if not candidates or not (question := self._parsed(asked) if isinstance(asked, str) else asked).roots:
            return Gated(hits, [], [])
        thesaurus = Thesaurus(snapshot, self._embedder)
        thesaurus.learn(question.words)
        matcher = Matcher(question, thesaurus, self._settings.activation)
        matches = sorted(map(matcher.match, candidates), key=lambda match: (-match.fit, -match.penalty))
        gated = {hit.passage.address: hit for hit in _rescored(question, hits, matches)}
        sure = list(filter(_is_sure, matches))
        sure = [match for match in sure if match.fit >= sure[0].fit - _NEAR_TIE]
        sure.sort(key=lambda match: -gated[match.said.passage.address].score)
        answering = [match.said for match in sure]
        if sure:
            depth = self._settings.output.logic_chain_max_depth
            tracer = Tracer(snapshot, Passages(tx, snapshot), thesaurus, depth)
            for said, hit in self._followed(question, sure[0], gated[sure[0].said.passage.address], tracer):
                if said not in answering:
                    answering.append(said)
                gated[said.passage.address] = max(gated.get(said.passage.address, hit), hit, key=lambda one: one.score)
        suppressed = [match.said.passage.cite(match.said.sentence) for match in matches if match.opposes]
        return Gated(sorted(gated.values(), key=lambda hit: -hit.score), suppressed, answering)

    def _parsed(self, question: str) -> Question:
        try:
            return read_question(question, self._parser)
        except InputError:  # a faulty pattern can still be searched for
            return Question(question, [])

    def _followed(self, asked: Question, match: Match, hit: Hit, tracer: Tracer) -> Iterator[tuple[Said, Hit]]:
        """The causes behind the answer to a "why", and what follows from the answer to a "what if"."""
        wanted = next((root for root in asked.roots if isinstance(root, Logic)), None)
        if not (wanted and isinstance(match.stated, Logic) and leads_on(match.stated)):
            return
        if (backward := is_open(wanted.antecedent)) == is_open(wanted.consequent):
            return
        for _, *links in tracer.paths(Link(match.said, hit.position, match.stated), backward=backward)[1:]:
            score, steps = hit.score, hit.steps
            for link in links:
                score *= (weight := getattr(self._settings.edge_weight.logical, link.logic.kind))
                steps += (step_to(link.said.passage, link.logic.kind, steps[-1].energy * weight),)
            yield links[-1].said, Hit(links[-1].said.passage, links[-1].position, score, steps)


def _candidates(question: str, hits: list[Hit]) -> list[Said]:
    """The sentences worth aligning, told by their letters: the passage has the names, and the sentence enough words."""
    if width(question) > _LONG:
        return []
    beginnings = {word.stem[:-1] if len(word.stem) > 4 else word.stem: word.named for word in bare_words(question)}
    names = [beginning for beginning, named in beginnings.items() if named]
    common = [beginning for beginning, named in beginnings.items() if not named]
    shares = []
    for passage in (hit.passage for hit in hits if hit.passage.reading.sentences):
        sentences = fold("\0".join([*passage.sentences(), passage.heading]))
        if sum(name not in sentences for name in names) > len(names) / 3:
            continue
        # A longer question in a longer passage takes more than half of its common words to move anything.
        fewest = len(common) / 2 if width(question) > _SHORT and len(passage.layout.sentences) > 1 else -1
        for number, sentence in zip(range(len(passage.layout.sentences)), sentences.split("\0"), strict=False):
            held, named = (sum(beginning in sentence for beginning in own) for own in (common, names))
            if held + named and held > fewest:  # a pronoun may stand for a name, so one that is absent counts half
                shares.append(((held + (named + len(names)) / 2) / len(beginnings), Said(passage, number)))
    ranked = sorted(shares, key=lambda pair: -pair[0])[: max(_FEWEST_CANDIDATES, len(hits) // 2)]
    return [said for share, said in ranked if share >= 0.25]


def _rescored(question: Question, hits: list[Hit], matches: list[Match]) -> list[Hit]:
    """Each hit goes by its sentence that agrees best, else by the one that fits best."""
    ranked = sorted(matches, key=lambda match: not match.agrees)
    match_of = {match.said.passage.address: match for match in reversed(ranked)}
    is_statement = all(claim.standing != "asked" for claim in claims(question.roots))
    rival = max((match.fit for match in matches if match.penalty == 1), default=0)

    def factor(match: Match) -> float:
        # A long passage says much besides, and a loose fit may be about something else.
        share = 1 - _ramp(width(match.said.passage.text), *_BRIEF)
        if match.penalty == 1:
            return 1 + 0.25 * _ramp(match.fit, 0.6, _SURE) * share
        certainty = _ramp(match.fit, 0.3, ALIGNED) * share
        # To a question, a passage that differs is still the best lead unless another fits nearly as well and agrees.
        yields = rival >= min(match.fit - 0.1, 0.5) or (is_statement and "polarity" in match.conflicts)
        return float(match.penalty ** (certainty * yields / 2))

    own = [match_of.get(hit.passage.address) for hit in hits]
    scores = [hit.score * (factor(match) if match else 1) for hit, match in zip(hits, own, strict=True)]
    top = max(scores)
    for place, match in enumerate(own):
        if match and _is_sure(match) and scores[place] >= top / 2:  # above all others: by fit, then by its own score
            scores[place] = top * (1 + 2 * (match.fit - _SURE)) + _NEAR_TIE * scores[place]
    return [hit._replace(score=score) for hit, score in zip(hits, scores, strict=True)]


def _is_sure(match: Match) -> bool:
    return match.agrees and match.fit >= _SURE


def _ramp(value: float, low: float, high: float) -> float:
    return min(1, max(0, (value - low) / (high - low)))
