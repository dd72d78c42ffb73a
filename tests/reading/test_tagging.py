"""The shortcuts that make tagging quick find exactly what trying everything would."""

import re

import pytest

from mailbot.reading.language.cues import Cue
from mailbot.reading.language.passage import searchable
from mailbot.reading.language.phrases import Phrase
from mailbot.reading.language.tagging import Tagger, find_tags
from mailbot.reading.language.vocabulary import any_of, phrases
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


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("^order (shipped|sent)", {"order"}),
        ("[has] [just] shipped today", {"has", "just", "shipped"}),
        ("(your order|[the] parcel) left", {"your", "the", "parcel"}),
        ("(now|[just]) sent", {"now", "just", "sent"}),
        ("zurück* an", {"zuruck*", "zurueck*"}),
    ],
)
def test_a_phrase_is_filed_under_each_word_that_can_start_it(source, words):
    assert Phrase(Cue.SHIPPED, "en", source).first_words() == words


def test_no_phrase_has_a_choice_outside_brackets():
    """Its later ways would be filed under no word."""
    for phrase in phrases():
        outside, groups = phrase.source, 1
        while groups:
            outside, groups = re.subn(r"[(\[][^()\[\]]*[)\]]", "", outside)
        assert "|" not in outside, phrase.source


def test_ascii_text_is_tagged_like_any_other():
    text = searchable("\n".join(way for ways in LANGUAGES["en"]["says"].values() for way in ways))
    text = text.encode("ascii", "ignore").decode()
    assert find_tags(text) == find_tags(f"{text}\n€") != []


def test_a_tagger_for_some_cues_finds_the_same_of_those():
    cues = (Cue.RETURN, Cue.TRACK, Cue.ORDER_NUMBER)
    text = searchable("\n".join(way for ways in LANGUAGES["en"]["says"].values() for way in ways))
    found = Tagger(cues).find(text)
    assert {tag.cue for tag in found} == set(cues)
    assert found == [tag for tag in find_tags(text) if tag.cue in cues]


def test_a_list_of_words_matches_the_longest_that_fits():
    pattern = re.compile(any_of(("day", "days", "dag", "working day", "d.")))
    assert pattern.findall("days day dag working-day d. da dx") == ["days", "day", "dag", "working-day", "d."]
