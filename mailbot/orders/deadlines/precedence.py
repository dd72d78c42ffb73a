"""Which candidate gives a parcel's last day."""

from collections.abc import Callable
from dataclasses import replace

from mailbot.domain.reading import MailType
from mailbot.orders.deadlines import standing, stated
from mailbot.orders.deadlines.deadline import Deadline, DeadlineInputs, Ground

Candidate = Callable[[DeadlineInputs], Deadline | None]


def _untied_parcel(inputs: DeadlineInputs) -> Deadline | None:
    return Deadline(Ground.UNTIED_PARCEL) if inputs.order.partial else None


def _without_model(candidate: Candidate) -> Candidate:
    return lambda inputs: found if (found := candidate(inputs)) and not found.by_model else None


def _shop_window_shorter_than_catalog(inputs: DeadlineInputs) -> Deadline | None:
    """The windows are compared without the catalog's holiday extension, which a footer's usual window leaves true."""
    if not (window := stated.shop_window(inputs)) or not (row := standing.catalog(inputs)):
        return None
    return window if not row.sum or (window.day and window.day < row.sum.last_day) else None


# The first that applies wins.
PRECEDENCE: tuple[Candidate, ...] = (
    standing.user_date,
    _untied_parcel,
    stated.final_sale,
    _without_model(stated.own_day),
    standing.user_rule,
    _without_model(stated.own_window),
    stated.own_day,
    stated.own_window,
    _shop_window_shorter_than_catalog,
    standing.catalog,
    stated.shop_window,
    standing.default,
    standing.law,
)

# No announcement or approved return moves these.
_SETTLED = {Ground.USER_DATE, Ground.UNTIED_PARCEL, Ground.FINAL_SALE}
_SHOPS_OWN = {
    *(Ground.STATED_DAY, Ground.USER_RULE, Ground.STATED_WINDOW),
    *(Ground.CATALOG, Ground.SHOP_WINDOW, Ground.ANNOUNCEMENT),
}


def deadline_for(inputs: DeadlineInputs) -> Deadline:
    deadline = _winner(inputs)
    if deadline.is_for_return and deadline.day and deadline.day < inputs.today:
        window = _winner(_without_return(inputs))
        if window.ground in _SHOPS_OWN and window.day and window.day >= inputs.today:
            deadline = replace(window, lapsed_on=deadline.day)
    elif deadline.is_for_return and deadline.day and inputs.has_items_staying:
        # A label that lasts longer than the window gives the other items no more time.
        window = _winner(_without_return(inputs))
        if window.ground in _SHOPS_OWN and window.day and inputs.today <= window.day < deadline.day:
            deadline = window
    return _with_legal_right(deadline, inputs)


def _winner(inputs: DeadlineInputs) -> Deadline:
    first = next(filter(None, (candidate(inputs) for candidate in PRECEDENCE)), Deadline(Ground.UNKNOWN))
    if first.ground in _SETTLED:
        return first
    return _brought_forward(_extended(_with_rivals(first, inputs), inputs), inputs)


def _with_rivals(winner: Deadline, inputs: DeadlineInputs) -> Deadline:
    others: list[Deadline | None] = []
    if winner.is_for_return and len(inputs.order.items) > 1:
        # A drop-off date may be for one item, and says nothing of the others.
        others.append(stated.own_window(inputs) or standing.catalog(inputs) or stated.shop_window(inputs))
    if winner.ground is Ground.STATED_DAY:
        others.append(standing.user_rule(inputs))
    if winner.ground is Ground.USER_RULE:
        others.append(stated.own_window(inputs))
    rivals = tuple(other for other in others if other and other.day and other.day != winner.day)
    if rivals and not winner.quote:
        winner = replace(winner, quote=rivals[0].quote, mail=rivals[0].mail)
    return replace(winner, rivals=rivals) if rivals else winner


def _extended(usual: Deadline, inputs: DeadlineInputs) -> Deadline:
    announced = None if usual.is_for_return or usual.no_limit else stated.announcement(inputs)
    if not announced or not announced.day or (usual.day and usual.day >= announced.day):
        return usual
    # A shop that names this order's last day after its announcement has taken that into account.
    is_newer = usual.mail and announced.mail and usual.mail.sent_on >= announced.mail.sent_on
    if usual.ground is Ground.STATED_DAY and is_newer:
        return usual
    return replace(announced, extended_from=usual.day)


def _brought_forward(usual: Deadline, inputs: DeadlineInputs) -> Deadline:
    """An approval's days may only repeat the shop's window, so they can bring a date forward but never put it off."""
    drop_off = stated.drop_off(inputs)
    if not drop_off or not drop_off.day or (usual.day and usual.day <= drop_off.day):
        return usual
    return replace(drop_off, from_order=None, rivals=(usual,)) if usual.day else drop_off


def _without_return(inputs: DeadlineInputs) -> DeadlineInputs:
    last_days = tuple(each for each in inputs.order.last_days if each.mail.type is not MailType.RETURN)
    return replace(inputs, order=inputs.order.model_copy(update={"last_days": last_days, "drop_off_windows": ()}))


def _with_legal_right(deadline: Deadline, inputs: DeadlineInputs) -> Deadline:
    is_shops = deadline.final_sale or (deadline.ground in _SHOPS_OWN and not deadline.is_for_return)
    legal = standing.law(inputs) if is_shops else None
    if legal and legal.day and (not deadline.day or deadline.day < legal.day):
        return replace(deadline, legal_day=legal.day)
    return deadline
