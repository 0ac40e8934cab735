import pytest
from llm.scripted import Say, Server

from hbrain import Memory
from hbrain.domain.results import Answer, Citation, Conflict, Evidence, SearchResult

NOTE = {"id": "valves", "text": "# Valves\n\n## Ratings\n\nValve V9 is rated 40 bar."}


def citation(quote, **more):
    fields = {"document": "/plant/manual.pdf", "title": "Manual", "section": "Valves", "page": 2, "start": 0, "end": 1}
    return Citation(**fields | more, quote=quote)


@pytest.fixture
def server(monkeypatch):
    server = Server()
    for name, value in {"BASE_URL": server.url, "MODEL": "scripted", "READ": "false", "RETRIES": "0"}.items():
        monkeypatch.setenv(f"HBRAIN_LLM__{name}", value)
    yield server
    server.stop()


def test_search_shows_source_passage_and_path(hbrain, memory):
    memory.add_texts([NOTE, {"id": "kiln", "text": "Mira owns a kiln."}])
    source, passage, path = hbrain("search", "valve", "V9", "-k", "1").out.splitlines()[:3]
    assert source == "1. Valves › Ratings · valves"
    assert passage.strip() == "Valve V9 is rated 40 bar."
    assert "question -> Valves" in path
    assert len(hbrain("search", "valve V9", "-k", "1", "--json").json["evidence"]) == 1


def test_a_long_passage_is_shown_from_where_it_matches(hbrain, memory):
    memory.add_texts([{"id": "log", "text": "The night was calm. " * 20 + "Valve V9 leaked."}])
    assert "\n   …Valve V9 leaked.\n" in hbrain("search", "Which valve leaked?").out


def test_what_is_struck_out_is_shown_so(hbrain, memory):
    memory.add_texts([{"id": "taxi", "text": "The taxi limit is ~~50~~ 80 euros."}])
    assert "\n   The taxi limit is ~~50~~ 80 euros.\n" in hbrain("search", "taxi limit").out


def test_a_quoted_answer_has_numbered_sources(hbrain, memory):
    memory.add_texts([NOTE])
    out = hbrain("ask", "What is valve V9 rated?").out
    assert "40 bar" in out.splitlines()[0]
    assert "\n[1] Valves › Ratings · valves" in out
    assert hbrain("ask", "What is valve V9 rated?", "--json").json["citations"][0]["document"] == "valves"


def test_an_empty_space_says_so(hbrain):
    assert hbrain("search", "valve").out.startswith("No passage was found")


def test_a_declined_answer_labels_the_closest_passages_and_dates_a_conflict(hbrain, monkeypatch):
    old, new = citation("The limit is 40 bar."), citation("The limit is 60 bar.", page=None)
    search = SearchResult(
        id="1",
        question="?",
        evidence=[Evidence(**dict(old), id="1", score=0.2, path="")],
        suppressed=[citation("V9 is not certified.")],
        conflicts=[Conflict(key="c1", a=old, b=new, reason="Two limits", a_date="2025-01-13", b_date="2025-06-09")],
    )
    monkeypatch.setattr(Memory, "ask", lambda *_, **__: Answer(text="No.", found=False, citations=[], search=search))
    assert hbrain("ask", "?").out == (
        "No.\n\n"
        "Closest passages, which do not answer it\n"
        "- The limit is 40 bar.\n"
        "  Manual › Valves · page 2 · manual.pdf\n\n"
        "The documents say otherwise\n"
        "- V9 is not certified.\n"
        "  Manual › Valves · page 2 · manual.pdf\n\n"
        "The sources disagree\n"
        "! Two limits · c1\n"
        "  - The limit is 40 bar.\n"
        "    Manual › Valves · page 2 · 2025-01-13 · manual.pdf\n"
        "  - The limit is 60 bar.\n"
        "    Manual › Valves · 2025-06-09 · manual.pdf\n"
    )


def test_a_written_answer_is_printed_once_above_the_words_that_it_cites(hbrain, memory, server):
    memory.add_texts([NOTE])
    server.on("answer", lambda call: Say(["FOUND\nIt holds ", "\x1b[2Jforty bar ", call.label("40 bar"), "."]))
    out = hbrain("ask", "What is valve V9 rated?").out
    assert out.count("forty bar") == 1
    assert "\x1b" not in out
    assert "[1] Valves › Ratings · valves\n    Valve V9 is rated 40 bar." in out


def test_a_written_answer_that_breaks_off_is_followed_by_the_quoted_one(hbrain, memory, server):
    memory.add_texts([NOTE])
    server.on("answer", lambda call: Say(["FOUND\nIt holds forty ", call.label("40 bar"), " and"], finish=None))
    code, out, err = hbrain("ask", "What is valve V9 rated?")
    assert code == 0
    assert "quoted instead" in err
    assert "Valve V9 is rated 40 bar." in out
