"""The links that a mail or page may show. Opening one never changes anything."""

import re
from urllib.parse import quote, urlencode

from mailbot.accounts.account import Account
from mailbot.domain.card import Card, MailRef

# Every mail of the bot opens with its name, which also marks where a reply's quoted text begins.
BOT_NAME = "Return Watch"

_GMAIL_HOSTS = ("imap.gmail.com", "imap.googlemail.com")
GMAIL_DOMAINS = ("gmail.com", "googlemail.com")
# No user name before the host and no look-alike letters in it, so the host shown is where the link leads.
_HTTPS = re.compile(r"https://([a-z0-9.-]{1,253})(?::\d{1,5})?(?:[/?#][^\s<>\"\\]{0,2000})?", re.IGNORECASE | re.ASCII)


def https_host(url: str | None) -> str | None:
    """Where the link leads, or None if it must not be offered."""
    match = _HTTPS.fullmatch(url) if url and url.isprintable() else None
    return match[1].lower().removeprefix("www.") if match else None


def mail_link(account: Account | None, message_id: str | None) -> str | None:
    """Opens that mail in Gmail. Other providers have no such link."""
    if not (account and message_id and _is_on_gmail(account)):
        return None
    user = f"?{urlencode({'authuser': account.address})}" if account.address else ""
    return f"https://mail.google.com/mail/u/0/{user}#search/rfc822msgid:{quote(message_id, safe='')}"


def holder_of(account: Account | None, mail: MailRef) -> Account | None:
    """The mailbox that has this mail. Among several, imported mail is in none."""
    return next(iter(account.holders_of(mail.mail_id)), None) if account and account.others else account


def card_mail_link(account: Account | None, card: Card) -> str | None:
    """To the mail that the evidence is from, or else the card's first."""
    mails = sorted(card.mails, key=lambda mail: mail.mail_id != card.evidence_message_id)
    mail = next((mail for mail in mails if mail.message_id), None)
    return mail_link(holder_of(account, mail), mail.message_id) if mail else None


def reply_link(account: Account, command: str) -> str:
    """Drafts a mail with the command. It has no thread and no quote, so the token travels in its body."""
    body = f"{command}\r\n\r\n{BOT_NAME} key {account.reply_token}"
    return draft_link(account.address or "", f"{BOT_NAME}: {command}", body)


def draft_link(to: str, subject: str, body: str) -> str:
    return f"mailto:{quote(to, safe='@')}?{urlencode({'subject': subject, 'body': body}, quote_via=quote)}"


def _is_on_gmail(account: Account) -> bool:
    return account.settings.imap_host in _GMAIL_HOSTS or (account.address or "").rpartition("@")[2] in GMAIL_DOMAINS
