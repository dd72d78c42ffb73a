"""A deadline's reasons in words. Nothing here decides a date."""

from collections.abc import Iterator
from datetime import date, timedelta

from mailbot.domain.order import Parcel
from mailbot.domain.policy import Anchor
from mailbot.orders.deadlines.catalog import ShopPolicy
from mailbot.orders.deadlines.counting import DAYS_BEFORE_FIRST_MAIL, EVENT_NAMES, Start
from mailbot.orders.deadlines.deadline import Deadline, DeadlineInputs, Ground
from mailbot.orders.deadlines.laws import Law
from mailbot.wording import count, first_and_more, short_day

_BASES = {
    Ground.USER_DATE: "You set this on {set_on}.",
    Ground.UNTIED_PARCEL: "This parcel could not be tied to an order.",
    Ground.FINAL_SALE: "The shop says that this order is final sale.",
    Ground.STATED_DAY: "Stated in the shop's mail of {sent_on}.",
    Ground.USER_RULE: "Your rule for {shop}: {length}.",
    Ground.STATED_WINDOW: "From the shop's mail of {sent_on}.",
    Ground.DROP_OFF: "The shop's mail of {sent_on} gives this long to hand the return over.",
    Ground.CATALOG: "From our table of shop policies{checked}.",
    Ground.NO_LIMIT: "{listed_shop} sets no time limit, by our second-hand table of shop policies.",
    Ground.VARIES: "{listed_shop} leaves the window to each seller, by our second-hand table of shop policies.",
    Ground.SHOP_WINDOW: "From another mail of this shop, of {sent_on}. It may not hold for every item.",
    Ground.ANNOUNCEMENT: "The shop announced this in its mail of {sent_on}, for orders placed when yours was.",
    Ground.DEFAULT: "Your default: {length}.",
    Ground.LAW: "Under {law} you have {length} to tell the shop that you withdraw. The shop may give longer.",
    Ground.UNKNOWN: "No mail states a window.",
}
_ADVICE = {
    Ground.UNTIED_PARCEL: "If you know which it is, merge the two cards.",
    Ground.CATALOG: "It is second-hand: check the shop's page.",
    Ground.UNKNOWN: 'If you know it, teach it like this: "policy {shop_key} 30 days".',
}
_STARTS = {
    Start.ORDERED: "ordered",
    Start.ASSUMED_ORDER: "ordered (assumed)",
    Start.SHIPPED: "shipped",
    Start.UNDER_WAY: "under way",
    Start.DELIVERED: "delivered",
    Start.RETURN_APPROVED: "return approved",
}


def basis_of(deadline: Deadline, inputs: DeadlineInputs, *, with_advice: bool) -> str:
    """Where the date comes from, or why there is none."""
    order, policy, today = inputs.order, inputs.shop_policy, inputs.today
    advice = _ADVICE.get(deadline.ground, "") if with_advice else ""
    return f"{_BASES[deadline.ground]} {advice}".strip().format(
        set_on=inputs.user_date and short_day(inputs.user_date.made_on, today),
        sent_on=deadline.mail and short_day(deadline.mail.sent_on, today),
        length=deadline.sum and count(deadline.sum.days, "day"),
        shop=order.merchant_name,
        shop_key=order.merchant_domain or order.merchant_name,
        listed_shop=policy and policy.name,
        checked=f", checked {policy.checked}" if policy and policy.checked else "",
        law=inputs.law and inputs.law.name,
    )


def date_sum_of(deadline: Deadline, today: date) -> str | None:
    if not (total := deadline.sum) or not deadline.day:
        return None
    is_cut_short = total.last_day < total.start + timedelta(total.days)
    length = count(total.months, "month") if total.months and is_cut_short else count(total.days, "day")
    text = f"{_STARTS[total.event]} {short_day(total.start, today)} + {length} = {short_day(total.last_day, today)}"
    if deadline.day > total.last_day:
        text += f", extended for the holidays to {short_day(deadline.day, today)}"
    return text


def caveats_of(deadline: Deadline, inputs: DeadlineInputs) -> Iterator[str]:
    today = inputs.today
    if deadline.lapsed_on:
        yield f"The return label lapsed on {short_day(deadline.lapsed_on, today)}. Ask the shop for a new one."
    yield from _assumptions(deadline, today)
    yield from (_disagreement(deadline, rival, today) for rival in deadline.rivals)
    if deadline.extended_from:
        yield f"For goods that the announcement leaves out, the last day is {short_day(deadline.extended_from, today)}."
    if inputs.shop_policy and deadline.ground in (Ground.CATALOG, Ground.NO_LIMIT, Ground.VARIES):
        yield from _catalog_notes(inputs.shop_policy, inputs.order.item_names, today)
    if inputs.law and deadline.legal_day:
        until = short_day(deadline.legal_day, today)
        yield f"The law gives you more: under {inputs.law.name} you have at least until {until} to tell the shop."
    if inputs.law and (deadline.legal_day or deadline.ground is Ground.LAW):
        yield _exceptions(inputs.law)


def parcel_notes(shown: Parcel, others: list[tuple[Parcel, Deadline]], today: date) -> Iterator[str]:
    if others:
        yield f"This date is for {_parcel_name(shown, today)}."
    for parcel, deadline in others:
        if day := deadline.day:
            is_doubtful = deadline.provisional or deadline.ground is Ground.LAW
            verb = "has until" if day >= today else "may have closed on" if is_doubtful else "closed on"
            yield f"The window for {_parcel_name(parcel, today)} {verb} {short_day(day, today)}."


def _assumptions(deadline: Deadline, today: date) -> Iterator[str]:
    starts, from_order = deadline.starts, deadline.from_order
    if starts and starts is not Anchor.ORDER and deadline.provisional:
        yield f"The window counts from {EVENT_NAMES[starts]}, and no mail gives that day yet."
    if deadline.sum and deadline.sum.event is Start.ASSUMED_ORDER:
        yield (
            f"No mail gives the order's date, so it is assumed to be {DAYS_BEFORE_FIRST_MAIL} days before the first "
            "mail. If you ordered earlier, the last day is earlier too."
        )
    if from_order:
        assumed = f"No start is named, so {EVENT_NAMES[starts]} is assumed." if starts else ""
        other = f"Counted from the order, the last day is {short_day(from_order, today)}."
        yield f"{assumed} {other}".strip() if from_order != deadline.day or not assumed else assumed


def _disagreement(winner: Deadline, rival: Deadline, today: date) -> str:
    day = rival.day and short_day(rival.day, today)
    if winner.ground is Ground.DROP_OFF or not rival.sum:
        return f"The order's own last day is {day}."
    if rival.ground is Ground.USER_RULE:
        who = "Your rule for this shop"
    else:
        who = "For items not in this return, the shop" if winner.is_for_return else "This order's mail"
    return f"{who} says {count(rival.sum.days, 'day')}, which gives {day}."


def _catalog_notes(policy: ShopPolicy, items: tuple[str, ...], today: date) -> Iterator[str]:
    if shorter := policy.shorter_window(items):
        yield f"This looks like {shorter[1]}, for which {policy.name} has a shorter window."
    elif policy.shorter:
        exceptions = ", ".join(f"{name} {count(days, 'day')}" for name, days in policy.shorter.items())
        yield f"Shorter for: {exceptions}."
    if policy.note:
        yield policy.note
    if policy.is_old(today):
        yield "Our source for this shop is over a year old, and the policy may have changed."


def _exceptions(law: Law) -> str:
    return f"The right does not cover {law.exceptions}." if law.exceptions else "The right may not cover all goods."


def _parcel_name(parcel: Parcel, today: date) -> str:
    name = f"parcel {parcel.tracking_number}" if parcel.tracking_number else "the parcel"
    if parcel.items:
        name += f" with {first_and_more(parcel.items)}"
    return f"{name}, delivered {short_day(parcel.delivery_date, today)}" if parcel.delivery_date else name
