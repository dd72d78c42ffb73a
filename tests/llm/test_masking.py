from datetime import UTC

import pytest

from mailbot.llm.questions import PURCHASE_CHARACTERS, question_about
from mailbot.reading.reader import examine
from tests.mails import POLICY, confirmation, mail, noon


def prompt_for(raw, **options):
    return question_about(examine(raw, UTC, noon("2026-03-02")), raw, **options).prompt


@pytest.mark.parametrize(
    ("text", "private"),
    [
        ("Hi Marguerite,\nMarguerite, you have taste.", ["Marguerite"]),
        ("Dzień dobry Zofia Wrona,", ["Zofia", "Wrona"]),
        ("This one is for SAM OKAFOR only", ["SAM", "OKAFOR"]),
        ("Shipping address\nLena Voss\nc/o Hartley\n12 Mill Lane\nLeeds LS1 4AP", ["Lena", "Hartley", "Mill", "LS1"]),
        ("Lena Voss\n418 Juniper St Apt 4\nPortland, OR 97201", ["Voss", "Juniper", "Portland", "97201"]),
        ("Jonas Brandt\nLindenstraße 14\n10115 Berlin", ["Brandt", "Linden", "10115"]),
        ("Zofia Wrona\nul. Długa 5/7\n00-238 Warszawa", ["Wrona", "Długa", "238"]),
        ("Ship to: Lena Voss, 418 Juniper St, Portland, OR 97201", ["Voss", "Juniper", "97201"]),
        ("We write to lena.voss+shop@example.org today", ["voss", "example.org"]),
        ("Call (503) 555-0142, +49 30 5550 1234 or 07700900123 now", ["0142", "5550", "900123"]),
        ("Paid by 4111 1111 1111 1111, Visa ending in 4242, ****7788", ["4111", "4242", "7788"]),
        ("From DE89 3704 0044 0532 0130 00 it goes", ["3704", "0130"]),
        ("See https://alder.example/o/SECRETPATH?token=SECRETKEY or alder.example/u?id=SECRETID", ["SECRET"]),
    ],
)
def test_personal_details_are_masked_and_the_order_is_not(text, private):
    raw = confirmation(
        "700123456", on="2026-03-02", policy=f"{text}\n\n{POLICY}", headers={"To": "Sam Okafor <s@x.example>"}
    )
    prompt = prompt_for(raw, on_request=True)
    assert [each for each in private if each in prompt] == []
    assert [each for each in ("#700123456", "Wool jacket", "$120.00", POLICY) if each not in prompt] == []


def test_a_long_mail_is_cut_to_its_start_and_its_foot():
    text = "Thanks for your order!\nTotal: $120.00\n" + "We weave every rug by hand.\n" * 2000 + POLICY
    subject, _, sent = prompt_for(
        mail("Sam, order #48213 is confirmed", text, on="2026-03-02"), on_request=True
    ).partition("\n\n")
    assert subject == "Subject: [name], order #48213 is confirmed"
    assert len(sent) <= PURCHASE_CHARACTERS
    assert sent.startswith("Thanks for your order!")
    assert sent.endswith(POLICY)


def test_a_policy_question_sends_at_most_a_thousand_characters():
    wording = "Regarding returns, 2 April 2026 is when we stop being nice about it."
    filler = "We weave every rug by hand. " * 30
    sent = prompt_for(confirmation(on="2026-03-02", policy=f"{filler}{wording} {filler}")).partition("\n\n")[2]
    assert wording in sent
    assert len(sent) <= 1000
