"""parse and facts."""

from collections.abc import Iterator
from functools import partial

from rich.console import RenderableType

from hbrain.cli.options import DEFAULTS, Options
from hbrain.cli.render import cited, dim, excerpt, fields, heading, item, source, styled, table
from hbrain.domain.fact_results import Conclusion, Facts, Parse

_QUOTE_CHARACTERS = 320


def parse(*sentence: str, options: Options = DEFAULTS) -> None:
    """
    Args:
        sentence: In Chinese or English, or an expression in the notation.
    """
    import hbrain

    options.show(hbrain.parse(" ".join(sentence), settings=options.settings()), _parsed)


def facts(*question: str, atoms: bool = False, options: Options = DEFAULTS) -> None:
    """
    Args:
        question: In Chinese or English, or a pattern in quotes, such as '? > found > Orbix'.
        atoms: Also show the nodes that energy reached, with their paths.
    """
    with options.open() as memory:
        options.show(memory.facts(" ".join(question)), partial(_facts, atoms=atoms))


def _parsed(result: Parse) -> Iterator[RenderableType]:
    if not result.canonical:
        yield "No proposition was found in this text. It would still be searchable."
        return
    yield styled((result.canonical, "bold"))
    yield fields(
        {"Triples": "\n".join(" · ".join(triple) for triple in result.triples), "Fingerprint": result.fingerprint}
    )


def _facts(result: Facts, *, atoms: bool) -> Iterator[RenderableType]:
    if result.pattern:
        yield dim(result.pattern)
    if result.whole_sentence and result.conclusions:
        yield dim("None of its concepts is in the memory. These are the nearest sentences.")
    for binding in result.bindings:
        yield styled("? = ", (binding.value, "bold green"))
    if not (result.conclusions or result.suppressed):
        yield "No fact was found. `hbrain search` also finds text that was not understood."
    for title, conclusions in (("Conclusions", result.conclusions), ("The memory says otherwise", result.suppressed)):
        if conclusions:
            yield heading(title)
            yield from (_conclusion(number, one) for number, one in enumerate(conclusions, 1))
    if result.chains:
        yield heading("Chains")
        for chain in result.chains:
            yield item("-", excerpt(str(chain)), *(item(" ", source(link)) for link in chain.links))
    if atoms and result.atoms:
        yield heading("Atoms")
        yield table(
            ("Energy", "Kind", "Path"), [(atom.energy, atom.role or atom.kind, atom.path) for atom in result.atoms]
        )


def _conclusion(number: int, conclusion: Conclusion) -> RenderableType:
    differs = f" · differs in {', '.join(conclusion.conflicts).replace('_', ' ')}" if conclusion.conflicts else ""
    figures = dim(f"fit {conclusion.fit:.2f} · energy {conclusion.energy:.2f}{differs}")
    return cited(conclusion, f"{number}.", dim(conclusion.canonical), figures, limit=_QUOTE_CHARACTERS)
