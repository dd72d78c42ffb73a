"""`status`: is it working, and if not, what to do."""

import json
from collections import Counter
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import typer

from mailbot.cli.common import AccountOption, JsonOption, open_account
from mailbot.wording import ago, count, one_line

if TYPE_CHECKING:
    from mailbot.accounts.account import Account
    from mailbot.domain.card import Card

commands = typer.Typer()

_UNREADABLE_SHOWN = 10
_SHOPS_SHOWN = 5
_MODEL_USAGE = (
    "{name} ({backend}): calls {calls} (today {calls_today} of {daily_budget}), "
    "tokens {input_tokens} in and {output_tokens} out, cache hits {cache_hits}, questions waiting {waiting}"
)


@commands.command()
def status(as_json: JsonOption = False, account: AccountOption = None) -> None:
    """Show the last good scan, counts, unreadable mail and what needs fixing."""
    now = datetime.now(UTC)
    report = _report(open_account(account), now)
    typer.echo(json.dumps(report, default=_json_value) if as_json else _text(report, now))


def staleness_warning(account: "Account") -> str | None:
    """For output that would otherwise pass old cards off as current."""
    now, activity = datetime.now(UTC), account.health.activity()
    faults = [problem.message for problem in account.problems() if problem.is_fault]
    if not faults and not activity.is_stale(now):
        return None
    age = (
        f"The last good scan was {ago(now - activity.last_scan_at)}."
        if activity.last_scan_at
        else "No scan has finished."
    )
    return " ".join([age, *(faults or ["Start `mailbot run` to catch up."])])


def _report(account: "Account", now: datetime) -> dict[str, Any]:
    from mailbot.domain.card import Status
    from mailbot.llm.backends import notes_on
    from mailbot.orders.totals import totals_of, year_totals

    model = _model_usage(account, now) if account.settings.uses_model else None
    cards, activity, problems = account.cards(account.today(now)), account.health.activity(), account.problems()
    statuses, faults = Counter(card.status for card in cards), [each.message for each in problems if each.is_fault]
    if account.login_error and not account.is_connected:
        faults.append(account.login_error)
    return {
        "account": account.address,
        "connected": account.is_connected,
        "mailboxes": [
            {"address": each.address, "connected": each.is_connected, "last_scan": each.health.activity().last_scan_at}
            for each in account.mailboxes
            if each.address
        ],
        "worker_running": account.health.is_running(now),
        "last_scan": activity.last_scan_at,
        "home": str(account.settings.home),
        "orders": {status: statuses[status] for status in Status},
        "deadlines": _deadlines(cards, account.today(now)),
        "mails": account.mails.counts(),
        "money": vars(totals_of(cards)),
        "this_year": year_totals(cards, account.today(now).year),
        "unreadable": [
            reading.model_dump(include={"sent_on", "sender_domain", "message_id", "reason"})
            for reading in account.mails.with_unread_pdf() + account.mails.unreadable()
        ],
        "problems": faults,
        "notes": [problem.message for problem in problems if not problem.is_fault] + notes_on(account.settings),
        "model": model,
        "gemini": model if model and model["backend"] == "gemini" else None,
    }


def _deadlines(cards: list["Card"], today: date) -> dict[str, Any]:
    from mailbot.orders.coverage import coverage_of

    coverage = coverage_of(cards, today)
    return {
        "open": coverage.open,
        "dated": sum(coverage.by_source.values()),
        "by_source": coverage.by_source,
        "worth_teaching": [
            {"name": each.shop.name, "domain": each.shop.domain, "orders": each.orders, "amounts": each.amounts}
            for each in coverage.worth_teaching[:_SHOPS_SHOWN]
        ],
    }


def _model_usage(account: "Account", now: datetime) -> dict[str, Any]:
    from mailbot.llm.backends import model_of
    from mailbot.store.llm import LlmRecords

    records, model = LlmRecords(account.database, account.id), model_of(account.settings)
    return vars(records.usage()) | {
        "backend": model.backend,
        "name": model.name,
        "calls_today": records.usage(account.today(now)).calls,
        "daily_budget": model.daily_calls,
        "waiting": len(records.waiting()),
    }


def _json_value(value: Any) -> str:
    return str(value) if isinstance(value, Decimal) else str(value.isoformat())


def _text(report: dict[str, Any], now: datetime) -> str:
    from mailbot.orders.totals import sums_text

    mailbox = report["account"] or "local"
    worker = "running" if report["worker_running"] else "not running" + ": start `mailbot run`" * report["connected"]
    rows = [
        ("Account", mailbox if report["connected"] else f"{mailbox}, not connected: run `mailbot login`"),
        ("Worker", worker),
        ("Last good scan", ago(now - report["last_scan"]) if report["last_scan"] else "never"),
        ("Orders", _tally(report["orders"])),
        ("With a date", _dated(report["deadlines"])),
        ("Mails read", _tally(report["mails"])),
        ("Still returnable", sums_text(report["money"]["returnable"])),
        ("Refunded", sums_text(report["money"]["refunded"])),
        ("Refunds awaited", sums_text(report["money"]["awaited"])),
        ("This year", ", ".join(f"{sums_text(sums)} {what}" for what, sums in report["this_year"].items() if sums)),
        ("Model", report["model"] and _MODEL_USAGE.format_map(report["model"])),
        ("Data folder", report["home"]),
    ]
    lines = [f"{label:<18}{value}" for label, value in rows if value]
    unreadable = [
        f"{mail['sent_on'] or 'undated'}, from {mail['sender_domain'] or 'an unknown sender'}: {mail['reason']}"
        for mail in report["unreadable"][-_UNREADABLE_SHOWN:]
    ]
    if (hidden := len(report["unreadable"]) - len(unreadable)) > 0:
        unreadable.append(f"and {hidden} more, which `mailbot status --json` lists")
    for heading, entries in (
        ("Needs fixing", report["problems"]),
        ("Notes", report["notes"]),
        ("Most worth teaching", list(map(_to_teach, report["deadlines"]["worth_teaching"]))),
        ("Unreadable", unreadable),
    ):
        if entries:
            lines += ["", f"{heading}:", *(f"  - {one_line(entry)}" for entry in entries)]
    return "\n".join(lines)


def _dated(deadlines: dict[str, Any]) -> str | None:
    sources = f": {_tally(deadlines['by_source'])}" if deadlines["dated"] else ""
    return f"{deadlines['dated']} of {count(deadlines['open'], 'open order')}{sources}" if deadlines["open"] else None


def _to_teach(shop: dict[str, Any]) -> str:
    from mailbot.orders.totals import sums_text

    at_stake = ", ".join(filter(None, [count(shop["orders"], "order"), sums_text(shop["amounts"])]))
    # The name is a mail's own text, so it is never offered for pasting into a shell.
    return f'{shop["name"]} ({at_stake}): mailbot do "policy {shop["domain"] or "SHOP"} DAYS days"'


def _tally(numbers: dict[str, int]) -> str:
    return ", ".join(f"{number} {name.replace('_', ' ')}" for name, number in numbers.items() if number) or "none"
