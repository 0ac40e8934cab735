import json
from math import log2

import pytest

from hbrain import HBrainError
from hbrain.evaluation import beir
from hbrain.evaluation.metrics import ndcg, recall


@pytest.fixture
def folder(tmp_path):
    lines = "\n".join(json.dumps({"_id": number, "text": f"Text {number}", "metadata": {}}) for number in range(20))
    (tmp_path / "corpus.jsonl").write_text(lines)
    (tmp_path / "queries.jsonl").write_text(lines)
    (tmp_path / "qrels").mkdir()
    (tmp_path / "qrels" / "train.tsv").write_text("".join(f"{number}\t1\t1\n" for number in range(20)))
    (tmp_path / "qrels" / "dev.tsv").write_bytes(
        b"\xef\xbb\xbfq\td\ts\r\n1\t2\t2\r\n1\t3\t1\r\n1\t4\t0\r\n5\t4\t0\r\n\r\n"
    )
    return tmp_path


def test_recall_is_the_share_of_relevant_documents_found():
    assert [recall(["x", "a", "y", "b"], {"a": 1, "b": 2, "c": 1}, k) for k in (1, 2, 10)] == [0, 1 / 3, 2 / 3]


def test_ndcg_weighs_grades_by_rank():
    gains = {"a": 1, "b": 2}
    assert ndcg(["b", "a"], gains, 10) == 1
    assert ndcg(["a", "x", "b"], gains, 10) == pytest.approx((1 + 2 / 2) / (2 + 1 / log2(3)))
    assert ndcg(["x", "b"], gains, 1) == ndcg([], gains, 10) == 0


def test_only_positive_grades_are_relevant_and_dev_stands_in_for_test(folder):
    labelled = beir.load(folder)
    assert (labelled.split, labelled.questions) == ("dev", [beir.Question("1", "Text 1", {"2": 2, "3": 1})])


def test_a_file_with_no_header_loses_no_line(folder):
    assert len(beir.load(folder, "train").questions) == 20


def test_a_limit_draws_the_same_sample_each_time(folder):
    sample = beir.load(folder, "train", 5).questions
    assert sample == beir.load(folder, "train", 5).questions != beir.load(folder, "train").questions[:5]
    assert len(sample) == 5


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("corpus.jsonl", None, "not a BEIR folder"),
        ("queries.jsonl", None, "queries.jsonl cannot be read"),
        ("queries.jsonl", "", "holds no records"),
        ("qrels/dev.tsv", None, "no dev.tsv, only train"),
        ("qrels/dev.tsv", "q\td\ts\n1 2 1\n", "Line 2"),
        ("qrels/dev.tsv", "99\t1\t1\n", "No question"),
        ("qrels/dev.tsv", "1\t99\t1\n", "No document"),
    ],
)
def test_a_broken_set_is_explained(folder, name, content, cause):
    if content is None:
        (folder / name).unlink()
    else:
        (folder / name).write_text(content)
    with pytest.raises(HBrainError, match=cause):
        beir.load(folder, "dev")
