"""These tests list the routes and the tools themselves, so one that is added without a rule here fails them."""

import inspect
import io
import zipfile

import pytest
from server.agents import agent
from server.running import bearer, running
from sqlalchemy import select
from starlette.routing import Route

from hbrain import Memory
from hbrain.server.guard import FOR_BEARERS
from hbrain.server.operation import OPERATIONS
from hbrain.store import schema

ROLES = ("reader", "editor", "owner")
NEEDS = {
    "reader": "search ask facts parse entity related rules check review digest history conflicts duplicates merges "
    "documents text original status jobs job",
    "editor": "add add_texts forget retry cancel note done supersede correct dismiss merge split unmerge add_rule "
    "withdraw_rule feedback",
    "owner": "export restore reindex consolidate changes learned revision rollback clear_log",
}
NEEDED = {name: role for role, names in NEEDS.items() for name in names.split()}
LOCAL_ONLY = {"close", "watch", "estimate", "cypher", "rebuild_mirror", "add_bytes", "review_bytes"}
SPACE = "/api/v1/spaces/{space}/"
TEXT = """Ada Byrne founded {0}. {0} hired Noor Haddad. Employees of {0} must not accept gifts over 50 euros.

TODO: Ada Byrne will send the {0} report by Friday.
"""
SECRET = "zebrix"


def fill(memory, company):
    """Both spaces hold the same ids and people, so a leak would show."""
    memory.add_bytes(TEXT.format(company).encode(), "plan.md")
    limits = [f"The {company} travel limit is {amount} euros." for amount in (500, 800)]
    texts = {"jan": limits[0], "june": limits[1], company: f"Ada Byrne left {company}.", "spare": f"{company} grew."}
    memory.add_texts([{"id": id, "text": text} for id, text in texts.items()])
    memory.add_bytes(b"%PDF-1.4 " + company.encode(), "broken.pdf")


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    store = tmp_path_factory.mktemp("roles")
    for space, company in (("ours", "Orbix"), ("theirs", "Zebrix")):
        with Memory(store, space) as memory:
            fill(memory, company)
    with running(store, requests_per_second=10**6, workers=1) as server, Memory(store, "ours") as ours:
        server.tokens = {role: server.token(role, ours=role) for role in ROLES}
        server.stranger = server.token("stranger", theirs="owner")
        yield server, ours


def arguments_of(name, ours):
    """Arguments with which the operation works in our space."""
    action = ours.digest("plan.md").actions[0].key if name in ("done", "correct") else ""
    file = {"file": ("offer.md", b"Employees may accept gifts of 80 euros.")}
    made = {
        "dismiss": lambda: {"key": ours.conflicts()[0].key},
        "feedback": lambda: {"search_id": ours.search("Who founded it?").id, "useful": ["plan.md#0"]},
        "unmerge": lambda: {"id": ours.merges()[0].id},
        "withdraw_rule": lambda: {"key": ours.add_rule("Staff must wear badges.")[0].key},
    }
    question = {"question": "What did Ada Byrne found?"}
    plain = {
        **dict.fromkeys(("search", "ask"), question),
        **{name: {"id": "plan.md"} for name in ("text", "job", "original", "history")},
        **{name: {"files": file} for name in ("review", "restore")},
        **{name: {"number": 1} for name in ("revision", "rollback")},
        "facts": {"question_or_pattern": "Ada Byrne > found > ?"},
        "parse": {"sentence": "Ada sings songs."},
        "entity": {"name": "Ada Byrne"},
        "related": {"name_or_question": "Ada Byrne"},
        "check": {"situation": "An employee accepted a gift of 80 euros."},
        "add": {"files": {"files": ("more.md", b"Mira plays oboe.")}},
        "add_texts": {"texts": [{"id": "spare", "text": "Mira owns a kiln."}]},
        "forget": {"ids": ["spare"]},
        "retry": {"ids": ["broken.pdf"], "wait": True},
        "cancel": {"ids": ["broken.pdf"]},
        "note": {"text": "I think that this is sound.", "about": "plan.md"},
        "done": {"key": action},
        "supersede": {"old": "Orbix", "new": "plan.md"},
        "correct": {"key": action, "fields": {"text": "Send it."}},
        "merge": {"a": "Ada Byrne", "b": "Noor Haddad"},
        "split": {"name": "Orbix", "documents": ["Orbix"]},
        "add_rule": {"rule": "Visitors must sign in."},
    }
    return made[name]() if name in made else plain.get(name, {})


def routes_of(server):
    routes = [route for route in server.app.routes if isinstance(route, Route) and route.path.startswith(SPACE)]
    return [(method, route.path.removeprefix(SPACE)) for route in routes for method in route.methods]


def send(server, method, space, name, token, arguments):
    how = arguments if "files" in arguments else {"params" if method == "GET" else "json": arguments}
    return server.http.request(method, SPACE.format(space=space) + name, headers=bearer(token), **how)


def readable(content):
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return content.decode().lower()
    archive = zipfile.ZipFile(io.BytesIO(content))
    return "".join(archive.read(name).decode(errors="replace") for name in archive.namelist()).lower()


def rows_of(server, space):
    with server.gateway.database.reading() as sql:
        id = sql.scalar(select(schema.spaces.c.id).where(schema.spaces.c.name == space))
        tables = (schema.documents, schema.jobs, schema.decisions, schema.changes, schema.audit)
        return [sql.execute(select(table).where(table.c.space == id)).all() for table in tables]


def test_every_method_of_a_memory_is_served_or_known_to_be_local():
    methods = {name for name, _ in inspect.getmembers(Memory, inspect.isfunction) if not name.startswith("_")}
    assert methods - set(OPERATIONS) == LOCAL_ONLY


def test_every_route_has_a_rule(world):
    server, _ = world
    assert {name for _, name in routes_of(server)} == set(NEEDED)
    documented = {path for path in server.app.openapi()["paths"] if not path.startswith(SPACE)}
    guarded = {path for route in server.app.routes if (path := getattr(route, "path", "")).startswith(FOR_BEARERS)}
    others = {"/api/v1/spaces", "/metrics", "/v1/models", "/v1/models/{space}", "/v1/chat/completions"}
    assert documented == others | {"/health"}
    assert {path for path in guarded if not path.startswith(SPACE)} - others == {"/mcp", "/mcp/{space}"}
    for path in guarded:
        assert server.http.post(path.replace("{space}", "ours")).status_code == 401


def test_every_route_needs_its_role_and_stays_in_its_space(world):
    server, ours = world
    untouched = rows_of(server, "theirs")
    for method, name in routes_of(server):
        arguments, rank = arguments_of(name, ours), ROLES.index(NEEDED[name])
        refused = [("ours", server.tokens[role]) for role in ROLES[:rank]]
        refused += [("ours", server.stranger), ("theirs", server.tokens["owner"]), ("nowhere", server.tokens["owner"])]
        for space, token in refused:
            assert send(server, method, space, name, token, arguments).status_code == 403, (name, space)
        assert send(server, method, "ours", name, None, arguments).status_code == 401

        reply = send(server, method, "ours", name, server.tokens[NEEDED[name]], arguments)
        assert reply.status_code in ((400,) if name == "restore" else (200, 202)), (name, reply.text)
        assert SECRET not in readable(reply.content), name
        if NEEDED[name] != "reader" and name not in ("changes", "learned", "revision", "restore"):
            latest = send(server, "GET", "ours", "changes", server.tokens["owner"], {}).json()[0]
            assert (latest["by"], latest["operation"]) == (NEEDED[name], name)
    assert rows_of(server, "theirs") == untouched
    assert SECRET in send(server, "GET", "theirs", "text", server.stranger, {"id": "plan.md"}).text.lower()


def test_another_spaces_ids_mean_nothing_here(world):
    server, _ = world
    search = server.post("theirs", "search", server.stranger, question="Zebrix").json()["id"]
    conflict = server.post("theirs", "conflicts", server.stranger).json()[0]["key"]
    for name, arguments in {
        "text": {"id": "Zebrix"},
        "forget": {"ids": ["Zebrix"]},
        "entity": {"name": "Zebrix"},
        "dismiss": {"key": conflict},
        "feedback": {"search_id": search, "useful": ["plan.md"]},
    }.items():
        assert server.post("ours", name, server.tokens["owner"], **arguments).status_code == 404, name


def test_lists_metrics_and_chat_show_only_the_callers_spaces(world):
    server, _ = world
    headers = bearer(server.tokens["reader"])
    for path in ("/api/v1/spaces", "/metrics", "/v1/models", "/v1/models/ours"):
        shown = server.http.get(path, headers=headers).text
        assert '"ours"' in shown and "theirs" not in shown
    assert server.http.get("/v1/models/theirs", headers=headers).status_code == 404
    for stream in (False, True):
        chat = {"messages": [{"role": "user", "content": "What did Ada Byrne found?"}], "stream": stream}
        ours, theirs = (
            server.http.post("/v1/chat/completions", json=chat | {"model": space}, headers=headers)
            for space in ("ours", "theirs")
        )
        assert "Orbix" in ours.text and SECRET not in ours.text.lower()
        assert theirs.status_code == 403


def test_every_tool_needs_its_role_and_stays_in_its_space(world):
    server, ours = world
    untouched = rows_of(server, "theirs")
    with agent(f"{server.url}/mcp/ours", server.tokens["owner"]) as owner:
        tools = owner.tools()
    assert set(tools) == {"add_texts", "search", "ask", "facts", "related", "check", "digest", "feedback", "forget"}
    callers = [("ours", token, ROLES[: ROLES.index(role) + 1]) for role, token in server.tokens.items()]
    for space, token, roles in [*callers[:2], ("theirs", server.tokens["owner"], ()), ("ours", server.stranger, ())]:
        with agent(f"{server.url}/mcp/{space}", token) as caller:
            assert set(caller.tools()) == {name for name in tools if NEEDED[name] in roles}
            for name in tools:
                reply = caller.call(name, **arguments_of(name, ours))
                said = reply.content[0].text
                assert reply.is_error == (NEEDED[name] not in roles) == ("needs the role" in said), (name, said)
                assert SECRET not in said.lower()
    assert rows_of(server, "theirs") == untouched


def test_no_read_makes_a_space(world):
    server, ours = world
    token = server.token("everywhere", **{"*": "owner"})
    for method, name in routes_of(server):
        if NEEDED[name] == "reader" or name in ("export", "changes", "forget"):
            assert send(server, method, "typo", name, token, arguments_of(name, ours)).status_code == 404, name
    assert [space["name"] for space in server.http.get("/api/v1/spaces", headers=bearer(token)).json()] == [
        *("ours", "theirs")
    ]
