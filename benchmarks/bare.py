"""The yardstick for a backfill: fetch each mail, parse it and take its text, and nothing more."""

import os
import ssl
from email import message_from_bytes, policy

from imapclient import IMAPClient
from selectolax.lexbor import LexborHTMLParser

BATCH = 100


def logged_in():
    trust = ssl.create_default_context(cafile=os.environ["MAILBOT_CA_FILE"])
    client = IMAPClient(os.environ["MAILBOT_IMAP_HOST"], int(os.environ["MAILBOT_IMAP_PORT"]), ssl_context=trust)
    client._imap.debug = 0  # its logging would slow the yardstick down, and flatter the bot
    client.login(os.environ["MAILBOT_ADDRESS"], os.environ["MAILBOT_PASSWORD"])
    return client


def main():
    with logged_in() as client:
        client.select_folder("INBOX", readonly=True)
        uids = client.search()
        for start in range(0, len(uids), BATCH):
            for items in client.fetch(uids[start : start + BATCH], ["BODY.PEEK[]"]).values():
                body = message_from_bytes(items[b"BODY[]"], policy=policy.default).get_body()
                LexborHTMLParser(body.get_content()).text()


if __name__ == "__main__":
    main()
