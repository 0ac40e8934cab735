import pytest
from llm.scripted import Say, Silence, error

from hbrain.answer.written import Writer
from hbrain.answer.written.evidence import gather
from hbrain.domain.results import Answer, Conflict, Evidence, RelatedEntity, SearchResult

QUESTION = "What pressure is valve V9 rated for?"
TEXTS = {
    "valve": "# Valves\n\nValve V9 is rated **40 bar**. Read it from rows[0].\n\n## Heat\n\nWhen hot, V9 takes 25 bar.",
    "lunch": "Lunch is at noon.",
    "log": "\n\n".join(f"Entry {n} records a test. {'It went well. ' * 20}".strip() for n in range(30)),
    "parts": "| Part | Price |\n| --- | --- |\n" + "".join(f"| bolt {n} | {n} cents |\n" for n in range(300)),
    "阀门": "V9阀门的额定压力为40巴。",
}


def text_of(document):
    return TEXTS.get(document, "")


def hit(document, quote, page=None):
    start = TEXTS[document].index(quote)
    place = {"start": start, "end": start + len(quote), "quote": quote, "page": page, "section": ""}
    return Evidence(document=document, title=document, id=document, score=1, path="", **place)


def summary(name, *sources):
    return RelatedEntity(name=name, type="Object", score=1, path="", summary=f"About {name}.", sources=list(sources))


RATING, LUNCH = hit("valve", "Valve V9 is rated **40 bar**.", page=1), hit("lunch", "Lunch is at noon.")


@pytest.fixture
def ask(connect):
    def ask(question=QUESTION, found=lambda query: [RATING, LUNCH], conflicts=(), **settings):
        def search(query):
            return SearchResult(id="1", question=query, evidence=found(query), conflicts=list(conflicts))

        def quoted():
            return Answer(text="quoted", found=True, citations=[RATING], search=search(question))

        pieces = []
        answer = Writer(connect(**settings)).write(question, search, text_of, quoted, pieces.append)
        assert all(TEXTS[cited.document][cited.start : cited.end] == cited.quote for cited in answer.citations)
        return answer, pieces

    return ask


def test_a_short_document_is_given_whole_and_a_long_one_as_ten_passages():
    entries = [hit("log", f"Entry {n} records a test.") for n in range(15)]
    whole, passages = gather([RATING, *entries], [], text_of, 6000)
    assert (whole.level, len(whole.sentences), whole.sentences[-1].section) == ("document", 3, "Valves › Heat")
    assert (passages.level, [s.quote for s in passages.sentences]) == ("passages", [e.quote for e in entries[:10]])


def test_a_summary_is_suppressed_by_first_hand_evidence_of_its_document():
    exhibits = gather([RATING], [summary("V9", RATING), summary("lunch", LUNCH)], text_of, 6000)
    assert [(e.level, e.summary) for e in exhibits] == [("document", ""), ("summary", "About lunch.")]


@pytest.mark.parametrize("budget", [40, 80, 200, 1000])
def test_evidence_keeps_to_its_budget_and_to_the_best_hit(budget):
    exhibits = gather([hit("log", TEXTS["log"][:304]), RATING], [summary("lunch", LUNCH)], text_of, budget)
    assert sum(exhibit.tokens for exhibit in exhibits) <= budget
    assert exhibits[0].sentences[0].quote == "Entry 0 records a test."


def test_rows_come_with_their_header():
    (table,) = gather([hit("parts", "| bolt 200 | 200 cents |\n| bolt 201 | 201 cents |")], [], text_of, 6000)
    assert [row.quote for row in table.sentences] == [
        "| Part | Price |",
        "| bolt 200 | 200 cents |",
        "| bolt 201 | 201 cents |",
    ]


def test_what_changed_since_the_search_is_no_evidence():
    gone, edited = RATING.model_copy(update={"document": "gone"}), LUNCH.model_copy(update={"quote": "Tea at four."})
    assert gather([gone, edited], [summary("V9", gone)], text_of, 6000) == []


@pytest.mark.parametrize("size", [1, 2, 7, 500])
def test_citations_are_numbered_as_they_appear_and_invented_ones_never_show(server, ask, size):
    def reply(call):
        hot, rated, lunch = call.label("25 bar"), call.label("40 bar"), call.label("noon")
        text = f"So [S1].</think>FOUND\nHot, 25 bar {hot} [S99]{lunch}.\n"
        text += f"- Else 40 bar, in rows[0] 【S1, {hot[1:-1]}】{rated}"
        return Say([text[start : start + size] for start in range(0, len(text), size)])

    server.on("answer", reply)
    answer, pieces = ask()
    assert answer.text == "".join(pieces) == "Hot, 25 bar [1].\n- Else 40 bar, in rows[0] [2][1][2]"
    assert [cited.quote for cited in answer.citations] == ["When hot, V9 takes 25 bar.", RATING.quote]
    assert (answer.found, answer.writer, len(answer.warnings)) == (True, "scripted", 2)
    assert "S99" in answer.warnings[0]
    assert len(pieces) > 1 or size == 500


def test_a_sentence_outside_the_hits_gets_its_own_page(server, ask):
    server.on("answer", lambda call: f"FOUND\n25 bar {call.label('25 bar')}")
    heat = hit("valve", "When hot, V9 takes 25 bar.", page=2)
    answer, _ = ask(found=lambda query: [heat] if "When hot" in query else [RATING])
    assert answer.citations[0].page == 2


def test_a_cited_row_gets_its_own_number(server, ask):
    rows = hit("parts", "| bolt 200 | 200 cents |\n| bolt 201 | 201 cents |")
    server.on("answer", lambda call: f"FOUND\n201 cents {call.label('bolt 201')}")
    answer, _ = ask(found=lambda query: [rows.model_copy(update={"row": 202, "last_row": 203})])
    assert answer.citations[0].place == "row 203"


def test_the_restatement_and_the_keywords_are_searched_too(server, ask):
    server.on("analysis", {"restatement": "When is lunch?", "keywords": ["V9", "阀门"]})
    found = {QUESTION: [RATING], "When is lunch?": [LUNCH], "V9 阀门": [hit("阀门", TEXTS["阀门"])]}
    answer, _ = ask(found=found.__getitem__)
    assert all(words in server.calls[-1].data for words in ("40 bar", "noon", "40巴"))
    assert answer.search.question == QUESTION


@pytest.mark.parametrize(("reply", "kept"), [({"keep": [1]}, 1), ({"keep": []}, 2), ({"keep": [7]}, 2), ("?", 2)])
def test_the_filter_keeps_all_if_it_would_keep_none(server, ask, reply, kept):
    server.on("filter", reply)
    assert ask()[0].writer == "scripted"
    assert server.calls[-1].data.count("<evidence") == kept


def test_both_sides_of_a_conflict_reach_the_writer_with_their_dates(server, ask):
    conflict = Conflict(
        key="", a=RATING, b=hit("阀门", TEXTS["阀门"]), reason="", a_date="2025-01-09", b_date="2025-06-02"
    )
    server.on("filter", {"keep": [1]})
    ask(conflicts=[conflict])
    given = server.calls[-1].data
    assert all(words in given for words in ("date: 2025-01-09\n[S1] Valve V9", "date: 2025-06-02\n", "40巴"))
    assert "noon" not in given


@pytest.mark.parametrize(
    ("question", "reply", "text"),
    [
        ("What is the VAT rate?", "NOT FOUND\nNothing is said of VAT [S1].", "Nothing is said of VAT."),
        ("增值税税率是多少？", "**NOT FOUND**", "文档中没有找到答案。"),
    ],
)
def test_it_can_say_not_found_in_the_questions_language(server, ask, question, reply, text):
    server.on("answer", reply)
    answer, pieces = ask(question)
    assert (answer.found, answer.citations, answer.text, "".join(pieces)) == (False, [], text, text)
    assert ("用中文" in server.calls[-1].instructions) != question.isascii()


@pytest.mark.parametrize(
    ("step", "reply", "said"),
    [
        ("analysis", error(401), "api_key"),
        ("analysis", Silence(), "silent"),
        ("answer", error(500), "HTTP 500"),
        ("answer", " ", "blank"),
        ("answer", Say("<think>Let me", finish="length"), "token limit"),
        ("answer", "FOUND\nIt is 90 bar [S42].", "cited none"),
    ],
)
def test_when_the_llm_fails_the_user_is_told_and_gets_the_quoted_answer(server, ask, step, reply, said):
    server.on(step, reply)
    answer, pieces = ask(timeout=0.5 if isinstance(reply, Silence) else 60)
    assert (answer.text, answer.writer, pieces) == ("quoted", "", [])
    assert said in answer.warnings[-1]


def test_a_stream_that_breaks_is_not_shown_twice(server, ask):
    server.on("answer", Say(["FOUND\n40 bar [S1].", " And"], finish=None))
    answer, pieces = ask()
    assert (answer.text, "".join(pieces)) == ("quoted", "40 bar [1]. And")
    assert "broke off" in answer.warnings[0]


def test_an_answer_that_is_cut_off_says_so(server, ask):
    server.on("answer", Say("FOUND\n40 bar [S1]. Also [S", finish="length"))
    answer, _ = ask()
    assert answer.text == "40 bar [1]. Also"
    assert "cut off" in answer.warnings[0]


def test_the_cap_holds_for_a_question(server, ask):
    answer, _ = ask(max_tokens_spent=100)
    assert (answer.text, server.calls) == ("quoted", [])
    assert "max_tokens_spent" in answer.warnings[0]


def test_a_memory_with_an_llm_writes_its_answers(server, open_memory):
    memory = open_memory(read=False)
    memory.add_texts([{"id": id, "text": TEXTS[id]} for id in ("valve", "lunch")])
    memory.search(QUESTION)
    assert server.calls == []
    server.on("answer", lambda call: f"FOUND\nIt is rated for 40 bar {call.label('40 bar')}.")
    answer = memory.ask(QUESTION)
    (cited,) = answer.citations
    assert (answer.text, answer.writer) == ("It is rated for 40 bar [1].", "scripted")
    assert memory.text("valve")[cited.start : cited.end] == cited.quote == RATING.quote


def test_a_memory_shows_no_thought_and_quotes_when_its_llm_fails(server, open_memory):
    memory, pieces = open_memory(read=False), []
    memory.add_texts([{"id": "valve", "text": TEXTS["valve"]}])
    server.on("answer", Say(["<thi", "nk>FOUND\n90 bar [S1]</th", "ink>FOUND\n40 bar", " [S", "1][S9]."]))
    answer = memory.ask(QUESTION, on_text=pieces.append)
    assert answer.text == "".join(pieces) == "40 bar [1]."
    assert "S9" in answer.warnings[0]

    server.on("answer", error(429))
    answer = memory.ask(QUESTION)
    assert (answer.writer, answer.citations[0].document) == ("", "valve")
    assert "quoted instead" in answer.warnings[-1]
