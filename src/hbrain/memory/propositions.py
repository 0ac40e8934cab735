"""Propositions: reading one sentence, and recalling by them."""

from hbrain.domain.fact_results import Facts, Parse
from hbrain.memory.handle import Handle
from hbrain.settings import Settings


class Propositions(Handle):
    def facts(self, question_or_pattern: str, *, learn: bool = True) -> Facts:
        """The sentences whose propositions answer a question, or fit a pattern such as `? > found > Orbix`."""
        from hbrain.recall.propositions.facts import FactFinder
        from hbrain.recall.propositions.question import read_question

        engine = self._engine
        question = read_question(question_or_pattern, engine.parser)
        with engine.index.reading() as (tx, snapshot):
            finder = FactFinder(tx, snapshot, engine.embedder, self.settings, question)
            facts = finder.facts(lambda passages: engine.learner.bonuses(tx, passages))
        if learn:
            engine.learner.hit(finder.hit)
        return facts


def parse(sentence: str, *, settings: Settings | None = None) -> Parse:
    """Read a sentence, or an expression in the notation, into propositions. It needs no store."""
    from hbrain import svo
    from hbrain.language.parser import Parser
    from hbrain.recall.propositions.question import read_question

    roots = read_question(sentence, Parser(settings or Settings.load()), named=True).roots
    return Parse(
        canonical="\n".join(map(svo.canonical, roots)), fingerprint=svo.fingerprint(roots), triples=svo.triples(roots)
    )
