import hashlib
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from runactivity.content.rolling_stock import RollingStock, VehicleType
from runactivity.formats.shape import read_shape
from tests.support.commands import report_of

PARTS = (
    "common_install(), route_install(), made_on_demand('coach.s').parent, "
    "made_on_demand('CABVIEW/diesel.cvf').parents[1]"
)
BUILD = [sys.executable, "-c", f"from runactivity.content.built_in import *; print({PARTS}, sep='\\n')"]


def digests(install):
    return {
        file.relative_to(install): hashlib.sha1(file.read_bytes()).digest()
        for file in install.rglob("*")
        if file.is_file() and not file.name.startswith(".")  # The list of files holds their times.
    }


def built(**environment):
    return subprocess.Popen(BUILD, env=os.environ | environment, stdout=subprocess.PIPE, text=True)


def test_builds_that_are_killed_or_race_end_in_the_same_files(tmp_path):
    with built(XDG_CACHE_HOME=str(tmp_path)) as killed:
        while killed.poll() is None and not any(tmp_path.glob("highball/built-in/*/*/GLOBAL")):
            time.sleep(0.02)
        killed.kill()
    builds = [built(), *(built(XDG_CACHE_HOME=str(tmp_path), OPENBLAS_NUM_THREADS="1") for _ in range(2))]

    usual, first, second = ([Path(line) for line in build.communicate()[0].splitlines()] for build in builds)
    assert first == second != usual
    assert list(map(digests, first)) == list(map(digests, usual))
    assert 50e6 < sum(file.stat().st_size for install in first for file in install.rglob("*")) < 150e6


def test_a_vehicle_gets_its_shape_when_it_is_first_asked_for_and_no_other_does(tmp_path, monkeypatch, problems):
    monkeypatch.setattr("runactivity.content.built_in.cache_folder", lambda: tmp_path)
    van = RollingStock([], False, problems).built_in("van")
    assert not [file for file in tmp_path.rglob("*.s") if file.parent.name != "SHAPES"]

    assert np.ptp(read_shape(van.find("van.s"), problems).points[:, 2]) == pytest.approx(16.5, abs=0.05)
    assert not [*tmp_path.rglob("coach.s"), *tmp_path.rglob("CABVIEW3D")]
    assert VehicleType(Path(__file__), van.file).find("van.s") is None


def test_the_first_drive_completes_from_an_empty_home_folder(tmp_path):
    home = tmp_path / "dom ż"
    report = report_of(tmp_path, "--headless", "--autopilot", HOME=str(home), XDG_CACHE_HOME="", XDG_CONFIG_HOME="")
    assert report["outcome"] == "completed"
    assert 180 < report["simulated_s"] < 330
    assert (home / ".cache/highball/built-in").is_dir()
