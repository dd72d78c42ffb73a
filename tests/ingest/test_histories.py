"""Random histories of mail, commands, undo, merges and new readings."""

from itertools import count

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from mailbot.commands.run import run_commands
from mailbot.orders.cards import cards_of
from mailbot.orders.codes import assign_codes
from mailbot.orders.fold import fold
from tests.digest.test_flagging import assert_flags_follow_the_cards
from tests.ingest.strategies import any_mail, read_anew, without_names
from tests.mails import noon
from tests.orders.readings import day

TODAY = day(80)
_addresses = (f"shopper{number}@example.com" for number in count())


class History(RuleBasedStateMachine):
    def __init__(self, accounts):
        super().__init__()
        self.accounts, self.account = accounts, accounts.choose(next(_addresses), create=True)
        self.mail, self.cards = [], []
        self.noted = []  # for each command that stands: the mails and order ids of the card that it put a note on

    def teardown(self):
        self.accounts.erase(self.account)

    def say(self, text):
        return run_commands(self.account, text, TODAY).ok

    @rule(mail=st.lists(any_mail(), min_size=1, max_size=3))
    def receive(self, mail):
        self.mail += mail
        self.account.ingest.record(mail, noon(TODAY))

    @precondition(lambda self: self.mail)
    @rule(data=st.data())
    def read_again(self, data):
        reading = data.draw(st.sampled_from(self.mail).flatmap(read_anew))
        self.account.ingest.record([reading], noon(TODAY))

    @precondition(lambda self: self.cards)
    @rule(data=st.data(), verb=st.sampled_from(["keep", "returned", "refunded"]))
    def command(self, data, verb):
        before = self.account.decisions.all()
        self.say(f"{verb} {data.draw(st.sampled_from(self.cards)).code}")
        self.noted += [set()] * (self.account.decisions.all() != before)

    @precondition(lambda self: self.cards)
    @rule(data=st.data())
    def note(self, data):
        card = data.draw(st.sampled_from(self.cards))
        assert self.say(f"note {card.code} seen")
        own = self.account.mails.readings(card.source_email_ids)
        self.noted.append(
            {(r.mail_id, n.order_id) for r in own for n in r.notices if n.order_id and n.ref in card.refs}
        )

    @precondition(lambda self: len(self.cards) > 1)
    @rule(data=st.data())
    def merge(self, data):
        one, other = data.draw(st.permutations(self.cards))[:2]
        assert self.say(f"merge {one.code} {other.code}")
        self.noted.append(set())

    @rule()
    def add(self):
        assert self.say("add Corner Shop, Umbrella")
        self.noted.append(set())

    @precondition(lambda self: self.cards)
    @rule(
        data=st.data(), command=st.sampled_from(["policy {shop} 60 days", "ignore {shop}", "deadline {code} tomorrow"])
    )
    def move_a_date(self, data, command):
        card, before = data.draw(st.sampled_from(self.cards)), self.account.decisions.all()
        self.say(command.format(shop=card.shop.key, code=card.code))
        self.noted += [set()] * (self.account.decisions.all() != before)

    @precondition(lambda self: self.noted)
    @rule()
    def undo(self):
        assert self.say("undo")
        self.noted.pop()

    @invariant()
    def the_flags_equal_what_the_cards_say(self):
        assert_flags_follow_the_cards(self.account, TODAY)

    @invariant()
    def the_stored_orders_equal_the_full_fold_and_notes_stay_with_their_orders(self):
        account, self.cards = self.account, self.account.cards(TODAY)
        readings, decisions = account.mails.purchases(account.mails.purchase_ids()), account.decisions.all()
        whole = cards_of(assign_codes(fold(readings, decisions).orders, []), decisions, account.rules, TODAY)
        assert without_names(self.cards) == without_names(whole)
        assert len({card.code for card in self.cards}) == len(self.cards)

        noted = set().union(*self.noted)
        refs = {n.ref for reading in readings for n in reading.notices if (reading.mail_id, n.order_id) in noted}
        assert all(card.notes == "seen" for card in self.cards if refs.intersection(card.refs))


@pytest.mark.slow
def test_any_history(open_accounts):
    accounts = open_accounts()
    run_state_machine_as_test(lambda: History(accounts), settings=settings(max_examples=40, stateful_step_count=20))
