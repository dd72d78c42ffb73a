"""Candidates that need no mail: the user's word, the catalog and the law."""

from dataclasses import replace

from mailbot.domain.decision import Decision
from mailbot.domain.policy import Anchor
from mailbot.orders.deadlines.counting import bought_within
from mailbot.orders.deadlines.deadline import Deadline, DeadlineInputs, Ground


def user_date(inputs: DeadlineInputs) -> Deadline | None:
    return Deadline(Ground.USER_DATE, inputs.user_date.day) if inputs.user_date else None


def user_rule(inputs: DeadlineInputs) -> Deadline | None:
    return _by_rule(inputs, Ground.USER_RULE, inputs.user_policy)


def default(inputs: DeadlineInputs) -> Deadline | None:
    return _by_rule(inputs, Ground.DEFAULT, inputs.default_window)


def catalog(inputs: DeadlineInputs) -> Deadline | None:
    if not (policy := inputs.shop_policy):
        return None
    order, holiday = inputs.order, policy.holiday
    if shorter := policy.shorter_window(order.item_names):
        return inputs.counted(Ground.CATALOG, shorter[0], policy.shorter_starts or policy.starts)
    if not policy.days:
        return Deadline(Ground.NO_LIMIT if policy.kind == "unlimited" else Ground.VARIES)
    usual = inputs.counted(Ground.CATALOG, policy.days, policy.starts)
    if (
        holiday
        and bought_within(order, holiday.bought_from, holiday.bought_until)
        and policy.can_extend(order.item_names)
    ):
        return replace(usual, day=max(usual.day or holiday.return_by, holiday.return_by))
    return usual


def law(inputs: DeadlineInputs) -> Deadline | None:
    return inputs.counted(Ground.LAW, inputs.law.days, Anchor.DELIVERY) if inputs.law else None


def _by_rule(inputs: DeadlineInputs, ground: Ground, rule: Decision | None) -> Deadline | None:
    if not rule or not rule.days:
        return None
    return replace(inputs.counted(ground, rule.days, rule.starts, rule.months), quote=rule.quote)
