"""Which mail may speak for all of a shop's orders, and what it then says."""

from mailbot.domain.policy import ShopTerms
from mailbot.domain.reading import MailType
from mailbot.reading import evidence
from mailbot.reading.extract.sale import names_another_seller
from mailbot.reading.extraction import REVERSALS, Extraction
from mailbot.reading.language.cues import Cue
from mailbot.reading.policy.shop_terms import announcements, general_sentences, general_windows
from mailbot.reading.senders import SenderKind, is_marketplace


def terms_of(found: Extraction, *, is_about_an_order: bool) -> ShopTerms | None:
    document, sender = found.document, found.sender
    if sender.kind is not SenderKind.SHOP or not sender.domain or is_marketplace(sender.domain):
        return None
    if sender.is_unconfirmed and not sender.is_known_by_name:
        return None  # another domain's word for a shop is good for one order, not for all of them
    if not (sentences := general_sentences(found.shops_lines)):
        return None
    windows = general_windows(sentences, document.headline)
    days = announcements(sentences, document.sent_on, found.timeline.day_first)
    if not (windows or days) or found.from_carrier or names_another_seller(document, sender.domain):
        return None
    kind = found.classification.type
    if kind is MailType.CONFIRMATION and not is_about_an_order and Cue.NOT_GOODS in document.cues:
        return None  # the terms of a download or a subscription are not those of the shop's goods
    # Days to post a return count from its approval, which is no event of an order.
    windows = [window for window in windows if window.starts or kind not in REVERSALS]
    terms = ShopTerms(
        domain=sender.domain,
        sent_on=document.sent_on,
        windows=tuple(window for window in windows if not evidence.window_fault(window, document)),
        announcements=tuple(day for day in days if not evidence.last_day_fault(day, document)),
    )
    return terms if terms.windows or terms.announcements else None
