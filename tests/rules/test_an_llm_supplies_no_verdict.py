import re

from llm.scripted import diligent, error, for_each_text

POLICY = (
    "# Pool Rules\n\nChildren must wear a cap. A swim is over after 90 minutes.\n\n## History\n\nThe pool is old.\n"
)
LIMIT = {"field": "swim", "operator": "le", "amount": "90 minutes", "of": ""}
SWIM = {"quote": "A swim is over after", "modality": "must", "action": "end a swim", "limits": [LIMIT]}


def reading(*rules):
    return lambda call: for_each_text(call, lambda _: {"rules": rules}) if call.step == "rules" else diligent(call)


def answering(value, quote):
    def script(call):
        id = int(re.search(r"(\d+)\. \[amount\] taxi fare", call.data)[1])
        return {"facts": [{"id": id, "value": value, "quote": quote}], "verdict": "compliant"}

    return script


def test_the_llm_adds_a_rule_that_the_text_bears_out_and_no_other(server, open_memory):
    invented = SWIM | {"limits": [LIMIT | {"amount": "2 hours"}]}
    server.script = reading(SWIM, invented, SWIM | {"quote": "Diving is banned", "limits": []})
    memory = open_memory()
    memory.add_texts([{"text": POLICY}])
    assert [rule.scope["action"] for rule in memory.rules()] == ["wear a cap", "end a swim"]
    assert memory.check({"swim": "100 minutes"}).verdict == "non_compliant"
    assert not any("pool is old" in call.data for call in server.calls if call.step == "rules")


def test_the_llm_gives_facts_and_the_evaluator_the_verdict(server, open_memory):
    memory = open_memory()
    memory.add_rule("The taxi fare must not exceed $40.")
    situation = "The taxi fare? We handed the driver $55 and he gave $10 to a busker."
    server.script = answering("$55", "handed the driver $55")
    assert memory.check(situation).verdict == "non_compliant"
    assert "40" not in server.calls[-1].data
    for value, quote in (("$30", "handed the driver $55"), ("$10", "the fare was $10")):
        server.script = answering(value, quote)
        assert memory.check(situation).verdict == "insufficient"


def test_a_failing_llm_leaves_the_local_reading_and_a_warning(server, open_memory):
    memory = open_memory()
    memory.add_rule("The taxi fare must not exceed $40.")
    server.script = lambda _: error(400, "no")
    result = memory.check("The taxi fare was $55.")
    assert (result.verdict, "without the LLM" in result.warnings[0]) == ("non_compliant", True)
