"""The rules of cab controls, without a window."""

from collections import namedtuple
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from runactivity.formats.cab_view import CabControl, read_cab_view
from runactivity.formats.engine import CombinedControl, Controller, Engine, Notch
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.simulator.commands import SetControl, ToggleControl
from runactivity.simulator.levers import Lever
from runactivity.viewer.cab import indications
from runactivity.viewer.cab.flat_cab import Fit
from runactivity.viewer.cab.flat_controls import needle_angle_deg
from runactivity.viewer.cab.footplate import Footplate
from runactivity.viewer.cab.hand import Grip, Hold
from runactivity.viewer.cab.readings import EFFORTS, MEASURES, SHARES, STATES, reading_of
from tests.support.cabs import cab_file
from tests.support.layouts import Drive, plain_line

EIGHT_NOTCHES = Lever.of(Controller(notches=[Notch(value=notch / 8) for notch in range(9)]))


@pytest.fixture
def control(tmp_path):
    def read(text):
        (tmp_path / "cab.cvf").write_text(cab_file(text))
        return read_cab_view(tmp_path / "cab.cvf", Problems()).controls[0]

    return read


def readout(clock_s=0.0, cab=None, **controls):
    values = {"throttle": 0, "dynamic_brake": 0} | controls
    return SimpleNamespace(
        controls=namedtuple("Controls", values)(**values),
        control=values.get,
        levers={"throttle": EIGHT_NOTCHES, "dynamic_brake": Lever.of(Controller())},
        snapshot=SimpleNamespace(clock_s=clock_s),
        train=SimpleNamespace(spec=SimpleNamespace(cab=cab or Engine())),
    )


def shown_on(drive, *types, wire_volts=0):
    cab = Footplate(drive.simulator.snapshot(), wire_volts)
    return [reading_of(CabControl(type=name))(cab) for name in types]


def frames(control, name, values):
    shown = indications.frame_shown(control, reading_of(control))
    return [shown(readout(**{name: value})) for value in values]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("NumFrames ( 5 5 1 )", [0, 0, 1, 2, 4]),
        ("NumFrames ( 0 5 1 ) NumPositions ( 0 ) NumValues ( 0 )", [0, 0, 1, 2, 4]),
        ("NumFrames ( 5 5 1 ) NumPositions ( 2 4 0 ) NumValues ( 2 0 1 )", [4, 4, 3, 2, 0]),
        ("NumFrames ( 5 5 1 ) NumPositions ( 3 0 1 4 ) NumValues ( 3 0 0.7 1 )", [0, 0, 0, 0, 4]),
        ("NumFrames ( 5 5 1 ) NumPositions ( 2 -2 2 ) NumValues ( 2 0 1 )", [0, 0, 1, 2, 4]),
        ("NumFrames ( 5 5 1 ) NumPositions ( 2 0 9 ) NumValues ( 2 0 1 )", [0, 0, 1, 2, 4]),
        ("NumFrames ( 2 2 1 ) NumPositions ( 2 70000 70001 ) NumValues ( 2 0 0.5 )", [0, 0, 0, 1, 1]),
    ],
)
def test_a_lever_shows_the_frame_with_the_greatest_value_not_above_its_own(control, keys, expected):
    assert frames(control(f"Lever ( Type ( THROTTLE LEVER ) {keys} )"), "throttle", (0, 0.24, 0.25, 0.6, 1)) == expected


def test_the_reverser_shows_reverse_neutral_and_forward_in_that_order(control):
    lever = control("TriState ( Type ( direction TRI_STATE ) NumFrames ( 3 3 1 ) )")
    assert frames(lever, "reverser", (-1, 0, 1, 0.3)) == [0, 1, 2, 2]


def test_a_flashing_state_is_on_for_three_quarters_of_a_second_and_off_for_as_long(control):
    lamp = control(
        "MultiStateDisplay ( Type ( SANDING X ) States ( 2 2 1 State ( Style ( 0 ) ) State ( Style ( 1 ) ) ) )"
    )
    shown = indications.frame_shown(lamp, reading_of(lamp))
    assert [shown(readout(clock_s, sander=1)) for clock_s in (0.1, 0.7, 0.8, 1.4, 1.6)] == [1, 1, -1, -1, 1]
    assert shown(readout(0.8, sander=0)) == 0


@pytest.mark.parametrize(
    ("keys", "angles"),
    [
        ("ScalePos ( 240 120 )", (240, 0, 120)),
        ("ScalePos ( 120 240 ) DirIncrease ( 1 )", (120, 0, 240)),
        ("ScalePos ( 0 0 )", (0, 180, 0)),
    ],
)
def test_a_needle_sweeps_from_one_angle_to_the_other_the_way_that_the_file_says(control, keys, angles):
    dial = control(f"Dial ( Type ( RPM DIAL ) {keys} )")
    assert tuple(needle_angle_deg(dial, share) % 360 for share in (0, 0.5, 1)) == angles


@pytest.mark.parametrize(
    ("keys", "value", "text", "colour"),
    [
        ("Accuracy ( 1 )", 12.34, "12.3", (1, 1, 1)),
        ("AccuracySwitch ( 10 )", 9.26, "9.3", (1, 1, 1)),
        ("LeadingZeros ( 2 )", 7, "007", (1, 1, 1)),
        ("", 250, "100", (1, 1, 1)),
        ("", -0.2, "0", (1, 1, 1)),
        (
            "PositiveColour ( 2 ControlColour ( 0 255 0 ) SwitchVal ( 45 ) ControlColour ( 255 0 0 ) )",
            46,
            "46",
            (1, 0, 0),
        ),
        ("NegativeColour ( 1 ControlColour ( 0 0 255 ) )", -5, "-5", (0, 0, 1)),
        ("NegativeColour ( 0 ControlColour ( 0 0 255 ) )", -5, "-5", (1, 1, 1)),
    ],
)
def test_figures_are_rounded_padded_clamped_and_coloured(control, keys, value, text, colour):
    digital = control(f"Digital ( Type ( RPM DIGITAL ) ScaleRange ( -100 100 ) {keys} )")
    assert indications.text_shown(digital, lambda now: value)(None) == (text, colour)


@pytest.mark.parametrize(
    ("keys", "text"), [("Style ( 24HOUR ) Accuracy ( 1 )", "13:05:09"), ("Style ( 12HOUR )", "01:05")]
)
def test_a_clock_tells_the_time(control, keys, text):
    clock = control(f"DigitalClock ( Type ( CLOCK DIGITAL_CLOCK ) {keys} )")
    assert indications.text_shown(clock, reading_of(clock))(readout(86_400 + 13 * 3600 + 309.5))[0] == text


@pytest.mark.parametrize(
    ("units", "shown"), [("BAR", 5), ("PSI", 72.52), ("KILOPASCALS", 500), ("KGS_PER_SQUARE_CM", 5.099), ("", 72.52)]
)
def test_five_bar_is_shown_in_the_controls_units(control, units, shown):
    read = reading_of(control(f"Dial ( Type ( MAIN_RES DIAL ) Units ( {units} ) )"))
    assert read(SimpleNamespace(now=SimpleNamespace(main_pa=5e5))) == pytest.approx(shown, rel=1e-3)


def test_an_ammeter_shows_its_share_of_the_greatest_current_and_goes_negative_under_the_dynamic_brake(control):
    read = reading_of(control("Dial ( Type ( AMMETER DIAL ) ScaleRange ( -900 900 ) Units ( AMPS ) )"))

    def amps(force_n, dynamic_n, cab):
        now = readout(cab=cab)
        now.engine = now.engine_spec = SimpleNamespace(force_n=force_n, dynamic_n=dynamic_n, max_force_n=200e3)
        return read(now)

    assert [amps(-100e3, 0, Engine(max_current_a=1500)), amps(0, 50e3, Engine())] == [750, -225]


@pytest.mark.parametrize("vehicle", ["electric", "diesel", "steam"])
def test_every_type_of_control_has_a_reading_on_every_kind_of_engine(tmp_path, vehicle):
    drive = Drive(tmp_path, [vehicle], plain_line(1000, start_m=100))
    assert np.isfinite(shown_on(drive, *MEASURES, *EFFORTS, *SHARES, *STATES)).all()


def test_the_voltmeter_shows_the_routes_wire_once_a_pantograph_is_up_and_before_the_breaker_closes(tmp_path):
    drive = Drive(tmp_path, ["electric"], plain_line(1000, start_m=100), {"cold_start": True}, braked=True)
    shown = "LINE_VOLTAGE", "ORTS_CIRCUIT_BREAKER_CLOSED", "ORTS_ELECTRIC_TRAIN_SUPPLY_ON"
    assert shown_on(drive, *shown, wire_volts=3000) == [0, 0, 0]
    assert shown_on(drive.set(pantograph=1).run(20), *shown, wire_volts=3000) == [3000, 0, 0]
    assert shown_on(drive.set(breaker=1).run(20), *shown, wire_volts=3000) == [3000, 1, 1]


def test_a_diesels_traction_relay_closes_when_its_engine_has_started(tmp_path):
    drive = Drive(tmp_path, ["diesel"], plain_line(1000, start_m=100), {"cold_start": True}, braked=True)
    assert shown_on(drive, "ORTS_TRACTION_CUT_OFF_RELAY_CLOSED") == [0]
    assert shown_on(drive.set(engine=1).run(60), "ORTS_TRACTION_CUT_OFF_RELAY_CLOSED") == [1]


def test_a_dragged_lever_falls_into_its_notches_and_each_move_is_one_command(control):
    hold = Hold(Grip(control("Lever ( Type ( THROTTLE LEVER ) )"), (0, 0), (0, -100)), (50, 200), readout())
    moves = [hold.drag((50, y)) for y in (197, 174, 175, -300)]
    assert [hold.press(), *moves] == [[], [], [SetControl("throttle", 0.25)], [], [SetControl("throttle", 1)]]


def test_a_combined_handle_shuts_off_power_before_it_brakes(control):
    now = readout(throttle=1, cab=Engine(combined_control=CombinedControl(split=0.5)))
    hold = Hold(Grip(control("CombinedControl ( Type ( CP_HANDLE X ) )"), (0, 0), (100, 0)), (0, 0), now)
    assert hold.drag((75, 0)) == [SetControl("throttle", 0), SetControl("dynamic_brake", 0.5)]


def test_whatever_the_file_says_the_horn_sounds_while_held_and_a_pantograph_toggles(control):
    def commands(text):
        hold = Hold(Grip(control(text), (0, 0), (1, 0)), (0, 0), readout(horn=0, pantograph=0))
        return hold.press() + hold.release()

    assert commands("TwoState ( Type ( HORN X ) Style ( ONOFF ) )") == [SetControl("horn", 1), SetControl("horn", 0)]
    assert commands("TwoState ( Type ( PANTOGRAPH X ) Style ( PRESSED ) )") == [ToggleControl("pantograph")]


@given(st.integers(1, 6000), st.integers(1, 4000), st.booleans(), st.floats(0, 480))
def test_in_any_window_the_cab_keeps_its_shape_and_its_whole_width_is_seen(width, height, letterboxed, first_row):
    fit = Fit.of((width, height), letterboxed, first_row)
    top, bottom = fit.top, fit.top + 480 * fit.scale
    assert fit.left >= -1e-6
    is_whole, fills_height = top >= -1e-6 and bottom <= height + 1e-6, top <= 1e-6 and bottom >= height - 1e-6
    assert is_whole or (fills_height and not letterboxed)


WHOLE = [
    f"Dial ( Type ( {name} DIAL ) Position ( 1 2 3 4 ) Graphic ( n.ace ) )" for name in ("RPM", "EQ_RES", "MAIN_RES")
]


@pytest.mark.parametrize("damaged", [WHOLE[1][:-1], WHOLE[1].replace("4 )", "4 ) )"), WHOLE[1].replace("Dial", "Dail")])
def test_a_stray_bracket_or_a_misspelling_leaves_the_other_controls_whole(tmp_path, problems, damaged):
    (tmp_path / "cab.cvf").write_text(cab_file(WHOLE[0], damaged, WHOLE[2]))
    controls = read_cab_view(tmp_path / "cab.cvf", problems).controls
    assert [(each.type, each.graphic) for each in (controls[0], controls[-1])] == [
        ("RPM", "n.ace"),
        ("MAIN_RES", "n.ace"),
    ]
    assert any(problem.line for problem in problems)


def test_every_control_of_the_real_cabs_is_of_a_known_kind_and_type(content, problems):
    controls = [each for path in content.glob("TRAINS/**/*.cvf") for each in read_cab_view(path, problems).controls]
    assert len(controls) > 80
    assert [each.type for each in controls if reading_of(each) is None] == []
    assert not list(problems)


def test_a_file_that_is_no_cab_is_refused_by_name(tmp_path, problems):
    (tmp_path / "cab.cvf").write_text("Wagon ( w )")
    with pytest.raises(UnusableFile, match=r"cab\.cvf: is not a cab view"):
        read_cab_view(tmp_path / "cab.cvf", problems)
