"""What is wrong, and why the train will not move. An action's name in braces stands for its key."""

from collections.abc import Iterator

from runactivity.simulator.brake_handles import notch_name
from runactivity.simulator.physics.records import DIESEL, ELECTRIC, STARTING, STEAM, STOPPED, UNPOWERED
from runactivity.viewer.cab.footplate import Footplate
from runactivity.viewer.hud.braking import TOO_FAST_BY_MPS, is_at_danger

LEAST_BOILER_SHARE, READY_BOILER_SHARE = 0.5, 0.75
RELEASED_PA = 20_000.0
SIGNAL_IN_SIGHT_M = 200.0
STARTING_CUT_OFF = 0.7  # Of full gear.
Check = tuple[object, str]  # Whether it applies, and what to say.


def alarm(cab: Footplate) -> str:
    """The most pressing thing that the driver should know."""
    now = cab.now
    alarms = (
        (cab.snapshot.outlook.tripped, "A signal was passed at danger: the brakes stay on until the train stands"),
        (now.alerter.penalty, "Penalty brake: stop, and reset the alerter with {alerter_reset_hold}"),
        (now.overspeed.penalty, "Penalty brake, for going too fast"),
        (now.alerter.alarm, "Alerter: press {alerter_reset_hold}"),
        (now.overspeed.alarm or cab.speed_mps > now.limit_mps + TOO_FAST_BY_MPS, "Too fast"),
        (cab.is_slipping, "Wheel slip: ease the throttle, or sand with {sander_hold}"),
        (cab.train.state.bodies["skidding"].any(), "The wheels are skidding"),
    )
    return next((text for applies, text in alarms if applies), "")


def hindrance(cab: Footplate) -> str:
    """The first thing that holds a standing train. It is said on opening the throttle, and before the first move."""
    snapshot, is_trying = cab.snapshot, cab.controls.throttle > 0
    is_new = cab.now.distance_m < 1 and snapshot.leave_at_s is None
    if not cab.is_standing or cab.now.autopilot or snapshot.is_wrecked or not (is_trying or is_new):
        return ""
    checks = (*_power(cab), *_controls(cab), *_brakes(cab), *_effort(cab))
    return next((text for applies, text in checks if applies), "")


def _power(cab: Footplate) -> Iterator[Check]:
    engine, controls = cab.engine, cab.controls
    yield cab.kind == UNPOWERED, "The train has no engine"
    if cab.kind == STEAM:
        enough = LEAST_BOILER_SHARE if controls.throttle else READY_BOILER_SHARE
        is_low = engine.boiler_pa < enough * cab.engine_spec.boiler_pa
        yield is_low and engine.fuel <= 0, "There is no coal left"
        yield is_low, "The boiler pressure is too low: let the fire raise steam"
    elif cab.train.state.engines["powered"].any():
        return
    elif cab.kind == ELECTRIC:
        yield not cab.wire_volts, "This route is not electrified"
        yield (
            not (controls.pantograph or controls.pantograph_2),
            "The pantograph is down: raise it with {pantograph_toggle}",
        )
        yield max(engine.pantographs) < 1, "The pantograph is rising"
        yield not controls.breaker, "The circuit breaker is open: close it with {breaker_on}"
        yield True, "The power is coming on"
    elif cab.kind == DIESEL:
        yield engine.fuel <= 0, "There is no fuel left"
        yield engine.running == STOPPED, "The engine is stopped: start it with {engine_toggle}"
        yield engine.running == STARTING, "The engine is starting"


def _controls(cab: Footplate) -> Iterator[Check]:
    controls, spec, bodies = cab.controls, cab.engine_spec, cab.train.state.bodies
    yield controls.emergency, "The emergency button is in: release it with {emergency_toggle}"
    yield controls.doors_left, "The left doors are open: shut them with {doors_left_toggle}"
    yield controls.doors_right, "The right doors are open: shut them with {doors_right_toggle}"
    yield controls.reverser == 0, "The reverser is in neutral: move it with {reverser_up}"
    needs_gear = spec.gear_count and not spec.automatic_gears
    yield needs_gear and not controls.gear, "The gearbox is in neutral: change up with {gear_up}"
    yield controls.dynamic_brake > 0, "The dynamic brake is on: release it with {dynamic_brake_down}"
    yield bodies["cut_out"][cab.train.spec.engines["vehicle"]].all(), "The engines are cut out: see {operations}"


def _brakes(cab: Footplate) -> Iterator[Check]:
    bodies, controls = cab.train.state.bodies, cab.controls
    yield bodies["handbrake"].any(), "Handbrakes are on: release them with {handbrakes_off}"
    yield (
        bodies["front_hose_open"].any() or bodies["rear_hose_open"].any(),
        "A brake hose is open: join it with {hoses_on}",
    )
    if bodies["automatic_pa"].max() > RELEASED_PA:
        notch = notch_name(cab.levers["train_brake"].notch_at(controls.train_brake)[0])
        is_releasing = "release" in notch or notch == "overcharge" or controls.train_brake == 0
        yield not is_releasing, "The train brake is on: hold {train_brake_down} to release it"
        is_cut_off = any(bodies[name][:-1].any() for name in ("hose_apart", "rear_cock_shut"))
        yield is_cut_off, "The brake pipe does not reach the whole train: connect it with {hoses_on}"
    is_direct = cab.now.direct_pa > RELEASED_PA
    yield is_direct and controls.engine_brake > 0, "The engine brake is on: hold {engine_brake_down} to release it"
    yield bodies["cylinder_pa"].max() > RELEASED_PA and controls.throttle > 0, "The brakes are still releasing"


def _effort(cab: Footplate) -> Iterator[Check]:
    signal = cab.next_signal
    is_held = signal and is_at_danger(signal) and signal.at_m - cab.snapshot.front_m < SIGNAL_IN_SIGHT_M
    yield is_held and cab.controls.throttle == 0, "Wait for the signal, or ask to pass it with {pass_signal_ahead}"
    yield cab.controls.throttle == 0, "Ready to go: open the throttle with {throttle_up}"
    is_stuck = cab.speed_mps < 0.005
    if cab.kind == STEAM and abs(cab.controls.reverser) < STARTING_CUT_OFF * cab.levers["reverser"].maximum:
        key = "{reverser_up}" if cab.controls.reverser > 0 else "{reverser_down}"
        yield is_stuck, f"The cut-off is too short to start: hold {key}"
    yield is_stuck and cab.controls.throttle < 1, "The train needs more power: press {throttle_up}"
    yield is_stuck and cab.now.tractive_n != 0, "The train is too heavy to start here"
