"""The words by which an order can be named."""

import re
import unicodedata

from mailbot.domain.item import with_plain_sizes
from mailbot.domain.shop import shop_handle
from mailbot.orders.codes import CodedOrder

_FILLERS = frozenset(
    {"the", "my", "a", "an", "this", "that", "those", "these", "it", "them", "from", "of", "at", "to", "for", "and"}
    | {"order", "parcel", "package", "purchase", "item", "number", "me"}
)


def words_of(text: str) -> list[str]:
    """Without case, accents, punctuation, fillers and plural endings."""
    words = re.findall(r"[^\W_]+", re.sub("['’]", "", _without_accents(text).casefold()))
    return [
        word.removesuffix("s") if word.isalpha() and len(word) > 3 else word for word in words if word not in _FILLERS
    ]


def search_text(coded: CodedOrder) -> str:
    """Every word that can name the order is a part of it, so the database can rule out most other orders."""
    order = coded.order
    items = [item.description for item in order.items]
    texts = [order.merchant_name, order.merchant_domain or "", *items, *map(with_plain_sizes, items)]
    texts += [*order.order_ids, *order.tracking_numbers, *(name for parcel in order.parcels for name in parcel.items)]
    texts += [name for code in coded.codes for name in (code.key, code.code)]
    forms = (form for text in texts for form in (shop_handle(_without_accents(text)), "".join(words_of(text))))
    return " ".join(dict.fromkeys(forms))


def _without_accents(text: str) -> str:
    if text.isascii():
        return text
    return "".join(sign for sign in unicodedata.normalize("NFKD", text) if not unicodedata.combining(sign))
