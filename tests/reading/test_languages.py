"""Portuguese, Polish, Swedish and Japanese, as their shops write them."""

from datetime import date
from decimal import Decimal
from email import message_from_bytes, policy

import pytest

from mailbot.domain.policy import Anchor
from mailbot.reading.language.dates import find_dates
from mailbot.reading.language.passage import Passage
from tests import mails
from tests.reading.helpers import SENT, notice_of, read, reading_of, said_in_confirmation

JAPANESE = "ご注文を承りました。\n【注文番号】４８２１３\n\n商品名：ウールジャケット\n数量：1\n\n合計：１，９８０円\n"


@pytest.mark.parametrize(
    ("subject", "text", "amount", "currency"),
    [
        (
            "Recebemos o seu pedido",
            "Pedido nº 48213\n\nJaqueta jeans   1   R$ 1.234,56\nTotal: R$ 1.234,56",
            "1234.56",
            "BRL",
        ),
        (
            "Potwierdzenie zamówienia",
            "Numer zamówienia: 48213\n\nKurtka   1 szt.   1.234,56 zł\nRazem: 1.234,56 zł",
            "1234.56",
            "PLN",
        ),
        ("Tack för din beställning", "Ordernummer: 48213\n\nRegnjacka   1   499 kr\nTotalt: 499 kr", "499", "SEK"),
        ("ご注文の確認", JAPANESE, "1980", "JPY"),
    ],
)
def test_a_confirmation(subject, text, amount, currency):
    notice = notice_of(subject, text)
    assert (notice.order_id, notice.amount, notice.currency, len(notice.items)) == (
        "48213",
        Decimal(amount),
        currency,
        1,
    )


def test_iso_2022_jp():
    message = message_from_bytes(mails.mail("ご注文の確認", "", on=SENT), policy=policy.default)
    message.set_content(JAPANESE, charset="iso-2022-jp")
    assert read(message.as_bytes()).notices[0].item_names == ("ウールジャケット",)


NEWS = {
    "confirmation": [
        "Pedido confirmado. Avisaremos quando for enviado.",
        "Przyjęliśmy zamówienie. Wkrótce zostanie wysłane.",
        "Tack för din beställning. Vi mejlar när den har skickats.",
        "ご注文を承りました。発送しましたらご連絡します。",
    ],
    "shipping": [
        "Seu pedido foi enviado.",
        "Twoja paczka została nadana.",
        "Ditt paket är på väg.",
        "商品を発送いたしました。",
    ],
    "delivery": [
        "A sua encomenda foi entregue.",
        "Paczka została doręczona.",
        "Ditt paket har levererats.",
        "配達が完了しました。",
    ],
    "cancellation": [
        "Seu pedido foi cancelado.",
        "Zamówienie zostało anulowane.",
        "Din order har makulerats.",
        "ご注文をキャンセルしました。",
    ],
    "return": [
        "Recebemos a sua devolução.",
        "Otrzymaliśmy Twój zwrot.",
        "Vi har tagit emot din retur.",
        "返品を受け付けました。",
    ],
    "refund": [
        "O estorno foi realizado.",
        "Zwróciliśmy pieniądze.",
        "Vi har återbetalat köpet.",
        "返金処理が完了しました。",
    ],
}


@pytest.mark.parametrize(("kind", "text"), [(kind, text) for kind in NEWS for text in NEWS[kind]])
def test_the_news(kind, text):
    assert reading_of("Order #48213", text).facts.type == kind


@pytest.mark.parametrize(
    ("text", "windows"),
    [
        ("Você pode devolver em até 7 dias corridos após o recebimento.", [(7, Anchor.DELIVERY)]),
        ("Masz 30 dni na zwrot od daty zakupu.", [(30, Anchor.ORDER)]),
        ("Du har 30 dagars öppet köp från att du tagit emot varan.", [(30, Anchor.DELIVERY)]),
        ("返品は商品到着後１４日以内にご連絡ください。", [(14, Anchor.DELIVERY)]),
        ("発送日を含めて8日以内であれば返品できます。", [(7, Anchor.SHIP)]),
        ("O estorno da devolução será feito em até 30 dias.", []),
        ("Zwrot pieniędzy nastąpi w ciągu 14 dni.", []),
        ("Återbetalning sker inom 14 dagar efter att vi mottagit din retur.", []),
        ("不良品の交換は到着後30日以内に承ります。", []),
        ("Retour possible en semaine.", []),
    ],
)
def test_a_window(text, windows):
    assert [(window.days, window.starts) for window in said_in_confirmation(text).windows] == windows


@pytest.mark.parametrize(
    "text",
    [
        "Pode devolver até 3 de abril de 2026.",
        "Możesz zwrócić towar do 3 kwietnia 2026 r.",
        "Returnera senast den 3 april.",
        "返品は2026年4月3日（金）まで承ります。",
    ],
)
def test_a_last_day(text):
    notice = said_in_confirmation(text)
    assert ([each.day for each in notice.last_days], notice.windows) == ([date(2026, 4, 3)], ())


def test_yen_in_brackets():
    assert notice_of("ご注文の確認", JAPANESE.replace("円", "(円)")).amount == 1980


def test_instalments_are_no_item():
    text = "Pedido nº 48213\n\nFone de ouvido\nCor: Preto\nVocê pagou R$ 90,00\n3x R$ 30,00 sem juros no cartão"
    assert notice_of("Pagamento aprovado", text).item_names == ("Fone de ouvido",)


@pytest.mark.parametrize("text", ["Bristol", "Bone / 39", "DIN A4", "4 out of 5", "2 Lip balm"])
def test_other_languages_words_mean_nothing_in_these(text):
    passage = Passage(text)
    assert not {tag.language for tag in passage.tags} & {"pt", "pl", "sv", "ja"}
    assert not find_dates(passage)
