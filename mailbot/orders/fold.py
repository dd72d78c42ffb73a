"""Readings, with the user's merges and additions, to orders."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from mailbot.domain.decision import Action, AddedPurchase, Decision
from mailbot.domain.item import LineItem
from mailbot.domain.notice import Charges
from mailbot.domain.order import Order, Reversal, StatedDay, StatedFinalSale, StatedWindow
from mailbot.domain.reading import MailType, Reading
from mailbot.orders.linking import connected
from mailbot.orders.parcels import parcels_of
from mailbot.orders.refs import plain_id
from mailbot.orders.returns.matching import are_alike
from mailbot.orders.sources import PARCEL_MAIL, REVERSAL_MAIL, Group, Source, by_time, surest_of_the_shop
from mailbot.orders.unverified import link_with_care, starts_a_card


@dataclass(frozen=True)
class Fold:
    orders: list[Order]
    groups: list[Group]  # before the user's merges


def fold(readings: Iterable[Reading], decisions: list[Decision]) -> Fold:
    groups = link_with_care(readings)
    added = [_added(d, d.purchase) for d in decisions if d.action is Action.ADD and d.purchase]
    merges: dict[str, list[int]] = defaultdict(list)
    for number, decision in enumerate(decisions):
        if decision.action is Action.MERGE:
            for ref in decision.refs:
                merges[ref].append(number)

    def merges_of(part: Group | Order) -> list[int]:
        refs = part.refs if isinstance(part, Order) else [source.ref for source in part.sources]
        return [number for ref in refs for number in merges.get(ref, ())]

    parts: list[Group | Order] = [*groups, *added]
    return Fold(
        orders=[_merged(same) for same in connected(parts, merges_of)],
        groups=groups,
    )


def _added(decision: Decision, purchase: AddedPurchase) -> Order:
    return Order(
        refs=decision.refs,
        merchant_domain=purchase.merchant_domain,
        merchant_name=purchase.merchant_name,
        items=(LineItem(name=purchase.item),),
        amount=purchase.amount,
        currency=purchase.currency,
        purchase_date=purchase.bought_on or decision.made_on,
    )


def _merged(parts: list[Group | Order]) -> Order:
    """Mail leads; what the user added fills its gaps."""
    groups = [part for part in parts if isinstance(part, Group)]
    orders = [part for part in parts if isinstance(part, Order)]
    if groups:
        orders.insert(0, _of_groups(groups))
    order = orders[0]
    for added in orders[1:]:
        update: dict[str, object] = {
            "refs": order.refs + added.refs,
            "items": order.items or added.items,
            "purchase_date": min(order.purchase_date, added.purchase_date),
        }
        if order.amount is None:
            update |= {"amount": added.amount, "currency": added.currency}
        if order.partial:
            update |= {"merchant_domain": added.merchant_domain, "merchant_name": added.merchant_name, "partial": False}
        order = order.model_copy(update=update)
    return order


def _of_groups(groups: list[Group]) -> Order:
    sources = sorted((source for group in groups for source in group.sources), key=by_time)
    set_aside, partial = [source for group in groups for source in group.set_aside], all(g.partial for g in groups)
    if any(starts_a_card(source) and not source.facts.is_unverified for source in sources):
        # Also where the user has merged an unverified card into this one.
        set_aside += [source for source in sources if source.facts.is_unverified]
        sources = [source for source in sources if not source.facts.is_unverified]
    order = _joined(Group(sources, partial))
    if not set_aside:
        return order
    set_aside.sort(key=by_time)
    update = {
        "borrowed_refs": (*order.borrowed_refs, *dict.fromkeys(source.ref for source in set_aside)),
        "set_aside": tuple(dict.fromkeys(source.mail for source in set_aside)),
        "if_believed": _joined(Group(sorted(sources + set_aside, key=by_time), partial)),
    }
    return order.model_copy(update=update)


def _joined(group: Group) -> Order:
    keyed = [source for source in group.sources if not source.hinted]
    # The confirmation knows the order best, and the shop knows it better than the carrier.
    ranked = sorted(keyed, key=lambda s: (s.facts.from_carrier, s.facts.type is not MailType.CONFIRMATION, s.borrowed))
    outbound = [source for source in ranked if source.facts.type in (MailType.CONFIRMATION, *PARCEL_MAIL)]
    priced = next((source.notice for source in outbound if source.notice.amount is not None), None)
    items = _items([source for source in outbound if not source.notice.is_replacement])
    shop = surest_of_the_shop([source for source in ranked if not source.borrowed] or ranked)
    return Order(
        refs=tuple(dict.fromkeys(source.ref for source in group.sources if not source.borrowed)),
        borrowed_refs=tuple(dict.fromkeys(source.ref for source in group.sources if source.borrowed)),
        merchant_domain=shop.merchant_domain,
        merchant_name=shop.merchant_name,
        order_ids=_order_ids(ranked),
        tracking_numbers=_tracking_numbers(group.sources),
        items=items,
        amount=priced.amount if priced else None,
        charges=priced.charges if priced else Charges(),
        currency=priced.currency if priced else None,
        purchase_date=group.purchase_date,
        purchase_date_is_stated=any(source.notice.purchase_date for source in keyed),
        parcels=parcels_of(group.sources),
        preorder=any(source.notice.preorder for source in keyed),
        partial=group.partial,
        windows=tuple(StatedWindow(window=w, mail=source.mail) for source in keyed for w in source.notice.windows),
        last_days=tuple(
            StatedDay(last_day=last_day, mail=source.mail, tracking_numbers=source.notice.tracking_numbers)
            for source in keyed
            for last_day in source.notice.last_days
        ),
        drop_off_windows=tuple(StatedWindow(window=w, mail=s.mail) for s in keyed for w in s.notice.drop_off_windows),
        final_sale=_final_sale(keyed, items),
        return_portal_link=next(filter(None, (source.notice.return_portal_link for source in ranked)), None),
        tracking_link=next(filter(None, (source.notice.tracking_link for source in reversed(group.sources))), None),
        policy_link=next(filter(None, (source.notice.policy_link for source in ranked)), None),
        support_address=next(filter(None, (source.notice.support_address for source in ranked)), None),
        custom_made=any(source.notice.custom_made for source in keyed),
        bought_in_store=any(source.notice.bought_in_store for source in keyed),
        other_seller=any(source.notice.other_seller for source in keyed),
        private_sellers=any(source.notice.private_sellers for source in keyed),
        reversals=tuple(Reversal(mail=s.mail, notice=s.notice) for s in keyed if s.facts.type in REVERSAL_MAIL),
        mails=tuple({source.mail.mail_id: source.mail for source in group.sources}.values()),
        unverified=any(source.facts.is_unverified for source in keyed),
        by_model=any(source.notice.by_model for source in keyed),
    )


def _order_ids(ranked: list[Source]) -> tuple[str, ...]:
    spellings: dict[str, str] = {}
    for source in ranked:
        if source.notice.order_id and not source.facts.from_carrier:
            spellings.setdefault(plain_id(source.notice.order_id), source.notice.order_id)
    return tuple(spellings.values())


def _tracking_numbers(sources: list[Source]) -> tuple[str, ...]:
    outbound = [source for source in sources if source.facts.type is not MailType.RETURN]
    return tuple(dict.fromkeys(number for source in outbound for number in source.notice.tracking_numbers))


def _items(ranked: list[Source]) -> tuple[LineItem, ...]:
    """The confirmation's list, or without one all that the parcels held."""
    items: list[LineItem] = []
    for source in ranked:
        items += [item for item in source.notice.items if not any(are_alike(item, seen) for seen in items)]
        if items and source.facts.type is MailType.CONFIRMATION:
            break
    return tuple(items)


def _final_sale(sources: list[Source], items: tuple[LineItem, ...]) -> StatedFinalSale | None:
    """A parcel that holds only the final-sale items says nothing of the others."""
    is_mixed = len({item.final_sale for item in items}) > 1
    for source in sources:
        if (quote := source.notice.final_sale_quote) and not (is_mixed and source.notice.items):
            return StatedFinalSale(quote=quote, mail=source.mail)
    return None
