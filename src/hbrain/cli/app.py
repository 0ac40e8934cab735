"""Every command, and the module that holds it. A module is imported only when one of its commands runs."""

from cyclopts import App, Group, Parameter

# heading: {"module:function": summary}. A function's name is its command's, less a trailing underscore.
COMMANDS = {
    "Documents": {
        "adding:add": "Add files, folders or standard input.",
        "library:list_": "List the documents.",
        "library:show": "Print a document's stored Markdown.",
        "library:forget": "Erase documents, down to the bytes.",
        "library:status": "Show counts, jobs, models and tokens spent.",
    },
    "Questions": {
        "questions:ask": "Answer a question, with citations.",
        "questions:search": "Find the passages that answer a question.",
        "propositions:facts": "Find who did what, by a question or a pattern.",
        "propositions:parse": "Write a sentence in the proposition notation.",
        "entities:entity": "Show an entity's summary, relations and mentions.",
        "entities:related": "List the entities that a name brings to mind.",
        "rules:rules": "List the rules that the documents lay down.",
        "rules:check": "Check a situation against the rules.",
    },
    "Notes": {
        "digests:digest": "Show insights, actions and open questions.",
        "digests:note": "Record a thought of your own.",
        "digests:done": "Mark an action or a question as done.",
        "digests:supersede": "Record that one document replaces another.",
        "digests:history": "Show a document's chain of versions.",
    },
    "Curation": {
        "curation:conflicts": "List the statements that disagree.",
        "curation:dismiss": "Dismiss a conflict, a suggestion, a node or a rule.",
        "curation:duplicates": "Suggest entities that may be the same.",
        "curation:merge": "Merge two entities.",
        "curation:unmerge": "Undo a merge.",
        "curation:split": "Split an entity that joins different things.",
        "corrections:correct": "Correct what was read from a document.",
    },
    "Upkeep": {
        "exchange:export": "Write a space to an archive, or for other tools.",
        "exchange:restore": "Bring an exported space back.",
        "jobs:jobs": "List unfinished and failed work.",
        "jobs:retry": "Run a failed job again.",
        "jobs:cancel": "Drop a job.",
        "library:reindex": "Catch up with a new embedder or reader.",
        "models:models": "Fetch the local models ahead of their first use.",
    },
    "Learning": {
        "learning:feedback": "Say which results of a search were useful.",
        "learning:consolidate": "Turn use and feedback into lasting weights.",
        "learning:learned": "Inspect, roll back or clear what was learned.",
        "learning:tune": "Fit the ranking to labelled questions or to feedback.",
    },
    "Serving": {
        "serving:serve": "Serve the web page, the HTTP API and MCP.",
        "serving:mcp": "Serve an agent by MCP over standard input and output.",
        "serving:tokens": "Make, list and revoke access tokens.",
        "working:worker": "Run the store's jobs until stopped.",
        "mirror:cypher": "Query the graph-database mirror.",
    },
    "Trying it": {
        "demo:demo": "Ask a small bilingual handbook, in a temporary store.",
        "evaluation:eval_": "Score search on labelled questions in the BEIR layout.",
    },
}


def build_app() -> App:
    app = App(
        name="hbrain",
        help="A semantic memory for Chinese and English documents.",
        help_format="plaintext",
        version=_version,
        default_parameter=Parameter(negative=(), show_default=False),
        print_error=False,
        exit_on_error=False,
        suppress_keyboard_interrupt=False,
        result_action="return_value",
    )
    for heading, commands in COMMANDS.items():
        group = Group.create_ordered(heading)
        for place, (target, summary) in enumerate(commands.items()):
            name = target.partition(":")[2].rstrip("_")
            app.command(f"hbrain.cli.commands.{target}", name=name, help=summary, group=group, sort_key=place)
    about = Group.create_ordered("About")
    for flag in ("--help", "--version"):
        app[flag].group = about
    return app


def _version() -> str:
    from importlib.metadata import version

    return f"hbrain {version('hbrain')}"
