"""What scripts can ask. A probe head shows its answer as its state."""

import pytest

from assets.railway.layout import Head
from assets.railway.operations import Move
from runactivity.formats.signal_config import Aspect
from runactivity.simulator.commands import SetAutopilot, ThrowSwitch
from tests.support.layouts import Drive, passing_loop, plain_line
from tests.support.signals import ask, aspect_at, chainage, heads_at, scripted, scripted_line, signal_at

FIXED = {
    "N3": "state = 3;",
    "N6": ("state = 6; store_lvar (4, 44);", "NORMAL", "SignalNumClearAhead ( 9 ) ORTSNormalSubtype ( HOME )"),
    "N0": "state = 0;",
    "D5": ("state = 5;", "DISTANCE"),
    "D2": ("state = 2;", "DISTANCE"),
    "D7": ("state = 7;", "DISTANCE"),
    "Own": ("state = 4;", "ROUTE"),
}
MASTS = {1000: "N6 N3 Probe", 1500: "D5", 1800: "D7 D2", 2000: "N3 N6", 2500: "Own", 3000: "N3", 3500: "N0", 4000: "N6"}
CONFIG = """ORTSSignalFunctions ( 1 ORTSSignalFunctionType ( ROUTE ) )
ORTSNormalSubtypes ( 2 ORTSNormalSubtype ( BLOCK ) ORTSNormalSubtype ( HOME ) )"""
ANSWERS = {
    "enabled": 1,
    "block_state ()": 0,
    "route_set ()": 1,
    "def_draw_state (SIGASP_APPROACH_1)": 13,
    "def_draw_state (99)": -1,
    "this_sig_mr (SIGFN_NORMAL)": 3,
    "this_sig_lr (SIGFN_NORMAL)": 6,
    "this_sig_lr (SIGFN_SHUNTING)": -1,
    "next_sig_mr (SIGFN_NORMAL)": 3,
    "next_sig_lr (SIGFN_NORMAL)": 6,
    "next_sig_lr (SIGFN_DISTANCE)": 5,
    "next_sig_lr (SIGFN_ROUTE)": 4,
    "next_sig_lr (SIGFN_REPEATER)": 0,
    "next_nsig_lr (SIGFN_NORMAL, 2)": 3,
    "next_nsig_lr (SIGFN_NORMAL, 4)": 0,
    "next_nsig_lr (SIGFN_DISTANCE, 3)": 0,
    "dist_multi_sig_mr (SIGFN_DISTANCE, SIGFN_NORMAL)": 2,
    "dist_multi_sig_mr_of_lr (SIGFN_DISTANCE, SIGFN_NORMAL)": 5,
    "id_sig_lr (next_nsig_id (SIGFN_NORMAL, 4), SIGFN_NORMAL)": 6,
    "id_sig_lr (next_sig_id (SIGFN_ALERT), SIGFN_NORMAL)": 0,
    "id_sig_enabled (next_sig_id (SIGFN_NORMAL))": 1,
    "this_sig_lvar (4) + this_sig_lvar (5)": 44,
    "next_sig_lvar (SIGFN_NORMAL, 4)": 44,
    "id_sig_lvar (next_nsig_id (SIGFN_NORMAL, 2), 4)": 0,
    "this_sig_hasnormalsubtype (ORSUBTYPE_HOME) + next_sig_hasnormalsubtype (ORSUBTYPE_HOME)": 2,
    "id_sig_hasnormalsubtype (next_sig_id (SIGFN_NORMAL), ORSUBTYPE_BLOCK)": 0,
    "find_req_normal_signal (ORSUBTYPE_HOME) - next_sig_id (SIGFN_NORMAL)": 0,
    "train_requires_next_signal (next_sig_id (SIGFN_NORMAL), 1)": 1,
    "route_cleared_to_signal (next_sig_id (SIGFN_NORMAL))": 0,
    "route_cleared_to_signal_callon (-1)": 2,
    "hashead (1) + hashead (20)": 1,
    "trainhascallon () + trainhascallon_advanced () + trainhascallon_restricted ()": 2,
    "switchstand (4, 5)": 4,
    "approach_control_req_position": -1,
    "debug_out (1, 2) + debug_header () + this_sig_noupdate () + allow_clear_to_partial_route (1)": 0,
}


def test_each_function_answers_as_the_manual_says(tmp_path):
    probes = {f"P{number}": (f"state = {question};", "INFO") for number, question in enumerate(ANSWERS)}
    answers = []
    for first in range(0, len(probes), 12):
        masts = MASTS | {1000: " ".join(["N6", "N3", *list(probes)[first : first + 12]])}
        drive = scripted_line(tmp_path / str(first), FIXED | probes, masts, extra_config=CONFIG).run(2)
        answers += heads_at(drive, 1000)[2:]
        assert not drive.problems
    assert dict(zip(ANSWERS, answers, strict=True)) == ANSWERS


def test_features_belong_to_the_side_of_the_mast_that_they_face(tmp_path):
    layout = scripted(
        plain_line(start_m=100), {"F": "state = sig_feature (SIGFEAT_USER2) * 2 + sig_feature (SIGFEAT_USER1);"}
    )
    layout.railway.signal(layout.main, 1000, "F", Head("F", back_facing=True), features=("USER2",))
    drive = Drive(tmp_path, layout=layout)
    assert (heads_at(drive, 1000), heads_at(drive, 1000, direction=-1)) == ([2], [0])


def test_a_signal_without_a_mast_has_every_feature(tmp_path):
    drive = scripted_line(tmp_path, {"F": "state = sig_feature (SIGFEAT_USER4);"}, {1000: "F"})
    assert heads_at(drive, 1000) == [0]
    for world in drive.activity.parents[1].glob("WORLD/*.w"):
        world.unlink()
    assert heads_at(drive.reload(), 1000) == [1]


def test_opposing_signals_are_seen_only_for_a_train(tmp_path):
    layout = scripted(
        plain_line(start_m=100), FIXED | {"O": "state = opp_sig_lr (SIGFN_NORMAL) * 10 + opp_sig_mr (SIGFN_NORMAL);"}
    )
    layout.railway.signal(layout.main, 600, "N3", "N6", direction=-1)
    for at_m in (1000, 1500, 2000, 2500):
        layout.railway.signal(layout.main, at_m, "O")
    drive = Drive(tmp_path, layout=layout)
    assert (heads_at(drive, 1000), heads_at(drive, 2500)) == ([63], [0])


@pytest.mark.parametrize("through_loop", [False, True])
def test_links_and_searches_follow_the_train_s_route(tmp_path, through_loop):
    layout = scripted(passing_loop(), FIXED | {"R": "state = route_set () * next_sig_lr (SIGFN_NORMAL);"})
    main, loop = layout.railway.tracks
    layout.railway.signal(main, 900, Head("R", loop), Head("R", loop, diverging=True))
    layout.railway.signal(main, 1500, "N6")
    layout.railway.signal(loop, 1500, "N3")
    layout.moves = [Move([main, loop, main] if through_loop else [main], 100, 2900)]
    assert heads_at(Drive(tmp_path, layout=layout), 900) == ([0, 3] if through_loop else [6, 0])


def test_a_switch_stand_follows_its_switch_with_no_train_about(tmp_path):
    layout = scripted(passing_loop(), {"S": ("state = switchstand (1, 2) * 10 + route_set ();", "INFO")})
    layout.railway.signal(layout.main, 900, Head("S", layout.railway.tracks[1], diverging=True))
    layout.moves = [Move([layout.main], 2000, 2900)]
    drive = Drive(tmp_path, layout=layout)
    before = heads_at(drive, 900)
    ask(
        drive,
        ThrowSwitch(
            drive.simulator.railway.graph.junction_ahead((signal_at(drive, layout.main, 900).place.node, True))[0]
        ),
    )
    assert sorted([before, heads_at(drive.run(1), 900)]) in ([[10], [21]], [[11], [20]])


@pytest.mark.parametrize(("call", "within_m", "below_mps"), [("position (P)", 200, 99), ("speed (P, V)", 200, 10)])
def test_approach_control_keeps_the_signal_at_danger_and_the_track_free(tmp_path, call, within_m, below_mps):
    call = call.replace("P", "approach_control_req_position").replace("V", "approach_control_req_speed")
    head = (
        f"state = 7 * approach_control_{call};",
        "NORMAL",
        "ApproachControlSettings ( PositionM ( 200 ) SpeedKPH ( 36 ) )",
    )
    drive = scripted_line(tmp_path, {"A": head}, {2000: "A"})
    ask(drive, SetAutopilot(True))
    drive.until(lambda: chainage(drive, drive.train) > 1500, step_s=1)
    assert drive.simulator.snapshot().player.authority_m < 500
    drive.until(lambda: aspect_at(drive, 2000) == Aspect.CLEAR_2, step_s=1)
    assert within_m - 30 < 2000 - chainage(drive, drive.train) < within_m or below_mps - 1.5 < drive.now.speed_mps
    assert 2000 - chainage(drive, drive.train) < within_m
    assert 0 < drive.now.speed_mps < below_mps


def test_a_timer_runs_from_when_the_script_starts_it(tmp_path):
    script = """if (enabled && !this_sig_lvar (1)) { store_lvar (1, 1); activate_timing_trigger (); }
        state = 7 * check_timing_trigger (30);"""
    drive = scripted_line(tmp_path, {"T": script}, {1000: "T"})
    assert drive.until(lambda: aspect_at(drive, 1000) == Aspect.CLEAR_2, step_s=1) == 30


@pytest.mark.parametrize(
    ("config", "script", "mast", "cleared"),
    [
        ("SignalNumClearAhead ( 4 )", "", "E", 4),
        ("SignalNumClearAhead ( 4 )", "", "E E", 2),
        ("SignalNumClearAhead ( 4 ) SignalNumClearAhead ( 9 )", "", "E E", 4),
        ("SignalNumClearAhead ( 0 ) SignalNumClearAhead ( 0 )", "", "E", 1),
        ("SignalNumClearAhead ( -1 ) SignalNumClearAhead ( -1 )", "", "E", 7),
        ("SignalNumClearAhead ( 4 )", "increase_signalnumclearahead (2);", "E", 6),
        ("SignalNumClearAhead ( 4 )", "decrease_signalnumclearahead (2);", "E", 2),
        ("SignalNumClearAhead ( 4 )", "set_signalnumclearahead (1); reset_signalnumclearahead ();", "E", 4),
    ],
)
def test_signals_clear_as_far_ahead_as_their_type_says(tmp_path, config, script, mast, cleared):
    places = range(1000, 4500, 500)
    drive = scripted_line(
        tmp_path, {"E": (f"state = 7 * enabled; {script}", "NORMAL", config)}, dict.fromkeys(places, mast)
    )
    assert sum(aspect_at(drive.run(1), at_m) == Aspect.CLEAR_2 for at_m in places) == cleared


def test_what_cannot_be_run_is_a_located_problem_and_shows_a_safe_aspect(tmp_path):
    drive = scripted_line(tmp_path, {"Bad": "state = ;", "None": ""}, {1000: "Bad", 2000: "None", 3000: "Unlisted"})
    route = drive.activity.parents[1]
    (route / "Script/Signal").mkdir(parents=True)
    (route / "Script/Signal/None.cs").write_text("class None {}")
    drive.reload()
    assert [aspect_at(drive, at_m) for at_m in (1000, 2000, 3000)] == [Aspect.STOP, Aspect.CLEAR_2, Aspect.STOP]
    said = {problem.file.rpartition(".")[2]: problem for problem in drive.problems}
    assert (said["dat"].line, "most restrictive" in said["dat"].message) == (2, True)
    assert "never run" in said["cs"].message
    assert "no signal type Unlisted" in said["tdb"].message


def test_a_mast_that_names_no_signal_is_a_problem(tmp_path):
    drive = scripted_line(tmp_path, {"N6": "state = 6;"}, {1000: "N6"})
    world = next(
        path for path in drive.activity.parents[1].glob("WORLD/*.w") if "SignalUnit" in path.read_text("utf-16")
    )
    world.write_text(world.read_text("utf-16").replace("TrItemId ( 0 0 )", "TrItemId ( 0 77 )"), "utf-16")
    assert aspect_at(drive.reload(), 1000) == Aspect.CLEAR_1
    assert [problem.message.split(";")[1] for problem in drive.problems] == [" ignoring this mast", " it works unseen"]
