"""The most that one mail may cost. All are far above what real mail needs."""

MAX_MAIL_BYTES = 50_000_000
MAX_BODY_CHARACTERS = 2_000_000
MAX_VISIBLE_CHARACTERS = 200_000
MAX_HTML_TAGS = 50_000
MAX_HTML_DEPTH = 400
MAX_FORWARD_DEPTH = 5
MAX_ORDERS = 100  # or parcels, in one mail

MAX_PDFS = 5  # that are opened, of one mail
MAX_PDF_BYTES = 5_000_000
MAX_PDF_PAGES = 30
MAX_PDF_SECONDS = 15
MAX_PDF_MEMORY_BYTES = 1_000_000_000

# Longer lines and headers are cut up or cut short, so that work within a line stays bounded.
MAX_LINE_CHARACTERS = 1500
MAX_LINK_CHARACTERS = 2000
MAX_QUOTE_CHARACTERS = 300


class UnreadableError(Exception):
    """The mail is broken or past a limit. The message is a sentence for the user, with no mail text in it."""


def enforce(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise UnreadableError(f"It is past the limit of {limit:,} {what}.")
