"""What speaks for and against a cell's words being a product's name: mostly where they stand."""

import re

from mailbot.reading.language.cues import Cue
from mailbot.reading.language.normalizing import letters_and_digits
from mailbot.reading.language.passage import Passage
from mailbot.reading.purchase.cells import OTHER_LABELS, Cell, Part

_NEWS = (
    *(Cue.SHIPPED, Cue.DELIVERED, Cue.CONFIRMED, Cue.THANKED, Cue.IN_TRANSIT, Cue.PENDING, Cue.CANCELLED),
    *(Cue.RETURN, Cue.REFUNDED, Cue.REFUND_WORD, Cue.ORDER, Cue.MEANS_OF_PAYMENT),
)
_OPTIONS = re.compile(r" ?[/·|] |^[^\s:]{2,15}(?: [^\s:]{1,12})? ?: ")
_SHORTEST_MATCH = 6


def name_features(cells: list[Cell], index: int, name: Passage, marked_up: list[str]) -> dict[str, float]:
    cell, place, text = cells[index], cells[index].place, name.text
    depth_after = cells[index + 1].place.depth if index + 1 < len(cells) else place.depth
    is_pictured = cell.part is Part.TEXT and any(
        picture_naming(name, each) for each in cells[max(index - 1, 0) : index + 1]
    )
    is_listed = any(is_the_same_name(text, other) for other in marked_up)
    is_a_ware, is_labelled = (
        name.has(Cue.PRODUCT, Cue.NOT_GOODS_ITEM),
        bool(cell.label and cell.label.has(Cue.ITEM_LABEL)),
    )
    is_vouched_for = is_a_ware or is_listed or bool(cell.marks.quantity)
    prose = len(
        {tag.start for tag in name.find(Cue.PROSE) if not (is_vouched_for and tag.start and text[tag.start].isupper())}
    )
    ends_a_sentence = cell.text.text.endswith(("!", "?", ",", ":")) or (
        text.endswith(".") and not text.endswith("..") and text.count(" ") > 2
    )
    holds_sentences = "\n" in name.normalized and sum(word.islower() for word in text.split()) > 5
    is_a_value = cell.follows_its_label or bool(cell.label and cell.label.is_only(Cue.ITEM_DETAIL))
    return {
        "opens_a_block": place.depth < depth_after,
        "among_equals": place.depth == depth_after,
        "after_a_picture": bool(place.pictures),
        "named_by_a_picture": is_pictured,
        "under_a_heading": index > 0 and cells[index - 1].part in (Part.HEADING, Part.COLUMN),
        "labelled_as_an_item": is_labelled,
        "value_of_a_label": is_a_value and not is_labelled and not is_a_ware,
        "link": place.is_link,
        "bold": place.is_bold,
        "several_words": " " in text,
        "long_title": text.count(" ") > 3 and not prose,
        "product_word": is_a_ware,
        "in_the_markup": is_listed,
        "not_in_the_markup": bool(marked_up) and not is_listed,
        "only_a_picture": cell.part is not Part.TEXT,
        "like_a_variant": is_like_a_variant(name) and not is_pictured,
        "like_a_label": not is_vouched_for and bool(name.starts_with(*OTHER_LABELS) or name.has(*_NEWS)),
        "like_a_sentence": ends_a_sentence or holds_sentences or (bool(prose) and name.has(*_NEWS)),
        "word_of_prose": min(prose, 3),
    }


def is_like_a_variant(words: Passage) -> bool:
    if words.is_only(Cue.VARIANT, Cue.FINAL_SALE, Cue.PREORDER):
        return True
    return len(words.text) < 45 and bool(_OPTIONS.search(words.text)) and not words.has(Cue.PRODUCT, Cue.NOT_GOODS_ITEM)


def picture_naming(name: Passage, cell: Cell) -> str | None:
    return next((text for text in cell.place.pictures[-2:] if is_the_same_name(name.text, text)), None)


def is_the_same_name(one: str, other: str) -> bool:
    """One may be cut short, or have a brand or a size added."""
    shorter, longer = sorted(map(letters_and_digits, (one, other)), key=len)
    if len(shorter) < _SHORTEST_MATCH:
        return bool(shorter) and shorter == longer
    return shorter in longer and (len(shorter) > 15 or 5 * len(shorter) > 2 * len(longer))
