"""Understand first, then remember: a summary of a document, and nodes from that summary alone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from hbrain.domain.digest import NOTE_PREFIX, PassageDigest, Point
from hbrain.domain.reading import Reading
from hbrain.domain.source import Span
from hbrain.domain.stored import StoredPassage
from hbrain.reading.digest.names import named_in
from hbrain.reading.digest.sentences import Sentence, sentences_of
from hbrain.reading.digest.statements import BOXED, Found, statements
from hbrain.reading.digest.summary import summary


def with_digest(passages: Sequence[StoredPassage], readings: list[Reading]) -> list[Reading]:
    """The readings of one document's passages, each with its share of an extractive summary."""
    if not passages:
        return readings
    read = [replace(passage, reading=reading) for passage, reading in zip(passages, readings, strict=True)]
    sentences = list(sentences_of(read))
    found = list(_thoughts(sentences)) if read[0].document.startswith(NOTE_PREFIX) else statements(sentences)
    return digested(read, sentences, found)


def digested(passages: Sequence[StoredPassage], sentences: Sequence[Sentence], found: Sequence[Found]) -> list[Reading]:
    """The passages' readings, with a summary made from these points, whichever reader proposed them."""
    points = summary(passages, sentences, found)
    names = named_in(passages, points)
    shares: dict[int, list[Point]] = defaultdict(list)
    for place, (sentence, point) in enumerate(points):
        shares[sentence.passage.address].append(replace(point, names=tuple(names[place])))
    return [
        replace(passage.reading, digest=PassageDigest(tuple(own)) if (own := shares[passage.address]) else None)
        for passage in passages
    ]


def _thoughts(sentences: Sequence[Sentence]) -> Iterator[Found]:
    """In the user's own note, whatever is neither a task nor a question is an insight."""
    others = [pair for pair in statements(sentences, personal=True) if pair[1].kind != "Insight"]
    yield from others
    taken = {sentence for sentence, _ in others}
    runs: list[list[Sentence]] = []
    for sentence in (sentence for sentence in sentences if sentence not in taken):
        if runs and runs[-1][-1].following is sentence:
            runs[-1].append(sentence)
        else:
            runs.append([sentence])
    yield from ((run[0], run[0].point("Insight", BOXED, Span(run[0].span.start, run[-1].span.end))) for run in runs)
