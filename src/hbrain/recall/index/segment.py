"""A segment: the arrays of a set of documents. It never changes once it is built."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hbrain.domain.stored import ORDINAL_BITS, StoredPassage
from hbrain.language.script import language_of
from hbrain.providers.embedder import Vectors, quantise
from hbrain.recall.index.claim_rows import CLAIM_TABLES, add_claim_rows
from hbrain.recall.index.digest_rows import DIGEST_TABLES, add_digest_rows
from hbrain.recall.index.knowledge_rows import KNOWLEDGE_TABLES, add_knowledge_rows
from hbrain.recall.index.layout import PASSAGE, RowSink
from hbrain.recall.index.proposition_rows import COMPOSITIONS, PROPOSITION_TABLES, EmbedWords, PropositionRows
from hbrain.recall.index.rule_rows import RULE_TABLES, add_rule_rows
from hbrain.recall.index.table import Rows, Table, joined, key_of
from hbrain.recall.index.text_rows import TEXT_TABLES, add_text_rows
from hbrain.recall.index.vectors import VectorSet, unit
from hbrain.recall.propositions.vocabulary import Vocabulary

LAYOUTS = [*TEXT_TABLES, *PROPOSITION_TABLES, *KNOWLEDGE_TABLES, *RULE_TABLES, *DIGEST_TABLES, *CLAIM_TABLES]
_READING_ROWS = (add_knowledge_rows, add_rule_rows, add_digest_rows, add_claim_rows)

_HEADING_WEIGHT = 0.3


@dataclass(frozen=True)
class Segment:
    passages: Rows
    vectors: VectorSet
    sentence_vectors: VectorSet
    """Of every passage in turn."""
    tables: dict[str, Table]
    vocabulary: Vocabulary

    def __len__(self) -> int:
        return len(self.passages)

    @property
    def documents(self) -> NDArray[np.uint64]:
        """The serial number of each passage's document."""
        return np.asarray(self.passages["address"] >> np.uint64(ORDINAL_BITS))

    @classmethod
    def of(cls, passages: Sequence[StoredPassage], stored: Vectors, embed: EmbedWords = lambda _: {}) -> "Segment":
        """From passages and the store's vectors: for each passage, its heading's and then its sentences'."""
        sink, rows, blended, start = RowSink(), [], [], 0
        is_sentence, propositions = np.ones(len(stored), bool), PropositionRows(sink)
        for sink.passage, passage in enumerate(passages):
            count = len(passage.layout.sentences)
            order = key_of(passage.document) >> ORDINAL_BITS << ORDINAL_BITS | passage.ordinal
            chinese = language_of(passage.text) == "zh"
            rows.append((passage.address, order, add_text_rows(sink, passage), count, chinese))
            propositions.add(passage)
            for add_rows in _READING_ROWS:
                add_rows(sink, passage)
            blended.append(_blend(passage, stored[start : start + 1 + count]))
            is_sentence[start] = False
            start += 1 + count
        vectors = VectorSet.of(quantise(np.array(blended)))
        vocabulary = Vocabulary.of(propositions.finish(embed), stored.shape[1])
        return cls(
            np.array(rows, PASSAGE), vectors, VectorSet.of(stored[is_sentence]), sink.tables(LAYOUTS), vocabulary
        )

    @classmethod
    def merged(cls, parts: Sequence[tuple["Segment", NDArray[np.bool_]]]) -> "Segment":
        """One segment from several, each given with the passages to keep."""
        counts = np.cumsum([0, *(kept.sum() for _, kept in parts)])
        numbers = [
            np.where(kept, kept.cumsum() - 1 + first, -1) for (_, kept), first in zip(parts, counts, strict=False)
        ]
        tables = {name: Table.merged([s.tables[name] for s, _ in parts], numbers) for name in parts[0][0].tables}
        return cls(
            joined([segment.passages[kept] for segment, kept in parts]),
            VectorSet.merged([(segment.vectors, kept) for segment, kept in parts]),
            VectorSet.merged([(s.sentence_vectors, kept.repeat(s.passages["sentences"])) for s, kept in parts]),
            tables,
            Vocabulary.merged([segment.vocabulary for segment, _ in parts], tables[COMPOSITIONS.name].keys),
        )


def _blend(passage: StoredPassage, stored: Vectors) -> NDArray[np.float64]:
    """A passage's vector is the sum of its sentences', so that no part of a long one goes unembedded."""
    heading, *sentences = unit(stored)
    body = unit(
        sum(v * (end - start) ** 0.5 for v, (start, end) in zip(sentences, passage.layout.sentences, strict=True))
    )
    return body + _HEADING_WEIGHT * heading if passage.heading else body
