import re
from pathlib import Path

import pytest

KINDS = {"i": "insights", "a": "actions", "q": "questions"}
LABEL = re.compile(r"\{([iaq]) (.*?)\}")


def quotes(nodes):
    return [node.quote for node in nodes]


def test_a_note_gives_its_conclusions_tasks_and_open_questions(notes):
    digest = notes.digest("january")
    assert quotes(digest.insights) == [
        "We concluded that annual billing works better than monthly billing for small teams."
    ]
    assert quotes(digest.actions) == [
        "Priya will draft the annual billing page by Friday",
        "Hugh is going to call the lost customers next week.",
    ]
    assert quotes(digest.questions) == ["We still do not know whether a free tier would attract the wrong customers."]
    assert [(node.quote, node.done) for node in digest.completed] == [("Export the trial figures", True)]
    for node in digest.nodes:
        assert notes.text("january")[node.start : node.end] == node.quote
        assert node.piece in digest.summary
        assert (node.date, node.by, node.key[:5]) == ("2024-01-10", "author", "node-")
    assert "invoices" not in digest.summary + " ".join(node.text for node in digest.nodes)


@pytest.mark.slow
def test_labelled_notes_are_read_well(memory):
    """The notes are model-written and model-labelled, and the cues were developed on them."""
    labelled = Path(__file__).with_name("notes.txt").read_text("utf-8").split("\n====\n")
    memory.add_texts([{"id": str(id), "text": LABEL.sub(r"\2", text)} for id, text in enumerate(labelled)])
    recalled, precise = [], []
    for id, text in enumerate(labelled):
        digest = memory.digest(str(id))
        for letter, kind in KINDS.items():
            gold = [words for its, words in LABEL.findall(text) if its == letter]
            found = quotes(getattr(digest, kind))
            recalled += [any(words in quote or quote in words for quote in found) for words in gold]
            precise += [any(words in quote or quote in words for words in gold) for quote in found]
    assert sum(recalled) / len(recalled) > 0.88
    assert sum(precise) / len(precise) > 0.88


def test_statutes_manuals_and_reference_texts_set_nobody_a_task(memory):
    texts = [
        "第一条 用人单位应当在三十日内提交报告。\n\n第二条 劳动者需要提前通知。\n\n第三条 本法自公布之日起施行。",
        "Install the package. Run the tests before the release. The parser must be restarted.",
        "Orla Finn is an Irish director. Her next film will open in Cork, and is longer than the last.",
        "| part | stock |\n|---|---|\n| valve | 4 |",
    ]
    for id in memory.add_texts([{"text": text} for text in texts]).added:
        digest = memory.digest(id)
        assert digest.summary
        assert not digest.insights + digest.actions + digest.questions


def test_a_table_under_a_heading_of_tasks_gives_its_rows(memory):
    memory.add_texts([{"id": "t", "text": "## Action items\n\n| Who | What |\n|---|---|\n| Ana | Book the hall |"}])
    assert quotes(memory.digest("t").actions) == ["| Ana | Book the hall |"]


def test_a_long_document_gives_a_small_connected_graph_that_spans_it(memory):
    memory.add_texts([{"id": "long", "text": (Path(__file__).parents[2] / "docs/notation.md").read_text("utf-8")}])
    digest, length = memory.digest("long"), len(memory.text("long"))
    assert 10 <= len(digest.nodes) <= 35
    assert {key for link in digest.links for key in (link.source, link.target)} == {node.key for node in digest.nodes}
    assert {3 * piece.start // length for piece in digest.pieces} == {0, 1, 2}


def test_the_space_is_digested_by_topic_and_linked_across_documents(notes):
    digest = notes.digest()
    assert digest.totals == {"documents": 3, "insights": 3, "actions": 4, "questions": 2}
    filed = [node.key for topic in digest.topics for node in (*topic.insights, *topic.actions, *topic.questions)]
    assert sorted(filed) == sorted(node.key for node in (*digest.insights, *digest.actions, *digest.questions))
    links = {(link.source, link.type, link.target) for link in digest.links}
    assert (notes.digest("march").actions[0].key, "FOLLOWS_UP", notes.digest("january").questions[0].key) in links
    assert "SUPPORTS" not in {kind for _, kind, _ in links}
    assert {node.document for node in notes.digest(topic="货位").insights} == {"warehouse"}
    assert len(notes.digest(limit=1).actions) == 1


def test_insights_support_and_contradict_each_other(memory):
    texts = {
        "a": "I concluded that the cache reduces latency.",
        "b": "We learned that caching really reduces our latency.",
        "c": "I concluded that the cache does not reduce latency.",
    }
    memory.add_texts([{"id": id, "text": text} for id, text in texts.items()])
    digest = memory.digest("a")
    far = {node.key: node.document for node in digest.elsewhere}
    kinds = {far.get(link.source) or far.get(link.target): link.type for link in digest.links}
    assert kinds["b"] == "SUPPORTS"
    assert kinds["c"] != "SUPPORTS"
    memory.add_texts([{"id": "d", "text": "## Findings\n\nKX-17 inhibits ALK in mice."}])
    memory.add_texts([{"id": "e", "text": "## Findings\n\nKX-17 does not inhibit ALK in mice."}])
    assert "CONTRADICTS" in {link.type for link in memory.digest("d").links}


def test_ask_answers_from_the_digests(notes):
    opened = notes.ask("What is still open?")
    assert "free tier would attract" in opened.text
    assert "Export the trial figures" not in opened.text
    assert all(notes.text(c.document)[c.start : c.end] == c.quote for c in opened.citations)
    assert [c.document for c in notes.ask("What did I conclude on billing?").citations] == ["march", "january"]
    assert [c.document for c in notes.ask("What did I conclude on billing?", as_of="2024-02").citations] == ["january"]
    assert notes.ask("关于拣货，我得出了什么结论？").text.startswith("结论：\n- 拣货慢")
    assert "刘姐" in notes.ask("仓库走访讲了什么？").text
    assert notes.ask("What is this about?").text.startswith("3 documents")
    assert "Still to do" not in notes.ask("Who will draft the annual billing page?").text


def test_a_remark_on_an_entry_counts_and_the_entry_does_not(memory):
    text = "Kill Me Please is a comedy film. Its budget is unknown to this day. I need to order the DVD by Friday."
    memory.add_texts([{"id": "film", "title": "Kill Me Please", "text": text}])
    digest = memory.digest("film")
    assert quotes(digest.actions + digest.questions) == ["I need to order the DVD by Friday."]
