"""Nothing that happens to the computer may lose a career."""

import errno
import json
import os
import subprocess
import sys

import pytest

from runactivity.fleet import rules
from runactivity.fleet.market import read_market
from runactivity.fleet.overview import overview
from runactivity.fleet.store import career_file, changing, create_career, load_career, named_career_file
from runactivity.formats.problems import UnusableFile
from tests.support.careers import MARKET
from tests.support.commands import assert_refused, highball

EARN = """
import os, sys
from pathlib import Path
from runactivity.fleet.store import changing
for _ in range(int(sys.argv[2])):
    with changing(Path(sys.argv[1])) as career:
        career.companies[0].cash += 1
"""
FORMAT_1 = """{"version": 1, "serial": "s", "installs": [], "phase": 2, "next_number": 103, "pool": ["B"],
"market": {"starting_cash": 9, "train_limit": 2, "train_types": [{"name": "T", "consist": "t", "price": 3}],
 "certificates": [{"id": "A", "types": ["T"], "phase": 1}, {"id": "B", "types": ["T"], "phase": 2}],
 "companies": [{"name": "N", "initial": "A", "fixed": null}], "charters": []},
"companies": [{"name": "N", "cash": 13, "charters": [], "trains": [{"id": "101", "type": "T", "certificate": "A",
 "runs": [{"ticket": "t", "state_hash": "h", "job": "J", "outcome": "completed", "distance_m": 900,
 "score": 80, "pay": 7}]}]}]}"""


@pytest.fixture
def market(tmp_path):
    (tmp_path / "market.toml").write_text(MARKET)
    return tmp_path / "market.toml"


@pytest.fixture
def file(tmp_path, market):
    path = tmp_path / "моя карьера 100%" / "my career.json"
    create_career(path, read_market(market))
    with changing(path) as career:
        rules.found(career, "North")
    return path


def cash(file):
    return load_career(file).companies[0].cash


def test_the_commands_from_new_to_show(tmp_path, market):
    def fleet(command, *arguments):
        return highball("fleet", command, "Моя игра", *arguments, XDG_DATA_HOME=str(tmp_path / "data"))

    steps = [
        ("new", "--market", market),
        ("found", "North"),
        ("found", "South"),
        ("buy", "South", "D1", "--as", "Goods"),
    ]
    steps += [("trade", "D1", "--to", "North", "--price", 50), ("discard", "A1"), ("charter", "South", "Quarry line")]
    assert [fleet(*step).returncode for step in steps] == [0] * 7
    for refused, why in ((fleet("buy", "South", "E1"), "cannot pay 600"), (fleet("new"), "exists already")):
        assert (refused.returncode, why in refused.stderr) == (1, True)
    shown = json.loads(fleet("show", "--json").stdout)
    assert (shown["phase"], shown["bank"], shown["pool"]) == (2, ["A2", "E1"], ["A1"])
    assert [
        (company["cash"], [(train["type"], train["certificate"], train["tradable"]) for train in company["trains"]])
        for company in shown["companies"]
    ] == [(850, [("Shunter", None, False), ("Goods", "D1", True)]), (400, [("Tank engine", None, False)])]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_market_as_editors_save_it(market, encoding):
    market.write_text(MARKET.replace("North", "Północ"), encoding=encoding, newline="\r\n")
    assert read_market(market).companies[0].name == "Północ"


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("train_limit", "trainlimit", "trainlimit: there is no such key"),
        ("price = 100", "price = -1", "train_types 2, price"),
        ('id = "A2"', 'id = "a1"', "'a1' appears 2 times"),
        ('grants = "Tank engine"', 'grants = "Tank"', "'Tank' is named but never defined"),
        ("= 1000", "= 1 000", "line 2"),
    ],
)
def test_a_faulty_market_says_where(market, old, new, why):
    market.write_text(MARKET.replace(old, new))
    with pytest.raises(UnusableFile, match=why):
        read_market(market)


def test_a_career_is_found_by_its_name_on_any_system(tmp_path, monkeypatch, market):
    monkeypatch.setattr("runactivity.fleet.store.data_folder", lambda: tmp_path)
    create_career(file := named_career_file("St.Ives"), read_market(market))

    assert career_file("st.ives") == file
    assert career_file("other.json").parent != file.parent
    with pytest.raises(rules.Refused, match="Windows"):
        career_file("Con")


def test_a_career_in_format_1_opens(tmp_path):
    (tmp_path / "old.career").write_text(FORMAT_1)
    shown = overview(load_career(tmp_path / "old.career"))
    assert (shown["pool"], shown["companies"][0]["cash"], shown["companies"][0]["trains"][0]["mileage_m"]) == (
        ["B"],
        13,
        900,
    )


@pytest.mark.parametrize(
    "text",
    ["", "[]", FORMAT_1[:99], FORMAT_1.replace('"version": 1', '"version": 2'), FORMAT_1.replace('["B"]', '["A"]')],
)
def test_a_damaged_or_later_career_is_refused_and_left_as_it_is(tmp_path, text):
    (tmp_path / "c.career").write_text(text)
    with pytest.raises(UnusableFile), changing(tmp_path / "c.career"):
        pass
    assert (tmp_path / "c.career").read_text() == text


def test_two_copies_at_once_lose_none_of_each_others_changes(file):
    copies = [subprocess.Popen([sys.executable, "-c", EARN, file, "25"]) for _ in range(2)]
    assert ([copy.wait() for copy in copies], cash(file)) == ([0, 0], 950)


@pytest.mark.parametrize(("moment", "kept"), [("fsync", 900), ("replace", 900), ("rmdir", 901)])
def test_a_kill_while_writing_leaves_the_old_or_the_new_and_no_lock(file, moment, kept):
    killed = f"import os; os.{moment} = lambda *_, **__: os._exit(9)\n{EARN}"
    assert subprocess.run([sys.executable, "-c", killed, file, "1"]).returncode == 9
    with changing(file) as career:
        assert career.companies[0].cash == kept


@pytest.mark.parametrize(("call", "number"), [("os.fsync", errno.ENOSPC), ("os.mkdir", errno.EROFS)])
def test_a_full_or_read_only_disk_leaves_it_as_it_was(file, monkeypatch, call, number):
    def fail(*_, **__):
        raise OSError(number, os.strerror(number))

    before = file.read_bytes()
    monkeypatch.setattr(call, fail)
    with pytest.raises(OSError), changing(file) as career:
        rules.found(career, "South")
    assert (file.read_bytes(), cash(file)) == (before, 900)


def test_a_home_that_cannot_be_written_gets_one_sentence_and_a_career_can_still_be_read(file, tmp_path):
    (tmp_path / "home").write_text("not a folder")
    home = {f"XDG_{name}_HOME": str(tmp_path / "home" / name) for name in ("DATA", "CONFIG", "CACHE")}
    assert_refused(highball("fleet", "new", "mine", **home, TMPDIR=str(tmp_path)), "home")
    assert "North: 900" in highball("fleet", "show", file, **home, TMPDIR=str(tmp_path)).stdout
