import re


def test_the_id_that_a_search_prints_takes_feedback(hbrain, office):
    assert "feedback" not in hbrain("search", "garage", "--no-learn").err
    id = re.search(r"hbrain feedback (\w+)", hbrain("search", "休假", "怎么申请").err)[1]
    assert "portal#0" in hbrain("feedback", id, "--useful", "portal", "leave", "--useless", "报销").out
    assert "Revision 1" in hbrain("consolidate").out
    assert "nothing new" in hbrain("consolidate").out
    assert "休假 怎么申请" in hbrain("learned", 1).out
    assert hbrain("learned", "--json").json["confirmed"] == 1
    assert hbrain("learned", "--clear-all", "--json").json["revisions"] == []


def test_ask_prints_the_command_that_confirms_its_answer(hbrain, office):
    command = hbrain("ask", "When does the garage open?").err.split("hbrain ")[-1].split()
    assert hbrain(*command, "--json").json["useful"] == ["parking#0"]


def test_mistakes_get_one_line(hbrain, memory):
    for arguments, reason in (
        (("learned", 4), "no revision 4"),
        (("learned", "--rollback"), "Name the revision"),
        (("tune",), "useful feedback"),
    ):
        code, _, err = hbrain(*arguments)
        assert (code != 0, reason in err, err.count("\n")) == (True, True, 1)
