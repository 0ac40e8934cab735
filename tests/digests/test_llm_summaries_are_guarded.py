from digests.conftest import JANUARY
from llm.scripted import for_each_text

from hbrain import Memory

REPORT = "\n\n".join(
    [
        "# Kiln report\n\n## Firing",
        "The kiln reached 1200 degrees in the trial. Slow cooling does not crack the glaze.",
        " ".join(f"Shelf {n} held the same pots as before, in the same order." for n in range(12)),
        "## Costs\n\nSlow cooling cracks the glaze on large pots. I need to order a new thermocouple by Friday.",
        " ".join(f"Invoice {n} covered the gas for one more week of work." for n in range(12)),
    ]
)


def point(kind, text, quote, contradicts=0):
    return {"kind": kind, "text": text, "quote": quote, "contradicts": contradicts}


def summarise(server, *attempts):
    def reply(text):
        return {"points": attempts[-1] if "<refused>" in text else attempts[0]}

    server.on("digest", lambda call: for_each_text(call, reply))


HEAT = point("Gist", "The trial kiln reached 1200 degrees.", "The kiln reached 1200 degrees")
SAFE = point("Insight", "Cooling slowly does not crack glaze.", "Slow cooling does not crack")
CRACKS = point("Insight", "Large pots crack in slow cooling.", "cracks the glaze on large pots", 2)


def test_a_short_document_costs_no_prompt(server, open_memory):
    memory = open_memory()
    memory.add_texts([{"id": "short", "text": JANUARY}])
    assert not server.calls_to("digest")
    assert len(memory.digest("short").actions) == 2


def test_the_summary_is_the_models_and_names_contradictions(server, open_memory):
    summarise(server, [HEAT, SAFE, CRACKS])
    memory = open_memory()
    memory.add_texts([{"id": "kiln", "text": REPORT}])
    digest = memory.digest("kiln")
    assert len(server.calls_to("digest")) == 1
    assert (digest.by, digest.summary) == ("model", " ".join(p["text"] for p in (HEAT, SAFE, CRACKS)))
    safe, cracks = digest.insights
    assert cracks.quote == "Slow cooling cracks the glaze on large pots."
    assert (cracks.key, "CONTRADICTS", safe.key) in {(link.source, link.type, link.target) for link in digest.links}


def test_unsupported_claims_give_way_to_the_source(server, open_memory):
    invented = [
        HEAT | {"text": "The kiln reached 1500 degrees in the trial."},
        SAFE | {"text": "Slow cooling cracks the glaze."},
        CRACKS | {"text": "Large pots crack in cooling, says Mira Holt."},
        point("Action", "Sell the kiln.", "we should sell the kiln"),
    ]
    summarise(server, invented)
    memory = open_memory()
    memory.add_texts([{"id": "kiln", "text": REPORT}])
    digest = memory.digest("kiln")
    assert "a number that its source lacks" in server.calls_to("digest")[1].data
    assert [piece.text for piece in digest.pieces] == [piece.quote for piece in digest.pieces]
    assert (len(digest.insights), digest.actions) == (2, [])


def test_a_section_that_is_left_out_is_asked_for_again_and_then_summarised_locally(server, open_memory):
    summarise(server, [HEAT], [HEAT])
    memory = open_memory()
    memory.add_texts([{"id": "kiln", "text": REPORT}])
    assert "no point covers" in server.calls_to("digest")[1].data
    assert [(node.by, "thermocouple" in node.text) for node in memory.digest("kiln").actions] == [("author", True)]


def test_a_marked_node_outlasts_a_reader_that_passes_over_it(server, open_memory, tmp_path):
    with Memory(tmp_path / "store") as local:
        local.add_texts([{"id": "kiln", "text": REPORT}])
        key = local.done(local.digest("kiln").actions[0].key).key
    summarise(server, [HEAT, SAFE, CRACKS])
    memory = open_memory()
    memory.reindex()
    assert memory.digest("kiln").by == "model"
    assert [(node.key, node.done) for node in memory.digest("kiln").actions] == [(key, True)]
