"""Random replies. For a long run, set FUZZ_EXAMPLES."""

import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mailbot.commands.parsing import MAX_LINE, Command, parse
from mailbot.commands.quoting import typed_text
from mailbot.commands.verbs import SPELLINGS
from tests.household import FROM_DELIVERY, owner_mail

pytestmark = pytest.mark.slow

fuzz = settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", "100")),
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)

PIECES = [
    *("48213", "#48213", "nike", "the jacket", "aldergoods.example", "Birch, Lamp", "partly", "forget", "and", "by"),
    *("3 days", "9999 years", "0 d", "from order", "friday", "Feb 29", "31.12.2999", "1970-01-01", "04/03", "7am"),
    *(
        "$1,299.50",
        "1e9",
        "99999999999999",
        "٣",
        "²",
        "İ",
        "ſ",
        ",",
        ".",
        ":",
        "?",
        "“",
        "<b>",
        "=?",
        "\x1b[2J",
        "\x00",
    ),
]
words = st.one_of(
    st.sampled_from(PIECES), st.sampled_from(PIECES), st.sampled_from(list(SPELLINGS)), st.text(max_size=8)
)
lines = st.builds(
    lambda verb, rest: " ".join([verb, *rest]), st.sampled_from(list(SPELLINGS)), st.lists(words, max_size=5)
)
texts = st.lists(lines | st.text(st.characters(), max_size=30), max_size=4).map("\n".join)


class RollBackError(Exception):
    pass


@fuzz
@given(text=texts)
def test_any_text_gets_an_answer_and_only_done_lines_change_anything(house, text):
    if not house.cards():
        house.buy(order_id="48213", left=None, windows=[FROM_DELIVERY])
        house.buy("Shoes", shop="Nike", order_id="77001", left=2)

    def try_out():
        with house.account.transaction():
            answer = house.say(text)
            assert answer.results
            assert not any(sign < " " for sign in answer.text.replace("\n", ""))
            assert any(result.done for result in answer.results) or not house.account.decisions.all()
            assert house.preview().text
            raise RollBackError

    with pytest.raises(RollBackError):
        try_out()


@fuzz
@given(text=texts, is_html=st.booleans())
def test_quoted_text_is_never_a_command(text, is_html):
    if is_html:
        typed = typed_text("", f"<div>list</div><blockquote>{text}</blockquote>")
    else:
        typed = typed_text("list\n" + "".join(f"> {line}\n" for line in text.splitlines()), "")
    assert [line.verb for line in parse(typed) if isinstance(line, Command)] == ["list"]


@fuzz
@given(noise=st.binary(max_size=40), place=st.integers(0, 400))
def test_a_damaged_reply_gets_at_most_one_answer(house, noise, place):
    raw = owner_mail(f"list\n\nReturn Watch key {house.account.reply_token}", headers={"Message-ID": f"<{place}@x>"})
    house.hand_in(raw[:place] + noise + raw[place:])
    assert len(house.send()) <= 1


@pytest.mark.parametrize("unit", [" ", ",", "a ", "i ", "hi ", "1", "! ", " on", ", by ", " and keep", "thanks ", "-"])
@pytest.mark.parametrize("verb", ["", "returned ", "add ", "policy ", "note ", "deadline "])
def test_long_repetitive_lines_are_answered(house, verb, unit):
    assert house.say((verb + unit * MAX_LINE)[: MAX_LINE - 2] + "x?").results
