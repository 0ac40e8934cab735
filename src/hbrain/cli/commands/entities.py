"""entity and related."""

from collections.abc import Iterator

from rich.console import RenderableType

from hbrain.cli.options import DEFAULTS, Options
from hbrain.cli.render import cited, dim, excerpt, heading, item, source, styled, table
from hbrain.domain.entity_results import EntityRelation, EntityResult
from hbrain.domain.results import RelatedEntity

_LONGEST_QUOTE = 200


def entity(name: str, /, *, options: Options = DEFAULTS) -> None:
    """
    Args:
        name: Its name or an alias, in any case, width or script.
    """
    with options.open() as memory:
        options.show(memory.entity(name), _entity)


def related(name_or_question: str, /, *, limit: int = 20, options: Options = DEFAULTS) -> None:
    """
    Args:
        name_or_question: Where the activation starts.
        limit: How many entities to list.
    """
    with options.open() as memory:
        options.show(memory.related(name_or_question, limit), _related)


def _entity(found: EntityResult) -> Iterator[RenderableType]:
    yield styled((excerpt(found.name), "bold"), (f" · {found.type}", "dim"))
    if found.aliases:
        yield dim(f"Also: {excerpt(', '.join(found.aliases))}")
    yield f"\n{found.summary}"
    if found.relations:
        yield _heading("Relations", len(found.relations), found.total_relations)
        yield table(("", "", ""), map(_relation, found.relations))
    yield _heading("Mentions", len(found.mentions), found.total_mentions)
    yield from (cited(mention, limit=_LONGEST_QUOTE) for mention in found.mentions)


def _heading(title: str, shown: int, total: int) -> RenderableType:
    return heading(title if shown == total else f"{title} ({shown} of {total:,})")


def _relation(relation: EntityRelation) -> tuple[RenderableType, ...]:
    arrow = f"-[{relation.type}]->" if relation.direction == "out" else f"<-[{relation.type}]-"
    wording = f" ({excerpt(relation.wording)})" if relation.wording else ""
    return styled((arrow, "cyan")), styled(excerpt(relation.other), (wording, "dim")), source(relation.citation)


def _related(entities: list[RelatedEntity]) -> Iterator[RenderableType]:
    if not entities:
        yield "Nothing in the memory is related to that."
    for found in entities:
        title = styled((excerpt(found.name), "bold"), (f" · {found.type}", "dim"))
        path = [dim(excerpt(found.path))] if found.path != found.name else []
        yield item(f"{found.score:.2f}", title, *path, excerpt(found.summary, _LONGEST_QUOTE))
