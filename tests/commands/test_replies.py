from datetime import timedelta
from urllib.parse import parse_qs, urlsplit

import pytest
from icalendar import Calendar
from selectolax.lexbor import LexborHTMLParser

from mailbot.commands import replies
from mailbot.commands.replies import MOST_FRUITLESS, Handling, is_to_self, looks_like_reply
from mailbot.domain.card import Status
from tests.household import FROM_DELIVERY, day, html_of, owner_mail, quoted, text_of
from tests.mails import OWNER, confirmation

pytestmark = pytest.mark.slow

UNTHREADED = {"In-Reply-To": None, "References": None}


@pytest.fixture
def jacket(house):
    return house.buy(left=1, order_id="48213")


@pytest.fixture
def digest(house, jacket):
    house.buy("Lamp", left=None, shop="Birch")
    house.buy("Scarf", left=5, shop="Cedar")  # with time left for a snooze
    return house.digest()


def assert_only_returned(house, answer):
    assert [decision.action for decision in house.account.decisions.all()] == ["returned"]
    assert "Not done" not in text_of(answer)


BOT = f"Return Watch <{OWNER}>"
ATTRIBUTIONS = [
    f"On Fri, Mar 20, 2026 at 8:00\u202fAM {BOT} wrote:",
    f"On Fri, Mar 20, 2026 at 8:00 AM Return Watch <\n{OWNER}>\nwrote:",
    f"> On Mar 20, 2026, at 8:00 AM, {BOT} wrote:",
    "On 3/20/26 08:00, Return Watch wrote:",
    f"Am Fr., 20. März 2026 um 08:00 Uhr schrieb Return Watch <\n{OWNER}>:",
    "Return Watch schrieb am 20.03.26 um 08:00:",
    f"Le ven. 20 mars 2026 à 08:00, {BOT} a\nécrit\u00a0:",
    f"El vie, 20 mar 2026 a las 8:00, Return Watch (<{OWNER}>)\nescribió:",
    f"Il giorno ven 20 mar 2026 alle ore 08:00 {BOT} ha\nscritto:",
    "Op 20-03-2026 om 08:00 schreef Return Watch:",
    f"Op 20 mrt 2026 om 08:00 heeft {BOT} het volgende\ngeschreven:",
    f"fre 20 mars 2026 kl. 08:00 skrev Return Watch <\n{OWNER}>:",
]
OUTLOOK_HEADINGS = [
    f"________________________________\nFrom: {BOT}\nSent: Friday, March 20, 2026 8:00 AM\nTo: Sam\nSubject: Hi",
    f"-----Original Message-----\nFrom: {BOT}",
    f"-----Ursprüngliche Nachricht-----\nVon: {BOT}",
    f"De\u00a0: {BOT}\nEnvoyé : vendredi 20 mars 2026 08:00",
    f"De: {BOT}\nEnviado el: viernes",
    f"*Da:* {BOT}\n*Inviato:* venerdì",
    f"Van: {BOT}\nVerzonden: vrijdag",
    "",
]
SIGNATURES = [
    "Sent from my iPhone",
    "Get Outlook for iOS<https://aka.ms/o0ukef>",
    "Von meinem iPhone gesendet",
    "Envoyé de mon iPhone",
    "Enviado desde mi iPhone",
    "Inviato da iPhone",
    "Verstuurd vanaf mijn iPhone",
    "-- \nSam Miller\nkeep 48213",
    "Viele Grüße\nS.",
    "Sam Miller\nHead of Returns",
]


@pytest.mark.parametrize("attribution", ATTRIBUTIONS)
def test_a_wrote_line_is_not_reported_even_wrapped_or_foreign(house, digest, attribution):
    answer = house.reply(f"Returned 48213\n\nSent from my iPhone\n\n{attribution}\n\n{quoted(digest)}", to=digest)
    assert_only_returned(house, answer)


@pytest.mark.parametrize("signature", SIGNATURES)
def test_a_signature_is_not_reported(house, digest, signature):
    assert_only_returned(house, house.reply(f"Returned 48213\n\n{signature}\n\n{quoted(digest)}", to=digest))


@pytest.mark.parametrize("heading", OUTLOOK_HEADINGS)
def test_a_quote_without_marks_is_not_obeyed(house, digest, heading):
    answer = house.reply(f"returned 48213\n\n{heading}\n\n{text_of(digest)}\npause\n", to=digest)
    assert_only_returned(house, answer)


@pytest.mark.parametrize(
    "layout",
    [
        '<div dir="ltr">{typed}</div><br><div class="gmail_quote"><div>On Friday Sam wrote:</div>{quote}</div>',
        '{typed}<br><div>Sent from my iPhone</div><div><br><blockquote type="cite">{quote}</blockquote></div>',
        '<p>{typed}<o:p></o:p></p><div style="border-top:solid #E1E1E1 1.0pt"><b>Von:</b> Sam</div>{quote}',
        '<div>{typed}</div><hr><div id="divRplyFwdMsg"><b>From:</b> Sam</div><div>{quote}</div>',
        '<p>{typed}</p><div class="moz-cite-prefix">Sam schrieb:</div><blockquote>{quote}</blockquote>',
        "<style>p {{}}</style><p>{typed}</p>{quote}",
    ],
)
def test_an_html_only_reply_is_obeyed_without_its_quote(house, digest, layout):
    html = layout.format(typed="<b>Returned</b>&nbsp;\n48213", quote=html_of(digest) + "<p>pause</p>")
    assert_only_returned(house, house.reply(html=html, to=digest, headers=UNTHREADED))


def test_no_line_of_the_bots_own_text_is_a_command(house):
    code = house.buy("Keep Cup", left=None, shop="Cup", windows=[FROM_DELIVERY.model_copy(update={"quote": "Pause"})])
    digest = house.digest()
    for mail in (digest, house.reply(f"help\nlist\nshow {code}", to=digest)):
        for line in text_of(mail).splitlines():
            house.refused(line)


def test_text_below_the_quote_is_not_obeyed_and_the_answer_says_where_to_write(house, digest):
    answer = house.reply(f"{ATTRIBUTIONS[0]}\n{quoted(digest)}\nreturned 48213", to=digest)
    assert "above any quoted text" in text_of(answer)
    assert house.account.decisions.all() == []


@pytest.mark.parametrize("has_html", [True, False])
def test_a_line_that_the_app_wrapped_is_one_command(house, digest, jacket, has_html):
    start, end = "note 48213 the zip is broken, so ask them by Monday whether I can simply", "keep the jacket"
    options = {"html": f"<div>{start} {end}</div>"} if has_html else {"params": {"format": "flowed"}}
    house.reply(f"{start} \n{end}\n", to=digest, **options)
    assert house.card(jacket).is_open
    assert house.card(jacket).notes.endswith("simply keep the jacket")


@pytest.mark.parametrize("carrier", ["In-Reply-To", "References", "quote"])
def test_any_one_carrier_of_the_token_is_enough(house, digest, carrier):
    replaced = {"In-Reply-To": "<new@provider.example>", "References": "<new@provider.example>"}
    kept = {"In-Reply-To": digest["Message-ID"], "References": f"{digest['References']} <new@provider.example>"}
    headers = replaced | {name: value for name, value in kept.items() if name == carrier}
    text = "returned 48213\n" + (quoted(digest) if carrier == "quote" else "")
    assert_only_returned(house, house.reply(text, to=digest, headers=headers))


@pytest.mark.parametrize(
    ("label", "action"), [("Returned", "returned"), ("Keep", "dismissed"), ("Snooze", "snooze"), ("Set this", "policy")]
)
def test_a_button_drafts_a_mail_that_is_obeyed(house, digest, label, action):
    button = next(link for link in LexborHTMLParser(html_of(digest)).css("a") if link.text().startswith(label))
    url = urlsplit(button.attributes["href"])
    draft = {name: value for name, (value,) in parse_qs(url.query).items()}
    assert (url.scheme, url.path, "+" in url.query) == ("mailto", OWNER, False)
    house.reply(draft["body"] + "\n\nSent from my iPhone", headers={"Subject": draft["subject"]})
    assert [decision.action for decision in house.account.decisions.all()] == [action]


def test_the_answer_is_in_the_thread_says_how_to_undo_and_can_be_replied_to(house, digest, jacket):
    long_id = f"<{'a' * 90}@phone.example>"
    raw = owner_mail("returned 48213", to=digest, headers={"Message-ID": None})
    house.hand_in(f"Message-ID: {long_id}\n".encode() + raw)
    assert f"In-Reply-To: {long_id}\r\n".encode() in house.outbox.waiting()[0].content
    (answer,) = house.send()
    assert answer["Subject"] == f"Re: {digest['Subject']}"
    *_, answered, own, parent = answer["References"].split()
    assert (answered, parent, house.account.reply_token in own) == (digest["Message-ID"], long_id, True)
    assert answer["Auto-Submitted"] == "auto-replied"
    assert f"undo {jacket}" in text_of(answer)
    house.reply("undo", to=answer, headers={"References": None})
    assert house.card(jacket).is_open


def test_a_reply_from_an_alias_is_obeyed_and_answered_at_the_accounts_address(house, digest):
    headers = {"From": "sam@work.example", "Reply-To": "other@work.example", "To": "Sam+bot@Example.com"}
    answer = house.reply("returned 48213", to=digest, headers=headers)
    assert_only_returned(house, answer)
    assert answer["To"] == OWNER


@pytest.mark.parametrize("message_id", ["<one@phone.example>", None])
def test_copies_of_a_reply_are_applied_and_answered_once(house, digest, message_id):
    raw = owner_mail("add Birch, Vase", to=digest, headers={"Message-ID": message_id})
    delivered = b"Received: by mx.example\r\n" + raw.replace(b"\n", b"\r\n")
    for copy, in_sent in [(delivered, False), (raw, True), (raw, True), (delivered, True), (delivered, False)]:
        house.hand_in(copy, in_sent=in_sent)
    assert (len(house.send()), len(house.account.decisions.all())) == (1, 1)
    assert "not in your Sent" not in house.preview().text


def test_a_reply_that_fails_midway_leaves_nothing_and_is_obeyed_on_the_next_try(house, digest, monkeypatch):
    raw = owner_mail("returned 48213", to=digest)
    with monkeypatch.context() as patch:
        patch.setattr(replies, "queue", None)
        with pytest.raises(TypeError):
            house.hand_in(raw)
    assert house.account.decisions.all() == []
    house.hand_in(raw)
    assert_only_returned(house, *house.send())


@pytest.mark.parametrize(
    ("headers", "handling"),
    [
        (UNTHREADED, Handling.READ),
        ({"In-Reply-To": f"<abc.{'0' * 20}@example.com>", "References": None}, Handling.READ),
        ({"To": "friend@example.org"}, Handling.SKIP),
        ({"To": f'"{OWNER}" <friend@example.org>', "Cc": OWNER}, Handling.SKIP),
        ({"Auto-Submitted": "auto-replied"}, Handling.SKIP),
        ({"Precedence": "bulk"}, Handling.SKIP),
        ({"Return-Path": "<>"}, Handling.SKIP),
        ({"X-Autoreply": "yes"}, Handling.SKIP),
        ({"Subject": "Automatische Antwort: Last day"}, Handling.SKIP),
    ],
)
def test_mail_that_may_not_command_gets_no_action_and_no_answer(house, digest, headers, handling):
    assert house.hand_in(owner_mail("returned 48213", to=digest, headers=headers)) is handling
    assert (house.send(), house.account.decisions.all()) == ([], [])


def test_another_accounts_token_commands_nothing(house, digest, open_accounts):
    other = open_accounts().choose("kim@example.com", create=True)
    assert house.hand_in(owner_mail(f"pause\nReturn Watch key {other.reply_token}")) is Handling.READ


def test_a_good_token_outside_sent_is_only_mentioned_in_the_next_digest(house, digest, jacket):
    assert house.hand_in(owner_mail("returned 48213", to=digest), in_sent=False) is Handling.STRAY
    assert (house.send(), house.card(jacket).status) == ([], Status.EXPIRING_SOON)
    assert "not in your Sent mail" in text_of(house.digest(1))
    assert "not in your Sent mail" not in house.preview(2).text


def test_the_bots_own_mail_coming_back_does_nothing(house, digest):
    answer = house.reply("help", to=digest)
    for mail in (digest, answer):
        assert {house.hand_in(mail.as_bytes(), in_sent=in_sent) for in_sent in (True, False)} == {Handling.SKIP}
    assert house.send() == []


def test_an_undeclared_auto_responder_is_cut_off_but_the_owner_is_not(house, digest):
    answers = [digest]
    for _ in range(20):
        house.hand_in(owner_mail("I am away until Monday.", to=answers[-1]))
        answers += house.send()
    assert len(answers) == 1 + MOST_FRUITLESS
    assert "stay silent" in text_of(answers[-1])
    assert_only_returned(house, house.reply("returned 48213", to=answers[-1]))


def test_today_in_a_reply_is_the_day_it_was_written(house, digest):
    code = house.buy("Boots", left=None, windows=[FROM_DELIVERY])
    raw = owner_mail(f"delivered {code} today", to=digest, headers={"Date": house.at() + timedelta(hours=1)})
    house.hand_in(raw, offset=3)
    assert house.card(code).delivery_date == day(0)


@pytest.mark.parametrize("written", ["1 Jan 1980 00:00:00 +0000", "1 Jan 99999 00:00:00 +0000", "soon"])
def test_a_reply_with_an_absurd_date_counts_as_written_now(house, digest, jacket, written):
    house.hand_in(f"Date: {written}\n".encode() + owner_mail("delivered 48213 yesterday", to=digest))
    assert house.card(jacket).delivery_date == day(-1)


def test_the_answer_to_show_attaches_a_firm_deadline_with_a_stable_uid(house, digest):
    def event_after(commands):
        (attachment,) = house.reply(commands, to=digest).iter_attachments()
        assert attachment.get_content_type() == "text/calendar"
        (event,) = Calendar.from_ical(attachment.get_content()).walk("VEVENT")
        return event

    first, moved = event_after("show 48213"), event_after("deadline 48213 Apr 2\nshow 48213")
    assert (first["dtstart"].dt, moved["dtstart"].dt, first["uid"]) == (day(1), day(13), moved["uid"])
    provisional = house.buy("Boots", left=None, windows=[FROM_DELIVERY])
    assert list(house.reply(f"show {provisional}", to=digest).iter_attachments()) == []


def test_a_huge_reply_is_refused_with_the_reason(house, digest):
    answer = house.reply(html="<div>" * 100_000 + "returned 48213", to=digest)
    assert "Not done" in text_of(answer)
    assert "20,000 characters" in text_of(house.reply("returned 48213\n" * 50_000, to=digest))
    assert house.account.decisions.all() == []


def test_headers_alone_tell_which_mail_is_worth_fetching(house, digest):
    account, reply = house.account, owner_mail("list", to=digest, headers={"From": "sam@work.example"})
    assert is_to_self(account, reply)
    assert looks_like_reply(account, reply)
    assert not is_to_self(account, digest.as_bytes())
    assert not is_to_self(account, owner_mail("Hi", headers={"To": "friend@example.org"}))
    assert not looks_like_reply(account, confirmation(on=day(0)))
