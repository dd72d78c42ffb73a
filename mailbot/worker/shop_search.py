"""The narrow search: a few mails of each shop whose orders lack a date, read for its terms and nothing else.

They get no location, so they are never labelled, and the ordinary search still takes those that it would have.
"""

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from mailbot.domain.card import Card
from mailbot.domain.message import Message
from mailbot.domain.shop import Shop
from mailbot.mail.bodies import download
from mailbot.mail.faults import MailError, RefusedError
from mailbot.mail.folders import Folder, Role, having, to_read
from mailbot.mail.mailbox import Envelope
from mailbot.orders.coverage import lacks_window
from mailbot.reading.prefilter import may_be_from, return_words, sender_words
from mailbot.wording import count
from mailbot.worker.context import HEADERS, ScanContext

log = logging.getLogger(__name__)

_PROBLEM = "terms"
_MAILS_PER_SHOP = 5
_AGAIN_AFTER = timedelta(days=14)
_AGAIN_AFTER_FAULT = timedelta(hours=1)
_REACH = timedelta(days=365)  # before an order; older terms would not count for it
_MOST_HEADERS = 500  # of one shop in one folder


@dataclass(frozen=True)
class _Hit:
    folder: str
    uid_validity: int
    envelope: Envelope


def search_shops(context: ScanContext, folders: list[Folder], cards: list[Card]) -> bool:
    """Returns whether it learned anything."""
    searches, due, has_learned = context.account.shop_searches, _due(context, cards), False
    refused = 0
    for done, (domain, of_shop) in enumerate(due.items(), 1):
        since = min(card.purchase_date for card in of_shop) - _REACH
        try:
            has_learned |= _read(context, _newest(context, folders, of_shop[0].shop, since))
            searches.put_off(domain, context.clock() + _AGAIN_AFTER)
        except MailError as error:
            # Also when the connection is lost, lest a search that always times out end every scan.
            searches.put_off(domain, context.clock() + _AGAIN_AFTER_FAULT)
            if not isinstance(error, RefusedError):
                raise
            refused += 1
            log.warning("account %d: the server refused the search for a shop's terms", context.account.id)
        context.progress("Looking for shops' terms", done, len(due))
    _note(context, refused)
    return has_learned


def _note(context: ScanContext, refused: int) -> None:
    """The note stands until those shops are tried again."""
    if refused:
        context.account.health.clear(_PROBLEM)
        context.note(
            _PROBLEM, f"The server refused the search for the terms of {count(refused, 'shop')}: it is tried hourly."
        )
    for problem in context.account.health.problems():
        if problem.kind == _PROBLEM and context.clock() - problem.since >= _AGAIN_AFTER_FAULT:
            context.note(_PROBLEM, None)


def _due(context: ScanContext, cards: list[Card]) -> dict[str, list[Card]]:
    now, by_domain = context.clock(), defaultdict(list)
    today, not_due = context.account.today(now), context.account.shop_searches.not_due(now)
    for card in cards:
        if card.merchant_domain and card.merchant_domain not in not_due and lacks_window(card, today):
            by_domain[card.merchant_domain].append(card)
    return by_domain


def _newest(context: ScanContext, folders: list[Folder], shop: Shop, since: date) -> list[_Hit]:
    """Mail that the ordinary search took has given its terms already, and uses up no place."""
    hits: dict[str, _Hit] = {}
    for folder in to_read(folders):
        if folder.role is not Role.SENT:
            hits = {hit.envelope.key: hit for hit in _hits_in(context, folder, shop, since)} | hits
    unwanted = {seen.key for seen in context.locations.with_keys(hits) if seen.task or seen.mail_id}
    if hits.keys() - unwanted and context.mailbox.all_shows_forbidden and having(folders, Role.ALL):
        for folder in having(folders, Role.FORBIDDEN):
            unwanted |= {hit.envelope.key for hit in _hits_in(context, folder, shop, since)}
    wanted = [hit for key, hit in hits.items() if key not in unwanted and not hit.envelope.is_discarded]
    return sorted(wanted, key=lambda hit: (hit.envelope.received, hit.envelope.uid))[-_MAILS_PER_SHOP:]


def _hits_in(context: ScanContext, folder: Folder, shop: Shop, since: date) -> Iterator[_Hit]:
    mailbox = context.mailbox
    try:
        state = mailbox.open(folder.name)
    except RefusedError:
        if folder.role in (Role.ORDINARY, Role.PURCHASES):  # `status` already tells of it
            return
        raise
    uids = mailbox.mentioning(return_words(), mailbox.sent_by(sender_words(shop), since)[-_MOST_HEADERS:])
    envelopes, refused = mailbox.envelopes(sorted(uids), HEADERS)
    if refused and not envelopes:
        raise RefusedError
    for envelope in envelopes:
        if may_be_from(envelope.header, shop):
            yield _Hit(folder.name, state.uid_validity, envelope)


def _read(context: ScanContext, hits: list[_Hit]) -> bool:
    messages: list[Message] = []
    for folder, uid_validity in {(hit.folder, hit.uid_validity) for hit in hits}:
        there = {hit.envelope.uid: hit.envelope for hit in hits if hit.folder == folder}
        if context.mailbox.open(folder).uid_validity == uid_validity:
            contents, refused = download(context.mailbox, {uid: each.size for uid, each in there.items()})
            if refused and not contents:
                raise RefusedError
            messages += (Message(content, there[uid].received) for uid, content in contents.items())
    return context.account.ingest.receive_terms(messages)
