"""Full-size generated mail. `python -m benchmarks.generated -v` lists the misses and what they have in common."""

import pytest

from benchmarks import generated
from tests.shop_mail.generator import TYPES, sample
from tests.shop_mail.shops import FEATURES

pytestmark = pytest.mark.slow

PLAIN = {name: next(iter(values)) for name, values in FEATURES.items()} | {"language": "en", "kilobytes": "30"}
FLOORS = {"found": 0.99, "fields": 0.97, "not wrong": 0.99, "charges": 0.9, "items": 0.95, "no false item": 0.93}


def misses(mail):
    return [f"{measure}: {about}" for measure, is_right, about in generated.checks(mail) if not is_right]


def test_a_number_always_gives_the_same_full_size_mail():
    assert sample(7) == sample(7) != sample(8)
    assert len(sample(7).raw) > 30_000


@pytest.mark.parametrize("mail_type", dict.fromkeys(TYPES))
def test_each_type_is_read_whole_in_the_plainest_layout(mail_type):
    assert misses(sample(4, **PLAIN, type=mail_type)) == []


@pytest.mark.parametrize("feature", FEATURES)
def test_no_one_feature_spoils_a_confirmation(feature):
    mails = {value: sample(4, **PLAIN | {feature: value}) for value in FEATURES[feature] if value != PLAIN[feature]}
    assert {value: misses(mail) for value, mail in mails.items()} == {value: [] for value in mails}


def test_mixed_features_are_read_nearly_always():
    tally, _, _ = generated.measure(range(120))
    assert {name: tally.share(name) for name, floor in FLOORS.items() if tally.share(name) < floor} == {}
