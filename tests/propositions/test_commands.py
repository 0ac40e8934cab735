import json

from hbrain.cli import run


def test_parse_prints_the_notation_and_points_at_a_fault(capsys):
    assert run(["parse", "Orbix was founded by Ada."]) == 0
    assert "Ada · founded · Orbix" in capsys.readouterr().out
    assert run(["parse", "Ada > found > Orbix", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["triples"] == [["Ada", "found", "Orbix"]]
    assert run(["parse", "a > > b"]) == 1
    assert "column 5" in capsys.readouterr().err


def test_facts_prints_bindings_sources_and_what_says_otherwise(memory, capsys):
    texts = ["因为暴雨，球赛取消了。", "Ada founded Orbix.", "Bo did not found Orbix."]
    memory.add_texts([{"id": f"note-{number}", "text": text} for number, text in enumerate(texts)])
    store = ["--store", str(memory.settings.store)]
    assert run(["facts", "? > found > Orbix", "--atoms", *store]) == 0
    agreeing, opposed = capsys.readouterr().out.split("The memory says otherwise")
    assert "? = Ada" in agreeing
    assert "note-1" in agreeing
    assert "Bo did not found Orbix." in opposed
    assert "Orbix -(object)-> Ada > found > Orbix" in opposed
    assert run(["facts", "球赛为什么取消了？", "--json", *store]) == 0
    assert json.loads(capsys.readouterr().out)["bindings"][0]["value"] == "暴雨"
