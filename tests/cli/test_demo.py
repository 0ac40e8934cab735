from llm.scripted import Server


def test_the_demo_answers_from_the_handbook_and_leaves_the_users_store_and_llm_alone(hbrain, tmp_path, monkeypatch):
    server = Server()
    monkeypatch.setenv("HBRAIN_LLM__BASE_URL", server.url)
    monkeypatch.setenv("HBRAIN_LLM__MODEL", "scripted")
    code, out, err = hbrain("demo")
    server.stop()
    assert (code, err, server.calls) == (0, "", [])
    assert not (tmp_path / "store").exists()

    quoted, english, chinese, disputed, declined = out.split("$ hbrain ask")[1:]
    assert "三个月" in quoted
    assert all(words in english for words in ("Rotterdam", "kestrel.md", "people.md"))
    assert all(words in chinese for words in ("浙江大学", "青鸟项目.md", "团队介绍.md"))
    assert all(words in disputed for words in ("The sources disagree", "500元", "800元"))
    assert "Closest passages" in declined
    assert "hbrain add" in declined
