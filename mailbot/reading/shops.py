"""Who a mail is really from. Each domain that it names is scored, so a platform on no list is seen through."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from mailbot.reading.destinations import addresses_in
from mailbot.reading.document.document import Document
from mailbot.reading.language.normalizing import letters_and_digits
from mailbot.reading.senders import (
    Sender,
    SenderKind,
    domain_of,
    is_often_forged,
    kind_of,
    kind_of_address,
    known,
    label_of,
    link_domain,
    unrelayed,
    written_domains,
)
from mailbot.reading.shop_names import SELLER_TYPES, Likeness, displayed_name, likeness, marked_up_name, name_in

# Points for a domain. The sender's wins a tie.
_FOR_THE_NAME = {Likeness.FULL: 6, Likeness.PARTIAL: 3, Likeness.NONE: 0}
_SENT_IT = 5  # unless it is a listed platform
_GETS_REPLIES = 4
_IS_MARKED_UP = 4
_IS_LINKED = 2
_IS_ASKED_ABOUT = 2  # in the subject of an answer, which a help desk sends under an agent's name
_IS_WRITTEN = 1
_SIGNS_IT = 1  # in the subject, in the copyright line, or as the link behind the shop's name
_ENOUGH = _IS_LINKED + 1  # anybody can link to a shop


def identify(document: Document) -> Sender:
    address = unrelayed(document.sender_name, document.sender)
    kind, domain = kind_of_address(address), domain_of(address)
    signs = _Signs(document, displayed_name(document), domain_of(unrelayed("", document.reply_to)))
    sender, replies_to = Sender(kind, domain, signs.name), signs.replies_to
    answered_by = kind_of(replies_to) if likeness(signs.name, replies_to) else None
    is_a_carriers = answered_by is SenderKind.CARRIER and kind is not SenderKind.FREE_MAIL
    if answered_by and (is_a_carriers or (answered_by is SenderKind.SHOP and kind is SenderKind.CARRIER)):
        sender = Sender(answered_by, replies_to, signs.name)
    elif kind is SenderKind.PLATFORM:
        sender = _behind_a_platform(signs, domain)
    elif kind is SenderKind.SHOP:
        sender = _behind_its_domain(signs, domain)
    elif kind is SenderKind.RELAY:
        sender = replace(sender, kind=SenderKind.FREE_MAIL)
    return replace(sender, name=sender.name or label_of(sender.domain).replace("-", " ").title())


@dataclass(frozen=True)
class _Signs:
    """What a mail shows of its shop, besides the sender's address."""

    document: Document
    name: str
    replies_to: str

    @cached_property
    def marked_up(self) -> list[str]:
        urls = self.document.markup.all("Order.url", *(f"{seller}.url" for seller in SELLER_TYPES))
        return [link_domain(url) for url in urls]

    @cached_property
    def scores(self) -> dict[str, int]:
        """Of the domains that can be a shop's, the best first. Of equals, the one with the most links."""
        document, seller = self.document, marked_up_name(self.document)
        links = [(link.text, link_domain(addresses_in(link.url)[-1])) for link in document.links]
        behind_the_name = {domain for text, domain in links if self.name and text.strip().lower() == self.name.lower()}
        scores: Counter[str] = Counter()
        for points, domains in (
            (_IS_LINKED, [domain for domain, _ in Counter(domain for _, domain in links).most_common()]),
            (_GETS_REPLIES, [self.replies_to]),
            (_IS_MARKED_UP, self.marked_up),
            (_IS_ASKED_ABOUT, written_domains(document.subject) if document.is_reply else []),
            (_IS_WRITTEN, written_domains(f"{document.sender_name} {document.subject} {document.text}")),
        ):
            scores.update({domain: points for domain in domains if domain and kind_of(domain) is SenderKind.SHOP})
        for domain in scores:
            signature = self.signature(domain)
            scores[domain] += _FOR_THE_NAME[max(likeness(self.name or signature, domain), likeness(seller, domain))]
            scores[domain] += _SIGNS_IT * bool(domain in behind_the_name or signature)
        return dict(scores.most_common())

    @cached_property
    def _signed_places(self) -> list[str]:
        return [self.document.subject, *[line.text[:200] for line in self.document.lines if "©" in line.text][:3]]

    def signature(self, domain: str) -> str:
        return next(filter(None, (name_in(place, domain) for place in self._signed_places)), "")

    def vouch_for(self, domain: str) -> bool:
        """The mail must go by the domain's name. For a part of that name, replies or markup must lead there too."""
        fit = likeness(self.name or self.signature(domain), domain)
        is_pointed_to = domain == self.replies_to or domain in self.marked_up
        return (fit is Likeness.FULL and bool(self.name)) or (fit is not Likeness.NONE and is_pointed_to)


def _behind_a_platform(signs: _Signs, platform: str) -> Sender:
    is_unnamed = not signs.name or likeness(signs.name, platform) is Likeness.FULL
    if is_unnamed:
        signs = replace(signs, name=marked_up_name(signs.document) or signs.name)
    if kind_of(signs.replies_to) is SenderKind.NOT_A_SHOP:
        return Sender(SenderKind.NOT_A_SHOP, signs.replies_to, signs.name)
    for domain, score in signs.scores.items():
        # Many shops link to an app store, or to their stall on a marketplace.
        if score >= _ENOUGH and (signs.vouch_for(domain) or not is_often_forged(domain)):
            name = (signs.signature(domain) if is_unnamed or not likeness(signs.name, domain) else "") or signs.name
            own = known()["mail_only"].get(domain) or _without_mail_affix(signs, domain) or domain
            return Sender(SenderKind.SHOP, own, name)
    stand_in = f"{letters_and_digits(signs.name) or 'shop'}.{platform}"
    return Sender(SenderKind.SHOP, stand_in, signs.name, is_known_by_name=not is_often_forged(stand_in))


def _behind_its_domain(signs: _Signs, domain: str) -> Sender:
    """Most senders on no list are the shop itself. The rest are a domain for its mail alone, or a platform."""
    own = Sender(SenderKind.SHOP, known()["mail_only"].get(domain, domain), signs.name)
    if own.domain != domain or is_often_forged(domain):
        return own
    label, subject = letters_and_digits(label_of(domain)), signs.document.subject
    if label and label in letters_and_digits(f"{signs.name} {signs.name.replace('&', 'and')}"):
        # A platform that writes under its own name says whose order it is, and passes replies on.
        name = name_in(subject, signs.replies_to) if _may_stand_behind(signs.replies_to, domain) else ""
        is_carried = name and not name_in(subject, domain) and not likeness(signs.name, signs.replies_to)
        return Sender(SenderKind.SHOP, signs.replies_to, name, is_unconfirmed=True) if is_carried else own
    signs = replace(signs, name=signs.name or marked_up_name(signs.document))
    if shop := _without_mail_affix(signs, domain):
        return replace(own, domain=shop)
    to_beat = _SENT_IT + _FOR_THE_NAME[likeness(signs.name, domain)] + _SIGNS_IT * bool(signs.signature(domain))
    for other, score in signs.scores.items():
        if score > to_beat and _may_stand_behind(other, domain) and signs.vouch_for(other):
            return Sender(SenderKind.SHOP, other, signs.name or signs.signature(other), is_unconfirmed=True)
    name = letters_and_digits(signs.name)
    if not name or is_often_forged(f"{name}.com") or is_often_forged(signs.name.lower()):
        return own
    if name in _stems(domain):
        return replace(own, domain=name + domain.removeprefix(label_of(domain)), is_known_by_name=True)
    return replace(own, is_known_by_name=True, is_unconfirmed=True)


def _may_stand_behind(other: str, domain: str) -> bool:
    """A national site keeps its domain, and a large shop's name on a stranger's mail is only a claim."""
    is_a_shop = bool(other) and kind_of(other) is SenderKind.SHOP
    return is_a_shop and label_of(other) != label_of(domain) and not is_often_forged(other)


def _without_mail_affix(signs: _Signs, domain: str) -> str | None:
    """alder.com for alder-mail.com, if the mail names it."""
    stems = _stems(domain)
    shops = (other for other in (signs.scores if stems else ()) if letters_and_digits(label_of(other)) in stems)
    named = (shop for shop in shops if not signs.name or likeness(signs.name, shop))
    return next((shop for shop in named if not is_often_forged(shop)), None)


def _stems(domain: str) -> set[str]:
    label, affix = label_of(domain), f"(?:{'|'.join(known()['names']['mail_affixes'])})"
    return set(map(letters_and_digits, {re.sub(f"^{affix}", "", label), re.sub(f"{affix}$", "", label)} - {label, ""}))
