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
