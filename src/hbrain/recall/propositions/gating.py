"""The gates of the default search. A hit moves only where one of its sentences aligns with the question."""

from collections.abc import Iterator

from hbrain.domain.propositions import Logic
from hbrain.errors import InputError
from hbrain.language.parser import Parser
from hbrain.language.script import fold, width
from hbrain.providers.embedder import Embedder
from hbrain.recall.hits import Gated, Hit, Said
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.propositions.matching import Match, Matcher
from hbrain.recall.propositions.parties import is_open
from hbrain.recall.propositions.passages import Passages
from hbrain.recall.propositions.question import Question, read_question
from hbrain.recall.propositions.thesaurus import Thesaurus
from hbrain.recall.propositions.tracing import Link, Tracer, leads_on
from hbrain.recall.propositions.vocabulary import word_embedder
from hbrain.settings import Settings
from hbrain.store.space import Transaction

_WIDEST_QUESTION = 160
"""No one sentence aligns with a longer one."""
_SURE = 0.85
_NEAR_TIE = 0.05


class Gatekeeper:
    def __init__(self, embedder: Embedder, parser: Parser, settings: Settings) -> None:
        self._words, self._parser, self._settings = word_embedder(embedder), parser, settings

    def read(self, snapshot: Snapshot, question: str) -> Question:
        """Whatever `gate` needs of the question. It runs while another thread embeds the question."""
        if not snapshot.living or width(question) > _WIDEST_QUESTION:
            return Question(question, [])
        try:
            return read_question(question, self._parser)
        except InputError:  # a faulty pattern can still be searched for
            return Question(question, [])

    def gate(self, tx: Transaction, snapshot: Snapshot, asked: Question, hits: list[Hit]) -> Gated:
        candidates = _candidates(asked, hits) if asked.roots else []
        if not candidates:
            return Gated(hits, [], [])
        thesaurus = Thesaurus(snapshot, self._words)
        thesaurus.learn(asked.words)
        matcher = Matcher(asked, thesaurus, self._settings.activation)
        matches = sorted(map(matcher.match, candidates), key=lambda match: (-match.fit, -match.penalty))
        top = max(hit.score for hit in hits)
        gated = {hit.position: hit._replace(score=_gated_score(hit, matches, top)) for hit in hits}
        sure = [match for match in matches if match.agrees and match.fit >= _SURE]
        sure = [match for match in sure if match.fit >= sure[0].fit - _NEAR_TIE]
        hit_of = {hit.passage.address: hit for hit in gated.values()}
        sure.sort(key=lambda match: -hit_of[match.said.passage.address].score)
        answering = [match.said for match in sure]
        if sure:
            passages = Passages(tx, snapshot)
            passages.update((hit.position, hit.passage) for hit in hits)
            tracer = Tracer(snapshot, passages, thesaurus, self._settings.output.logic_chain_max_depth)
            for said, hit in self._followed(asked, sure[0], hit_of[sure[0].said.passage.address], tracer):
                answering += [said] * (said not in answering)
                if hit.position not in gated or gated[hit.position].score < hit.score:
                    gated[hit.position] = hit
        suppressed = [match.said.passage.cite(match.said.sentence) for match in matches if match.opposes]
        return Gated(sorted(gated.values(), key=lambda hit: -hit.score), suppressed, answering)

    def _followed(self, asked: Question, match: Match, hit: Hit, tracer: Tracer) -> Iterator[tuple[Said, Hit]]:
        """The causes behind the answer to a "why", and what follows from the answer to a "what if"."""
        wanted = next((root for root in asked.roots if isinstance(root, Logic)), None)
        if not (wanted and isinstance(match.stated, Logic) and leads_on(match.stated)):
            return
        if (backward := is_open(wanted.antecedent)) == is_open(wanted.consequent):
            return
        for _, *links in tracer.paths(Link(match.said, hit.position, match.stated), backward=backward)[1:]:
            score, path = hit.score, hit.path
            for link in links:
                score *= getattr(self._settings.edge_weight.logical, link.logic.kind)
                path += f" -> ({link.logic.kind}) -> {link.said.passage.label}"
            yield links[-1].said, Hit(links[-1].said.passage, links[-1].position, score, path)


def _candidates(asked: Question, hits: list[Hit]) -> list[Said]:
    """The sentences worth aligning: in a passage that has the question's names, and with enough of its words."""
    words = asked.words
    beginnings = [word.stem[:-1] if len(word.stem) > 4 else word.stem for word in words]
    names = [beginning for beginning, word in zip(beginnings, words, strict=True) if word.named]
    shares = []
    for passage in (hit.passage for hit in hits if hit.passage.reading.sentences):
        heading, text = fold(passage.heading), fold(passage.text)
        if sum(name not in text and name not in heading for name in names) > len(names) / 3:
            continue
        # A pronoun may stand for a name, so the names count in every sentence.
        for number, sentence in enumerate(map(fold, passage.sentences())):
            if held := sum(beginning in sentence for beginning in beginnings):
                shares.append(
                    ((held + sum(name not in sentence for name in names) / 2) / len(words), Said(passage, number))
                )
    ranked = sorted(shares, key=lambda pair: -pair[0])
    return [said for share, said in ranked[: max(8, len(hits))] if share >= 0.3]


def _gated_score(hit: Hit, matches: list[Match], top: float) -> float:
    """By the sentence that agrees best, else by the one that fits best."""
    own = [match for match in matches if match.said.passage is hit.passage]
    if not own:
        return hit.score
    match = next((match for match in own if match.agrees), own[0])
    if match.penalty < 1:
        # A passage says more than its one sentence, and a loose fit may be about something else.
        certainty = _ramp(match.fit, 0.3, 0.75) / len(hit.passage.layout.sentences)
        return float(hit.score * match.penalty ** (certainty / 2))
    lifted = top * (1 + 2 * (match.fit - _SURE)) + _NEAR_TIE * hit.score
    return lifted if match.fit >= _SURE else hit.score + (top - hit.score / 2) / 2 * _ramp(match.fit, 0.6, _SURE) * 0.5


def _ramp(value: float, low: float, high: float) -> float:
    return min(1, max(0, (value - low) / (high - low)))
