"""Each need is met from prose and from the notation, in what is stored and in what is asked."""

import pytest

from hbrain import HBrainError

FACTS = {
    "open": ("如果模型开源，社区就改进代码。", "(模型 > 开源) > 则 > (社区 > 改进 > 代码)"),
    "though": ("尽管模型开源了，公司没有降价。", "(模型 > 开源) > 尽管 > (公司 > 不:降价)"),
    "all": ("一班的所有学生都通过了考试。", "所有:一班:学生 > 通过 > 考试"),
    "some": ("二班有些学生通过了考试。", "某:二班:学生 > 通过 > 考试"),
    "fits": ("现有框架适用。", "现有:框架 > 适用"),
    "unfit": ("显然，现有框架不适用。", "显然 : (现有:框架 > 不:适用)"),
    "in AI": ("在AI方面，Kim偏向小团队。", "(AI:方面) : (Kim > 偏向 > 小:团队)"),
    "in food": ("在饮食方面，Kim偏向素食。", "(饮食:方面) : (Kim > 偏向 > 素食)"),
    "AI": ("AI改变了教育。", "AI > 改变 > 教育"),
    "paper": ("论文促使教授认识到理论有缺陷。", "论文 > 促使 > (教授 > 认识到 > (理论 > 有 > 缺陷))"),
    "says": ("Karpathy说AGI还要十年。", "Karpathy > 说 > (AGI > 要 > 十:年)"),
    "cars": ("Marlow bought a car.", "Marlow > buy > car"),
    "sells": ("Marlow sold a car.", "Marlow > sell > car"),
    "hires": ("Ines hired Tobias.", "Ines > hire > Tobias"),
    "hired": ("Ines was hired by Ravi.", "Ines > passive:hire > Ravi"),
    "storm": ("The storm caused the power cut.", "storm > cause > power:cut"),
    "cut": ("The pump stopped because of the power cut.", "power:cut > cause > (pump > stop)"),
    "pump": ("The cellar flooded because the pump stopped.", "(pump > stop) > so > (cellar > flood)"),
    "likes": ("Una likes tea and coffee.", "Una > like > tea"),
}


@pytest.fixture(scope="module", params=[0, 1], ids=["stored prose", "stored notation"])
def stored(request, holding):
    texts = [both[request.param] for both in FACTS.values()]
    return holding(notation=texts) if request.param else holding(*texts)


def names(citations):
    return [next(name for name, both in FACTS.items() if one.document in both) for one in citations]


@pytest.mark.parametrize(
    ("questions", "first", "bound"),
    [
        (["如果模型开源了，会怎样？", "(模型>开源) > 则 > (?)"], "open", "社区 > 改进 > 代码"),
        (["所有学生都通过了考试", "所有:学生 > 通过 > 考试"], "all", None),
        (["有些学生通过了考试", "某:学生 > 通过 > 考试"], "some", None),
        (["在AI方面，Kim偏向什么？", "(AI:方面) : (Kim > 偏向 > ?)"], "in AI", "小:团队"),
        (["实验迫使教授意识到假说有漏洞", "实验 > 迫使 > (教授 > 意识到 > (假说 > 有 > 漏洞))"], "paper", None),
        (["谁说 AGI 还要十年", "? > 说 > (AGI > 要 > 十:年)"], "says", "Karpathy"),
        (["Karpathy说了什么？", "Karpathy > 说 > ?"], "says", "AGI > 要 > 十:年"),
        (["Who purchased an automobile?", "? > purchase > automobile", "谁买了汽车？"], "cars", "Marlow"),
        (["Who hired Ines?", "Who was Ines hired by?", "? > hire > Ines"], "hired", "Ravi"),
        (["Who did Ines hire?", "Who was hired by Ines?", "Ines > hire > ?"], "hires", "Tobias"),
        (["Why did the pump stop?", "? > cause > (pump > stop)"], "cut", "power:cut"),
        (["What did the power cut lead to?", "power:cut > cause > ?"], "cut", "pump > stop"),
        (["Karpathy"], "says", None),
        (["饮食方面"], "in food", None),
        (["显然"], "unfit", None),
    ],
)
def test_the_fitting_sentence_comes_first(stored, questions, first, bound):
    for question in questions:
        found = stored.facts(question)
        assert names(found.conclusions)[0] == first, question
        assert [binding.value for binding in found.bindings] == ([bound] if bound else []), question


@pytest.mark.parametrize("question", ["现有框架适用", "现有:框架 > 适用"])
def test_the_opposite_is_suppressed_and_still_shown(stored, question):
    for found, ranked in ((f := stored.facts(question), f.conclusions), (s := stored.search(question), s.evidence)):
        assert names(ranked)[0] == "fits"
        assert names(found.suppressed) == ["unfit"]
    assert "unfit" not in names(stored.facts(question).conclusions)


def test_a_yes_no_question_finds_both_answers(stored):
    found = stored.facts("现有框架适用吗？")
    assert set(names(found.conclusions[:2])) == {"fits", "unfit"}
    assert not found.suppressed


def test_a_scope_is_not_recalled_as_a_party(stored):
    entered = [atom for atom in stored.facts("AI > 改变 > ?").atoms if atom.path == atom.canonical]
    assert entered
    assert "scope" not in {atom.role for atom in entered}


def test_a_chain_runs_both_ways_across_documents(stored):
    found = stored.facts("Why did the pump stop?")
    [chain] = found.chains
    assert names(chain.links) == ["storm", "cut", "pump"]
    conclusions, atoms, chains = found.as_strings()
    assert conclusions.startswith(found.conclusions[0].quote)
    assert "pump -(slot)-> pump > stop <-(cause)- power:cut" in atoms
    assert chains == "storm -(cause)-> power:cut -(cause)-> pump > stop -(cause)-> cellar > flood"


def test_search_follows_causes_across_documents(stored):
    evidence = stored.search("Why did the cellar flood?").evidence
    assert names(evidence[:3]) == ["pump", "cut", "storm"]
    assert evidence[2].path.count("-> (cause) ->") == 2


@pytest.mark.parametrize(("question", "first"), [("谁说AGI还要十年？", "says"), ("Who hired Ines?", "hired")])
def test_search_and_ask_put_the_answer_first(stored, question, first):
    assert names(stored.search(question).evidence)[0] == names(stored.ask(question).citations)[0] == first


def test_every_quote_is_exact(stored):
    found = stored.facts("Why did the pump stop?")
    for one in (*found.conclusions, *found.bindings, *found.chains[0].links):
        assert stored.text(one.document)[one.start : one.end] == one.quote


def test_circumstances_and_lists_are_bound(holding):
    memory = holding("Una opened the bakery in Leeds in 2019.", "Una likes tea and coffee.", "Odo resigned.")
    asked = {"When did Una open the bakery?": ["2019"], "Where did Una open the bakery?": ["Leeds"]}
    asked |= {"What does Una like?": ["tea", "coffee"], "Who resigned?": ["Odo"]}
    assert {question: [one.value for one in memory.facts(question).bindings] for question in asked} == asked


def test_what_is_only_supposed_neither_answers_nor_contradicts(holding):
    memory = holding("If Orbix does not renew the lease, the shop closes.", "Unless Bo pays, the line is cut.")
    assert not memory.facts("Orbix renewed the lease").suppressed
    assert not memory.facts("Who does not renew the lease?").bindings
    assert memory.facts("What happens if Bo does not pay?").bindings


def test_a_text_whose_concepts_reach_nothing_enters_whole(holding):
    found = holding("Zhang Wei visited Beijing.", "Odo resigned.").facts("张伟访问了北京")
    assert found.whole_sentence
    assert [one.quote for one in found.conclusions] == ["Zhang Wei visited Beijing."]


@pytest.mark.parametrize(("text", "cause"), [(" ", "empty"), ("a > > b", "column 5"), ("word " * 500, "at most 2,000")])
def test_a_question_that_cannot_be_read_is_refused(stored, text, cause):
    with pytest.raises(HBrainError, match=cause):
        stored.facts(text)


@pytest.mark.parametrize("text", ["?", "? > ? > ?", "? > then > ?", "😀", "_ > be", "\ud800 > x", "a > > b"])
def test_odd_questions_break_nothing(stored, memory, text):
    assert stored.search(text.replace("\ud800", "")).question
    if text != "a > > b":
        assert not stored.facts(text).suppressed
        assert not memory.facts(text).conclusions
