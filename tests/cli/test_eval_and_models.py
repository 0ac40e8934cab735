import json
from pathlib import Path

import pytest

CORPUS = {
    "kiln": "Mira fires her pots in a gas kiln.",
    "oboe": "Noor plays the oboe in an orchestra.",
    "cat": "猫在沙发上睡觉。",
    "blank": " ",
}
QUESTIONS = {"q1": "Who plays the oboe?", "q2": "Where does a cat sleep?", "unjudged": "Why?"}


def write_records(path, texts):
    path.write_text("\n".join(json.dumps({"_id": id, "title": "", "text": text}) for id, text in texts.items()))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "set" / "qrels").mkdir(parents=True)
    write_records(tmp_path / "set" / "corpus.jsonl", CORPUS)
    write_records(tmp_path / "set" / "queries.jsonl", QUESTIONS)
    (tmp_path / "set" / "qrels" / "test.tsv").write_text("query-id\tcorpus-id\tscore\nq1\toboe\t1\nq2\tcat\t1\n")
    return tmp_path / "set"


def test_eval_scores_search_beside_its_baselines_in_a_temporary_store(hbrain, folder, tmp_path):
    report = hbrain("eval", folder, "--json").json
    recall = {method: figures["recall"]["1"] for method, figures in report["retrieval"]["methods"].items()}
    assert recall == {"hbrain": 100, "BM25": 50, "vectors": 100}  # no term crosses the languages
    assert (report["documents"], report["left_out"], report["retrieval"]["questions"]) == (3, 1, 2)
    assert report["propositions"]["reading"].keys() == {"en", "zh"}
    assert not (tmp_path / "store").exists()


def test_a_kept_store_serves_again_but_is_never_overwritten(hbrain, folder, tmp_path):
    kept = ("--store", tmp_path / "kept")
    assert hbrain("eval", folder, *kept).code == 0
    rows = [line.split() for line in hbrain("eval", folder, *kept).out.splitlines()]
    assert ["BM25", "50.0", "50.0", "50.0", "50.0", "50.0"] in rows

    write_records(folder / "corpus.jsonl", CORPUS | {"kiln": "Another set's text under the same id."})
    code, _, err = hbrain("eval", folder, *kept)
    assert code == 1
    assert "--space" in err
    assert hbrain("show", "kiln", *kept).out.startswith("Mira")


def test_a_long_document_does_not_crowd_out_the_others(hbrain, folder):
    sections = "\n\n".join(f"## Part {number}\n\nWho plays the oboe?" for number in range(14))
    write_records(folder / "corpus.jsonl", CORPUS | {"long": sections})
    methods = hbrain("eval", folder, "--json").json["retrieval"]["methods"]
    assert methods["hbrain"]["recall"]["5"] == methods["vectors"]["recall"]["5"] == 100


def test_models_lists_folders_that_exist(hbrain):
    folders = hbrain("models", "--json").json
    assert {"embedder", "parser_en", "parser_zh"} <= folders.keys()
    assert all(any(Path(folder).iterdir()) for folder in folders.values())
