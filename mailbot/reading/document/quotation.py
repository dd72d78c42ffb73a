"""A shop's own words, without the buyer's question that its answer quotes."""

from mailbot.reading.document.layout import Line
from mailbot.reading.language.cues import Cue


def without_the_question(lines: list[Line]) -> list[Line]:
    """A help desk often quotes under a subject of its own, so this does not depend on "Re:"."""
    # In a receipt "Your message" heads a gift note, and some forwards mark every line as quoted.
    is_receipt = any(line.money and line.has(Cue.TOTAL, Cue.GRAND_TOTAL) for line in lines)
    if is_receipt:
        return lines
    marks_count = bool(lines) and not (lines[0].quoted and lines[-1].quoted)
    own, in_question = [], False
    for line in lines:
        if line.has(Cue.WROTE, Cue.QUESTION_HEADING, Cue.FORWARD_MARKER) or _is_from_header(line):
            in_question = True
        elif line.has(Cue.ANSWER_HEADING):
            in_question = False
        if not (in_question or (line.quoted and marks_count) or line.has(Cue.BUYERS_BELIEF)):
            own.append(line)
    return own


def _is_from_header(line: Line) -> bool:
    return line.has(Cue.HEADER_FROM) and "@" in line.text and ":" in line.text[:8]
