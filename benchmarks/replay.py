"""Replay a model's recorded triples through the LLM reader: `python benchmarks/replay.py FOLDER`.

FOLDER has the BEIR layout (corpus.jsonl, queries.jsonl, qrels/test.tsv) and one triples*.jsonl, whose lines are
{"id": ..., "entities": [name, ...], "triples": [[subject, verb, object], ...]}. The corpus is read locally and
searched, then read again through a loopback server that answers from that file, and searched again.

The requests, the checks and the store are real. The file has no types, quotes, summaries or scores, so the server gives
a name as its own quote, one type to all names and one to all links, and 0.9 to all. Other steps find nothing.
"""

import argparse
import csv
import json
import re
import sys
import tempfile
from bisect import bisect
from collections import Counter, defaultdict
from itertools import accumulate
from pathlib import Path
from statistics import mean
from typing import Any

from hbrain import Memory
from hbrain.reading.llm.parts import bare
from hbrain.settings import Settings
from hbrain.settings.llm import LlmSettings

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from llm import inspection, scripted

MOST_CHARACTERS_A_PASSAGE = 4000
VALUE = re.compile(r"(?:\w+ )?\d.*")

Row = dict[str, Any]


def rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def questions_in(folder: Path) -> dict[str, set[str]]:
    """Each question, with the ids of the passages that answer it."""
    gold = defaultdict(set)
    with (folder / "qrels" / "test.tsv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            if float(row["score"]) > 0:
                gold[row["query-id"]].add(row["corpus-id"])
    return {row["text"]: gold[row["_id"]] for row in rows(folder / "queries.jsonl") if row["_id"] in gold}


class Recording:
    """Says of a text what the model once said of the passage that it comes from."""

    def __init__(self, corpus: list[Row], recorded: list[Row]) -> None:
        said = {row["id"]: row for row in recorded}
        texts = [bare(f"{passage['title']} {passage['text']}") for passage in corpus]
        self._said = [said.get(passage["id"]) for passage in corpus]
        self._all, self._ends = "".join(texts), list(accumulate(map(len, texts)))
        self.unknown: set[str] = set()

    def reply(self, shown: str) -> Row:
        text = shown.partition("\n<refused>")[0]
        # A long passage comes in parts, and only the first follows its title.
        places = (self._all.find(bare(words)) for words in (text, text.rpartition("\n")[2]))
        if not (said := next((self._said[bisect(self._ends, at)] for at in places if at >= 0), None)):
            self.unknown.add(text)
            return {"entities": [], "relations": []}
        triples = [list(map(str, triple)) for triple in said["triples"] if len(triple) == 3]
        names = dict.fromkeys([*map(str, said["entities"]), *(end for triple in triples for end in triple[::2])])
        sentences = re.split(r"(?<=[.!?。])\s+|\n", text)
        return {
            "entities": [scripted.entity(name, "Metric" if VALUE.match(name) else "Concept") for name in names],
            "relations": [relation(*triple, sentences) for triple in triples],
        }


def relation(subject: str, verb: str, object: str, sentences: list[str]) -> Row:
    words = [bare(word) for word in f"{subject} {verb} {object} {object}".split()]
    closest = max(sentences, key=lambda sentence: sum(map(bare(sentence).__contains__, words)))
    return scripted.relation(
        subject, "attribute" if VALUE.match(object) else "belongs_to", object, closest, wording=verb
    )


def recall_at_5(memory: Memory, questions: dict[str, set[str]]) -> list[float]:
    def best(question: str) -> list[str]:
        return list(dict.fromkeys(found.document for found in memory.search(question, learn=False).evidence))[:5]

    return [len(gold.intersection(best(question))) / len(gold) for question, gold in questions.items()]


def held(memory: Memory) -> Counter[str]:
    counts: Counter[str] = Counter()
    for passage in inspection.all_passages(memory):
        read = passage.reading
        counts.update(entities=len(read.entities), relations=len(read.relations), rejections=len(read.rejections))
    return counts


def replay(corpus: list[Row], recorded: list[Row], questions: dict[str, set[str]], store: Path) -> bool:
    """Whether recall held and the prompts kept to their limit."""
    with Memory(store, settings=Settings(llm=LlmSettings())) as memory:
        memory.add_texts(corpus)
        before, local = recall_at_5(memory, questions), held(memory)

    server, recording = scripted.Server(), Recording(corpus, recorded)
    server.on("feynman", lambda call: scripted.for_each_text(call, recording.reply))
    with Memory(store, settings=Settings(llm=LlmSettings(base_url=server.url, model="replay"))) as memory:
        memory.reindex()
        after, deeper, fallen_back = recall_at_5(memory, questions), held(memory), memory.status().outdated
    server.stop()

    characters = sum(len(call.instructions + call.data) for call in server.calls) / len(corpus)
    schemas = sum(len(json.dumps(call.body["response_format"])) for call in server.calls) / len(corpus)
    steps = ", ".join(f"{count} {step}" for step, count in Counter(call.step for call in server.calls).items())
    print(f"{len(corpus):,} passages: {len(recording.unknown)} not in the recording, {fallen_back} fell back to local")
    print(f"prompt characters a passage: {characters:,.0f}, and {schemas:,.0f} of JSON schema")
    print(f"requests: {len(server.calls):,} ({steps})")
    for kind in ("entities", "relations", "rejections"):
        print(f"{kind}: {local[kind]:,} -> {deeper[kind]:,} ({deeper[kind] - local[kind]:+,})")
    changes = [new - old for old, new in zip(before, after, strict=True)]
    print(
        f"recall@5 of {len(questions)} questions: {100 * mean(before):.1f} without, {100 * mean(after):.1f} with "
        f"({sum(change > 0 for change in changes)} better, {sum(change < 0 for change in changes)} worse)"
    )
    return round(sum(changes), 9) >= 0 and characters <= MOST_CHARACTERS_A_PASSAGE


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("folder", type=Path)
    arguments.add_argument("--sample", type=int, metavar="N", help="only the first N questions and their passages")
    given = arguments.parse_args()
    if not (recording := min(given.folder.glob("triples*.jsonl"), default=None)):
        arguments.error(f"{given.folder} has no triples*.jsonl")
    questions = dict(list(questions_in(given.folder).items())[: given.sample])
    wanted = set().union(*questions.values())
    corpus = [
        {"id": row["_id"], "title": row.get("title", ""), "text": row["text"]}
        for row in rows(given.folder / "corpus.jsonl")
        if not given.sample or row["_id"] in wanted
    ]
    with tempfile.TemporaryDirectory() as store:
        if not replay(corpus, rows(recording), questions, Path(store)):
            sys.exit(f"Recall fell, or the prompts took over {MOST_CHARACTERS_A_PASSAGE:,} characters a passage")


if __name__ == "__main__":
    main()
