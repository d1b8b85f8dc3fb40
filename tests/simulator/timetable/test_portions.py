import pytest

from runactivity.formats.problems import NOWHERE, Problems
from runactivity.formats.timetable_commands import CALL, parse_commands
from runactivity.simulator.timetable.portions import Unit, detached, handed_over


def units(letters):
    """E is an engine and T a tender. Any other letter is a wagon of the part with that name."""
    return [Unit(letter == "E", letter == "T", letter) for letter in letters]


def command(text):
    return parse_commands(text, CALL, NOWHERE, Problems())[0]


@pytest.mark.parametrize(
    ("train", "which", "count"),
    [
        *(("EEaa", "power", 1), ("aaE", "power", -1), ("ETaa", "power", 2), ("aET", "power", -2)),
        *(("EEaEE", "leadingpower", 1), ("aE", "leadingpower", 0), ("EEaEE", "trailingpower", -1)),
        *(("EEaE", "allleadingpower", 2), ("EaEE", "alltrailingpower", -2), ("EE", "allleadingpower", 0)),
        *(("Eaab", "nonpower", -3), ("aaE", "nonpower", 2), ("EaE", "nonpower", 0), ("aEbb", "nonpower", -2)),
        *(("Eaab", "units=2", 2), ("Eaab", "units=-1", -1), ("Eaab", "units=-9", -3)),
        *(("Eaabb", "consist=B+a", -4), ("aabE", "consist=a", 2), ("Eaab", "consist=a", 0)),
    ],
)
def test_what_is_detached(train, which, count):
    assert detached(units(train), command(f"$detach /{which} /static")) == count


@pytest.mark.parametrize(
    ("mine", "theirs", "how", "count"),
    [
        ("aabE", "cE", "give /consist=a", 2),
        ("aabE", "cE", "give /nonpower", 3),
        ("EEa", "cE", "give /onepower", 1),
        ("EEa", "cE", "give /allpower", 0),  # It would be left with no power.
        ("E", "ccdE", "take /units=2", -2),
        ("aabEE", "cE", "keep /allpower", 3),
        ("E", "ccdE", "leave /onepower", -3),
        ("E", "ccdE", "leave /consist=z", 0),
    ],
)
def test_what_is_transferred(mine, theirs, how, count):
    assert handed_over(units(mine), units(theirs), command(f"$transfer=other /{how}")) == count
