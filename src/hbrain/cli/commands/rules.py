"""rules and check."""

import json
import sys
from collections.abc import Iterator
from itertools import groupby

from rich.console import RenderableType

from hbrain.cli.options import DEFAULTS, Options
from hbrain.cli.render import cited, count, dim, excerpt, fields, heading, item, short, styled
from hbrain.cli.terminal import warn, write
from hbrain.domain.rule_results import CheckResult, ClauseReview, Finding, Review, RuleResult, Verdict
from hbrain.domain.rules import RuleModality
from hbrain.errors import InputError

EXIT_CODES: dict[Verdict, int] = {"compliant": 0, "non_compliant": 3, "insufficient": 4, "no_rule": 5}
"""1 and 2 are for errors, as with every command."""

_SHOWN: dict[Verdict, tuple[str, str, str]] = {
    "non_compliant": ("✗", "Not compliant", "bold red"),
    "insufficient": ("?", "Not enough to tell", "bold yellow"),
    "compliant": ("✓", "Compliant", "bold green"),
    "no_rule": ("-", "No rule found", "bold"),
}
_LONGEST_QUOTE = 240
_COLUMNS = (
    *("key", "document", "section", "page", "rule_type", "modality", "subject", "action", "object"),
    *("compliant_if", "non_compliant_if", "condition", "constraint", "exceptions", "by", "quote"),
)


def rules(
    document: str | None = None,
    /,
    *,
    party: str | None = None,
    modality: RuleModality | None = None,
    csv: bool = False,
    add: str | None = None,
    withdraw: str | None = None,
    options: Options = DEFAULTS,
) -> None:
    """
    Args:
        document: Only this document's rules. Its id, or the path that it came from.
        party: Only rules whose subject holds these words.
        modality: Only rules of this modality.
        csv: Print the rules as CSV.
        add: Write a rule of your own, as a sentence or as JSON.
        withdraw: The key of a rule of your own to remove, or of a corrected rule to put back as it was read.
    """
    if sum((add is not None, withdraw is not None, bool(document or party or modality))) > 1 or (csv and options.json):
        raise InputError("Give only one of --add, --withdraw and the filters, and only one of --csv and --json")
    with options.open(create=add is not None) as memory:
        if withdraw is not None:
            memory.withdraw_rule(withdraw)
            options.show({"withdrawn": withdraw}, lambda _: [f"Withdrew {withdraw}."])
            return
        if add is None:
            found = memory.rules(document, party=party, modality=modality)
        else:
            found = memory.add_rule(_text_or_fields(add))
    if csv:
        _write_csv(found)
    else:
        options.show(found, _rules)


def check(
    situation: str | None = None,
    /,
    *,
    fact: list[str] | None = None,
    file: str | None = None,
    options: Options = DEFAULTS,
) -> int:
    """
    The exit code is 0 if compliant, 3 if not, 4 if there is not enough to tell, and 5 if no rule was found.

    Args:
        situation: In plain words, or as a JSON object of facts.
        fact: A fact, as NAME=VALUE. Give it once for each.
        file: Review this document clause by clause. It is not added.
    """
    if sum(given is not None for given in (situation, fact, file)) != 1:
        raise InputError("Give one of a situation, --fact NAME=VALUE and --file PATH")
    result: Review | CheckResult
    with options.open() as memory:
        if file is not None:
            options.show(result := memory.review(file), _review)
        else:
            options.show(result := memory.check(_facts(fact) if fact else _text_or_fields(situation or "")), _checked)
    for warning in () if options.json else result.warnings:
        warn(warning)
    return EXIT_CODES[result.verdict]


def _text_or_fields(argument: str) -> str | dict[str, object]:
    try:
        return dict(json.loads(argument)) if argument.lstrip().startswith("{") else argument
    except (ValueError, RecursionError) as error:
        raise InputError(f"That begins like JSON, but is not valid: {error}") from None


def _facts(pairs: list[str]) -> dict[str, object]:
    if bad := [pair for pair in pairs if "=" not in pair]:
        raise InputError(f"A fact is NAME=VALUE, not {bad[0]!r}")
    return {name: value for name, _, value in (pair.rpartition("=") for pair in pairs)}


def _write_csv(found: list[RuleResult]) -> None:
    import csv
    import io

    from hbrain.exchange.tables import inert_cell

    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(_COLUMNS)
    for rule in found:
        row = dict(rule) | rule.scope | rule.judgement
        row |= {name: json.dumps(row[name], ensure_ascii=False) for name in ("condition", "constraint", "exceptions")}
        table.writerow(inert_cell(row[name]) for name in _COLUMNS)
    write(text.getvalue() if sys.stdout.isatty() else f"\ufeff{text.getvalue()}")  # the mark is for Excel


def _rules(found: list[RuleResult]) -> Iterator[RenderableType]:
    if not found:
        yield "There are no such rules."
    for _, group in groupby(found, lambda rule: (rule.document, rule.start, rule.quote)):
        own = list(group)
        yield _quoted(own[0], "-", *map(_logic, own))


def _logic(rule: RuleResult) -> RenderableType:
    mark = " (corrected)" if rule.by == "corrected" else ""
    return fields(
        {
            rule.key: styled((rule.modality.replace("_", " "), "cyan"), f" · {rule.rule_type}{mark}"),
            "  met if": excerpt(rule.judgement["compliant_if"], _LONGEST_QUOTE),
            "  broken if": ""
            if rule.rule_type == "permission"
            else excerpt(rule.judgement["non_compliant_if"], _LONGEST_QUOTE),
        }
    )


def _quoted(rule: RuleResult, label: str, *notes: RenderableType) -> RenderableType:
    shown = rule.model_copy(
        update={"title": rule.title if rule.document else "Your own rule", "quote": f"{rule.lead} {rule.quote}"}
    )
    return cited(shown, label, *notes, limit=_LONGEST_QUOTE)


def _finding(finding: Finding) -> RenderableType:
    sign, _, style = _SHOWN[finding.verdict]
    reason = styled(
        (excerpt(finding.reason, 2 * _LONGEST_QUOTE), style.removeprefix("bold ")), (f" · {finding.rule.key}", "dim")
    )
    return _quoted(finding.rule, sign, reason)


def _checked(result: CheckResult) -> Iterator[RenderableType]:
    _, words, style = _SHOWN[result.verdict]
    yield styled((words, style))
    counted = [finding for finding in result.findings if finding.decisive]
    yield from map(_finding, counted or result.findings[:3])
    if counted and (nearby := result.findings[len(counted) :][:2]):
        yield dim("\nNearby rules that were not judged:")
        yield from (_quoted(finding.rule, "-") for finding in nearby if not finding.decisive)


def _review(review: Review) -> Iterator[RenderableType]:
    _, words, style = _SHOWN[review.verdict]
    yield styled((words, style), f": {short(review.source)}, {count(sum(review.counts.values()), 'clause')}")
    yield fields({words: review.counts.get(verdict) for verdict, (_, words, _) in _SHOWN.items()})
    judged = [clause for clause in review.clauses if clause.findings[0].decisive]
    for verdict, (sign, words, _) in _SHOWN.items():
        if clauses := [clause for clause in judged if clause.verdict == verdict]:
            yield heading(words)
        yield from (item(sign, _clause(clause), *map(_finding, clause.findings)) for clause in clauses)
    if others := [clause for clause in review.clauses if not clause.findings[0].decisive]:
        yield heading("Not judged, with the nearest rule")
        yield from (item("?", _clause(clause), _quoted(clause.findings[0].rule, "-")) for clause in others)


def _clause(clause: ClauseReview) -> RenderableType:
    section = "" if clause.text.startswith(clause.section) else clause.section
    place = " · ".join(filter(None, (section, f"page {clause.page}" if clause.page else "")))
    return styled(clause.text, (f" {place}", "dim"))
