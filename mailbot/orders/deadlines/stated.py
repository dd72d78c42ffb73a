"""Candidates from mail: the order's own, and the shop's other mail."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from mailbot.domain.order import StatedDay, StatedWindow
from mailbot.domain.policy import Anchor
from mailbot.orders.deadlines.counting import Start, Sum, bought_within, count_from
from mailbot.orders.deadlines.deadline import Deadline, DeadlineInputs, Ground

# How far back "orders placed by 24 December" is taken to reach from its mail. It cannot mean every order ever placed.
_OPEN_PERIOD = timedelta(30)


def final_sale(inputs: DeadlineInputs) -> Deadline | None:
    stated = inputs.order.final_sale
    return Deadline(Ground.FINAL_SALE, quote=stated.quote, mail=stated.mail) if stated else None


def own_day(inputs: DeadlineInputs) -> Deadline | None:
    order = inputs.order
    in_period = [s for s in order.last_days if bought_within(order, s.last_day.bought_from, s.last_day.bought_until)]
    own = [s for s in in_period if not s.tracking_numbers or inputs.parcel.tracking_number in s.tracking_numbers]
    return _binding_day(Ground.STATED_DAY, [s for s in own if not s.last_day.by_model] or own or in_period, in_period)


def own_window(inputs: DeadlineInputs) -> Deadline | None:
    return _shortest(inputs, Ground.STATED_WINDOW, inputs.order.windows)


def drop_off(inputs: DeadlineInputs) -> Deadline | None:
    """The days in an approval of a return, unless a later mail names the day."""
    named_on = max((stated.mail.sent_on for stated in inputs.order.last_days), default=date.min)
    deadlines = []
    for stated in inputs.order.drop_off_windows:
        if stated.mail.sent_on >= named_on:
            window = stated.window
            total = Sum(Start.RETURN_APPROVED, stated.mail.sent_on, window.days, window.months, provisional=False)
            from_order = count_from(Anchor.ORDER, inputs.order, inputs.parcel, window.days, window.months).last_day
            deadline = Deadline(Ground.DROP_OFF, total.last_day, total, quote=window.quote, mail=stated.mail)
            deadlines.append(replace(deadline, from_order=from_order))
    return min(deadlines, key=_earliest, default=None)


def shop_window(inputs: DeadlineInputs) -> Deadline | None:
    """A legal minimum in a footer says nothing against the shop's own longer window in the catalog."""
    if _is_marketplace(inputs):
        return None
    windows = inputs.shop_statements.windows_near(inputs.order.purchase_date)
    return _shortest(
        inputs, Ground.SHOP_WINDOW, [s for s in windows if not (s.window.statutory and inputs.shop_policy)]
    )


def announcement(inputs: DeadlineInputs) -> Deadline | None:
    order, policy = inputs.order, inputs.shop_policy
    announced = inputs.shop_statements.announcements_near(order.purchase_date)
    if not announced or _is_marketplace(inputs) or (policy and not policy.can_extend(order.item_names)):
        return None
    covering = [
        s
        for s in announced
        if bought_within(order, s.last_day.bought_from or s.mail.sent_on - _OPEN_PERIOD, s.last_day.bought_until)
        and (inputs.parcel.delivery_date or order.purchase_date) < s.last_day.day
    ]
    return _binding_day(Ground.ANNOUNCEMENT, covering, covering)


def _is_marketplace(inputs: DeadlineInputs) -> bool:
    order, policy = inputs.order, inputs.shop_policy
    return order.private_sellers or order.other_seller or bool(policy and policy.kind == "varies")


def _binding_day(ground: Ground, choices: list[StatedDay], history: list[StatedDay]) -> Deadline | None:
    """The earliest, unless a later mail extends it to a day that is new in `history`."""
    chosen: StatedDay | None = None
    for stated in choices:
        extends = chosen and stated.last_day.extends and stated.mail != chosen.mail
        repeats_old_day = any(s.last_day.day == stated.last_day.day for s in history[: history.index(stated)])
        if not chosen or (extends and not repeats_old_day) or stated.last_day.day < chosen.last_day.day:
            chosen = stated
    if not chosen:
        return None
    last_day = chosen.last_day
    return Deadline(ground, last_day.day, quote=last_day.quote, mail=chosen.mail, by_model=last_day.by_model)


def _shortest(inputs: DeadlineInputs, ground: Ground, windows: Sequence[StatedWindow]) -> Deadline | None:
    deadlines = []
    for stated in _applicable(windows):
        window = stated.window
        counted = inputs.counted(ground, window.days, window.starts, window.months)
        deadlines.append(replace(counted, quote=window.quote, mail=stated.mail, by_model=window.by_model))
    return min(deadlines, key=_earliest, default=None)


def _earliest(deadline: Deadline) -> tuple[date | None, bool]:
    return deadline.day, deadline.provisional


def _applicable(windows: Sequence[StatedWindow]) -> list[StatedWindow]:
    """Without a model's window where the rules found one, a legal minimum that the shop beats, or a vague repeat."""
    kept = [stated for stated in windows if not stated.window.by_model] or list(windows)
    longest_own = max((stated.window.days for stated in kept if not stated.window.statutory), default=0)
    kept = [stated for stated in kept if not (stated.window.statutory and stated.window.days < longest_own)]
    anchored = {stated.window.days for stated in kept if stated.window.starts}
    return [stated for stated in kept if stated.window.starts or stated.window.days not in anchored]
