"""Whether a mail is about a purchase of goods that can be sent back. The mail decides, not only its sender."""

from dataclasses import dataclass

from mailbot.reading.document.document import Document
from mailbot.reading.document.layout import Line
from mailbot.reading.extract.carriers import names_a_carrier
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.passage import Passage
from mailbot.reading.structure import end_of_totals, is_posted

_NOT_GOODS_MARKUP = ("Reservation", "Flight", "Event", "Ticket", "FoodEstablishment", "Restaurant")
_TOP_LINES = 8  # a mail says what it is about near its start; further down it advertises
_LINES_OF_NEWS = 16  # of a mail that has no total to end them
_LONGEST_BUTTON = 40


@dataclass(frozen=True)
class Signs:
    """Points for and against."""

    of_goods: int
    against: int

    @property
    def is_close(self) -> bool:
        return self.against > 0 and abs(self.against - self.of_goods) <= 1


def is_not_goods(item: Passage) -> bool:
    if item.has(Cue.NOT_GOODS_ITEM):
        return not item.find(Cue.PRODUCT, unless=(Cue.NOT_GOODS_ITEM,)) or _ends_as_service(item)
    return item.has(Cue.FOOD) and not item.find(Cue.PRODUCT, Cue.MATERIAL, unless=(Cue.FOOD,))


def _ends_as_service(item: Passage) -> bool:
    """ "Laptop protection plan" is a plan, and "Gift card holder" is a holder."""
    last = max(item.find(Cue.NOT_GOODS_ITEM, Cue.PRODUCT), key=lambda tag: (tag.end, tag.cue is Cue.NOT_GOODS_ITEM))
    return last.cue is Cue.NOT_GOODS_ITEM


def weigh(document: Document, items: list[Passage], *, has_tracking: bool, has_policy: bool) -> Signs:
    goods = [item for item in items if not is_not_goods(item)]
    # Above "4 servings", "Rice bowls" are a dish.
    may_be_dishes = any(line.has(Cue.NOT_GOODS) and not _advertises(line) for line in document.main[:_TOP_LINES])
    wares = [item for item in goods if not (may_be_dishes and item.has(Cue.FOOD))]
    names_a_product = any(item.has(Cue.PRODUCT, Cue.MATERIAL) for item in wares)
    posted, end = has_tracking or is_posted(document), end_of_totals(document)
    of_goods = (
        3 * names_a_product
        + 2 * has_policy
        + 2 * (has_tracking or (posted and end is not None))
        + (posted or Cue.SENT_BY_POST in document.cues or _names_a_carrier(document))
        + (Cue.ITEM_DETAIL in document.cues)
    )
    others = len(items) - len(goods)
    is_plainly_goods = goods and not others and all(item.has(Cue.PRODUCT) and not item.has(Cue.FOOD) for item in goods)
    lines = document.main
    if posted or is_plainly_goods:
        # Under the total of such an order, and in its menus and banners, talk of trials and flowers is an advert.
        lines = [line for line in lines[:end] if not _advertises(line)][: end or _LINES_OF_NEWS]
    against = _words_against(document, lines, goods, posted=posted)
    if others and others >= len(goods) and not (names_a_product and others < 3 * len(goods)):
        # What is posted in a size is worn, though its colour be wine or salmon.
        is_worn = posted and Cue.CLOTHING_SIZE in document.cues
        against += 5 if (not goods or others > 2) and not is_worn else 2
    if not posted and any(line.has(Cue.NO_PARCEL) for line in lines[:end]):
        against += 4  # a game or a dish may be named after any product
    if any(kind.endswith(_NOT_GOODS_MARKUP) for kind in document.markup.types):
        against += 6
    return Signs(of_goods, against)


def _names_a_carrier(document: Document) -> bool:
    return any(names_a_carrier(line.normalized) for line in document.main[:30])


def _advertises(line: Line) -> bool:
    is_a_button = bool(line.links) and len(line.text) < _LONGEST_BUTTON and not line.has_digit
    return is_a_button or line.has(Cue.ADVERT) or "?" in line.normalized


def _words_against(document: Document, lines: list[Line], goods: list[Passage], *, posted: bool) -> int:
    """Each phrase counts once, and more the nearer it is to the top. Words in a product's name do not count."""
    in_names = "\n".join(item.normalized for item in goods[:50] if item.has(Cue.PRODUCT))
    points: dict[str, int] = {}
    places = [(document.headline, 4, 2), (Passage(document.sender_name), 3, 1)]
    places += [(line, 3 if place < _TOP_LINES else 2, 1) for place, line in enumerate(lines)]
    for passage, sure, hint in places:
        if not passage.has(Cue.NOT_GOODS, Cue.NOT_GOODS_HINT):
            continue
        # With a parcel on its way, "enjoy your trip" is small talk.
        vetoes = (
            (Cue.IN_PASSING, Cue.NEVER_POSTED) if posted and passage is not document.headline else (Cue.IN_PASSING,)
        )
        meant = passage.find(Cue.NOT_GOODS, Cue.NOT_GOODS_HINT, unless=vetoes)
        for tag in passage.longest(Cue.NOT_GOODS, Cue.NOT_GOODS_HINT):
            words = passage.words_of(tag)
            if tag in meant and words not in in_names:
                points.setdefault(words, sure if tag.cue is Cue.NOT_GOODS else hint)
    foods = {
        passage.words_of(tag) for passage in [document.headline, *lines[:_TOP_LINES]] for tag in passage.find(Cue.FOOD)
    }
    return sum(points.values()) + (len(foods) if len(foods) > 1 and not in_names else 0)
