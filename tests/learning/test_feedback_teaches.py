import pytest

from hbrain import HBrainError, Memory

QUESTION = "How do I book vacation?"


def teach(memory, question=QUESTION, **verdicts):
    memory.feedback(memory.search(question).id, **verdicts)
    return memory.consolidate().revision


def test_feedback_moves_a_ranking_and_a_rollback_restores_it(office, ranked):
    fresh = ranked(office, QUESTION)
    worst, best = fresh[-2][0], fresh[0][0]
    office.feedback(office.search(QUESTION).id, useful=[worst], useless=[best])
    assert (ranked(office, QUESTION), office.learned().waiting) == (fresh, 1)
    revision = office.consolidate().revision
    taught = ranked(office, QUESTION)
    assert (taught[0][0], taught[-1][0]) == (worst, best)
    assert ranked(office, "When does the garage open?")[0][0] == "parking#0"
    assert office.revision(revision).questions[0].useful == [worst]

    office.rollback(revision)
    assert office.consolidate().revision is None
    assert ranked(office, QUESTION) == fresh
    office.rollback(revision, undo=True)
    assert ranked(office, QUESTION) == taught


def test_confirmed_wording_helps_another_question(office, ranked):
    assert ranked(office, "zorp deadline")[0][0] != "kiln#0"
    teach(office, "where does my zorp form go", useful=["kiln#0"])
    teach(office, "who signs a zorp", useful=["kiln#0"])
    assert ranked(office, "zorp deadline")[0][0] == "kiln#0"


def test_a_later_word_overrules_an_earlier(office, ranked):
    teach(office, useful=["parking"])
    teach(office, useless=["parking"])
    assert ranked(office, QUESTION)[-1][0] == "parking#0"


def test_passages_that_answer_together_recall_each_other(office):
    for n in range(12):
        office.feedback(office.search(f"case {n}").id, useful=["parking", "报销"])
    office.consolidate()
    second = office.search("The garage opens at seven and holds forty cars.", learn=False).evidence[1]
    assert (second.document, second.path) == ("报销", "question -> parking -> (used together) -> 报销")


def test_a_document_that_was_not_returned_stands_for_its_closest_passage(office):
    found = office.search("garage cars and celadon", k=1)
    assert office.feedback(found.id, useful=["kiln", "1"]).useful == ["kiln#1", "parking#0"]


def test_bad_feedback_is_refused_whole(office):
    id = office.search(QUESTION).id
    for verdicts, reason in (
        ({}, "at least one"),
        ({"useful": ["leave", "kiln#9"]}, "kiln#9"),
        ({"useful": [3]}, "as text"),
        ({"useful": ["leave"], "useless": ["leave#0"]}, "both"),
    ):
        with pytest.raises(HBrainError, match=reason):
            office.feedback(id, **verdicts)
    with pytest.raises(HBrainError, match="no search"):
        office.feedback(office.search(QUESTION, learn=False).id, useful=["leave"])
    assert office.learned().waiting == 0


def test_learning_outlasts_an_edit_elsewhere_and_not_one_of_its_passage(office, ranked):
    teach(office, useful=["kiln#1"])
    office.add_texts([{"id": "kiln", "text": "## Clay\n\nClay is wet.\n\n" + office.text("kiln")}])
    assert ranked(office, QUESTION)[0][0] == "kiln#2"
    office.add_texts([{"id": "kiln", "text": office.text("kiln").replace("slow", "quick")}])
    assert ranked(office, QUESTION)[0][0] != "kiln#2"


def test_learning_outlasts_reindex_and_travels_with_export(office, ranked, tmp_path):
    teach(office, useful=["parking", "kiln#0"])
    taught = ranked(office, QUESTION)
    office.reindex()
    office.export(tmp_path / "all.zip")
    with Memory(tmp_path / "store", "copy") as copy:
        assert copy.learned().searches == 0
        copy.restore(tmp_path / "all.zip")
        assert ranked(copy, QUESTION) == ranked(office, QUESTION) == taught
        copy.forget("parking")
        assert (copy.learned().confirmed, office.learned().confirmed) == (0, 1)
