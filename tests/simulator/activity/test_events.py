"""Each kind of event and each outcome, on a small line."""

from functools import partial

import pytest

from assets.railway.events import action, after, at, lever, numbered, work_order
from assets.railway.operations import Move
from runactivity.formats.activity import Activity, write_activity
from runactivity.formats.events import Event, EventId, Remark, Restart, ServiceName, SoundFile, WeatherChange
from runactivity.simulator.activity.commands import Uncouple
from runactivity.simulator.commands import SetAutopilot
from tests.support.layouts import Drive, Other, plain_line
from tests.support.sessions import session_of

VANS = {(0, 0): "first van", (0, 1): "second van"}


def ids(*numbers):
    return [EventId(id=number) for number in numbers]


def told(drive):
    return [(message.text, message.tick / 50) for message in drive.simulator.snapshot().activity.messages]


def beside(layout):
    return partial(at, layout.railway.origin, layout.main)


def order(drive, *commands):
    drive.simulator.advance(0, commands)
    return drive


def test_time_counts_from_the_start_and_an_event_fires_once_even_if_raised_again(tmp_path):
    events = [after(5, id=0, message="five"), after(8, id=1, raises=ids(0)), after(3, id=2, level=0, message="never")]
    assert told(Drive(tmp_path, events=events).run(20)) == [("five", 5)]


@pytest.mark.parametrize(
    ("level", "outcomes", "fires"),
    [
        (-2, [{"activates": ids(9)}], True),
        (-1, [{"raises": ids(9)}], False),
        (-1, [{"raises": ids(9, 9)}], True),
        (1, [{"lowers": ids(9)}], False),
        (2, [{"lowers": ids(9)}], True),
        (1, [{"lowers": ids(9, 9)}, {"restores": ids(9)}], True),
        (0, [{"activates": ids(9)}, {"restores": ids(9)}], False),
        (0, [{"activates": ids(9), "lowers": ids(9)}], False),
    ],
)
def test_outcomes_change_activation_levels(tmp_path, level, outcomes, fires):
    events = [after(1 + number, id=number, **outcome) for number, outcome in enumerate(outcomes)]
    drive = Drive(tmp_path, events=[*events, after(5, id=9, level=level, message="fired")])
    assert bool(told(drive.run(10))) == fires


def test_a_place_is_not_missed_at_speed_and_one_that_wants_a_stop_waits_for_it(tmp_path):
    layout = plain_line()
    events = [beside(layout)(2500, 2, message="passed"), beside(layout)(2600, 50, on_stop=True, message="ran by")]
    drive = Drive(tmp_path, layout=layout, events=[*events, beside(layout)(4000, 900, on_stop=True, message="stood")])
    drive.rolling_at(40).until(lambda: told(drive))
    assert 498 < drive.train.high_m < 500 + 45
    drive.run(15).stopping_distance(train_brake=0.9)
    assert [text for text, _ in told(drive.run(2))] == ["passed", "stood"]


def test_a_message_does_not_hide_another_event_at_the_same_place(tmp_path):
    layout = plain_line()
    events = [beside(layout)(2500, message="Well done"), beside(layout)(2500, succeeds=True)]
    assert Drive(tmp_path, layout=layout, events=events).rolling_at(40).run(20).recording.outcome == "completed"


def test_another_train_can_fire_a_location_event(tmp_path):
    layout = plain_line(start_m=9000)
    other = Other("goods", [Move([layout.main], 1000, 5000)], 0)
    event = beside(layout)(2000, fired_by=ServiceName(service="GOODS"), message="goods")
    drive = Drive(tmp_path, layout=layout, traffic=[other], events=[event])
    assert drive.until(lambda: told(drive), 300, 1) > 40


def test_an_event_restarts_a_train_that_waits_at_a_waiting_point_of_that_value(tmp_path):
    layout = plain_line(start_m=9000)
    other = Other("goods", [Move([layout.main], 1000, 5000, waits=[(layout.main, 1200, 9000)])], 0)
    name = ServiceName(service="goods", start_s=36_000)
    events = [
        after(at_s, restart=Restart(train=name, delay_s=20, waiting_point=value))
        for at_s, value in ((100, 60), (200, 9000))
    ]
    drive = Drive(tmp_path, layout=layout, traffic=[other], events=events).run(90)
    assert drive.until(
        lambda: drive.simulator.snapshot().trains[1].state.whole[0].speed_mps > 0, 300, 1
    ) == pytest.approx(135, abs=5)


def test_a_reversible_event_repeats_its_message_but_not_its_outcomes(tmp_path):
    events = [action("ReachSpeed", id=0, speed_mps=10.0, reversible=True, message="fast", raises=ids(1))]
    drive = Drive(tmp_path, events=[*events, after(1, id=1, level=-1, message="raised twice")])
    for speed_mps in (9, 12, 12, 5, -12):
        drive.rolling_at(speed_mps).run(2)
    assert [text for text, _ in told(drive)] == ["fast", "fast"]


def test_a_lever_event_notices_a_tap_between_two_looks(tmp_path):
    drive = Drive(tmp_path, events=[lever("horn", 1, message="toot")]).run(1.2)
    assert told(drive.set(horn=1).run(0.1).set(horn=0)) == [("toot", 1.2)]


def test_a_message_that_does_not_pause_holds_back_the_next_event_and_0_shows_none(tmp_path):
    events = [after(1, message="hidden", continue_s=0), after(2, message="a", continue_s=6), after(3, message="b")]
    drive = Drive(tmp_path, events=events).run(20)
    assert told(drive) == [("a", 2), ("b", 8)]
    assert [message.seconds for message in drive.simulator.snapshot().activity.messages] == [6, None]


def test_failure_wins_over_success_and_the_closing_texts_reach_the_report(tmp_path):
    words = {"text_if_fired": "It happened.", "text_if_not_fired": "It did not."}
    events = [after(4, succeeds=True, failure=Remark(text="Too slow."), **words), after(9, **words)]
    debrief = session_of(Drive(tmp_path, events=events).activity, 60).debrief()
    assert (debrief.outcome, debrief.reason) == ("failed", "Too slow.")
    assert debrief.remarks == ["It happened.", "It did not."]


def test_a_success_event_and_not_the_last_stop_ends_the_activity(tmp_path):
    layout = plain_line(4000)
    stops = [(layout.railway.platform(layout.main, 2300, 2400, "Halt"), 1)]
    events = numbered([action("AllStops", message="all"), beside(layout)(3000, succeeds=True)])
    drive = Drive(tmp_path, layout=layout, stops=stops, events=events).autopilot()
    assert drive.recording.outcome == "completed"
    assert drive.train.high_m > 990
    assert len(told(drive)) == 1


def test_with_no_stops_all_stops_never_fires_and_the_autopilot_says_what_is_awaited(tmp_path):
    drive = Drive(
        tmp_path, layout=plain_line(2500), events=[action("AllStops", name="Home", succeeds=True)]
    ).autopilot()
    assert drive.recording.outcome == "waiting"
    assert "Home" in drive.recording.reason
    assert order(drive, SetAutopilot(False)).recording.outcome is None


def test_wagons_are_picked_up_made_up_and_set_out(tmp_path):
    layout = plain_line()
    layout.railway.siding(layout.main, 2100, 2200, "Goods")
    whole = {(0, 1): "", (0, 0): "", (-1, 0): ""}
    events = [
        work_order("PickUpWagons", VANS, message="picked up"),
        work_order("AssembleTrain", whole, message="made up"),
        work_order("AssembleTrain", {(0, 0): "", (0, 1): "", (-1, 0): ""}, message="in the wrong order"),
        work_order("AssembleTrainAtLocation", whole, 0, message="made up there"),
        work_order("DropOffWagonsAtLocation", VANS, 0, message="set out", succeeds=True),
    ]
    drive = Drive(tmp_path, ["diesel"], layout, parked=[(["van", "van"], layout.main, 2035)], events=events)
    drive.rolling_at(1).until(lambda: len(drive.bodies) == 3)
    assert [text for text, _ in told(drive.run(20))] == ["picked up", "made up"]
    drive.set(reverser=1, throttle=0.25).until(lambda: drive.train.low_m > 90)
    drive.stopping_distance(throttle=0, train_brake=0.9)
    assert drive.recording.outcome is None
    orders = order(drive, Uncouple(1)).run(3).simulator.snapshot().activity.work_orders
    assert [text for text, _ in told(drive)][2:] == ["made up there", "set out"]
    assert [job.done for job in orders] == [True, True, False, True, True]
    assert (orders[-1].place, orders[-1].vehicles[0]) == ("Goods", "first van (32768 - 0)")
    assert drive.recording.outcome == "completed"


def test_weather_moves_to_its_targets_in_the_time_given_and_rain_wets_the_rails(tmp_path):
    first = WeatherChange(overcast=(1.0, 100.0), fog_m=(500.0, 0.0))
    second = WeatherChange(fog_m=(1500.0, 20.0), intensity=(0.01, 0.0), liquidity=(0.0, 0.0))
    drive = Drive(tmp_path, events=[after(0, weather=first), after(40, older_weather=second)])
    dry_grip, start = drive.train.rules["weather_grip"][0], drive.simulator.snapshot().weather
    weather = drive.run(50).simulator.snapshot().weather
    assert weather.overcast == pytest.approx((start.overcast + 1) / 2, abs=0.02)
    assert (weather.visibility_m, weather.precipitation, weather.kind.name) == (pytest.approx(1000), 0.5, "SNOW")
    assert drive.train.rules["weather_grip"][0] < dry_grip


def test_sounds_are_cued_where_they_are_to_be_heard(tmp_path):
    kinds = ("Everywhere", "Cab", "Pass", "Ground", "Location")
    events = [after(2, sound=SoundFile(name="a.wav", kind=kind), sound_place=(1, 0, 2.0, 3.0, 4.0)) for kind in kinds]
    sounds = Drive(tmp_path, events=events).run(3).simulator.snapshot().activity.sounds
    assert [sound.heard for sound in sounds] == ["everywhere", "cab", "passenger", "at", "at"]
    assert sounds[3].position[2] == pytest.approx(14_900 * 2048 + 2010, abs=5)
    assert sounds[4].position == (2050, 3, 4)


def test_the_overlay_adds_to_events_and_skips_those_it_cannot_find(tmp_path):
    activity = Drive(tmp_path, events=[after(2, id=4, message="base")]).activity
    timed = partial(Event, category="eventcategorytime")
    additions = [timed(id=4, continue_s=7), timed(id=5, succeeds=True), Event(id=4, succeeds=True)]
    write_activity(activity.parent / "openrails/TEST.act", Activity(events=additions))
    simulator = session_of(activity, 10).simulator
    assert [(m.text, m.seconds) for m in simulator.snapshot().activity.messages] == [("base", 7)]
    assert simulator.state.recording.outcome is None
    assert sum("no such event" in problem.message for problem in simulator.problems) == 2


def test_an_event_that_can_never_fire_is_a_located_problem(tmp_path):
    layout = plain_line()
    lost = beside(layout)(100).replace(location=(0, 0, 0.0, 0.0, 10.0))
    events = [lost, action("PickUpPassengers"), action("PickUpWagons"), lever("flaps", 1), after(1, raises=ids(77))]
    drive = Drive(tmp_path, layout=layout, events=events).run(5)
    assert [bool(problem.line) for problem in drive.problems if problem.file.endswith(".act")] == [True] * 5


@pytest.mark.parametrize("name", ["903 Roztocze", "varsovia.WTHLINK.CHAOTIC"])
def test_roztoczes_activities_fire_their_events_and_end_as_their_files_say(content, name):
    session = session_of(content / f"ROUTES/Roztocze/ACTIVITIES/{name}.act", 5 * 3600, autopilot=True)
    simulator = session.simulator
    fired = [simulator.scenario.events[row] for row in simulator.state.activity.fired]
    assert fired[-1].succeeds
    assert session.debrief().outcome == "completed"
    timed = [event for event in simulator.scenario.events if event.kind == "time" and event.time_s < session.tick / 50]
    assert all(event in fired for event in timed)
    assert len(simulator.snapshot().activity.sounds) == sum(bool(event.sound) for event in timed)


def test_the_autopilot_waits_at_its_end_for_a_success_that_another_train_will_bring(tmp_path):
    layout = plain_line(10_000, start_m=9500)
    event = beside(layout)(4000, fired_by=ServiceName(service="goods"), succeeds=True)
    drive = Drive(
        tmp_path, layout=layout, traffic=[Other("goods", [Move([layout.main], 1000, 5000)], 3)], events=[event]
    )
    assert drive.autopilot().recording.outcome == "completed"


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("EventTypePickUpWagons ( ) Activation_Level ( 1 ) Wagon_List ( UiD ( 77 ) )", "vehicle 0 - 77"),
        ("EventTypeAllStops ( )", "nothing raises it"),
        ("EventTypeAssembleTrainAtLocation ( ) Activation_Level ( 1 ) Wagon_List ( UiD ( 0 ) )", "no siding"),
        ("EventTypeAllStops ( ) Activation_Level ( 1 ) ORTSTriggeringTrain ( Nobody )", "not in the traffic"),
    ],
)
def test_an_event_that_leads_nowhere_is_a_problem(tmp_path, keys, words):
    drive = Drive(tmp_path)
    events = f"Tr_Activity_File ( Events ( EventCategoryAction ( ID ( 1 ) {keys} ) )"
    drive.activity.write_text(drive.activity.read_text("utf-16").replace("Tr_Activity_File (", events))
    (problem,) = drive.reload().problems
    assert words in problem.message
