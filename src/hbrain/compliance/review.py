"""Check a document, such as a contract, clause by clause."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from hbrain.compliance.checker import Checker
from hbrain.compliance.described import Described
from hbrain.compliance.verdicts import worst
from hbrain.documents import Options, check_file, convert, split_passages
from hbrain.domain.rule_results import ClauseReview, Review
from hbrain.domain.source import Converted, Passage
from hbrain.errors import DocumentError
from hbrain.language.script import width
from hbrain.language.sentences import plain
from hbrain.store.ids import native_path

_NARROWEST_CLAUSE = 15
_NEARBY_RULES_SHOWN = 1


def content_of(id: str, options: Options) -> bytes:
    path = native_path(id)
    with _refusing(id):
        size = path.stat().st_size
        if not path.is_file():
            raise DocumentError("it is not a file")
        check_file(path.name, size, options)
        return path.read_bytes()


def converted(data: bytes, name: str, options: Options) -> Converted:
    with _refusing(name):
        return convert(data, name, options)


@contextmanager
def _refusing(name: str) -> Iterator[None]:
    try:
        yield
    except (DocumentError, OSError) as error:
        raise DocumentError(f"{name} cannot be reviewed: {getattr(error, 'strerror', None) or error}") from None


def review(checker: Checker, document: Converted, source: str) -> Review:
    """A condition may take its amount from another clause."""
    clauses = list(_clauses(document))
    described: list[Described] = []
    described += [Described(text, described) for _, text in clauses]
    reviews = []
    for (passage, text), clause in zip(clauses, described, strict=True):
        result = checker.described(clause)
        shown = [finding for finding in result.findings if finding.decisive] or result.findings[:_NEARBY_RULES_SHOWN]
        section = " › ".join(passage.section[passage.section[:1] == (document.title,) :])
        reviews.append(
            ClauseReview(
                verdict=result.verdict, findings=shown, warnings=[], section=section, page=passage.page, text=text
            )
        )
    return Review(
        source=source,
        verdict=worst([clause.verdict for clause in reviews]),
        counts=Counter(clause.verdict for clause in reviews),
        clauses=[clause for clause in reviews if clause.findings],
        warnings=list(document.warnings),
    )


def _clauses(document: Converted) -> Iterator[tuple[Passage, str]]:
    for passage in split_passages(document):
        texts = (plain(document.markdown[start:end]) for start, end in passage.sentences)
        yield from ((passage, text) for text in texts if passage.kind != "code" and width(text) >= _NARROWEST_CLAUSE)
