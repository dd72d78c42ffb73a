"""Random mail for the tests of ingest."""

from hypothesis import strategies as st

from mailbot.domain.notice import Notice
from tests.orders.readings import cancelled, day, delivered, ordered, refunded, returned, shipped, window


@st.composite
def any_mail(draw):
    """Few shops, ids and parcels, so that they collide in every way."""
    build = draw(st.sampled_from([ordered, shipped, delivered, cancelled, returned, refunded]))
    carrier = build in (shipped, delivered) and draw(st.booleans())
    mail = build(
        draw(st.integers(1, 75)),
        None if carrier else draw(st.sampled_from([None, "1", "2", "3"])),
        *draw(st.lists(st.sampled_from("ABC"), min_size=int(carrier), max_size=2, unique=True)),
        shop=draw(st.sampled_from(["alder.example", "birch.example"])),
        carrier=carrier,
        return_tracking_numbers=draw(st.sampled_from([(), (), (), ("C",)])),
        items=draw(st.lists(st.sampled_from(["Lamp", "Rug"]), max_size=2, unique=True)),
        windows=draw(st.lists(st.builds(window, st.sampled_from([14, 30])), max_size=1)),
        return_number=draw(st.sampled_from([None, "RMA-1001"])) if build in (returned, refunded) else None,
    )
    facts = mail.facts.model_copy(update={"has_passed": draw(st.sampled_from([None, None, None, False]))})
    return mail.model_copy(update={"facts": facts})


@st.composite
def read_anew(draw, reading):
    """The mail as another reader might see it: with other ids, or with more or fewer orders, in any order."""
    others = st.builds(Notice, order_id=st.sampled_from(["4", "5"]), purchase_date=st.just(day(1)))
    notices = draw(st.lists(st.sampled_from(reading.notices) | others, min_size=1, max_size=3, unique=True))
    return reading.model_copy(update={"facts": reading.facts.model_copy(update={"notices": tuple(notices)})})


def without_names(cards):
    return [{k: v for k, v in card.public().items() if k not in ("order_key", "code")} for card in cards]
