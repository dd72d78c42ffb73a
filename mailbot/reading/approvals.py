"""Mail that approves a return without saying so in words."""

from mailbot.reading.classification import News
from mailbot.reading.document.document import Letter
from mailbot.reading.language.cues import Cue


def is_an_unspoken_approval(letter: Letter, news: News) -> bool:
    if not letter.cues.isdisjoint((Cue.TOTAL, Cue.GRAND_TOTAL)):
        return False
    if news.cue in (None, Cue.BILLED):
        return _opens_with_a_return(letter) or _sends_a_label(letter)
    # As under the subject "Three steps to your refund".
    return news.cue is Cue.REFUNDED and not news.in_body and _sends_a_label(letter)


def _opens_with_a_return(letter: Letter) -> bool:
    in_subject = letter.headline.find(Cue.RETURN, unless=(Cue.NOT_NEWS, Cue.LOOKALIKE, Cue.DEADLINE, Cue.UNTIL))
    return bool(in_subject) or any(line.find(Cue.RETURN_WORD, unless=(Cue.NOT_NEWS,)) for line in letter.main[:4])


def _sends_a_label(letter: Letter) -> bool:
    said = {cue for line in letter.main for cue in line.cues}
    if Cue.POSTAGE not in said:
        return False
    # A coupon and a pickup code are valid for a time too, but nothing is handed over with them.
    is_a_voucher = any(line.find(Cue.ADVERT, Cue.LOOKALIKE, unless=(Cue.POSTAGE,)) for line in letter.main)
    hands_it_over = any(line.find(Cue.DROP_OFF, unless=(Cue.VALIDITY,)) for line in letter.main)
    return hands_it_over or (Cue.VALIDITY in said and not is_a_voucher)
