"""demo."""

from hbrain.cli.commands.questions import print_answer
from hbrain.cli.options import DEFAULTS, Options
from hbrain.cli.progress import following
from hbrain.cli.render import count, dim, heading, item, styled
from hbrain.cli.terminal import echo, echo_json
from hbrain.errors import DocumentError
from hbrain.language.lexicon import lexicon

_SCRIPT = lexicon(__file__, "demo")


def demo(*, llm: bool = False, options: Options = DEFAULTS) -> None:
    """
    Args:
        llm: Use the LLM that the settings name, to read and to write the answers.
    """
    from hbrain.documents.examples import examples

    with options.trial(llm=llm) as memory:
        with following(memory):
            result = memory.add(examples())
        for failure in result.failed:
            raise DocumentError(f"The example {failure.source} could not be added: {failure.reason}")
        if options.json:
            echo_json([memory.ask(step["question"]) for step in _SCRIPT["steps"]])
            return
        status = memory.status()
        echo(f"Read {count(status.documents, 'document')} with {count(status.passages, 'passage')}: {examples()}")
        for step in _SCRIPT["steps"]:
            echo("", dim(f"# {step['point']}"), styled((f'$ hbrain ask "{step["question"]}"', "bold cyan")))
            print_answer(memory, step["question"])
    echo(heading("Go on with your own files"), *(item(" ", command) for command in _SCRIPT["next"]))
    if not options.store:
        echo(dim("The demo's store was temporary. `hbrain demo --store FOLDER` keeps it."))
