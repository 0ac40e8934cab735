from datetime import date

import pytest
from digests.conftest import JANUARY

from hbrain import HBrainError
from hbrain.curation.digests import edits
from hbrain.documents.dates import date_in, last_day


def test_a_note_comes_first_is_found_and_can_be_forgotten(notes, tmp_path):
    note = notes.note("Discounts train buyers to wait. ZEBRA77 proved it.", about="january")
    first = notes.digest("january").insights[0]
    assert (first.key, first.by, first.date) == (note.nodes[0].key, "user", date.today().isoformat())
    assert notes.digest().insights[0].key == first.key
    assert notes.search("discounts").evidence[0].document == note.id
    notes.forget(note.id)
    assert notes.digest("january").insights[0].by == "author"
    assert not any(b"zebra77" in path.read_bytes().lower() for path in tmp_path.rglob("*") if path.is_file())


def test_marks_outlast_an_edit_can_be_undone_and_go_with_the_document(notes, tmp_path):
    before = notes.digest("january")
    assert notes.done(before.actions[0].key[:12]).done
    notes.correct(before.insights[0].key, text="Annual wins, says QUAGGA9.")
    notes.correct(before.questions[0].key, hidden=True)
    notes.add_texts([{"id": "january", "text": JANUARY.replace("We lost", "Ines joined us. We lost")}])
    after = notes.digest("january")
    assert [(node.key, node.done) for node in after.actions] == [
        (before.actions[1].key, False),
        (before.actions[0].key, True),
    ]
    assert (after.insights[0].text, after.insights[0].by, after.questions) == ("Annual wins, says QUAGGA9.", "user", [])
    assert "QUAGGA9" in after.summary
    assert "free tier" not in after.summary
    assert "Priya" not in notes.ask("What is still open?").text
    assert notes.correct(before.key, text="All about prices.").summary == "All about prices."
    assert notes.correct(before.key, undo=True).summary == after.summary
    assert notes.correct(before.questions[0].key, undo=True).questions
    assert not notes.done(before.actions[0].key, undo=True).done
    assert notes.correct(before.actions[0].key, type="question").totals["questions"] == 2
    notes.forget("january")
    assert not any(b"quagga9" in path.read_bytes().lower() for path in tmp_path.rglob("*") if path.is_file())


def test_an_action_that_was_done_and_then_ticked_can_be_opened_again(memory):
    memory.add_texts([{"id": "list", "text": "Jobs:\n\n- [ ] Export the trial figures"}])
    key = memory.digest("list").actions[0].key
    memory.done(key)
    memory.add_texts([{"id": "list", "text": "Jobs:\n\n- [x] Export the trial figures"}])
    memory.done(key, undo=True)
    assert [(node.key, node.done) for node in memory.digest("list").actions] == [(key, False)]


def test_a_correction_that_forget_overtakes_is_not_kept(notes, monkeypatch, tmp_path):
    key, corrected = notes.digest("january").insights[0].key, edits.corrected
    with notes._board() as board:
        late = corrected(board, key, {"text": "QUAGGA9"})
    notes.forget("january")
    monkeypatch.setattr(edits, "corrected", lambda *_: late)
    with pytest.raises(HBrainError, match="forgotten"):
        notes.correct(key, text="QUAGGA9")
    assert not any(b"quagga9" in path.read_bytes().lower() for path in tmp_path.rglob("*") if path.is_file())


def test_a_change_of_mind_is_suggested_recorded_and_undone(notes):
    old, new = (notes.digest(id).insights[0].key for id in ("january", "march"))
    assert [(s.old.id, s.new.id) for s in notes.history().suggestions] == [(old, new)]
    notes.supersede(old, new)
    newest = notes.note("Billing period hardly matters.", date="2024-09-01")
    notes.supersede(new, newest.id)
    assert [version.id for version in notes.history(new).versions] == [old, new, newest.nodes[0].key]
    for day, standing in {"2024-02-01": old, "2024-08": new, None: newest.nodes[0].key}.items():
        assert [node.key for node in notes.digest(topic="billing", as_of=day).insights] == [standing]
    with pytest.raises(HBrainError, match="circle"):
        notes.supersede(newest.id, old)
    notes.supersede(old, new, undo=True)
    assert notes.digest("january").insights[0].key == old


def test_as_of_shows_the_version_that_stood(memory):
    policy = "Staff book their travel through the office. Receipts are kept for a year. The hotel limit is {} euros."
    versions = [
        {"id": f"v{year}", "text": policy.format(year - 1900), "date": f"{year}-01-01"} for year in (2022, 2024)
    ]
    memory.add_texts([*versions, {"id": "undated", "text": "The hotel is near the station."}])

    def found(day):
        return {evidence.document for evidence in memory.search("hotel limit", as_of=day).evidence}

    assert [(s.old.id, s.new.id) for s in memory.history("v2022").suggestions] == [("v2022", "v2024")]
    assert found("today") == {"v2022", "v2024", "undated"}
    memory.supersede("v2022", "v2024")
    assert (found("2021"), found(date(2023, 5, 1))) == ({"undated"}, {"v2022", "undated"})
    assert (found("today"), found(None)) == ({"v2024", "undated"}, {"v2022", "v2024", "undated"})
    assert (memory.digest("v2022").superseded_by, memory.digest().totals["documents"]) == ("v2024", 2)
    assert memory.history("v2024").suggestions == []
    memory.forget("v2024")
    assert found("today") == {"v2022", "undated"}


def test_bad_input_is_refused_in_a_line(notes):
    insight = notes.digest("january").insights[0].key
    refused = {
        "No document": lambda: notes.digest("nowhere"),
        "did not stand": lambda: notes.digest("march", as_of="2024-02-01"),
        "as_of must be a date": lambda: notes.search("billing", as_of="soon"),
        "needs some text": lambda: notes.note(" "),
        "not kept": lambda: notes.note("A thought.", date="someday"),
        "No node": lambda: notes.done("node-zz"),
        "Only an action": lambda: notes.done(insight),
        "itself": lambda: notes.supersede("march", "march"),
        "supersedes a document": lambda: notes.supersede(insight, "march"),
        "type can be": lambda: notes.correct(insight, type="Person"),
        "true or false": lambda: notes.correct(insight, hidden="no"),
        "takes text": lambda: notes.correct(insight, colour="red"),
    }
    for message, call in refused.items():
        with pytest.raises(HBrainError, match=message):
            call()


def test_an_empty_space_has_an_empty_digest(memory):
    assert (memory.digest().nodes, memory.history().suggestions) == ([], [])


@pytest.mark.parametrize(
    ("title", "text", "day"),
    [
        ("2024-06-30 standup", "All well.", "2024-06-30"),
        ("", "# 周会\n\n时间：2024年3月5日 15:00\n", "2024-03-05"),
        ("", "2024年3月5日 星期二 晴\n\n今天去了仓库。", "2024-03-05"),
        ("", "From: Ruth\nDate: Tue, 4 June 2024\n", "2024-06-04"),
        ("", "**March 3rd, 2023**\n\nWe met.", "2023-03-03"),
        ("Ada", "Ada was born on 10 December 1815.", ""),
        ("", "2008年5月12日，四川发生地震。", ""),
        ("", "Due: 2024-06-30", ""),
    ],
)
def test_a_date_comes_from_a_title_or_a_dateline(title, text, day):
    assert date_in(title, text) == day


def test_a_year_or_a_month_lasts_to_its_end():
    days = [last_day(day) for day in ("2024", "2024-02", "Feb 2023", "2024-02-03", "20240203", "2024-02-03 10:00:00")]
    assert days == ["2024-12-31", "2024-02-29", "2023-02-28", *["2024-02-03"] * 3]
