import hashlib
import os
import signal
import subprocess
import sys
import time

from runactivity.content.built_in import common_install, route_install
from runactivity.folders import cache_folder
from tests.support.commands import report_of

BUILD = [sys.executable, "-c", "from runactivity.content.built_in import *; common_install(); route_install()"]


def digests(install):
    return {
        file.relative_to(install): hashlib.sha1(file.read_bytes()).digest()
        for file in install.rglob("*")
        if file.is_file() and not file.name.startswith(".")  # The list of files holds their times.
    }


def test_builds_that_are_killed_or_race_end_in_the_same_files(tmp_path):
    environment, builds = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}, tmp_path / "highball/built-in"
    with subprocess.Popen(BUILD, env=environment) as killed:
        while killed.poll() is None and not any(builds.glob("*/*/TRAINS/*/*/*.s")):
            time.sleep(0.05)
        killed.send_signal(signal.SIGKILL)
    racers = [subprocess.Popen(BUILD, env=environment | {"OPENBLAS_NUM_THREADS": "2"}) for _ in range(2)]

    assert [racer.wait() for racer in racers] == [0, 0]
    for install in (common_install(), route_install()):
        assert digests(tmp_path / "highball" / install.relative_to(cache_folder())) == digests(install)
    assert (
        sum(file.stat().st_size for install in (common_install(), route_install()) for file in install.rglob("*"))
        < 150e6
    )


def test_the_first_drive_completes_from_an_empty_home_folder(tmp_path):
    home = tmp_path / "dom ż"
    report = report_of(tmp_path, "--headless", "--autopilot", HOME=str(home), XDG_CACHE_HOME="", XDG_CONFIG_HOME="")
    assert report["outcome"] == "completed"
    assert 180 < report["simulated_s"] < 330
    assert (home / ".cache/highball/built-in").is_dir()
