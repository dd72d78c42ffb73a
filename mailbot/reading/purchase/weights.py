"""What each feature of a candidate counts. A candidate is worth the sum of its features."""

from collections.abc import Mapping

Features = Mapping[str, float]  # how often each holds

WEIGHTS = {
    # An item: what its block holds
    "item": -3.5,
    "price": 3.0,
    "quantity": 3.5,
    "bare_count": 1.0,
    "counted_in_its_row": 2.5,
    "detail": 2.5,
    "struck_price": 1.0,
    "second_quantity": -2.0,
    # Where its name stands
    "beside_its_mark": 1.5,
    "opens_a_block": 1.2,
    "among_equals": 0.5,
    "after_a_picture": 1.0,
    "named_by_a_picture": 3.0,
    "under_a_heading": 1.0,
    "labelled_as_an_item": 2.5,
    "text_before_its_mark": -0.4,
    "above_the_order_number": -4.0,  # with another name below it: a letterhead
    "mark_in_another_block": -1.5,
    "value_of_a_label": -4.0,
    "below_the_total": -3.0,
    # How its name looks
    "link": 0.7,
    "bold": 0.7,
    "several_words": 0.3,
    "long_title": 0.7,
    "product_word": 1.0,
    "in_the_markup": 4.0,
    "not_in_the_markup": -2.0,
    "only_a_picture": -1.5,
    "like_a_variant": -3.0,
    "like_a_label": -3.5,
    "like_a_sentence": -3.5,
    "word_of_prose": -1.5,
    # How it compares with the item before it
    "like_sibling": 1.0,
    "unlike_sibling": -1.5,
    # A list of items
    "marked_up_item": 3.5,
    "items_add_up": 7.0,
    "less_likely_price": -0.3,
    "copy_in_doubt": -0.5,
    "past_the_subtotal": -1.0,
    # A total
    "grand_total": 3.0,
    "total": 2.0,
    "paid": 1.0,
    "marked_up_total": 0.4,
    "agrees_with_the_markup": 2.0,
    "adds_up": 4.0,
    "leads_to_a_later_total": -6.0,
    "follows_charges": 0.8,
    "largest": 0.6,
    "one_line_only": -2.5,
    "other_currency": -2.0,
    "in_a_sentence": -0.7,
}
MARGIN = 0.35  # a total that wins by less is left empty


def score(features: Features) -> float:
    return sum(WEIGHTS[name] * count for name, count in features.items() if count)
