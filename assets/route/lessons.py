"""Driving lessons. The game shows the player's own key in place of each {action}."""

from collections.abc import Sequence
from functools import partial

from assets.railway.events import action, after, at, lever, numbered
from assets.railway.operations import Duty, Itinerary, Move
from assets.route.lines import AldValley
from runactivity.formats.activity import ActivityHeader
from runactivity.formats.events import Event, WeatherChange
from runactivity.formats.units import KPH

_RELEASE = "Hold {train_brake_down} until the train brake shows Release, and watch the cylinder pressure fall to 0."
_AT_THE_PLATFORM = (
    "You are in the platform. Ease the brake as the train slows, and stop where the distance to the stop reaches 0. "
    "If it goes wrong, {rewind} takes you back 30 seconds."
)


def lessons(valley: AldValley) -> dict[str, Duty]:
    return {
        "Lesson 1 Electric": _electric(valley),
        "Lesson 2 Diesel": _diesel(valley),
        "Lesson 3 Steam": _steam(valley),
    }


def _lesson(name: str, briefing: str, way: Itinerary, consist: str, stop: tuple, events: Sequence[Event]) -> Duty:
    header = ActivityHeader(
        name=name, description=briefing, briefing=briefing, start_time=(10, 0, 0), duration=(0, round(stop[1]))
    )
    return Duty(header, way, consist, [stop], events=events)


def _passed(words: str) -> list[Event]:
    return [action("AllStops", name="Lesson passed", message=words, succeeds=True)]


def _electric(valley: AldValley) -> Duty:
    beside = partial(at, valley.origin, valley.down)
    starting = [
        after(
            1,
            name="The reverser",
            message="This is an electric unit, the easiest train to drive. Each message waits until you have done "
            "what the last one asked.\nFirst choose a direction: press {reverser_up} to put the reverser in Forward.",
        ),
        lever("reverser", 1, name="The brake", message=f"The brake is holding the train. {_RELEASE}"),
        lever("train_brake", 0, 0.01, name="The horn", message="Warn the platform: sound the horn with {horn_hold}."),
        lever(
            "horn",
            1,
            name="Power",
            message="The signal ahead is clear. Hold {throttle_up} until the throttle is about half open.",
        ),
    ]
    limit = action(
        "ReachSpeed",
        speed_mps=32 * KPH,
        name="The limit",
        message="The limit in the station is 40 km/h. Shut off with {throttle_down}: a train rolls a long way. "
        "The track monitor ({track_monitor}) shows the limits and signals ahead.",
    )
    on_the_way = [
        beside(800, name="Full power", message="The whole train is past the 100 board. Open the throttle fully."),
        beside(2350, name="Coasting", message="Tanners Green is 1 km away. Shut the throttle with {throttle_off}."),
        beside(
            2650,
            name="Braking",
            message="Tap {train_brake_up} to about half. The brake takes a second or two to bite. Aim to enter the "
            "platform at 40 km/h; {train_brake_down} eases it.",
        ),
        beside(3205, name="Stopping", message=_AT_THE_PLATFORM, continue_s=8),
    ]
    doors = beside(
        3320,
        90,
        on_stop=True,
        name="The doors",
        message="Open the doors on the left with {doors_left_toggle}. Shut them when everyone is aboard: "
        "there is no power while they are open.",
    )
    return _lesson(
        "Lesson 1: an electric unit",
        "Start, keep to the limits and stop at a platform, one step at a time.",
        Itinerary("Saltmouth to Tanners Green", [Move([valley.down], 140, 3380)], "Saltmouth", "Tanners Green"),
        "Electric unit",
        (valley.berth("Tanners Green 1"), 6.0),
        numbered(starting, [limit], on_the_way, [doors], _passed("That is all. Now try the stopping train.")),
    )


def _diesel(valley: AldValley) -> Duty:
    beside = partial(at, valley.origin, valley.down)
    starting = [
        after(
            1,
            name="Two brakes",
            message="A locomotive has two brakes. The train brake works on every coach, by an air pipe. The engine "
            "brake works on the locomotive alone.\nHold the train with the engine brake: apply it with "
            "{engine_brake_up}.",
        ),
        lever(
            "engine_brake",
            0.5,
            name="Charging the pipe",
            message=f"{_RELEASE} The last coach lets go some seconds after the first.",
        ),
        lever(
            "train_brake",
            0,
            0.01,
            name="The first notch",
            message="Select Forward with {reverser_up}, and take two notches of power with {throttle_up}.",
        ),
        lever(
            "throttle",
            0.2,
            name="Moving off",
            message="Listen to the engine speed up, then release the engine brake with {engine_brake_down}.",
        ),
    ]
    notching = action(
        "ReachSpeed",
        speed_mps=10 * KPH,
        name="Notching up",
        message="Add a notch every few seconds, up to full power. If the wheels slip, drop a notch and hold "
        "{sander_hold} for sand.",
    )
    rain = WeatherChange(overcast=(0.85, 60.0), fog_m=(4000.0, 90.0), intensity=(0.006, 90.0), liquidity=(1.0, 0.0))
    on_the_way = [
        beside(
            4300,
            name="Signals",
            message="Green means that the line is clear. Yellow means that the next signal is red: start braking at "
            "once. Rain is on its way, and the wipers are on {wipers_toggle}.",
            weather=rain,
        ),
        beside(
            6500,
            name="The dynamic brake",
            message="Withy Mead is 1.7 km away. Shut the throttle ({throttle_off}) and try the dynamic brake "
            "({dynamic_brake_up}). It slows the train with the motors, but fades at low speed.",
        ),
        beside(
            7300,
            name="The train brake",
            message="Now apply the train brake ({train_brake_up}) by a third. Coaches brake and release more slowly "
            "than a unit, so act early and wait for each change to take effect.",
        ),
        beside(8105, name="Stopping", message=_AT_THE_PLATFORM, continue_s=8),
    ]
    return _lesson(
        "Lesson 2: a diesel locomotive",
        "Notches, sand, and the three brakes of a locomotive with a train behind it.",
        Itinerary("Tanners Green to Withy Mead", [Move([valley.down], 3220, 8290)], "Tanners Green", "Withy Mead"),
        "Semi-fast",
        (valley.berth("Withy Mead 1"), 7.0),
        numbered(starting, [notching], on_the_way, _passed("Well done. The stone train needs all of this, and more.")),
    )


def _steam(valley: AldValley) -> Duty:
    beside = partial(at, valley.origin, valley.single)
    starting = [
        after(
            1,
            name="The cylinder cocks",
            message="The fireman looks after the fire and the water, so you need only drive.\nSteam condenses in cold "
            "cylinders. Open their drain cocks with {cylinder_cocks_toggle}.",
        ),
        lever(
            "cylinder_cocks",
            1,
            name="Full gear",
            message="The reverser also sets the cut-off: for how much of each stroke steam is let in. Hold "
            "{reverser_up} until it is at 75 %, for the greatest pull.",
        ),
        lever("reverser", 0.7, name="The vacuum brake", message=f"This brake is held off by a vacuum. {_RELEASE}"),
        lever(
            "train_brake",
            0,
            0.01,
            name="The regulator",
            message="Whistle ({horn_hold}), then open the regulator half way with {throttle_up}. If the wheels spin, "
            "close it a little.",
        ),
    ]
    speeding = [
        action(
            "ReachSpeed",
            speed_mps=12 * KPH,
            name="Warm cylinders",
            message="Shut the cocks ({cylinder_cocks_toggle}), which now waste steam, and open the regulator wide.",
        ),
        action(
            "ReachSpeed",
            speed_mps=30 * KPH,
            name="Notching up",
            message="In full gear the engine now uses steam faster than the boiler makes it. Wind the cut-off back to "
            "35 % with {reverser_down}. The limit is 50 km/h at the junction, then 70.",
        ),
    ]
    on_the_way = [
        beside(
            900,
            name="The bank",
            message="Here the climb at 1 in 50 begins. If speed falls, lengthen the cut-off. If the boiler pressure "
            "falls, shorten it. The art is to keep both steady.",
        ),
        beside(
            3850,
            name="The summit",
            message="Scar Foot is near. Shut the regulator ({throttle_off}), and brake gently ({train_brake_up}).",
        ),
        beside(4085, name="Stopping", message=_AT_THE_PLATFORM, continue_s=8),
    ]
    moves = [Move([valley.down, valley.single], 16_950, 4220)]
    return _lesson(
        "Lesson 3: a steam engine",
        "Regulator, cut-off and vacuum brake, on the climb to Scar Foot.",
        Itinerary("Aldmoor to Scar Foot", moves, "Aldmoor Junction", "Scar Foot"),
        "Steam special",
        (valley.berth("Scar Foot 1"), 10.0),
        numbered(starting, speeding, on_the_way, _passed("You are ready for the steam special.")),
    )
