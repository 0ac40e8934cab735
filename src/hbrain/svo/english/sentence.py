"""Read one sentence, clause by clause."""

from collections.abc import Sequence
from itertools import islice, product

from hbrain.domain.propositions import ASKED, Action, Concept, Logic, Proposition, Term
from hbrain.language.tree import Token, Tree
from hbrain.svo.english.actions import MOST, Filler, actions
from hbrain.svo.english.adjuncts import AdjunctReader, Adjuncts, Link, Source
from hbrain.svo.english.arcs import SUBJECTS, child, child_word, is_clause, is_infinitive
from hbrain.svo.english.clause import Clause, unwrap
from hbrain.svo.english.coordination import corrects, describing, inheriting, take_coordinates
from hbrain.svo.english.links import joined, placed, sequel_of
from hbrain.svo.english.nouns import UNKNOWN, Nouns, is_close_apposition
from hbrain.svo.english.parts import Parts, parts_of
from hbrain.svo.english.predicates import Relation, relation_in
from hbrain.svo.english.questions import is_question, is_what, is_what_if, is_yes_no, undecided, untimed
from hbrain.svo.english.referents import Discourse
from hbrain.svo.english.vocabulary import WORDS


class Sentence:
    def __init__(self, tree: Tree, discourse: Discourse, previous: Sequence[Proposition]) -> None:
        self._tokens, self._discourse = tree.tokens, discourse
        self._asking = is_question(tree.tokens)
        self._yes_no = self._asking and is_yes_no(tree.tokens)
        self._nouns = Nouns(tree, discourse, asking=self._asking)
        self._previous: Sequence[Term] = previous[:1]
        """What "this" or "which" stands for, when it is the subject of a causal verb."""
        self._further: list[Term] = []
        self._seen: set[Token] = set()

    def read(self) -> tuple[Proposition, ...]:
        """The main propositions, then those of relative clauses, participles and appositions."""
        found: list[Term] = []
        roots = [token for token in self._tokens if token.head is None]
        for root in filter(is_clause, roots):
            before, main = self._previous, self._coordinated(Clause(root))
            if is_what_if(self._tokens):
                main = joined(main, "then", [UNKNOWN])
            connector = sequel_of(root, self._tokens)
            follows = connector in ("so", "therefore") and not any(isinstance(term, Logic) for term in main)
            found += joined(before, connector, main) if connector and follows else main
        for token in self._tokens:
            if token.dep == "appos":
                self._further += self._apposition(token)
            elif token not in self._seen and token.children and is_clause(token):
                self._further += self._leftover(token)
        for root in roots[:1]:
            self._discourse.note(root, self._nouns.concept)
        return tuple(dict.fromkeys(term for term in (*found, *self._further) if not isinstance(term, Concept)))

    def _leftover(self, verb: Token) -> list[Term]:
        """A clause that describes a noun, or that the parser left with no clear place."""
        noun, has_subject = verb.head, child(verb, *SUBJECTS) is not None
        if noun is None or verb.dep not in ("relcl", "acl"):
            return self._coordinated(Clause(verb)) if has_subject else []
        if is_infinitive(verb) or (has_subject and verb.dep == "acl"):  # "a plan to move", "the claim that ..."
            terms = self._coordinated(Clause(verb))
            return terms if noun.lemma in WORDS["factive_nouns"] else [Action(None, noun.lemma, term) for term in terms]
        return self._coordinated(describing(noun, verb, self._tokens))

    def _apposition(self, noun: Token) -> list[Term]:
        head = noun.head
        if head is None or {head.pos, noun.pos} != {"NOUN", "PROPN"} or is_close_apposition(noun, self._tokens):
            return []
        name, kind = (head, noun) if head.pos == "PROPN" else (noun, head)
        if kind is noun and not child(kind, "det", "poss") and not child_word(kind, "of"):
            return []  # more likely the next member of a list
        kinds = self._nouns.parties(kind) if kind is noun else [self._nouns.party(kind)]
        return [Action(self._nouns.concept(name), "be", self._nouns.whole(party)) for party in kinds[:MOST]]

    def _coordinated(self, clause: Clause) -> list[Term]:
        """A clause and those coordinated with it, inside whatever links and sources they share."""
        if clause.verb in self._seen:
            return []
        is_root = clause.verb.head is None
        unwrap(clause, self._tokens)
        self._seen.update((clause.verb, *clause.wrappers))
        others = take_coordinates(clause)
        terms, adjuncts = self._simple(clause)
        self._seen.update(adjuncts.spent)
        if is_root and self._yes_no:
            terms = [undecided(term) for term in terms]
        if adjuncts.maybe_conditional:
            self._further += joined([UNKNOWN], "then", [untimed(term) for term in terms])
        independent = [verb for verb in others if child(verb, *SUBJECTS, "expl")]
        for verb in others:
            if verb not in independent:
                terms = self._followed(terms, clause, verb)
        for link in adjuncts.links:
            terms = self._linked(terms, clause, link)
        for verb in (*independent, *adjuncts.asides):
            terms = self._followed(terms, clause, verb)
        for source in adjuncts.sources:
            terms = self._attributed(terms, source)
        return terms[: 2 * MOST]

    def _followed(self, terms: list[Term], clause: Clause, verb: Token) -> list[Term]:
        """The terms, and a clause that comes with them: beside them, or joined by "so", "but" or "causing"."""
        self._previous = terms[:1]
        other = self._coordinated(inheriting(clause, verb))
        if verb.index < clause.verb.index:
            connector = sequel_of(clause.verb, self._tokens) if verb.dep == "ccomp" else None
            return joined(other, connector, terms) if connector else [*terms, *other]
        connector = sequel_of(verb, self._tokens)
        if connector and not (connector == "yet" and corrects(clause, verb, self._tokens)):
            return joined(terms, connector, other)
        causes = [term.antecedent for term in other if isinstance(term, Logic)]
        return [*(term for term in terms if term not in causes), *other]

    def _linked(self, terms: list[Term], clause: Clause, link: Link) -> list[Term]:
        other = link.other
        others: list[Term] = [other] if isinstance(other, Concept) else self._terms(inheriting(clause, other))
        return joined(others, link.connector, terms) if link.is_antecedent else joined(terms, link.connector, others)

    def _attributed(self, terms: list[Term], source: Source) -> list[Term]:
        speakers = self._terms(Clause(source.who)) if source.who else [None]
        return [Action(speaker, source.verb, term) for speaker in speakers for term in terms]

    def _terms(self, clause: Clause) -> list[Term]:
        """A clause, or the noun phrase that stands in its place, where there is no quantifier gate."""
        if is_clause(clause.verb):
            return self._coordinated(clause)
        return [self._nouns.quantified(party) for party in self._nouns.parties(clause.verb)]

    def _simple(self, clause: Clause) -> tuple[list[Term], Adjuncts]:
        if relation := relation_in(clause, self._tokens):
            return self._related(clause, relation)
        parts = parts_of(clause, self._nouns, asking=self._asking)
        subjects = parts.subjects or self._unnamed_subject(clause, parts)
        objects = self._object_clause(clause, parts) or parts.objects
        adjuncts = self._adjuncts(clause, parts.phrases)
        adjuncts.complements[:0] = parts.complements
        verb, objects = parts.verb, objects or (parts.gap if clause.object else [])
        if verb in WORDS["happenings"] and is_what(subjects) and adjuncts.links:  # "What happens if ...?"
            return [UNKNOWN], adjuncts
        if verb == "do" and is_what(objects):
            verb = ASKED
        return [*actions(clause, verb, subjects, objects, adjuncts)], adjuncts

    def _adjuncts(self, clause: Clause, phrases: Sequence[Token] = ()) -> Adjuncts:
        reader = AdjunctReader(clause, self._nouns, self._tokens, asking=self._asking)
        return reader.read([*clause.adverbs, *clause.dependents, *phrases])

    def _unnamed_subject(self, clause: Clause, parts: Parts) -> list[Filler]:
        """A clause as the subject, or the topic for a tensed verb that has none: "Supports offline sync."."""
        if parts.subject_clause:
            return [Filler(term) for term in self._coordinated(Clause(parts.subject_clause))]
        verb = clause.verb
        is_dropped = verb.head is None and verb.tag in ("VBZ", "VBD") and not clause.passive and verb.lemma != "be"
        return [Filler(self._discourse.topic)] if is_dropped else []

    def _object_clause(self, clause: Clause, parts: Parts) -> list[Filler]:
        """What is said, believed or wanted."""
        if parts.object_clause is None:
            return []
        inner = Clause(parts.object_clause, parts.controller, clause.object, borrowed=True)
        return [Filler(term) for term in self._coordinated(inner)]

    def _related(self, clause: Clause, relation: Relation) -> tuple[list[Term], Adjuncts]:
        antecedents = self._causes(clause, relation.antecedent)
        inner = Clause(relation.consequent, relation.actor)
        inner.gates.apply(relation.effect)
        consequents, adjuncts = self._terms(inner), self._adjuncts(clause)
        consequents = [placed(term, adjuncts.complements) for term in consequents]
        polarity, modality = clause.gates.settled()
        modifiers, written = (*relation.scopes, *adjuncts.modifiers), relation.written
        terms: list[Term] = [
            Logic(antecedent, relation.connector, relation.kind, consequent, modifiers, polarity, modality, written)
            for antecedent, consequent in islice(product(antecedents, consequents), MOST)
        ]
        return terms or consequents, adjuncts

    def _causes(self, clause: Clause, cause: Token | None) -> list[Term]:
        """In "This caused ..." and "..., causing ...", the cause is the proposition before."""
        points_back = cause is None or (cause.lemma in ("this", "that", "which") and clause.verb.dep != "relcl")
        if self._previous and not self._asking and (points_back or (clause.borrowed and clause.verb.dep == "advcl")):
            return list(self._previous)
        if cause and not is_clause(cause) and self._nouns.party(cause).amount == "none":
            clause.gates.apply("not")
            return [self._nouns.concept(cause)]
        return self._terms(Clause(cause)) if cause else []
