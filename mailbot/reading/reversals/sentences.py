"""The sentences in which a mail tells of this reversal, and not of how reversals work in general."""

from mailbot.reading.document.document import Document
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.passage import Passage


def told(document: Document, lines: int | None = None) -> list[Passage]:
    """The subject, and the sentences of the first main lines that are neither questions nor "if"s."""
    sentences = (sentence for line in [document.headline, *document.main[:lines]] for sentence in line.sentences)
    return [each for each in sentences if not each.has(Cue.SUPPOSING) and not each.text.rstrip().endswith("?")]


def affirms(sentence: Passage, *cues: Cue, unless: tuple[Cue, ...] = ()) -> bool:
    """Whether it has such a phrase with no "not" before it in its clause. It may well lie in the future."""
    breaks = [tag.start for tag in sentence.find(Cue.CLAUSE_BREAK)]
    breaks += [place for place, sign in enumerate(sentence.normalized) if sign in ",;"] if sentence.has(*cues) else []
    for tag in sentence.find(*cues, unless=unless):
        start = max((place for place in breaks if place <= tag.start), default=0)
        if not any(start <= denial.start < tag.start for denial in sentence.find(Cue.NEGATION)):
            return True
    return False
