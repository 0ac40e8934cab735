"""The ways out of a passage: through a name that it holds, to the passages that define that name or hold it too."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hbrain.recall.candidates import Candidates, Features
from hbrain.recall.entry import Entry
from hbrain.recall.index.table import Keys, Positions, Rows, Scores, joined, place_in_run, run_starts
from hbrain.recall.index.text_rows import COMMON, DEFINERS, EVERY_SENTENCE, FOUND, MENTIONS, OWN, PHRASES

_HUB = 400
"""A name that more passages hold than this leads only to its definers."""
_MOST_DEFINERS, _MOST_MENTIONERS = 6, 12


class Links(NamedTuple):
    source: Positions
    target: Positions
    phrase: Rows
    """Where the source holds the name."""
    held_in: NDArray[np.uint16]
    """The target's sentences that are about the name, as bits."""
    features: Features

    def plus(self, more: "Links") -> "Links":
        return Links(
            np.concatenate([self.source, more.source]),
            np.concatenate([self.target, more.target]),
            joined([self.phrase, more.phrase]),
            np.concatenate([self.held_in, more.held_in]),
            {name: np.concatenate([column, more.features[name]]) for name, column in self.features.items()},
        )


def links_from(candidates: Candidates, sources: Positions) -> Links:
    entry, index = candidates.entry, candidates.entry.index
    phrases, of_name = _names_in(candidates, sources)
    keys, source = phrases["name"], phrases["passage"].astype(np.intp)
    crowd = index.count(MENTIONS, keys)

    # The passages of one document all bear its title, which is no reason to step from one to the next.
    in_text = np.flatnonzero(phrases["form"] != OWN)
    which, definers = index.find(DEFINERS, keys[in_text])
    defined = in_text[which]
    shares = entry.definer_shares(defined, definers)
    kept = _likeliest(entry, defined, definers, source, shares, _MOST_DEFINERS)
    defined, definers, shares = defined[kept], definers.take(kept), shares[kept]

    shared = np.flatnonzero((crowd > 1) & (crowd <= _HUB) & (phrases["form"] != COMMON))
    which, mentioners = index.find(MENTIONS, keys[shared])
    written = np.flatnonzero(mentioners["sentences"])
    which, mentioners = which[written], mentioners.take(written)
    kept = _likeliest(entry, shared[which], mentioners, source, 0, _MOST_MENTIONERS)
    mentioned, mentioners = shared[which[kept]], mentioners.take(kept)

    name = np.concatenate([defined, mentioned])
    to_definer = np.arange(len(name)) < len(defined)
    rarity = -np.log(np.maximum(crowd[name], 2) / 2)
    features = {feature: column[name] for feature, column in of_name.items()} | {
        "to_definer": to_definer,
        "to_mentioner": ~to_definer,
        "definer_share": np.concatenate([np.log(shares), np.zeros(len(mentioned))]),
        "definer_rarity": rarity * to_definer,
        "mentioner_rarity": rarity * ~to_definer,
        "passing": np.concatenate([np.zeros(len(defined), bool), mentioners["form"] < FOUND]),
    }
    target = np.concatenate([definers["passage"], mentioners["passage"]]).astype(np.intp)
    held_in = np.concatenate([np.full(len(defined), EVERY_SENTENCE, np.uint16), mentioners["sentences"]])
    return Links(source[name], target, phrases.take(name), held_in, features)


def _names_in(candidates: Candidates, sources: Positions) -> tuple[Rows, Features]:
    """Each source's names, once each, at the place that bears most on the question."""
    entry, index = candidates.entry, candidates.entry.index
    phrases = index.find(PHRASES, index.address[sources])[1]
    phrases = phrases.take(np.flatnonzero((phrases["form"] >= FOUND) | (index.count(DEFINERS, phrases["name"]) > 0)))
    row, sentence = candidates.row[phrases["passage"]], phrases["sentence"].astype(np.intp)
    form, in_text = phrases["form"], phrases["form"] != OWN
    nested = _nested(phrases) & in_text
    cosine = candidates.sentence_cosines[candidates.first_sentence[row] + sentence]
    near_terms = ((candidates.term_sentences[row] >> (sentence % 16)[:, None] & 1) @ entry.term_shares) * in_text
    cue = _among(phrases["cue"], entry.cues)
    merit = 4 * ~in_text - 2 * nested + cue + near_terms
    ranked = np.lexsort((-merit.round(9), row, phrases["name"]))
    kept = ranked[run_starts(phrases["name"][ranked] + row[ranked].astype(np.uint64))]
    fan = np.bincount(row[kept], (~nested & (form != COMMON))[kept])
    features = {
        "from_definer": ~in_text,
        "lower_case": form == COMMON,
        "unrecognised": form < FOUND,
        "nested": nested,
        "asked": _among(phrases["name"], entry.phrase_keys),
        "cue": cue,
        "far_cue": _among(phrases["far_cue"], entry.cues),
        "sentence_terms": near_terms,
        "sentence_cosine": (cosine - candidates.best_cosine[row]) * in_text,
        "relation": phrases["relation"] / 100,
        "opening": (sentence == 0) & in_text,
        "fan": np.log1p(fan[row]),
    }
    return phrases.take(kept), {name: column[kept] for name, column in features.items()}


def _nested(phrases: Rows) -> NDArray[np.bool_]:
    """Which phrases lie inside an earlier one. Those of a passage are together, in order, and longest first."""
    passage_number = np.cumsum(np.diff(phrases["passage"], prepend=-1) != 0)
    ends = (passage_number << 32) + (phrases["sentence"].astype(np.intp) << 16) + phrases["end"]
    nested = np.zeros(len(ends), bool)
    nested[1:] = ends[1:] <= np.maximum.accumulate(ends)[:-1]
    return nested


def _among(values: NDArray[np.uint16] | Keys, few: NDArray[np.uint16] | Keys) -> NDArray[np.bool_]:
    return np.asarray((values[:, None] == few).any(1))


def _likeliest(
    entry: Entry, name: Positions, rows: Rows, source: Positions, head_start: Scores | int, most: int
) -> Positions:
    """For each name, the rows of the few passages that best match the question, its own source aside."""
    passages = rows["passage"]
    merit = (head_start + entry.lexical[passages] + 0.5 * entry.cosine[passages]).round(9)
    ranked = np.lexsort((entry.index.order[passages], -merit, name))
    ranked = ranked[passages[ranked] != source[name[ranked]]]
    return np.asarray(ranked[place_in_run(name[ranked]) < most])
