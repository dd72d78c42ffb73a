"""A mail as its reader sees it: the original's sender, date, subject and lines, with any forward unwrapped."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cached_property
from itertools import accumulate
from zoneinfo import ZoneInfo

from mailbot.reading import limits
from mailbot.reading.document import forwards
from mailbot.reading.document.html import html_rows, parse_html
from mailbot.reading.document.layout import Line, LineRole, assign_roles
from mailbot.reading.document.markup import Markup, read_markup
from mailbot.reading.document.mime import ParsedMessage, parse
from mailbot.reading.document.plain import plain_rows
from mailbot.reading.document.rows import Hyperlink, Row, within_limits
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.normalizing import WORD
from mailbot.reading.language.passage import ADDRESS
from mailbot.reading.language.vocabulary import Language, languages

_STUB_CHARACTERS = 150  # an HTML body shorter than this may only point to the plain one


@dataclass(frozen=True)
class Document:
    sender_name: str
    sender: str
    reply_to: str
    sent_at: datetime
    zone: ZoneInfo
    headline: Line  # the subject
    lines: list[Line]
    markup: Markup
    is_reply: bool = False
    quotation: tuple[Line, ...] = ()  # what a reply answers, which is no part of `lines`

    @property
    def subject(self) -> str:
        return self.headline.text

    @property
    def sent_on(self) -> date:
        return self.sent_at.astimezone(self.zone).date()

    @cached_property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @cached_property
    def main(self) -> list[Line]:
        return [line for line in self.lines if line.role is LineRole.MAIN]

    @cached_property
    def progress(self) -> list[Line]:
        return [line for line in self.lines if line.role is LineRole.PROGRESS]

    @cached_property
    def cues(self) -> frozenset[Cue]:
        """Of the subject and the main lines."""
        return self.headline.cues.union(*(line.cues for line in self.main))

    @cached_property
    def links(self) -> list[Hyperlink]:
        return [link for line in self.lines for link in line.links if len(link.url) <= limits.MAX_LINK_CHARACTERS]

    @cached_property
    def language(self) -> Language:
        """The one whose common words the mail uses most."""
        words = Counter(WORD.findall(" ".join(line.normalized for line in [self.headline, *self.main[:40]])))
        return max(
            languages().values(),
            key=lambda language: (sum(words[w] for w in language.common_words & words.keys()), not language.day_first),
        )


def open_document(mail: ParsedMessage, zone: ZoneInfo, received: datetime) -> Document:
    document = _as_written(mail, zone, received)
    for _ in range(limits.MAX_FORWARD_DEPTH + 1):
        if mail.attached_mails and not document.is_reply:
            mail = parse(mail.attached_mails[0])
            document = _as_written(mail, zone, document.sent_at)
        elif forwarded := forwards.find_forwarded(document.headline, document.lines):
            document = _original(document, forwarded)
        else:
            assign_roles(document.lines)
            return document
    raise limits.UnreadableError(f"It is past the limit of {limits.MAX_FORWARD_DEPTH} forwards inside each other.")


def _as_written(mail: ParsedMessage, zone: ZoneInfo, received: datetime) -> Document:
    rows, markup = _body(mail)
    lines, subject = [Line(row) for row in within_limits(rows)], Line(Row(mail.subject))
    sent_at = mail.sent_at or received
    return _unquoted(Document(mail.sender_name, mail.sender, mail.reply_to, sent_at, zone, subject, lines, markup))


def _body(mail: ParsedMessage) -> tuple[list[Row], Markup]:
    if not mail.html.strip():
        return plain_rows(mail.plain), Markup()
    tree = parse_html(mail.html)
    markup = read_markup(tree) if "schema.org" in mail.html else Markup()
    rows = html_rows(tree)
    if _is_a_stub(rows) and _length(plain := plain_rows(mail.plain)) > _length(rows) * 1.5:
        return plain, markup
    # What seems hidden may be shown by a style that is not understood here. Nobody sends a blank mail.
    return rows or html_rows(tree, with_hidden=True) or plain_rows(mail.plain), markup


def _is_a_stub(rows: list[Row]) -> bool:
    return all(length < _STUB_CHARACTERS for length in accumulate(_length([row]) for row in rows))


def _length(rows: list[Row]) -> int:
    """Of the words alone: an address that is written out says nothing."""
    return sum(len(ADDRESS.sub("", row.text)) for row in rows)


def _original(forward: Document, original: forwards.Forwarded) -> Document:
    sent_at = original.sent_at(forward.sent_on, forward.zone) or forward.sent_at
    sender = (original.sender_name, original.sender, original.reply_to)
    return _unquoted(
        Document(*sender, sent_at, forward.zone, Line(Row(original.subject)), original.lines, forward.markup)
    )


def _unquoted(document: Document) -> Document:
    if not forwards.has_prefix(document.headline, Cue.REPLY_PREFIX):
        return document
    own = forwards.above_quotation(document.lines)
    return replace(document, lines=own, quotation=tuple(document.lines[len(own) :]), markup=Markup(), is_reply=True)
