import sqlite3
from contextlib import closing

from hbrain.learning.replay import DAY
from hbrain.store import usage
from hbrain.store.usage import Ref


def traces(folder, word):
    return [path for path in folder.rglob("*") if path.is_file() and word in path.read_bytes().lower()]


def hit_times(memory, id):
    memory.learned()
    ref = Ref(id, usage.text_key(memory.text(id)))
    with memory._space.reading() as tx:
        return usage.hit_times(tx, [ref]).get(ref, [])


def test_a_thousand_hits_do_not_beat_a_better_answer(office, ranked):
    question = "How many days of leave do staff get?"
    fresh, learner = ranked(office, question), office._engine.learner
    with office._engine.index.reading() as (tx, snapshot):
        (hit, *_) = office._engine.searcher.search(tx, snapshot, "public holidays", 1).hits
    for second in range(1000):
        learner.clock = lambda second=second: second
        learner.hit([hit.passage])
    office.consolidate()
    assert hit_times(office, "holidays") == list(range(980, 1000))
    assert ranked(office, question) == fresh


def test_what_was_hit_wins_a_tie_in_search_and_in_facts(memory):
    memory.add_texts({"id": id, "text": "Ada founded Orbix."} for id in "ab")

    def firsts():
        found, facts = memory.search("Orbix", learn=False), memory.facts("? > found > Orbix", learn=False)
        return found.evidence[0].document, facts.conclusions[0].document

    with memory._engine.index.reading() as (tx, snapshot):
        second = memory._engine.searcher.search(tx, snapshot, "Orbix", 2).hits[1].passage
    assert second.document not in firsts()
    memory._engine.learner.hit([second])
    assert firsts() == (second.document,) * 2


def test_without_learn_nothing_is_recorded(office):
    office.search("garage", learn=False)
    office.ask("When does the garage open?", learn=False)
    office.facts("Staff accrue annual leave.", learn=False)
    assert (office.learned().searches, office.learned().passages_hit) == (0, 0)
    office.facts("Staff accrue annual leave.")
    assert len(hit_times(office, "leave")) == 1


def test_a_busy_store_does_not_hold_up_a_search(office, tmp_path):
    office.search("garage", learn=False)
    with closing(sqlite3.connect(tmp_path / "store" / "hbrain.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        found = office.search("garage")
    assert office.feedback(found.id, useful=["parking"]).useful == ["parking#0"]


def test_only_an_llms_citations_count_and_only_its_first_search_is_logged(office, server, open_memory):
    def logged(memory, answer):
        count = memory.learned().searches
        with memory._space.reading() as tx:
            return count, [one.document for one in usage.search(tx, answer.search.id).results if one.cited]

    assert logged(office, office.ask("When does the garage open?")) == (1, [])
    server.on("analysis", {"restatement": "garage hours", "keywords": ["cars"]})
    server.on("answer", lambda call: f"FOUND\nNot on holidays {call.label('public holidays')}.")
    writing = open_memory(read=False)
    assert logged(writing, writing.ask("When does the garage open?")) == (2, ["holidays"])
    assert len(hit_times(writing, "holidays")) == 1


def test_forgetting_erases_the_questions_that_found_a_document(office, tmp_path):
    office.add_texts([{"id": "dossier-x", "text": "The codename is ZEBRA77."}])
    office.feedback(office.search("Is ZEBRA77 the codename?").id, useful=["dossier-x", "leave"])
    office.feedback(office.search("garage", k=1).id, useful=["parking"])
    office.consolidate()
    office.search("zebra77, not yet written")
    office.forget("dossier-x")
    state = office.learned()
    assert (state.searches, state.confirmed, state.edges) == (1, 1, 0)
    office.search("What was ZEBRA77, or zebra77?")
    office.consolidate()
    assert traces(tmp_path / "store", b"zebra") == traces(tmp_path / "store", b"dossier-x") == []


def test_the_log_expires_and_can_be_cleared(office, tmp_path):
    learner = office._engine.learner
    learner.clock = lambda: 0
    office.search("an old question")
    office.feedback(office.search("a quokka").id, useful=["leave"])
    learner.clock = lambda: 91 * DAY
    office.search("a wombat")
    assert office.consolidate().expired == 1
    assert office.clear_log().searches == 1
    assert traces(tmp_path / "store", b"wombat") == [] != traces(tmp_path / "store", b"quokka")
    assert office.clear_log(learning=True).revisions == traces(tmp_path / "store", b"quokka") == []


def test_a_question_that_only_suppressed_a_document_goes_with_it(memory, tmp_path):
    texts = {"no": "Zebrin does not inhibit ALK.", "a": "Velpa inhibits ALK.", "b": "Corvo inhibits ALK."}
    memory.add_texts([{"id": id, "text": text} for id, text in texts.items()])
    assert memory.search("Zebrin inhibits ALK.", k=1).suppressed
    memory.forget("no")
    assert traces(tmp_path / "store", b"zebrin") == []
