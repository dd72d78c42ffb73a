"""Whom and what a window or a last day is for: all of a shop's online orders, or only some."""

import re
from enum import Enum, auto

from mailbot.reading.language.cues import Cue
from mailbot.reading.language.dates import find_dates
from mailbot.reading.language.durations import find_durations
from mailbot.reading.language.passage import Passage
from mailbot.reading.policy.clauses import Clause, speaks_of_returning
from mailbot.reading.policy.surroundings import Surrounded, is_bare_value
from mailbot.reading.policy.windows import Offer

_APART = re.compile(r"[;|•·✓✔★\t]")
_ROW_LABEL = re.compile(r"[^\d:\t]{3,60}(?:: |\t)\d")
_SEVERAL_TOPICS = re.compile(r"[&,/]")


class Scope(Enum):
    ALL = auto()
    NAMED_GOODS = auto()  # "Helmets can be returned": a category, or all that the shop sells
    CATEGORY = auto()
    SPECIAL_GOODS = auto()  # reduced, opened, personalised, or another seller's
    OTHER_BUYERS = auto()
    PROMOTION = auto()
    CREDIT = auto()  # an exchange or a voucher, but no money back
    OTHER_TOPIC = auto()  # faults, warranties, or a later step of a return


def scope_of(offer: Offer, around: Surrounded) -> Scope:
    words = _own_words(offer.clause)
    if _is_another_topic(offer, around):
        return Scope.OTHER_TOPIC
    if offer.window.statutory and offer.policy.has(Cue.STATUTORY) and not _limit(words.cut(0, _end_of_duration(words))):
        return Scope.ALL  # the law's own wording names "a third party"
    if limited := limit_in(words, around):
        return limited
    if any(each.has(Cue.PROMOTION) or names_a_period(each) for each in (words, *filter(_is_narrow, around.topics))):
        return Scope.PROMOTION
    if gives_no_money(words) or (not words.has(Cue.MONEY_BACK) and any(map(gives_no_money, _titles(around)))):
        return Scope.CREDIT
    return Scope.NAMED_GOODS if _names_its_goods(offer) or _is_a_row_for_some(offer, around) else Scope.ALL


def limit_in(words: Passage, around: Surrounded) -> Scope | None:
    """The buyers or goods that these words are limited to, by themselves or by their heading."""
    if limited := _limit(words):
        return limited
    if words.has(Cue.GENERAL, Cue.EVERYONE):
        return None
    found = next(filter(None, map(_limit, around.topics)), None)
    return None if found is Scope.OTHER_BUYERS and words.has(Cue.ONLINE) else found


def _end_of_duration(words: Passage) -> int | None:
    return next((duration.end for duration in find_durations(words)), None)


def _limit(words: Passage) -> Scope | None:
    # What follows "except" or "not" is what the window is not for.
    end = next((tag.start for tag in words.find(Cue.EXCEPT, Cue.NEGATION, Cue.FINAL_SALE)), len(words.text))
    resumes = words.normalized.find(",", end)
    parts = [words.cut(0, end), *([words.cut(resumes)] if end < 3 and resumes > 0 else [])]
    cues = set().union(*(part.cues for part in parts))
    if cues & {Cue.OTHER_BUYERS, Cue.SOME_BUYERS} and not words.has(Cue.EVERYONE) and not _includes_online(words):
        return Scope.OTHER_BUYERS
    if words.has(Cue.GENERAL):
        return None
    if Cue.SPECIAL_GOODS in cues:
        return Scope.SPECIAL_GOODS
    is_an_exception = bool(words.starts_with(Cue.EXCEPT)) and not speaks_of_returning(words)
    return Scope.CATEGORY if is_an_exception or cues & {Cue.CATEGORY, Cue.ELECTRONICS} else None


def _includes_online(words: Passage) -> bool:
    """Online buyers are named beside those in a store. Members who buy online are still only members."""
    return words.has(Cue.ONLINE) and (not words.has(Cue.MEMBERSHIP) or bool(words.find(Cue.AND, Cue.OR)))


def _own_words(clause: Clause) -> Passage:
    """With the sentence's opening, if no other value claims it: "For sale items, we ask that you…"."""
    opening = clause.before
    is_another_matter = _APART.search(clause.sentence.text, 0, clause.start + 2) or opening.has(Cue.FINAL_SALE)
    if is_another_matter or find_durations(opening):
        return clause.words
    return clause.sentence.cut(0, clause.end)


def _is_another_topic(offer: Offer, around: Surrounded) -> bool:
    sentence = around.sentence
    is_a_later_step = sentence.has(Cue.AFTER_THE_REQUEST) or (
        offer.policy.has(Cue.POSTAGE) and offer.policy.has(Cue.VALIDITY)
    )
    if is_a_later_step and not offer.names_its_start:
        return True
    if sentence.has(Cue.ANY_REASON, Cue.GENERAL) or offer.window.statutory:
        return False
    if _own_words(offer.clause).find(Cue.DAMAGE, unless=(Cue.NOT_LOOKALIKE,)):
        return True
    # A clause with no return word shares its sentence's subject, unless another value claims that.
    subjects = (Cue.LOOKALIKE, Cue.DAMAGE, Cue.OTHER_TOPIC)
    near = sentence if len(find_durations(sentence)) == 1 else offer.policy
    if not speaks_of_returning(offer.policy) and near.find(*subjects, unless=(Cue.NOT_LOOKALIKE,)):
        return True
    return any(
        topic.find(Cue.DAMAGE, Cue.OTHER_TOPIC, unless=(Cue.NOT_LOOKALIKE,)) and not topic.has(Cue.ANY_REASON)
        for topic in filter(_is_narrow, around.topics)
    )


def _is_narrow(topic: Passage) -> bool:
    """Not as in "Returns and warranty"."""
    joins = topic.has(Cue.AND) or _SEVERAL_TOPICS.search(topic.text)
    return not (joins and speaks_of_returning(topic)) or topic.text.endswith(("?", "."))


def names_a_period(words: Passage) -> bool:
    return any(words.just_before(written.start, Cue.BOUGHT, reach=30) for written in find_dates(words))


def _titles(around: Surrounded) -> list[Passage]:
    return [topic for topic in around.topics if not topic.text.endswith(".") and _is_narrow(topic)]


def gives_no_money(words: Passage) -> bool:
    refunds = words.find(Cue.MONEY_BACK, unless=(Cue.CREDIT_ONLY,))
    if any(not words.just_before(tag.start, Cue.NEGATION, reach=15) for tag in refunds):
        return words.has(Cue.CREDIT_ONLY) and not words.has(Cue.OR)
    only_exchanges = words.has(Cue.EXCHANGE) and not words.find(Cue.RETURN, unless=(Cue.EXCHANGE,))
    return only_exchanges or words.has(Cue.CREDIT_ONLY, Cue.CREDIT)


def _names_its_goods(offer: Offer) -> bool:
    """Whether the clause's subject is some thing, and neither the buyer, the shop nor goods as such."""
    words = offer.policy
    verb = next(iter(words.find(Cue.SAID_OF_GOODS)), None)
    subject = words.cut(0, verb.start) if verb else None
    if not subject or not any(map(str.isalpha, subject.text)):
        return False
    return not subject.has(Cue.ANY_GOODS, Cue.GENERAL, Cue.EVERYONE, Cue.RETURN, Cue.REFERS_BACK, Cue.ANY_REASON)


def _is_a_row_for_some(offer: Offer, around: Surrounded) -> bool:
    """As in "Helmets: 14 days", or a table's later column."""
    sentence, for_all = around.sentence, (Cue.STANDARD, Cue.GENERAL, Cue.EVERYONE, Cue.HOW_LONG, Cue.RETURN)
    if is_bare_value(sentence):
        return not (around.lead and around.lead.has(*for_all))
    if len(sentence.cells) > 2 and find_durations(offer.clause.before):
        return bool(around.heading and any(cell.has(Cue.GENERAL) for cell in around.heading.cells[:2]))
    label = _ROW_LABEL.match(sentence.text)
    if not label or sentence.has(*for_all, Cue.MONEY_BACK):
        return False
    return not sentence.cut(0, label.end()).has(Cue.ANY_GOODS, Cue.ONLINE, Cue.PERIOD)
