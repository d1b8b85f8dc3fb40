"""A run that is saved and resumed, replayed or rewound is the same run."""

import random
from dataclasses import replace
from datetime import date

import pytest

from runactivity.content.built_in import first_activity, route_install
from runactivity.fleet.pay import Ticket
from runactivity.formats.problems import UnusableFile
from runactivity.saving.archive import list_saves, open_archive
from runactivity.saving.saved_run import SavedRun
from runactivity.simulator import infrastructure
from runactivity.simulator.commands import PushLever, SetControl
from runactivity.simulator.scripts import SCRIPT_COMMANDS
from runactivity.simulator.state_tree import copy_tree, hash_tree
from tests.support.commands import report_of
from tests.support.layouts import plain_line, signalled_line, write_activity
from tests.support.sessions import rewrite, run, saved, session_of
from tests.support.shunter import built_in

AWAY = SetControl("train_brake", 0), SetControl("reverser", 1), SetControl("throttle", 0.6)


def state_hash(session):
    return session.simulator.state_hash()


@pytest.fixture
def line(tmp_path):
    return write_activity(tmp_path / "install", plain_line(40_000))


def test_reda_hel_with_traffic_resumes_and_replays_exactly_in_new_processes(reda_hel, tmp_path):
    activity, save = next(reda_hel.glob("ACTIVITIES/m61_SKM59750*.act")), tmp_path / "half.save"
    whole = report_of(tmp_path, activity, "--headless", "--autopilot", "--duration", 600)
    half = report_of(tmp_path, activity, "--headless", "--autopilot", "--duration", 300, "--save", save)
    resumed = report_of(tmp_path, "--resume", save, "--headless", "--autopilot", "--duration", 300)
    replayed = report_of(tmp_path, "--replay", save, "--headless", "--duration", 600)
    assert half["state_hash"] != whole["state_hash"] == resumed["state_hash"] == replayed["state_hash"]
    assert resumed["simulated_s"] == 300
    assert resumed["trains"] == whole["trains"]
    assert "replay_difference" not in replayed


def test_every_built_in_activity_resumes_and_replays_exactly(tmp_path):
    for activity in sorted(route_install().glob("ROUTES/*/ACTIVITIES/*.act")):
        whole = session_of(activity, 300, autopilot=True)
        save = saved(whole, tmp_path / "half.save")
        hashes = {state_hash(run(whole, 300)), state_hash(session_of(None, 300, resume=save))}
        replay = session_of(None, 600, replay=save, duration_s=600)
        assert (hashes, list(replay.news)) == ({state_hash(replay)}, []), activity.name


def test_a_timetable_keeps_its_date_and_resumes_exactly(tmp_path):
    timetable = next(route_install().glob("ROUTES/*/ACTIVITIES/OpenRails/*.timetable-or"))
    whole = session_of(None, 6.05 * 3600, timetable=timetable, day=date(2027, 4, 5))
    resumed = session_of(None, 420, resume=saved(whole, tmp_path / "s.save"))
    assert resumed.simulator.scenario.day_plan.day == date(2027, 4, 5)
    assert any(train.now.speed_mps for train in resumed.simulator.state.traffic.trains.values())
    assert state_hash(resumed) == state_hash(run(whole, 420))


def test_a_drawn_run_is_the_headless_run_with_one_thread_or_three(line, tmp_path):
    common = "--offscreen", "--autopilot", "--duration", 2, "--size", "160x120", "--set", "view_distance_m=300"
    drawn = {report_of(tmp_path, line, *common, "--set", f"updater_thread={on}")["state_hash"] for on in ("on", "off")}
    assert drawn == {state_hash(session_of(line, 2, autopilot=True))}


def test_a_copy_of_the_state_shares_nothing_that_changes():
    simulator = session_of(next(route_install().glob("ROUTES/*/ACTIVITIES/2 *.act")), autopilot=True).simulator
    before = hash_tree(copy := copy_tree(simulator.state))
    simulator.advance(600 * 50)
    assert hash_tree(copy) == before


@pytest.mark.parametrize(("stem", "seed"), [("6 Shunting", 1), ("7 Shed duty", 2), ("2 Stopping train", 3)])
def test_whatever_the_player_does_a_run_that_is_saved_and_resumed_at_any_tick_stays_the_same(tmp_path, stem, seed):
    chance, settings = random.Random(seed), {"accidents": "warn"}
    whole, broken = (session_of(built_in(stem), attended=True, settings=settings) for _ in range(2))
    for step in range(150):
        name = chance.choice([*SCRIPT_COMMANDS, *["throttle", "reverser", "uncouple", "throw_switch", "turntable"] * 6])
        commands = [SCRIPT_COMMANDS[name](chance.choice((-1, 0, 0.3, 1, 1, 2, 3)))]
        commands += [SetControl(name, 0) for name in ("train_brake", "emergency", "doors_left", "doors_right")]
        commands += [SetControl("reverser", chance.choice((-1, 1, 1))), SetControl("throttle", 0.7)] * (step % 12 == 1)
        seconds = chance.uniform(0, 8)
        for session in (whole, broken):
            run(session, seconds, *commands).simulator.snapshot()
        if step % 15 == 0:
            SavedRun(saved(broken, tmp_path / "s.save"), []).restore(broken.simulator)
    assert whole.debrief().conduct.distance_m > 0
    assert state_hash(broken) == state_hash(whole)


def test_a_script_goes_on_after_a_resume_and_the_saves_rules_come_with_it(line, tmp_path):
    (script := tmp_path / "script.csv").write_text("time_s,control,value\n0,reverser,1\n20,throttle,1\n45,throttle,0\n")
    whole = session_of(line, 20, script=script, settings={"adhesion_factor": 0.1})
    resumed = session_of(None, 40, resume=saved(whole, tmp_path / "s.save"))
    assert resumed.simulator.settings.adhesion_factor == 0.1
    assert resumed.simulator.player.now.controls.throttle == 0 < resumed.simulator.player.now.speed_mps
    assert state_hash(resumed) == state_hash(run(whole, 40))


def test_a_headless_replay_ends_where_the_save_was_made_with_its_last_commands_obeyed(line, tmp_path):
    first = run(run(session_of(line), 12.34, *AWAY), 0, SetControl("horn", 1))
    replay = session_of(None, 100, replay=saved(first, tmp_path / "s.save"))
    assert replay.is_over
    assert state_hash(replay) == state_hash(first)


def test_a_replay_ignores_the_keys_until_the_player_takes_over(line, tmp_path):
    save = saved(session_of(line, 60, autopilot=True), tmp_path / "s.save")
    replay = run(session_of(None, 20, attended=True, replay=save), 0, SetControl("sander", 1))
    assert not replay.simulator.player.now.controls.sander
    replay.take_over()
    now = run(replay, 1, SetControl("sander", 1)).simulator.player.now
    assert now.controls.sander
    assert not now.autopilot


def test_a_replay_that_no_longer_reproduces_says_when_and_its_save_still_resumes(line, tmp_path):
    first = run(session_of(line, 10), 30, *AWAY)
    save = saved(first, tmp_path / "s.save")
    rewrite(save, "run.json", lambda run: run["origin"].update(rules=[["adhesion_factor", 0.1]]))
    news = session_of(None, 40, replay=save).news
    assert len(news) == 1
    assert 10 < int(news[0].split()[0]) < 20
    assert session_of(resume=save).simulator.player.now.speed_mps == first.simulator.player.now.speed_mps


def test_a_replay_notices_within_ten_seconds_a_difference_that_moves_no_train(line, tmp_path):
    save = saved(session_of(line, 60), tmp_path / "s.save")
    replay = session_of(None, 12, replay=save)
    replay.simulator.player.state.engines["fuel"] -= 0.01
    (news,) = run(replay, 60).news
    assert news.startswith("20 s into the replay, an engine or its fuel")


def test_a_replay_ends_by_comparing_every_field_that_its_save_has(line, tmp_path):
    save = saved(session_of(line, 15.5, autopilot=True), tmp_path / "s.save")
    rewrite(save, "state.json", lambda flat: flat["state"]["traffic"].update(last_id=9, dropped_since=1))
    assert "traffic.last_id" in session_of(None, 20, replay=save).news[0]
    rewrite(save, "state.json", lambda flat: flat["state"]["traffic"].pop("last_id"))
    rewrite(save, "checksums/brakes.f64", lambda column: bytes(len(column)))
    assert not session_of(None, 20, replay=save).news


def test_rewinding_goes_on_back_past_the_moment_of_resuming_and_of_resuming_again(line, tmp_path):
    session, hashes = run(session_of(line, attended=True), 3.5, *AWAY), []
    for step in range(9):
        hashes.append(state_hash(run(session, 0, SetControl("throttle", step % 3 / 4))))
        run(session, 30)
        if step in (6, 7):
            session = session_of(attended=True, resume=saved(session, tmp_path / "s.save"))
    for expected in hashes[::-1]:
        assert session.rewind()
        assert state_hash(session) == expected


def test_a_rewind_stops_short_of_a_saved_state_that_cannot_be_used(line, tmp_path):
    save = saved(session_of(line, 50, attended=True), tmp_path / "s.save")
    rewrite(save, "earlier/0.json", lambda flat: flat.pop("state"))
    session = session_of(None, 10, attended=True, resume=save)
    assert (session.rewind(), session.tick, session.rewind()) == (True, 50 * 50, False)


def test_each_rewind_goes_back_30_s_to_exactly_what_was_for_up_to_ten_minutes(line):
    session, hashes = run(session_of(line, attended=True), 3.5, *AWAY), []
    for step in range(22):
        hashes.append(state_hash(run(session, 0, SetControl("throttle", step % 3 / 4))))
        run(run(session, 7.1), 22.9, SetControl("bell", step % 2))
    for expected in hashes[::-1][:20]:
        assert session.rewind()
        assert state_hash(session) == expected
    while session.rewind():
        pass
    assert session.tick > 0
    assert session.debrief().speed_mps.size == session.tick // 50 + 1


def test_a_rewound_run_replays_as_it_was_driven_the_second_time_with_no_key_left_down(line, tmp_path):
    session = run(session_of(line, attended=True), 20, *AWAY)
    run(session, 40, SetControl("horn", 1), PushLever("engine_brake", 1)).rewind()
    assert not session.simulator.player.held
    assert not session.simulator.player.now.controls.horn
    run(session, 25, SetControl("engine_brake", 0))
    assert state_hash(session_of(None, 100, replay=saved(session, tmp_path / "s.save"))) == state_hash(session)


def test_a_run_is_autosaved_every_five_minutes_and_on_quitting(line, monkeypatch):
    wall_s = 0.0
    monkeypatch.setattr("runactivity.saving.saver.monotonic", lambda: wall_s)
    session = session_of(line, 5, attended=True)
    session.saver.wait()
    assert not list_saves()
    wall_s = 301.0
    run(session, 5).saver.wait()
    assert [open_archive(save).header.elapsed_s for save in list_saves()] == [6]
    by_hand = session.save()
    run(session, 5).finish()
    elapsed_s = {save: open_archive(save).header.elapsed_s for save in list_saves()}
    assert elapsed_s.pop(by_hand) == 10
    assert list(elapsed_s.values()) == [15]
    run(session, 5).simulator.state.recording.wreck("It crashed.")
    session.finish()
    assert {open_archive(save).header.elapsed_s for save in list_saves()} == {10, 15}


def test_a_start_is_taken_from_the_cache_until_a_file_changes(line, tmp_path, monkeypatch):
    monkeypatch.setattr("runactivity.saving.start_cache.WORTH_KEEPING_S", -1)
    monkeypatch.setattr("runactivity.saving.start_cache.cache_folder", lambda: tmp_path)
    first = session_of(line, 30, autopilot=True)
    monkeypatch.setattr("runactivity.simulator.simulator.Simulator.start", lambda *_, **__: 1 / 0)
    assert state_hash(session_of(line, 30, autopilot=True, day=date(2001, 2, 3))) == state_hash(first)
    with pytest.raises(ZeroDivisionError):
        session_of(line, seed=1)
    next(tmp_path.glob("install/TRAINS/CONSISTS/*.con")).touch()
    with pytest.raises(ZeroDivisionError):
        session_of(line)


def test_a_route_is_taken_from_the_cache_with_its_problems_until_a_file_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(infrastructure, "WORTH_KEEPING_NODES", 0)
    monkeypatch.setattr(infrastructure, "cache_folder", lambda: tmp_path)
    activity = write_activity(tmp_path / "install", signalled_line())
    (script := activity.parent.parent / "sigscr.dat").unlink()
    first = session_of(activity, 30, autopilot=True)
    (entry,) = (tmp_path / "routes").iterdir()
    entry.write_bytes(entry.read_bytes()[:-200] + bytes(200))
    assert state_hash(session_of(activity, 30, autopilot=True)) == state_hash(first)
    monkeypatch.setattr(infrastructure, "read_infrastructure", lambda *_: 1 / 0)
    again = session_of(activity, 30, autopilot=True)
    assert state_hash(again) == state_hash(first)
    assert any("sigscr.dat is missing" in problem.message for problem in again.simulator.problems)
    script.touch()
    with pytest.raises(ZeroDivisionError):
        session_of(activity)


@pytest.mark.parametrize(
    ("includer", "remade"),
    [("ROUTES/*/*.trk", "infrastructure.read_infrastructure"), ("TRAINS/*/*.con", "simulator.Simulator.start")],
)
def test_the_caches_watch_a_file_that_is_included_from_elsewhere(line, tmp_path, monkeypatch, includer, remade):
    monkeypatch.setattr("runactivity.saving.start_cache.WORTH_KEEPING_S", -1)
    monkeypatch.setattr(infrastructure, "WORTH_KEEPING_NODES", 0)
    monkeypatch.setattr("runactivity.saving.start_cache.cache_folder", lambda: tmp_path)
    monkeypatch.setattr(infrastructure, "cache_folder", lambda: tmp_path)
    for file in tmp_path.glob(f"install/{includer}"):
        file.write_text(file.read_text("utf-16") + '\ninclude ( "..\\\\..\\\\common.inc" )', "utf-16")
    (included := tmp_path / "install/common.inc").write_text("")
    session_of(line)
    monkeypatch.setattr(f"runactivity.simulator.{remade}", lambda *_, **__: 1 / 0)
    session_of(line)

    included.write_text("Comment ( changed )")

    with pytest.raises(ZeroDivisionError):
        session_of(line)


def test_a_career_run_keeps_its_ticket_in_a_save_but_not_in_a_replay(tmp_path):
    moment = (session := session_of(first_activity())).moment()
    ticket, save = dict.fromkeys(Ticket.model_fields, "7"), tmp_path / "s.save"
    replace(moment, origin=replace(moment.origin, ticket={"id": "7"})).write(save, session.simulator)
    with pytest.raises(UnusableFile, match="damaged"):
        session_of(resume=save)

    replace(moment, origin=replace(moment.origin, ticket=ticket)).write(save, session.simulator)

    assert session_of(resume=save).origin.ticket == ticket
    assert session_of(replay=save).origin.ticket is None
