"""A mail as its reader sees it: the original's sender, date, subject and lines, with any forward unwrapped."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cached_property
from zoneinfo import ZoneInfo

from mailbot.reading import limits
from mailbot.reading.document import forwards
from mailbot.reading.document.html import html_rows, parse_html
from mailbot.reading.document.layout import Line, Role, assign_roles
from mailbot.reading.document.markup import Markup, read_markup
from mailbot.reading.document.mime import Mail, parse
from mailbot.reading.document.plain import plain_rows
from mailbot.reading.document.rows import Link, Row, within_limits
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.normalizing import WORD
from mailbot.reading.language.vocabulary import Language, languages

_STUB_CHARACTERS = 150  # an HTML body shorter than this may only point to the plain one


@dataclass(frozen=True)
class Letter:
    sender_name: str
    sender: str
    reply_to: str
    sent_at: datetime
    zone: ZoneInfo
    headline: Line  # the subject
    lines: list[Line]
    markup: Markup
    is_reply: bool = False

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
        return [line for line in self.lines if line.role is Role.MAIN]

    @cached_property
    def progress(self) -> list[Line]:
        return [line for line in self.lines if line.role is Role.PROGRESS]

    @cached_property
    def cues(self) -> set[Cue]:
        """Of the subject and the main lines."""
        return self.headline.cues.union(*(line.cues for line in self.main))

    @cached_property
    def links(self) -> list[Link]:
        return [link for line in self.lines for link in line.links if len(link.url) <= limits.MAX_LINK_CHARACTERS]

    @cached_property
    def language(self) -> Language:
        """The one whose common words the mail uses most."""
        words = Counter(WORD.findall(" ".join(line.folded for line in [self.headline, *self.main[:40]])))
        return max(
            languages().values(),
            key=lambda language: (sum(words[w] for w in language.common_words & words.keys()), not language.day_first),
        )


def open_letter(mail: Mail, zone: ZoneInfo, received: datetime) -> Letter:
    letter = _as_written(mail, zone, received)
    for _ in range(limits.MAX_FORWARD_DEPTH + 1):
        if mail.attached_mails and not letter.is_reply:
            mail = parse(mail.attached_mails[0])
            letter = _as_written(mail, zone, letter.sent_at)
        elif forwarded := forwards.find_forwarded(letter.headline, letter.lines):
            letter = _original(letter, forwarded)
        else:
            assign_roles(letter.lines)
            return letter
    raise limits.UnreadableError(f"It is past the limit of {limits.MAX_FORWARD_DEPTH} forwards inside each other.")


def _as_written(mail: Mail, zone: ZoneInfo, received: datetime) -> Letter:
    rows, markup = _body(mail)
    lines, subject = [Line(row) for row in within_limits(rows)], Line(Row(mail.subject))
    sent_at = mail.sent_at or received
    return _unquoted(Letter(mail.sender_name, mail.sender, mail.reply_to, sent_at, zone, subject, lines, markup))


def _body(mail: Mail) -> tuple[list[Row], Markup]:
    if not mail.html.strip():
        return plain_rows(mail.plain), Markup()
    tree = parse_html(mail.html)
    markup = read_markup(tree) if "schema.org" in mail.html else Markup()
    rows = html_rows(tree)
    if _length(rows) < _STUB_CHARACTERS and _length(plain := plain_rows(mail.plain)) > _length(rows) * 1.5:
        return plain, markup
    return rows, markup


def _length(rows: list[Row]) -> int:
    return sum(len(row.text) - sum(len(link.url) for link in row.links if not link.text) for row in rows)


def _original(forward: Letter, original: forwards.Forwarded) -> Letter:
    sent_at = original.sent_at(forward.sent_on, forward.zone) or forward.sent_at
    sender = (original.sender_name, original.sender, original.reply_to)
    return _unquoted(
        Letter(*sender, sent_at, forward.zone, Line(Row(original.subject)), original.lines, forward.markup)
    )


def _unquoted(letter: Letter) -> Letter:
    if not forwards.has_prefix(letter.headline, Cue.REPLY_PREFIX):
        return letter
    return replace(letter, lines=forwards.above_quotation(letter.lines), markup=Markup(), is_reply=True)
