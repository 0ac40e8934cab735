"""Rules: judge a situation or a contract, and browse and correct the rules themselves."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, get_args

from nicegui import ui

from hbrain.domain.rule_results import CheckResult, ClauseReview, Finding, Review, RuleResult, Verdict
from hbrain.domain.rules import RuleModality
from hbrain.language.script import fold
from hbrain.memory import Memory
from hbrain.server import operations
from hbrain.server.web import kit
from hbrain.server.web.kit import Loaded, badge, box, button, text
from hbrain.server.web.source import clipped, excerpt, reference
from hbrain.server.web.visit import t, visit

_VERDICTS: dict[Verdict, tuple[str, str]] = {
    "non_compliant": ("cancel", "bad"),
    "insufficient": ("help", "warn"),
    "compliant": ("check_circle", "good"),
    "no_rule": ("do_not_disturb_on", ""),
}
"""The symbol and the tone of each, the gravest first."""
_MODALITIES: dict[RuleModality, str] = {"must": "accent", "must_not": "bad", "may": "good", "should": "warn"}
_NEARBY = 3

Reload = Callable[[], Awaitable[None]]


def page(tab: str = "check") -> None:
    with box("page"):
        kit.heading("rules")
        kit.tabs("rules", ("check", "browse"), tab)
        _browse() if tab == "browse" else _check()


def _check() -> None:
    def judge() -> None:
        words = situation.value
        with results.clear():
            Loaded(lambda memory: memory.check(words), _checked)

    async def review(data: bytes, name: str) -> None:
        with results.clear():
            Loaded(lambda memory: memory.review_bytes(data, name), _reviewed)

    with box("pair"):
        with box("card stack situation"):
            situation = kit.area(t("rules.situation")).on("keydown.ctrl.enter", kit.guarded(judge), [])
            with box("line spread"):
                button(t("rules.try_example"), partial(situation.set_value, t("rules.example")), "quiet")
                button(t("rules.judge"), judge, "primary", "gavel")
        kit.drop_zone(t("rules.drop"), t("rules.drop_hint"), review, multiple=False)
    with box(aria_live="polite") as results:
        kit.empty("balance", t("rules.idle"), t("rules.idle_advice"))


def _verdict(verdict: Verdict, detail: str, warnings: list[str]) -> None:
    symbol, tone = _VERDICTS[verdict]
    with box(f"verdict {tone}"):
        kit.icon(symbol)
        with box():
            text(t(f"rules.verdicts.{verdict}"), tag="h2")
            text(detail, "small")
    for warning in warnings:
        kit.notice(warning, "warning", "warn")


def _checked(result: CheckResult) -> None:
    _verdict(result.verdict, t(f"rules.meanings.{result.verdict}"), result.warnings)
    decisive = [finding for finding in result.findings if finding.decisive]
    nearby = [finding for finding in result.findings if not finding.decisive][:_NEARBY]
    for title, findings in (("rules.grounds", decisive), ("rules.nearby", nearby)):
        if findings:
            text(t(title), "eyebrow", "h2")
        for finding in findings:
            _finding(finding, "card")


def _reviewed(review: Review) -> None:
    counts = [f"{t(f'rules.verdicts.{one}')}: {review.counts[one]}" for one in _VERDICTS if review.counts.get(one)]
    _verdict(review.verdict, " · ".join([review.source, *counts]), review.warnings)
    kit.listing(sorted(review.clauses, key=lambda clause: list(_VERDICTS).index(clause.verdict)), _clause)


def _clause(clause: ClauseReview) -> None:
    with box("card stack", "article"):
        text(clipped(clause.text, 600), "strong", "p")
        for finding in clause.findings:
            _finding(finding, "side")


def _finding(finding: Finding, classes: str) -> None:
    with box(f"finding stack tight {classes}"):
        if finding.decisive:
            with box("line nowrap top"):
                badge(t(f"rules.verdicts.{finding.verdict}"), _VERDICTS[finding.verdict][1])
                text(finding.reason, "grow")
        if finding.decisive and finding.missing:
            text(t("rules.missing", facts=" · ".join(finding.missing)), "small reason")
        text(excerpt(f"{finding.rule.lead} {finding.rule.quote}"), "muted", "p")
        _origin(finding.rule)


def _origin(rule: RuleResult) -> None:
    reference(rule) if rule.document else badge(t("yours"), "accent")


def _browse() -> None:
    def matching(memory: Memory) -> list[RuleResult]:
        wanted = fold(words.value).split()
        rules = memory.rules(modality=modality.value or None)
        return [rule for rule in rules if all(word in fold(_findable(rule)) for word in wanted)]

    def show(rules: list[RuleResult]) -> None:
        if rules:
            text(t("rules.count", count=f"{len(rules):,}"), "eyebrow")
            kit.listing(rules, partial(_rule, loaded=loaded), "card rows")
        elif words.value or modality.value:
            kit.empty("search_off", t("no_match"), t("no_match_advice"))
        else:
            kit.empty("rule", t("rules.none"), t("rules.none_advice"))

    with box("line toolbar"):
        words = kit.field(t("rules.filter"), symbol="search").props("debounce=300").classes("grow")
        modality = _choice({"": t("rules.any")} | _modalities(), "")
        if visit().may_change:
            button(t("rules.add"), lambda: _write(loaded.reload), symbol="add")
    loaded: Loaded[list[RuleResult]] = Loaded(matching, show)
    for control in (words, modality):
        control.on_value_change(kit.guarded(loaded.reload))


def _findable(rule: RuleResult) -> str:
    return f"{rule.title} {rule.section} {rule.lead} {rule.quote}"


def _modalities() -> dict[str, str]:
    return {one: t(f"rules.modalities.{one}") for one in get_args(RuleModality)}


def _choice(options: dict[str, str], value: str) -> ui.select:
    select = ui.select(options, value=value).props("outlined dense options-dense")
    select.props["aria-label"] = t("rules.modality")
    return select


def _rule(rule: RuleResult, loaded: Loaded[list[RuleResult]]) -> None:
    with box("entry top rule", "article"):
        badge(t(f"rules.modalities.{rule.modality}"), _MODALITIES[rule.modality])
        with box("grow stack tight"):
            text(excerpt(f"{rule.lead} {rule.quote}"), tag="p")
            with box("logic", "dl"):
                for name, words in rule.judgement.items():
                    if name == "compliant_if" or rule.rule_type != "permission":
                        text(t(f"rules.{name}"), tag="dt")
                        text(clipped(words, 200), tag="dd")
            with box("line"):
                _origin(rule)
                if rule.by == "corrected":
                    badge(t("rules.corrected"), "accent")
        if visit().may_change:
            if rule.by != "reader":
                withdraw = loaded.after(operations.withdraw_rule, key=rule.key)
                button(t(f"rules.withdraw.{rule.by}"), withdraw, "bare", "delete" if rule.by == "user" else "undo")
            button(t("rules.correct"), partial(_correct, rule, loaded.reload), "bare", "edit")


def _write(reload: Reload) -> None:
    async def keep() -> None:
        await visit().change(operations.add_rule, rule=sentence.value)
        await reload()

    with kit.dialog(t("rules.add")) as popup:
        sentence = kit.area(t("rules.sentence")).props("autofocus")
        kit.confirm(popup, t("save"), keep)


def _correct(rule: RuleResult, reload: Reload) -> None:
    """The form holds the modality, the party, and either the limit or the words of the demand."""
    test = rule.constraint

    async def keep() -> None:
        fields: dict[str, Any] = {"modality": modality.value, "scope": {"subject": party.value}}
        if isinstance(test, dict) and limit and limit.value != test["value"]:
            number = int(limit.value) if limit.value is not None and limit.value % 1 == 0 else limit.value
            fields["constraint"] = test | {"value": number}
        elif demand and demand.value != test:
            fields["constraint"] = demand.value
        await visit().change(operations.correct, key=rule.key, fields=fields)
        await reload()

    with kit.dialog(t("rules.correct")) as popup:
        text(excerpt(rule.quote), "side", "p")
        modality = _choice(_modalities(), rule.modality).props(remove="dense")
        modality.label = t("rules.modality")
        party = ui.input(t("rules.party"), value=rule.scope["subject"]).props("outlined")
        demand = ui.input(t("rules.demand"), value=test).props("outlined") if isinstance(test, str) else None
        limit = None
        if isinstance(test, dict) and isinstance(value := test.get("value"), int | float):
            limit = ui.number(t("rules.limit"), value=value, suffix=str(test.get("unit", ""))).props("outlined")
        kit.confirm(popup, t("save"), keep)
