"""Saves that are old, damaged or no longer fit, and writing one when things go wrong."""

import errno
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runactivity.content.built_in import first_activity
from runactivity.failures import sentence_for
from runactivity.formats.problems import UnusableFile
from runactivity.request import RunRequest
from runactivity.running import Run
from runactivity.saving.archive import FORMAT_VERSION, list_saves, open_archive, write_archive
from runactivity.simulator.simulator import Simulator
from tests.support.commands import assert_refused, highball
from tests.support.layouts import plain_line, signalled_line, write_activity
from tests.support.sessions import rewrite, run, saved, session_of

WAGON = "Wagon ( w Type ( Freight ) Size ( 3 3 {} ) Mass ( 20t ) )"


@pytest.fixture
def line(tmp_path):
    return write_activity(tmp_path / "install", plain_line(), ["diesel", WAGON.format(12)])


@pytest.fixture
def save(line, tmp_path):
    return saved(session_of(line, 30, autopilot=True), tmp_path / "s.save")


def trains_in(data):
    """Every flattened train, wherever the state keeps it."""
    if isinstance(data, dict) and data.get("@") == "Train":
        yield data
    for part in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from trains_in(part)


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_save_of_each_format_version_resumes_and_reaches_its_end(version):
    session = session_of(resume=Path(__file__).with_name(f"format-{version}.save"))
    assert session.simulator.player.now.speed_mps > 10
    assert run(session, 900).debrief().outcome == "completed"


def test_a_truncated_altered_or_foreign_save_gets_one_sentence_and_is_left_as_it_was(save):
    whole = save.read_bytes()
    for data, said in ((whole[:-900], "damaged"), (whole[:10] + b"\x07" + whole[11:], "damaged"), (b"ORTS", "not a")):
        save.write_bytes(data)
        assert_refused(highball("run", "--headless", "--resume", save, "--save", save), save.name, said)
        assert save.read_bytes() == data


def test_no_change_to_a_save_goes_unnoticed(save):
    whole = save.read_bytes()

    @given(st.integers(0, len(whole) - 1), st.integers(1, 255))
    def check(at, bits):
        save.write_bytes(whole[:at] + bytes([whole[at] ^ bits]) + whole[at + 1 :])
        with pytest.raises(UnusableFile):
            open_archive(save)

    check()


def test_a_save_from_a_newer_release_says_so(save):
    write_archive(save, replace(open_archive(save).header, format=FORMAT_VERSION + 1, release="9.1"), {})
    with pytest.raises(UnusableFile, match=r"newer Highball \(9\.1\)"):
        session_of(resume=save)


def test_fields_that_a_save_lacks_take_their_defaults_and_unknown_ones_are_ignored(save):
    def age(data):
        del data["state"]["activity"]
        data["state"]["dropped_since"] = 1
        for train in trains_in(data):
            del train["state"]["whole"]["fields"]["max_speed_mps"]
            train["state"]["bodies"]["fields"]["dropped_since"] = [1, 2]

    rewrite(save, "state.json", age)
    now = session_of(resume=save).simulator.player.now
    assert now.max_speed_mps == 0 < now.speed_mps


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data["ways"][0]["steps"].append(10**6),
        lambda data: data["state"]["signalling"].update(holders=[[0, 77]]),
        lambda data: next(trains_in(data))["journey"]["progress"].update(stage=5),
        lambda data: data["specs"][0].update(lead=7),
        lambda data: data["state"].update(recording="late"),
        lambda data: next(trains_in(data))["state"]["whole"]["fields"].update(limit_row=[99]),
        lambda data: next(trains_in(data))["state"]["engines"]["fields"].update(gear=[99]),
        lambda data: next(trains_in(data))["state"]["bodies"].update(shape=[1], fields={}),
    ],
)
def test_a_well_sealed_save_that_makes_no_sense_never_reaches_a_kernel(save, spoil):
    rewrite(save, "state.json", spoil)
    with pytest.raises(UnusableFile, match=r"s\.save: .*damaged"):
        session_of(resume=save)


def test_a_carried_file_cannot_be_written_outside_its_install(save):
    rewrite(save, "built-in/common/../../escaped.con", lambda _: b"")
    with pytest.raises(UnusableFile, match="damaged"):
        session_of(resume=save)


def test_changed_track_or_trains_are_named_but_changed_scenery_is_no_reason_to_refuse(save, line, tmp_path):
    shutil.rmtree(line.parent.parent / "WORLD")
    assert session_of(resume=save).tick == 1500
    (wagon := next(tmp_path.glob("install/TRAINS/TRAINSET/own/*.wag"))).write_text(WAGON.format(15))
    with pytest.raises(UnusableFile, match=rf"{wagon.name}: this vehicle has changed"):
        session_of(resume=save)
    write_activity(tmp_path / "install", plain_line(9000))
    with pytest.raises(UnusableFile, match=r"Test\.tdb: the track has changed"):
        session_of(resume=save)


def test_signals_keep_their_masts_when_the_world_files_are_gone(tmp_path):
    activity = write_activity(tmp_path / "install", signalled_line([2500, 4000]))
    save = saved(session_of(activity), tmp_path / "s.save")
    shutil.rmtree(activity.parent.parent / "WORLD")
    assert len(session_of(resume=save).simulator.railway.signals.files.objects.masts) == 2
    (activity.parent.parent / "sigcfg.dat").write_text("SignalTypes ( 0 )")
    with pytest.raises(UnusableFile, match=r"sigcfg\.dat: the signalling has changed"):
        session_of(resume=save)


def test_content_that_has_moved_is_found_in_another_install(save, tmp_path):
    moved = (tmp_path / "install").rename(tmp_path / "moved")
    assert session_of(resume=save, installs=(moved,)).tick == 1500


def test_a_save_outlives_a_change_to_the_built_in_route(tmp_path, monkeypatch):
    session = session_of(first_activity(), 60, autopilot=True)
    save = saved(session, tmp_path / "s.save")
    improved = tmp_path / "built-in/route/next"
    write_activity(improved, plain_line())
    monkeypatch.setitem(sys.modules["runactivity.saving.content_files"]._INSTALLS, "route", lambda: improved)
    resumed = session_of(None, 30, resume=save)
    assert resumed.simulator.scenario.route.folder.is_relative_to(tmp_path)
    assert resumed.simulator.player.now.distance_m == run(session, 30).simulator.player.now.distance_m


def test_a_full_disk_leaves_the_earlier_save_whole_and_says_so(save, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    session, before = session_of(None, 5, attended=True, resume=save), save.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"s\.save"):
        saved(session, save)
    session.save()
    session.saver.wait()
    assert "No space left" in session.news.pop()
    assert save.read_bytes() == before
    assert not list_saves()


def test_a_kill_while_writing_leaves_the_earlier_save_whole(save):
    before = save.read_bytes()
    dying = "import os, runpy; os.fsync = lambda _: os._exit(9); runpy.run_module('runactivity')"
    arguments = "--headless", "--resume", save, "--duration", "1", "--save", save
    assert subprocess.run([sys.executable, "-c", dying, *arguments]).returncode == 9
    assert save.read_bytes() == before


def run_until_tick_500(line, monkeypatch, then, **request):
    advance = Simulator.advance

    def interrupted(simulator, *arguments):
        advance(simulator, *arguments)
        if simulator.state.recording.tick == 500:
            then()

    with monkeypatch.context() as patch:
        patch.setattr(Simulator, "advance", interrupted)
        patch.setattr("gc.freeze", lambda: None)
        return Run(RunRequest(line, headless=True, autopilot=True, **request)).carry_out()


def test_an_error_of_our_own_saves_the_run_and_writes_a_log(line, monkeypatch):
    with pytest.raises(ZeroDivisionError) as caught:
        run_until_tick_500(line, monkeypatch, lambda: 1 / 0)
    (save,), sentence = list_saves(), sentence_for(caught.value)
    assert str(save) in sentence
    assert "ZeroDivisionError" in Path(sentence.rpartition("details are in ")[2][:-1]).read_text()
    assert session_of(resume=save).tick == 500


def test_a_request_to_terminate_ends_the_run_tidily(line, tmp_path, monkeypatch):
    save = tmp_path / "s.save"
    assert run_until_tick_500(line, monkeypatch, lambda: signal.raise_signal(signal.SIGTERM), save=save) == 0
    assert session_of(resume=save).simulator.state_hash() == session_of(line, 10, autopilot=True).simulator.state_hash()


def test_a_changed_consist_or_a_moved_signal_is_named(tmp_path):
    install = tmp_path / "install"
    activity = write_activity(install, signalled_line([2500, 4000]), ["diesel", "van"])
    save = saved(session_of(activity, 5, autopilot=True), tmp_path / "s.save")
    write_activity(install, signalled_line([2500, 4000]), ["diesel"])
    with pytest.raises(UnusableFile, match=r"test\.con: the train has changed"):
        session_of(resume=save)
    write_activity(install, signalled_line([1800, 4000]), ["diesel", "van"])
    with pytest.raises(UnusableFile, match=r"Test\.tdb: the place of a signal has changed"):
        session_of(resume=save)
