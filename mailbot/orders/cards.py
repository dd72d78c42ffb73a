"""Orders, decisions and rules to the cards of one day."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal

from mailbot.countries import currency_of
from mailbot.domain.card import Card, DeadlineSource, Event, Status
from mailbot.domain.decision import Action, Decision, Preferences, ShopRules, latest, preferences_from
from mailbot.domain.order import Order, Parcel, ShopMail
from mailbot.domain.reading import Reading
from mailbot.domain.shop import Shop
from mailbot.orders.check_in import check_in_date
from mailbot.orders.codes import CodedOrder, assign_codes
from mailbot.orders.deadlines.catalog import Catalog
from mailbot.orders.deadlines.deadline import Deadline, DeadlineInputs, Ground
from mailbot.orders.deadlines.explanation import basis_of, caveats_of, date_sum_of, parcel_notes
from mailbot.orders.deadlines.laws import law_for
from mailbot.orders.deadlines.precedence import deadline_for
from mailbot.orders.deadlines.shop_statements import ShopStatements, statements_by_domain
from mailbot.orders.fold import fold
from mailbot.orders.refs import with_refs
from mailbot.orders.returns.progress import Progress, history_of
from mailbot.orders.returns.refunds import refund_of
from mailbot.orders.status import progress_notes, status_by, timeline_of, verification_notes
from mailbot.wording import first_and_more

_DOLLARS = ("CAD", "AUD", "NZD", "SGD")  # a typed "$" is stored as USD


@dataclass(frozen=True)
class Rules:
    """Where deadlines come from when neither mail nor user gives one."""

    catalog: Catalog | None = None
    default_days: int | None = None
    country: str | None = None  # the user's, for its law and for the currency of an order that names none


def cards_from(
    readings: Iterable[Reading],
    decisions: list[Decision],
    rules: Rules,
    today: date,
    shop_mails: Iterable[ShopMail] = (),
) -> list[Card]:
    """The whole way in one step, for when nothing is stored."""
    distinct = {reading.mail_id: with_refs(reading) for reading in readings}
    return cards_of(assign_codes(fold(distinct.values(), decisions).orders, []), decisions, rules, today, shop_mails)


def cards_of(
    orders: Iterable[CodedOrder],
    decisions: list[Decision],
    rules: Rules,
    today: date,
    shop_mails: Iterable[ShopMail] = (),
) -> list[Card]:
    """Newest purchase first. `decisions` come oldest first. `shop_mails` may hold other shops' too."""
    preferences, statements, nothing_said = (
        preferences_from(decisions),
        statements_by_domain(shop_mails),
        ShopStatements(),
    )
    configured = Decision(action=Action.DEFAULT_WINDOW, made_on=today, days=rules.default_days)
    home_currency = currency_of(rules.country) if rules.country else None
    cards = []
    for coded, own, user_policy in _with_decisions(orders, decisions, preferences):
        order = _with_user_delivery(coded.order, latest(own, Action.DELIVERED))
        listed = rules.catalog.policy_of(order.merchant_domain) if rules.catalog else None
        inputs = DeadlineInputs(
            order=order,
            parcel=order.parcels[0],
            user_date=latest([decision for decision in own if decision.day], Action.DEADLINE, Action.ADD),
            user_policy=user_policy,
            shop_policy=listed.for_currency(order.currency or home_currency) if listed else None,
            shop_statements=statements.get(order.merchant_domain or "", nothing_said),
            default_window=preferences.default_window or configured,
            law=law_for(order, rules.country),
            today=today,
        )
        cards.append(_card(coded, own, inputs, is_minor=_is_under(order, preferences.ignored_under)))
    return sorted(cards, key=lambda card: (card.purchase_date, card.refs), reverse=True)


def _with_decisions(
    orders: Iterable[CodedOrder], decisions: list[Decision], preferences: Preferences
) -> Iterator[tuple[CodedOrder, list[Decision], Decision | None]]:
    """Each order of a shop that is not ignored, with the decisions about it and the user's rule for its shop."""
    places: dict[str, list[int]] = defaultdict(list)
    for place, decision in enumerate(decisions):
        for ref in decision.refs:
            places[ref].append(place)
    ignored, policies = ShopRules(preferences.ignored), ShopRules(preferences.policies)
    for coded in orders:
        order = coded.order
        shop = Shop(order.merchant_name, order.merchant_domain)
        if not ignored.of(shop):
            own = sorted({place for ref in (*order.refs, *order.borrowed_refs) for place in places.get(ref, ())})
            yield coded, [decisions[place] for place in own], policies.of(shop)


def _card(coded: CodedOrder, decisions: list[Decision], inputs: DeadlineInputs, *, is_minor: bool) -> Card:
    order, today = inputs.order, inputs.today
    progress = Progress(history_of(order, decisions))
    watched = replace(inputs, order=progress.still_watched(), has_items_staying=progress.has_items_staying)
    deadlines = [(parcel, deadline_for(replace(watched, parcel=parcel))) for parcel in watched.order.parcels]
    (parcel, deadline), *other_parcels = _next_first(deadlines, today)
    if deadline.lapsed_on:
        progress.lapse()
    status = progress.closed_as or status_by(deadline.day, today)
    is_open = status in (Status.ACTIVE, Status.EXPIRING_SOON)
    refund, note = refund_of(progress.history, today), latest(decisions, Action.NOTE)
    doubted_day = _day_if_believed(inputs, deadline)
    earlier_day = min(filter(None, (deadline.earlier_day, deadline.day and doubted_day)), default=None)
    is_one_of_several = other_parcels or len(watched.order.parcels) < len(order.parcels)
    what = "Last day by law to tell the shop" if deadline.ground is Ground.LAW else "Last day to return"
    last_day = [Event(day=deadline.day, what=what)] if deadline.day else []
    advice = [*caveats_of(deadline, inputs), *parcel_notes(parcel, other_parcels, today)]
    name, *former = coded.codes
    return Card(
        order_key=name.key,
        code=name.code,
        merchant_domain=order.merchant_domain,
        merchant_display_name=order.merchant_name,
        order_id=next(iter(order.order_ids), None),
        tracking_numbers=order.tracking_numbers,
        item_summary=first_and_more(parcel.items if is_one_of_several and parcel.items else order.item_names),
        amount=order.amount,
        currency=order.currency,
        purchase_date=order.purchase_date,
        ship_date=order.ship_date,
        delivery_date=order.delivery_date,
        return_window_days=deadline.sum.days if deadline.sum else None,
        window_starts=deadline.starts,
        return_by_date=deadline.day,
        days_remaining=(deadline.day - today).days if deadline.day else None,
        deadline_confidence=_confidence(deadline.source),
        deadline_source=deadline.source,
        status=status,
        provisional=deadline.provisional,
        alertable=is_open
        and not is_minor
        and deadline.day is not None
        and (not deadline.provisional or order.has_shipped),
        final_sale=deadline.final_sale,
        partial=order.partial,
        evidence_quote=deadline.quote,
        evidence_message_id=deadline.mail.mail_id if deadline.mail else None,
        return_portal_link=order.return_portal_link,
        tracking_link=order.tracking_link,
        notes=note.text if note else None,
        source_email_ids=tuple(mail.mail_id for mail in order.mails),
        basis=basis_of(deadline, inputs, with_advice=not progress.closed_as),
        date_sum=date_sum_of(deadline, today),
        caveats=(
            *verification_notes(order, doubted_day, today),
            *([] if progress.closed_as else advice),
            *progress_notes(order, progress, refund),
        ),
        policy_link=_policy_link(deadline, inputs),
        read_by_model=order.by_model or deadline.by_model,
        check_in_date=check_in_date(order) if is_open and not (deadline.day or deadline.no_limit) else None,
        refs=order.refs,
        borrowed_refs=order.borrowed_refs,
        former_names=tuple(each for old in former for each in (old.key, old.code)),
        other_order_ids=order.order_ids[1:],
        items=progress.items,
        refund_expected=refund.expected,
        refund_received=refund.received,
        refund_status=refund.status,
        at_stake=progress.at_stake,
        pending_return=progress.pending_return,
        unclear_mail=progress.unclear_mail,
        mails=order.mails,
        timeline=tuple(sorted([*timeline_of(order, decisions), *last_day], key=lambda event: event.day)),
        earlier_date=earlier_day,
        unverified=order.unverified,
        is_minor=is_minor,
        preorder=order.preorder and not order.has_shipped,
        snoozed_until=_snoozed_until(latest(decisions, Action.SNOOZE), (deadline.day, earlier_day), today),
        refund=refund,
    )


def _is_under(order: Order, limit: Decision | None) -> bool:
    if not (limit and limit.amount) or order.amount is None:
        return False
    is_comparable = limit.text in (None, order.currency) or (limit.text == "USD" and order.currency in _DOLLARS)
    return is_comparable and order.amount < limit.amount


def _with_user_delivery(order: Order, delivered: Decision | None) -> Order:
    """The user's date is for the parcels still under way, or else corrects the first."""
    if not delivered:
        return order
    meant = [parcel for parcel in order.parcels if not parcel.delivery_date]
    meant = meant or [parcel for parcel in order.parcels if parcel.delivery_date == order.delivery_date]
    parcels = (p.model_copy(update={"delivery_date": delivered.day}) if p in meant else p for p in order.parcels)
    return order.model_copy(update={"parcels": tuple(parcels)})


def _next_first(deadlines: list[tuple[Parcel, Deadline]], today: date) -> list[tuple[Parcel, Deadline]]:
    """One parcel for each last day. The first is the earliest not yet past, else the last."""
    by_day: dict[date, tuple[Parcel, Deadline]] = {}
    for parcel, deadline in sorted(deadlines, key=lambda pair: pair[1].provisional):
        if deadline.day:
            by_day.setdefault(deadline.day, (parcel, deadline))
    if not by_day:
        return deadlines[:1]
    shown = min((day for day in by_day if day >= today), default=max(by_day))
    return [by_day[day] for day in sorted(by_day, key=lambda day: (day != shown, day))]


def _day_if_believed(inputs: DeadlineInputs, shown: Deadline) -> date | None:
    """The last day by mail that was set aside, if that is earlier and still to come."""
    if not (order := inputs.order.if_believed):
        return None
    days = (deadline_for(replace(inputs, order=order, parcel=parcel)).day for parcel in order.parcels)
    return min((day for day in days if day and inputs.today <= day < (shown.day or date.max)), default=None)


def _policy_link(deadline: Deadline, inputs: DeadlineInputs) -> str | None:
    """The catalog's link is the evidence for the catalog's date. Otherwise the mail's own goes first."""
    own, listed = inputs.order.policy_link, inputs.shop_policy.link if inputs.shop_policy else None
    return (listed or own) if deadline.ground is Ground.CATALOG else (own or listed)


def _confidence(source: DeadlineSource | None) -> Literal["exact", "estimated", "unknown"]:
    if source in (DeadlineSource.USER, DeadlineSource.EMAIL_DATE):
        return "exact"
    return "estimated" if source else "unknown"


def _snoozed_until(snooze: Decision | None, last_days: Iterable[date | None], today: date) -> date | None:
    if not snooze or not snooze.day:
        return None
    eves = [day - timedelta(1) for day in last_days if day and day >= today]
    until = min([snooze.day, *eves])
    return until if until > today else None
