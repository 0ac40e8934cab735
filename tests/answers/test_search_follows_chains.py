import pytest

from hbrain import HBrainError
from hbrain.providers.reranker import Reranker


@pytest.mark.parametrize(
    ("question", "path"),
    [
        ("Where did the leader of Project Tern grow up?", "question -> Project Tern -> (Ilse Brandt) -> Ilse Brandt"),
        ("白鹳计划的负责人毕业于哪所大学？", "question -> 白鹳计划 -> (林见秋) -> 林见秋"),
    ],
)
def test_the_second_passage_is_reached_by_a_name_that_the_question_lacks(harbour, question, path):
    _, second = harbour.search(question, k=2).evidence
    assert second.path == path
    assert [step.via for step in second.steps] == ["", second.title]
    assert all(0.5 < step.energy <= 1 for step in second.steps)


def test_a_comparison_enters_at_both_of_its_names(harbour):
    found = harbour.search("Did Ilse Brandt and Omar Haddad grow up in the same city?", k=2).evidence
    assert {passage.path for passage in found} == {"question -> Ilse Brandt", "question -> Omar Haddad"}


def test_a_new_document_is_linked_to_older_text_that_names_it(memory):
    memory.add_texts([{"id": "old", "text": "The dredger Narwhal was designed by Edda Lunde."}])
    memory.add_texts([{"id": "new", "text": "Edda Lunde studied in Aalborg."}])
    paths = [passage.path for passage in memory.search("Where did the designer of the Narwhal study?").evidence]
    assert "question -> old -> (Edda Lunde) -> new" in paths


@pytest.mark.parametrize("question", ["实验室管理办法第三十七条", "实验室管理办法第37条", "實驗室管理辦法 第 37 条"])
def test_an_article_comes_before_the_one_that_cites_it(harbour, question):
    first, second = harbour.search(question, k=2).evidence
    assert (first.section, second.section) == ("第三十七条", "第三十八条")


def test_a_cross_reference_is_a_link(harbour):
    assert (
        harbour.search("实验室管理办法第三十八条")
        .evidence[1]
        .path.endswith("(第三十七条) -> 实验室管理办法 › 第三十七条")
    )


def test_a_question_finds_a_passage_in_the_other_language(harbour):
    assert harbour.search("Which programme studies seawater desalination?").evidence[0].document == "heron"


@pytest.mark.parametrize(
    ("word", "document"),
    [("报销", "limit"), ("差旅报销", "limit"), ("gpu", "move"), ("张伟", "move"), ("杭州", "move")],
)
def test_each_word_of_a_chinese_sentence_finds_it(memory, word, document):
    texts = {"limit": "本月差旅报销上限为三千元。", "move": "张伟把GPU集群迁到了杭州。", "other": "食堂周五供应饺子。"}
    memory.add_texts([{"id": id, "text": text} for id, text in texts.items()])
    assert memory.search(word).evidence[0].document == document


def test_fewer_results_are_the_first_of_more(harbour):
    few, many = (harbour.search("tide gauge battery", k=k, learn=False).evidence for k in (2, 1000))
    assert few == many[:2]
    assert len(many) == harbour.status().passages


@pytest.mark.parametrize("question", ["?", "the", "😀", "\ud800", "a" * 4000, "> > (("])
def test_a_question_with_nothing_to_match_is_no_error(harbour, question):
    assert harbour.search(question).evidence
    assert not harbour.ask(question).found


@pytest.mark.parametrize(("question", "k", "cause"), [(" ", 1, "empty"), ("a" * 4001, 1, "4,000"), ("a", 0, "k must")])
def test_bad_input_is_refused_with_its_cause(harbour, question, k, cause):
    with pytest.raises(HBrainError, match=cause):
        harbour.search(question, k)


def test_an_empty_memory_finds_nothing(memory):
    assert memory.search("tide").evidence == []
    assert not memory.ask("tide").found


@pytest.mark.slow
def test_one_line_is_found_among_twenty_thousand_like_it(memory):
    memory.add_texts([{"text": "\n".join(f"Acme supplies part {number}." for number in range(20_000))}])
    assert "Acme supplies part 731." in memory.search("Who supplies part 731?").evidence[0].quote
    assert memory.ask("Who supplies part 731?").citations[0].quote == "Acme supplies part 731."


def test_a_deep_search_reorders_only_what_is_in_doubt(harbour):
    question = "Where did the leader of Project Tern grow up?"
    plain, deep = ([e.id for e in harbour.search(question, deep=d, learn=False).evidence] for d in (False, True))
    assert deep[:2] == plain[:2]
    assert sorted(deep) == sorted(plain)


def test_the_cross_encoder_prefers_the_text_that_answers(harbour):
    reranker = Reranker(harbour.settings.reranker, harbour.settings.models)
    texts = ["Oslo has about 700,000 inhabitants.", "Oslo is known for its museums."]
    answer, other = reranker.scores("How many people live in Oslo?", texts)
    assert answer > 0 > other
