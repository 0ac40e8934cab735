"""Whether the chosen sentences answer the question, or are only the nearest that the memory has."""

import numpy as np

from hbrain.answer.quoted.choice import Sentences
from hbrain.answer.quoted.demand import Demand, forms
from hbrain.language.script import language_of
from hbrain.language.sentences import plain
from hbrain.recall.candidates import Features
from hbrain.recall.entry import Entry


def support(entry: Entry, demand: Demand, sentences: Sentences, kept: list[int]) -> dict[str, float]:
    of = {name: column[kept] for name, column in sentences.features.items()}
    passages = list({sentences.said[place].passage.address: sentences.said[place].passage for place in kept}.values())
    headings = " ".join(f"{p.heading} {plain(p.lead)}" for p in passages)
    likely = {h.passage.address: h.passage for h in sentences.hits if h.chance > 0.2} | {p.address: p for p in passages}
    whole = forms(" ".join(f"{p.heading} {plain(p.lead)} {plain(p.text)}" for p in likely.values()))
    quoted = forms(
        " ".join([headings, *(plain(sentences.said[k].passage.sentence(sentences.said[k].sentence)) for k in kept)])
    )
    named = [demand.share(name, whole) for name in demand.names]
    return {
        "foreign": float(language_of(passages[0].text) != language_of(entry.question)),
        "name_missing": 1 - min(named, default=1),
        "names_missing": 1 - float(np.mean(named or [1])),
        "named": max(named, default=0),
        "words": demand.share(demand.words, whole),
        "rest": demand.share(demand.rest, whole),
        "rest_quoted": demand.share(demand.rest, quoted),
        "best_rest": of["rest"].max(),
        "cosine": of["cosine"].max(),
        "rest_cosine": of["rest_cosine"].max(),
        "kind_missing": float(demand.wants_value and not of["kind"].any()),
        "kind_met": float(of["kind"].any()),
        "size": np.log(len(demand.rest) or 1),
        "chance": np.exp(of["chance"][0]),
    }


def is_supported(entry: Entry, demand: Demand, sentences: Sentences, kept: list[int]) -> bool:
    return support(entry, demand, sentences, kept)["words"] > 0.4
