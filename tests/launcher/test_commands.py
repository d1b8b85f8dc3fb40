import csv
import errno
import json
import os
import re
import shlex
import subprocess
import sys

import pytest

from launcher import checks, system_libraries
from launcher.launch import launch
from runactivity.failures import sentence_for
from tests.support.commands import HIGHBALL, assert_refused, highball, report_of
from tests.support.layouts import plain_line, write_activity


@pytest.fixture
def activity(tmp_path):
    return write_activity(tmp_path, plain_line(1500, start_m=100))


def test_list_prints_only_json(tmp_path, activity):
    listed = json.loads(highball("list", "--install", tmp_path, "--json").stdout)
    built_in, own = listed["routes"]
    assert (built_in["builtin"], built_in["activities"][0]["name"]) == (True, "First drive")
    assert "0600 Stopper to Aldwater" in built_in["timetables"][0]["trains"]
    assert own["activities"] == [{"name": "Test", "file": str(activity)}]
    assert set(own) == {"name", "folder", "builtin", "activities", "paths", "timetables"}
    assert {"name": "test", "file": str(tmp_path / "TRAINS/CONSISTS/test.con")} in listed["consists"]


def test_inspect_a_route_and_a_consist(tmp_path, activity):
    route = json.loads(highball("inspect", activity.parents[1], "--json").stdout)
    assert (route["nodes"], route["total_track_length_m"]) == ({"total": 3, "vector": 1, "junction": 0, "end": 2}, 1500)
    assert route["paths"] == [{"file": "test.pat", "status": "ok", "length_m": 1390, "reversals": 0, "nodes": [1]}]
    assert "mass_kg: 38000" in highball("inspect", tmp_path / "TRAINS/CONSISTS/test.con").stdout


def test_exploring_with_a_script_and_a_log(tmp_path, activity):
    (tmp_path / "s.csv").write_text("time_s,control,value\n0,reverser,1\n2.5,throttle,1\n")
    files = "--path", activity.parents[1] / "PATHS/test.pat", "--consist", tmp_path / "TRAINS/CONSISTS/test.con"
    conditions = "--time", "6:05", "--season", "Winter", "--weather", "1"
    report = report_of(
        tmp_path,
        *files,
        *conditions,
        "--headless",
        "--script",
        tmp_path / "s.csv",
        "--duration",
        "10",
        "--log",
        tmp_path / "log.csv",
    )
    rows = list(csv.DictReader((tmp_path / "log.csv").read_text().splitlines()))
    assert (report["outcome"], report["simulated_s"]) == ("duration", 10)
    assert [row["time_s"] for row in rows] == [str(second) for second in range(11)]
    assert [float(row["speed_mps"]) > 0 for row in rows] == [False] * 3 + [True] * 8
    assert rows[3]["throttle"] == "1"
    assert float(rows[-1]["distance_m"]) == pytest.approx(report["trains"][0]["distance_m"], abs=0.01)


def test_an_activity_can_be_driven_with_another_consist(tmp_path, activity):
    two_engines = tmp_path / "TRAINS/CONSISTS/other.con"
    two_engines.write_text('Train ( TrainCfg ( "two" ' + "Engine ( EngineData ( lost lost ) ) " * 2 + ") )")

    report = report_of(tmp_path, activity, "--consist", two_engines, "--headless", "--duration", 1)

    assert report["trains"][0]["vehicles"] == 2
    assert highball("run", "--consist", two_engines, "--headless").returncode == 2


def test_a_headless_run_with_no_driver_does_not_run_for_ever(tmp_path, activity):
    assert "--autopilot" in report_of(tmp_path, activity, "--headless")["waiting_for"]


def test_python_m_runactivity_is_run_and_a_failed_activity_is_status_1(tmp_path, activity):
    (tmp_path / "s.csv").write_text("time_s,control,value\n0,reverser,-1\n0,throttle,1\n")
    command = [sys.executable, "-m", "runactivity", activity, "--headless", "--script", tmp_path / "s.csv"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, "buffer stop" in result.stderr) == (1, True)


@pytest.mark.parametrize("name", ["Test.trk", "Test.tdb", "PATHS/test.pat", "SERVICES/test.srv", "ACTIVITIES/test.act"])
@pytest.mark.parametrize("damage", ["missing", "junk"])
def test_a_file_that_cannot_be_done_without_gets_one_sentence(activity, name, damage):
    file = activity.parents[1] / name
    file.unlink() if damage == "missing" else file.write_text("junk")
    assert_refused(
        highball("run", activity, "--headless"), file.suffix if (name, damage) == ("Test.trk", "missing") else file.name
    )


def test_missing_sections_and_stock_are_problems_and_the_run_goes_on(tmp_path, activity):
    for file in ("GLOBAL/tsection.dat", "ROUTES/Test/tsection.dat", "TRAINS/CONSISTS/test.con"):
        (tmp_path / file).unlink()
    report = report_of(tmp_path, activity, "--headless", "--autopilot")
    assert (report["outcome"], report["trains"][0]["vehicles"]) == ("completed", 3)
    assert {problem["file"][-3:] for problem in report["problems"] if problem["line"]} == {"srv", "tdb"}


def test_other_refusals(activity, tmp_path):
    assert_refused(highball("run", activity, "--headless", "--set", "volume=11"), "volume")
    assert_refused(highball("run", activity, DISPLAY=""), "no display")
    assert_refused(highball("inspect", tmp_path / "nothing.s"), "nothing.s")


def test_an_output_that_cannot_be_written_is_refused_before_the_run(activity, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for option, name in (("--save", "pipe"), ("--screenshot", "picture.foo")):
        result = highball("run", activity, "--headless", option, tmp_path / name)
        assert (result.returncode, option in result.stderr, result.stdout) == (2, True, "")
    assert (tmp_path / "pipe").is_fifo()


def test_no_output_overwrites_an_input_or_another_output(activity, tmp_path):
    (script := tmp_path / "s.csv").write_text(text := "time_s,control,value\n0,reverser,1\n")
    for clash in (
        ("--script", script, "--log", tmp_path / "ROUTES/../s.csv"),
        ("--save", tmp_path / "q.json", "--report", tmp_path / "q.json"),
    ):
        result = highball("run", activity, "--headless", *clash)
        assert (result.returncode, "named twice" in result.stderr) == (2, True)
    assert script.read_text() == text


def test_an_option_that_has_no_effect_is_named(activity):
    said = highball("run", activity, "--headless", "--duration", 0, "--season", "winter").stderr
    assert ("--season is ignored" in said, "--time" in said) == (True, False)


def test_a_reader_that_stops_early_is_no_error():
    with subprocess.Popen([HIGHBALL, "list"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert b"error" not in process.stderr.read()


def test_a_full_disk_is_not_called_a_fault_of_ours():
    assert sentence_for(OSError(errno.ENOSPC, "No space left on device")) == "The disk: No space left on device."


def test_doctor_passes_here_and_only_warns_of_a_missing_sound_device():
    result = highball("doctor", ALSOFT_DRIVERS="none")
    assert result.returncode == 0
    assert "OpenGL" in result.stdout
    assert "warning: There is no sound device" in result.stdout


def test_the_launcher_names_each_miss_on_a_line_and_starts_nothing(monkeypatch, capsys):
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(
        system_libraries, "LIBRARIES", [system_libraries.Library("libabsent.so.9", "libabsent9", "the menu")]
    )
    monkeypatch.setattr(checks.metadata, "requires", lambda name: ["absent-package>=1", "numpy"])
    monkeypatch.delattr(subprocess, "Popen")
    assert launch() == 2
    package, library = capsys.readouterr().err.splitlines()
    assert 'pip install "absent-package>=1"' in package
    assert "libabsent9" in library


@pytest.mark.skipif(sys.platform != "linux", reason="Linux only")
def test_the_desktop_entry_starts_highball_and_can_be_removed(tmp_path):
    highball("desktop", XDG_DATA_HOME=str(tmp_path / "share"))
    entry = dict(
        line.split("=", 1) for line in (tmp_path / "share/applications/highball.desktop").read_text().splitlines()[1:]
    )
    assert "fleet" in subprocess.check_output([*shlex.split(entry["Exec"]), "--help"], text=True)
    assert (tmp_path / f"share/icons/hicolor/scalable/apps/{entry['Icon']}.svg").exists()
    highball("desktop", "--remove", XDG_DATA_HOME=str(tmp_path / "share"))
    assert not list((tmp_path / "share").rglob("highball.*"))


@pytest.mark.parametrize("arguments", [["--help"], ["list"], ["fleet", "show", "absent.career"]])
def test_quick_commands_import_nothing_heavy(arguments):
    highball(*arguments)
    imported = highball(*arguments, PYTHONPROFILEIMPORTTIME="1").stderr
    assert "typer" in imported and not re.search(r"\| +(numpy|numba|panda3d|PySide6|rich)\b", imported)
