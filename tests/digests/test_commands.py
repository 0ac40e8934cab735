def test_digest_note_done_supersede_and_history(notes, hbrain):
    shown = hbrain("digest", "warehouse").out
    assert "[ ] 下周一之前我要把商品清单发给刘姐" in shown
    key = hbrain("digest", "warehouse", "--json").json["actions"][0]["key"]
    assert key in shown
    assert hbrain("done", key).out.startswith("[x]")
    assert "3 documents, 3 insights, 3 open actions, 2 open questions." in hbrain("digest").out
    assert "[bold]Layout[/bold] is cheap." in hbrain("note", "[bold]Layout[/bold] is cheap.", "--about", key).out
    assert "change of mind" in hbrain("history").out
    assert hbrain("supersede", "january", "march").code == 0
    assert [version["id"] for version in hbrain("history", "march", "--json").json["versions"]] == ["january", "march"]
    assert "Superseded by march" in hbrain("digest", "january").out
    assert "Priya" in hbrain("digest", "--as-of", "2024-02").out
    code, _, complaint = hbrain("done", "node-nothing")
    assert (code, complaint.count("\n")) == (1, 1)


def test_correct_changes_a_node_and_a_summary_through_reindex(notes, hbrain):
    before = notes.digest("warehouse")
    assert hbrain("correct", before.insights[0].key, "text=2024", "type=question").code == 0
    assert hbrain("correct", before.key, "text=货位=瓶颈").code == 0
    notes.reindex()
    after = notes.digest("warehouse")
    assert (after.summary, after.insights, after.questions[0].text) == ("货位=瓶颈", [], "2024")
    for key in (before.key, before.insights[0].key):
        assert hbrain("correct", key, "undo=true").code == 0
    assert notes.digest("warehouse") == before
    for wrong in (["nothing", "text=x"], [before.key], [before.key, "text"], [before.insights[0].key, "hidden=no"]):
        code, _, complaint = hbrain("correct", *wrong)
        assert (code, complaint.count("\n")) == (1, 1)


def test_correct_and_dismiss_take_a_rule(memory, hbrain):
    memory.add_texts([{"id": "policy", "text": "Visitors must wear a badge."}])
    (rule,) = memory.rules()
    assert hbrain("correct", rule.key, "modality=must_not", "--json").json["modality"] == "must_not"
    assert hbrain("dismiss", rule.key, "--json").json["kind"] == "rule"
    assert memory.rules() == []
    hbrain("dismiss", rule.key, "--undo")
    assert [one.modality for one in memory.rules()] == ["must_not"]


def test_dismiss_hides_a_node_and_keeps_its_correction(notes, hbrain):
    key = notes.digest("january").insights[0].key
    notes.correct(key, text="Annual wins.")
    assert "Dismissed the node" in hbrain("dismiss", key[:12]).out
    assert notes.digest("january").insights == []
    hbrain("dismiss", key, "--undo")
    assert notes.digest("january").insights[0].text == "Annual wins."


def test_a_file_is_dated_by_its_front_matter_or_name_or_dateline(memory, hbrain, tmp_path):
    files = {
        "a.md": "---\ndate: 2024-01-02\n---\nDate: 9 June 2020\n\nThe hotel limit is 90 euros.",
        "2024-03-04 hotel.txt": "The hotel has a pool.",
        "b.md": "# 周会\n\n时间：2024年5月6日\n\n酒店已经订好。",
        "c.md": "The hotel opened on 7 August 2024.",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    assert hbrain("add", *(tmp_path / name for name in files)).code == 0
    dates = [memory.digest(tmp_path / name).date for name in files]
    assert dates == ["2024-01-02", "2024-03-04", "2024-05-06", ""]
    assert hbrain("digest", "--as-of", "2024-03", "--json").json["totals"]["documents"] == 3
