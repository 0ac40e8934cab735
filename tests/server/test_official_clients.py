import json
import os
import subprocess
import sys

import httpx2
import openai
import pytest
from llm import scripted
from mcp import StdioServerParameters
from server.agents import agent
from server.running import running

from hbrain.providers.llm import count_tokens

TEXTS = [
    {"id": "orbix", "title": "Orbix", "text": "Ada Byrne founded Orbix in Oslo."},
    {"id": "手册", "title": "员工手册", "text": "试用期最长为六个月。"},
]
QUESTION = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Who founded Orbix?"}]


def chat_client(server, token="unused"):
    http = httpx2.Client(trust_env=False)
    return openai.OpenAI(base_url=f"{server.url}/v1", api_key=token, max_retries=0, http_client=http)


def test_openais_client_lists_spaces_and_gets_cited_answers(server):
    server.post("hr", "add_texts", texts=TEXTS)
    client = chat_client(server, server.token("ann", hr="reader", gone="reader"))
    assert [model.id for model in client.models.list()] == [client.models.retrieve("hr").id] == ["hr"]

    whole = client.chat.completions.create(model="hr", messages=QUESTION, temperature=0.2)
    assert whole.choices[0].message.content == "Ada Byrne founded Orbix in Oslo. [1]\n\n[1] Orbix · orbix"
    assert whole.sources[0]["quote"] == TEXTS[0]["text"]
    with client.chat.completions.stream(
        model="hr", messages=QUESTION, stream_options={"include_usage": True}
    ) as stream:
        streamed = stream.get_final_completion()
    assert streamed.choices[0].message.content == whole.choices[0].message.content
    assert (streamed.choices[0].message.role, streamed.usage) == ("assistant", whole.usage)

    parts = [*QUESTION, {"role": "user", "content": [{"type": "text", "text": "试用期最长多久？"}]}]
    assert "六个月" in client.chat.completions.create(model="hr", messages=parts).choices[0].message.content
    with pytest.raises(openai.NotFoundError, match="no space 'gone'"):
        client.chat.completions.create(model="gone", messages=QUESTION, stream=True)
    with pytest.raises(openai.BadRequestError, match="no question"):
        client.chat.completions.create(model="hr", messages=QUESTION[:1])
    with pytest.raises(openai.AuthenticationError):
        chat_client(server).models.list()


def test_an_llms_answer_arrives_in_pieces(memory, tmp_path, monkeypatch):
    memory.add_texts(TEXTS)
    llm = scripted.Server()
    words = ["FOUND\n", "Ada Byrne ", "founded it. ", "[S1]", " She did so ", "in Oslo. ", "[S1]"]
    llm.script = lambda call: scripted.Say(words) if call.step == "answer" else scripted.diligent(call)
    monkeypatch.setenv("HBRAIN_LLM__BASE_URL", llm.url)
    monkeypatch.setenv("HBRAIN_LLM__MODEL", "scripted")
    try:
        with running(tmp_path / "store") as server:
            events = server.post("default", "ask", question="Who founded Orbix?", stream=True).text.split("\n\n")[:-1]
    finally:
        llm.stop()
    *pieces, answer = [json.loads(event.partition("data: ")[2]) for event in events]
    assert len(pieces) > 1 and "".join(pieces) == answer["text"]
    assert answer["writer"] == "scripted" and events[-1].startswith("event: answer\n")


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_mcps_client_remembers_asks_and_forgets_over_http(server, mode):
    with agent(f"{server.url}/mcp", server.token("bot", notes="editor"), mode=mode) as bot:
        assert bot.call("add_texts", texts=TEXTS).structured_content["added"] == ["orbix", "手册"]
        answer = json.loads(bot.call("ask", question="试用期最长多久？").content[0].text)
        assert answer["citations"][0]["quote"] == TEXTS[1]["text"]
        assert not bot.call("feedback", search_id=answer["search"]["id"], useful=["手册"]).is_error
        assert bot.call("forget", ids=["手册"]).structured_content["scrubbed"]
        assert not bot.call("ask", question="试用期最长多久？").structured_content["found"]

        for name, arguments, said in (("search", {"k": 3}, "question"), ("cypher", {}, "no tool")):
            refused = bot.call(name, **arguments)
            assert refused.is_error and said in refused.content[0].text


def test_replies_keep_to_their_token_budget_and_say_what_is_missing(server):
    texts = [{"id": f"p{n}", "text": f"Pump {n} moves water. " + "It is checked every week. " * 12} for n in range(12)]
    server.post("default", "add_texts", texts=texts)
    best = server.post("default", "search", question="pump 7", learn=False).json()["evidence"][0]["id"]
    with agent(f"{server.url}/mcp") as bot:
        counts = []
        for budget in (200, 700, 20_000):
            text = bot.call("search", question="pump 7", learn=False, max_tokens=budget).content[0].text
            reply = json.loads(text)
            assert count_tokens(text) <= budget and reply["evidence"][0]["id"] == best
            assert len(reply["evidence"]) + reply.get("omitted", {}).get("evidence", 0) == 10
            counts.append(len(reply["evidence"]))
    assert counts[0] < counts[1] < counts[2] == 10


def test_the_printed_snippet_starts_a_server_on_standard_input(memory, tmp_path):
    memory.add_texts(TEXTS)
    command = [sys.executable, "-m", "hbrain", "mcp", "--store", tmp_path / "store", "--role", "reader", "--snippet"]
    snippet = json.loads(subprocess.check_output(command))["mcpServers"]["hbrain"]
    with agent(StdioServerParameters(**snippet, env=dict(os.environ))) as bot:
        assert "forget" not in bot.tools() and bot.call("forget", ids=["orbix"]).is_error
        assert "Ada Byrne" in bot.call("related", name_or_question="Orbix").content[0].text
