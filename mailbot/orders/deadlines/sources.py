"""One parcel's last day, from the first source that applies, with its evidence."""

from dataclasses import dataclass, replace
from datetime import date

from mailbot.domain.card import DeadlineSource, MailRef
from mailbot.domain.decision import Decision
from mailbot.domain.order import Order, Parcel, StatedDay, StatedWindow
from mailbot.domain.policy import Anchor
from mailbot.domain.reading import MailType
from mailbot.orders.deadlines.catalog import ShopPolicy
from mailbot.orders.deadlines.counting import EVENT_NAMES, Sum, count_from
from mailbot.wording import count, short_day


@dataclass(frozen=True)
class Deadline:
    basis: str
    source: DeadlineSource | None = None
    day: date | None = None
    sum: Sum | None = None
    starts: Anchor | None = None
    date_sum: str | None = None
    quote: str | None = None
    mail: MailRef | None = None
    policy_link: str | None = None
    earlier_day: date | None = None
    caveats: tuple[str, ...] = ()
    final_sale: bool = False
    by_model: bool = False

    @property
    def provisional(self) -> bool:
        return bool(self.sum and self.sum.provisional)

    def with_caveat(self, caveat: str, other_day: date | None = None) -> "Deadline":
        """`other_day` is a rival last day. If it is the earlier one, the user is warned of it too."""
        rivals = [day for day in (self.earlier_day, other_day) if day and self.day and day < self.day]
        return replace(self, caveats=(*self.caveats, caveat), earlier_day=min(rivals, default=None))


@dataclass(frozen=True)
class DeadlineInputs:
    """All that bears on one parcel's deadline."""

    order: Order
    parcel: Parcel
    user_date: Decision | None
    user_policy: Decision | None
    shop_policy: ShopPolicy | None
    default_days: int | None
    today: date


def deadline_for(inputs: DeadlineInputs) -> Deadline:
    order = inputs.order
    if inputs.user_date and inputs.user_date.day:
        basis = f"You set this on {short_day(inputs.user_date.made_on, inputs.today)}."
        return Deadline(basis, DeadlineSource.USER, inputs.user_date.day)
    if order.partial:
        return Deadline("This parcel could not be tied to an order. If you know which it is, merge the two cards.")
    if order.final_sale:
        basis = "The shop says that this order is final sale."
        return Deadline(basis, quote=order.final_sale.quote, mail=order.final_sale.mail, final_sale=True)
    usual = _from_first_source(inputs)
    return _drop_off(inputs, usual) or usual


def _from_first_source(inputs: DeadlineInputs) -> Deadline:
    order = inputs.order
    stated, rule, window = _stated_day(inputs), _user_policy(inputs), _stated_window(inputs)
    if stated and stated.by_model and (rule or (window and not window.by_model)):
        stated = None  # a model never overrides the rules or the user
    if stated:
        if stated.mail and stated.mail.type is MailType.RETURN and len(order.items) > 1:
            # A drop-off date may be for one item, and says nothing of the others.
            stated = _beside(stated, window or _catalog(inputs), "For items not in this return, the shop", inputs.today)
        return _beside(stated, rule, "Your rule for this shop", inputs.today)
    if rule:
        shown = replace(rule, quote=window.quote, mail=window.mail) if window and window.day != rule.day else rule
        return _beside(shown, window, "This order's mail", inputs.today)
    return window or _catalog(inputs) or _default(inputs) or _unknown(inputs)


def _beside(winner: Deadline, rival: Deadline | None, who: str, today: date) -> Deadline:
    if not rival or not rival.day or not rival.sum or rival.day == winner.day:
        return winner
    caveat = f"{who} says {count(rival.sum.days, 'day')}, which gives {short_day(rival.day, today)}."
    return winner.with_caveat(caveat, rival.earlier_day or rival.day)


def _counted(
    inputs: DeadlineInputs,
    basis: str,
    source: DeadlineSource,
    days: int,
    starts: Anchor | None,
    months: int | None = None,
) -> Deadline:
    order, today = inputs.order, inputs.today
    anchor = starts or (
        inputs.shop_policy.starts if inputs.shop_policy and inputs.shop_policy.days else Anchor.DELIVERY
    )
    total = count_from(anchor, inputs.parcel, order.purchase_date, days, months)
    deadline = Deadline(basis, source, total.last_day, total, anchor, total.text(today))
    if total.provisional:
        deadline = deadline.with_caveat(
            f"The window counts from {EVENT_NAMES[anchor]}, and no mail gives that day yet."
        )
    if total.event == "ordered" and not order.purchase_date_is_stated:
        deadline = deadline.with_caveat(
            "No mail gives the order's date. If you ordered earlier, the last day is earlier too."
        )
    if not starts:
        from_order = count_from(Anchor.ORDER, inputs.parcel, order.purchase_date, days, months).last_day
        caveat = f"No start is named, so {EVENT_NAMES[anchor]} is assumed."
        if from_order != total.last_day:
            caveat += f" Counted from the order, the last day is {short_day(from_order, today)}."
        deadline = deadline.with_caveat(caveat, from_order)
    return deadline


def _stated_day(inputs: DeadlineInputs) -> Deadline | None:
    bought = inputs.order.purchase_date
    in_period = [
        stated
        for stated in inputs.order.last_days
        if (stated.last_day.bought_from or bought) <= bought <= (stated.last_day.bought_until or bought)
    ]
    own = [s for s in in_period if not s.tracking_numbers or inputs.parcel.tracking_number in s.tracking_numbers]
    chosen: StatedDay | None = None
    for stated in [s for s in own if not s.last_day.by_model] or own or in_period:
        extends = chosen and stated.last_day.extends and stated.mail != chosen.mail
        repeats_old_day = any(s.last_day.day == stated.last_day.day for s in in_period[: in_period.index(stated)])
        if not chosen or (extends and not repeats_old_day) or stated.last_day.day < chosen.last_day.day:
            chosen = stated
    if not chosen:
        return None
    last_day, basis = chosen.last_day, f"Stated in the shop's mail of {short_day(chosen.mail.sent_on, inputs.today)}."
    return Deadline(
        basis,
        DeadlineSource.EMAIL_DATE,
        last_day.day,
        quote=last_day.quote,
        mail=chosen.mail,
        by_model=last_day.by_model,
    )


def _drop_off(inputs: DeadlineInputs, usual: Deadline) -> Deadline | None:
    """An approval's days may only repeat the shop's window, so they can bring a date forward but never put it off."""
    order, today = inputs.order, inputs.today
    named_on = max((stated.mail.sent_on for stated in order.last_days), default=date.min)
    sums = {
        Sum("return approved", stated.mail.sent_on, stated.window.days, stated.window.months, provisional=False): stated
        for stated in order.drop_off_windows
        if stated.mail.sent_on >= named_on
    }
    total = min(sums, key=lambda total: total.last_day, default=None)
    if not total or (usual.day and usual.day <= total.last_day):
        return None
    stated = sums[total]
    basis = f"The shop's mail of {short_day(stated.mail.sent_on, today)} gives this long to hand the return over."
    deadline = Deadline(
        basis,
        DeadlineSource.EMAIL_WINDOW,
        total.last_day,
        total,
        date_sum=total.text(today),
        quote=stated.window.quote,
        mail=stated.mail,
    )
    if usual.day:
        return deadline.with_caveat(f"The order's own last day is {short_day(usual.day, today)}.", usual.earlier_day)
    from_order = count_from(Anchor.ORDER, inputs.parcel, order.purchase_date, total.days, total.months).last_day
    return deadline.with_caveat(f"Counted from the order, the last day is {short_day(from_order, today)}.", from_order)


def _user_policy(inputs: DeadlineInputs) -> Deadline | None:
    if not (rule := inputs.user_policy) or not rule.days:
        return None
    basis = f"Your rule for {inputs.order.merchant_name}: {count(rule.days, 'day')}."
    return _counted(inputs, basis, DeadlineSource.USER_POLICY, rule.days, rule.starts, rule.months)


def _stated_window(inputs: DeadlineInputs) -> Deadline | None:
    deadlines = []
    for stated in _applicable(inputs.order.windows):
        window, basis = stated.window, f"From the shop's mail of {short_day(stated.mail.sent_on, inputs.today)}."
        counted = _counted(inputs, basis, DeadlineSource.EMAIL_WINDOW, window.days, window.starts, window.months)
        deadlines.append(replace(counted, quote=window.quote, mail=stated.mail, by_model=window.by_model))
    return min(deadlines, key=lambda deadline: (deadline.day, deadline.provisional), default=None)


def _applicable(windows: tuple[StatedWindow, ...]) -> list[StatedWindow]:
    """Without a model's window where the rules found one, a legal minimum that the shop beats, or a vague repeat."""
    kept = [stated for stated in windows if not stated.window.by_model] or list(windows)
    longest_own = max((stated.window.days for stated in kept if not stated.window.statutory), default=0)
    kept = [stated for stated in kept if not (stated.window.statutory and stated.window.days < longest_own)]
    anchored = {stated.window.days for stated in kept if stated.window.starts}
    return [stated for stated in kept if stated.window.starts or stated.window.days not in anchored]


def _catalog(inputs: DeadlineInputs) -> Deadline | None:
    if not (policy := inputs.shop_policy):
        return None
    shorter = policy.shorter_window(inputs.order.items)
    checked = f", checked {policy.checked}" if policy.checked else ""
    basis = f"From our table of shop policies{checked}. It is second-hand: check the shop's page."
    if shorter:
        deadline = _counted(inputs, basis, DeadlineSource.CATALOG, shorter[0], policy.starts)
        deadline = deadline.with_caveat(f"This looks like {shorter[1]}, for which {policy.name} has a shorter window.")
    elif policy.days:
        deadline = _with_holiday(
            _counted(inputs, basis, DeadlineSource.CATALOG, policy.days, policy.starts), inputs, policy
        )
    else:
        why = "sets no time limit" if policy.kind == "unlimited" else "leaves the window to each seller"
        deadline = Deadline(f"{policy.name} {why}, by our second-hand table of shop policies.")
    if policy.shorter and not shorter:
        exceptions = ", ".join(f"{name} {count(days, 'day')}" for name, days in policy.shorter.items())
        deadline = deadline.with_caveat(f"Shorter for: {exceptions}.")
    if policy.note:
        deadline = deadline.with_caveat(policy.note)
    return replace(deadline, policy_link=policy.link)


def _with_holiday(deadline: Deadline, inputs: DeadlineInputs, policy: ShopPolicy) -> Deadline:
    holiday, bought = policy.holiday, inputs.order.purchase_date
    if not (holiday and deadline.day and holiday.covers(bought, inputs.order.items)):
        return deadline
    if holiday.return_by <= deadline.day:
        return deadline
    date_sum = f"{deadline.date_sum}, extended for the holidays to {short_day(holiday.return_by, inputs.today)}"
    return replace(deadline, day=holiday.return_by, date_sum=date_sum)


def _default(inputs: DeadlineInputs) -> Deadline | None:
    if not inputs.default_days:
        return None
    return _counted(
        inputs, f"Your default: {count(inputs.default_days, 'day')}.", DeadlineSource.DEFAULT, inputs.default_days, None
    )


def _unknown(inputs: DeadlineInputs) -> Deadline:
    shop = inputs.order.merchant_domain or inputs.order.merchant_name
    return Deadline(f'No mail states a window. If you know it, teach it like this: "policy {shop} 30 days".')
