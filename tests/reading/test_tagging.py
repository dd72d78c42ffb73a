"""The shortcuts that make tagging quick find exactly what trying everything would."""

import re

import pytest

from mailbot.reading.language.cues import Cue
from mailbot.reading.language.passage import searchable
from mailbot.reading.language.phrases import Phrase
from mailbot.reading.language.tagging import Tagger, find_tags
from mailbot.reading.language.vocabulary import any_of
from tests.shop_mail.shops import LANGUAGES


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("order ... (shipped|on its way)", {"shipped", "way"}),
        ("has shipped [today]", {"shipped"}),
        ("was (sent|dispatch*)", {"was"}),
        ("(deliver*|arrived)", set()),
        ("kommt zurück $", {"zuruck", "zurueck"}),
    ],
)
def test_a_phrase_needs_only_words_that_every_match_has(source, words):
    assert Phrase(Cue.SHIPPED, "en", source).late_words == words


def test_a_tagger_for_some_cues_finds_the_same_of_those():
    cues = (Cue.RETURN, Cue.TRACK, Cue.ORDER_NUMBER)
    text = searchable("\n".join(way for ways in LANGUAGES["en"]["says"].values() for way in ways))
    found = Tagger(cues).find(text)
    assert {tag.cue for tag in found} == set(cues)
    assert found == [tag for tag in find_tags(text) if tag.cue in cues]


def test_a_list_of_words_matches_the_longest_that_fits():
    pattern = re.compile(any_of(("day", "days", "dag", "working day", "d.")))
    assert pattern.findall("days day dag working-day d. da dx") == ["days", "day", "dag", "working-day", "d."]
