"""A damaged file is read as far as it goes, or refused by name. Nothing else may happen.

These are a few seeded tries at each kind of file. `python -m tests.fuzzing` makes many more.
"""

import random
import re

import pytest

from tests.fuzzing.mutations import damaged
from tests.fuzzing.targets import TARGETS, Targets

TRIES = {Targets.inspected: 80, Targets.read: 60, Targets.typed: 60, Targets.driven: 4}


@pytest.fixture(scope="module")
def targets(tmp_path_factory):
    return Targets(tmp_path_factory.mktemp("damaged"))


@pytest.mark.parametrize("name", TARGETS)
def test_a_damaged_file_is_used_or_refused(targets, name):
    target, chance = targets.make(name), random.Random(name)
    assert target.try_with(target.seed)
    for _ in range(TRIES.get(TARGETS[name][0], 1)):
        target.try_with(damaged(target.seed, chance))


def test_a_dds_texture_that_is_cut_short_in_its_header_is_refused(targets):
    target = targets.make("dds")
    assert not any(target.try_with(target.seed[:size]) for size in range(0, 130, 4))


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        (rb'("steps":\[)(\d+,)', rb"\1-\2"),
        (rb'("held":\[\[)\d+', rb"\g<1>999"),
        (rb'("occupants":\[\[)\d+', rb"\g<1>999"),
        (rb'("has_done_stage":)false', rb"\1true"),
        (rb'("frozen":)false(,"type":"BODY")', rb"\1true\2"),
        (rb'("automatic_pa":)\[.*?\]', rb"\1NaN"),
        (rb'("visits":)\[.*?\]', rb"\1[]"),
    ],
)
def test_a_save_whose_parts_contradict_each_other_is_refused(targets, good, bad):
    target = targets.make("state.json")
    assert not target.try_with(re.sub(good, bad, target.seed))


@pytest.mark.parametrize(("good", "bad"), [(b"utf-8", b"utf1"), (b"utf-8", b"big5"), (b"700", b"nan")])
def test_an_xml_profile_survives_a_misnamed_encoding_and_a_bad_number(targets, good, bad):
    target = targets.make("profile_xml")
    assert target.try_with(target.seed.replace(good, bad))
