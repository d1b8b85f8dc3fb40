"""Small railways, written as real files and loaded through the ordinary readers."""

import math
from dataclasses import dataclass
from pathlib import Path

from assets.railway.alignment import Line, Pose, left, straight
from assets.railway.layout import Head, Railway
from assets.railway.network import Network
from assets.railway.operations import Duty, Itinerary, Move, Run, write_duty
from assets.railway.route_files import write_route_files
from assets.railway.world_objects import WorldObjects
from assets.trains.fleet import consist_of
from runactivity.content.scenario import activity_scenario
from runactivity.formats.activity import ActivityHeader
from runactivity.formats.consist import Consist, ConsistEntry, write_consist
from runactivity.formats.problems import Problems
from runactivity.settings.model import Settings
from runactivity.simulator.commands import SetAutopilot, SetControl
from runactivity.simulator.physics.records import TICKS_PER_S
from runactivity.simulator.simulator import Simulator


@dataclass
class Layout:
    railway: Railway
    moves: list

    @property
    def main(self):
        return self.railway.tracks[0]


def plain_line(length_m=20_000, gradient=0.0, start_m=2000, plan=None):
    railway, line = Railway("Test"), Line(plan or [straight(length_m)], ((0, 0), (length_m, length_m * gradient)))
    railway.top_kph = 400
    return Layout(railway, [Move([railway.track(line, 0, line.length_m)], start_m, line.length_m - 10)])


def passing_loop():
    layout = plain_line(3000, start_m=100)
    layout.railway.track(layout.main.line, 1000, 1600, 4.5, leaves=layout.main, joins=layout.main)
    return layout


def junction():
    layout = plain_line(3000, start_m=100)
    layout.railway.branch(layout.main, 1000, Line([left(300, 400), straight(900)], start=layout.main.pose(1000)))
    return layout


def signalled_line(signals_at_m=(1000, 2000, 3000), length_m=5000, head="Automatic", types=None, scripts=None):
    """`types` is sigcfg.dat text and `scripts` script text, to use instead of the built-in ones."""
    layout = plain_line(length_m, start_m=100)
    layout.railway.signal_types, layout.railway.signal_scripts = types, scripts
    for at_m in signals_at_m:
        layout.railway.signal(layout.main, at_m, head)
    return layout


def single_line(loops_at_m=(2000,), length_m=5000, loop_m=600, signalled=True):
    """The loops are the tracks after the first. Each has a home signal and two starters each way."""
    layout = plain_line(length_m, start_m=100)
    railway, main = layout.railway, layout.main
    for start_m in loops_at_m:
        loop = railway.track(main.line, start_m, start_m + loop_m, 4.5, leaves=main, joins=main)
        for direction, arm in ((1, "RightArm"), (-1, "LeftArm")) if signalled else ():
            entry_m, exit_m = (loop.start_m, loop.end_m)[::direction]
            heads = Head("Home", loop), Head(arm, loop, diverging=True)
            railway.signal(main, entry_m - 80 * direction, *heads, direction=direction)
            for track in (main, loop):
                railway.signal(track, exit_m - 90 * direction, "Home", direction=direction)
    return layout


def diamond_crossing(signalled=True):
    """Two lines of 3 km that cross in their middles."""
    layout, bearing = plain_line(3000, start_m=100), math.radians(30)
    start = Pose(-1500 * math.sin(bearing), 1500 - 1500 * math.cos(bearing), bearing)
    other = layout.railway.track(Line([straight(3000)], start=start), 0, 3000)
    layout.railway.diamond(layout.main, 1500, other, 1500)
    for track in (layout.main, other) if signalled else ():
        layout.railway.signal(track, 1300)
    return layout


@dataclass
class Other:
    """An AI train. Its stops are (platform, minutes from the activity's start)."""

    name: str
    moves: list
    start_minutes: float = 0.0
    vehicles: tuple = ("railcar",)
    stops: tuple = ()
    top_kph: float = 0


def write_activity(
    install, layout, vehicles=("railcar",), stops=(), parked=(), top_kph=0, traffic=(), events=(), more=None, **header
):
    """A vehicle is a built-in one's name, or the text of a .wag or .eng file. `traffic` is a list of Other."""
    network = Network(layout.railway, WorldObjects(layout.railway.origin))
    folder = write_route_files(install, network)
    write_consist(install / "TRAINS/CONSISTS/test.con", consist(install, vehicles, top_kph))
    standing = [(consist(install, names), track, at_m) for names, track, at_m in parked]
    runs = []
    for other in traffic:
        write_consist(install / f"TRAINS/CONSISTS/{other.name}.con", consist(install, other.vehicles, other.top_kph))
        runs.append(Run(other.name, Itinerary(other.name, other.moves), other.name, other.start_minutes, other.stops))
    duty = Duty(
        ActivityHeader(name="Test", start_time=(10, 0, 0), **header),
        Itinerary("test", layout.moves),
        "test",
        stops,
        standing,
        runs,
        events,
        more or {},
    )
    write_duty(folder, network, "test", duty)
    return folder / "ACTIVITIES/test.act"


def consist(install: Path, vehicles, top_kph=0):
    entries, folder = {}, install / "TRAINS/TRAINSET/own"
    for vehicle in dict.fromkeys(vehicles):
        if "(" not in vehicle:
            entries[vehicle] = consist_of("", 0, [vehicle]).vehicles[0]
            continue
        folder.mkdir(parents=True, exist_ok=True)
        stem, kind = f"v{len(list(folder.iterdir()))}", "engine" if "\nEngine" in vehicle else "wagon"
        (folder / f"{stem}.{kind[:3]}").write_text(vehicle)
        entries[vehicle] = ConsistEntry(keyword=kind, **{f"{kind}_stem": stem, f"{kind}_folder": "own"})
    return Consist(
        identifier="test",
        max_velocity=(top_kph / 3.6, 1.0),
        vehicles=[entries[vehicle].replace(uid=uid) for uid, vehicle in enumerate(vehicles)],
    )


class Drive:
    """A started simulator, with the levers and gauges to hand."""

    def __init__(self, install, vehicles=("railcar",), layout=None, settings=None, braked=False, **activity):
        self.layout, self._settings, self._braked = layout or plain_line(), Settings(**(settings or {})), braked
        self.activity = write_activity(install, self.layout, vehicles, **activity)
        self.reload()

    def reload(self):
        """Starts again from the files as they are now."""
        self.problems = Problems()
        self.simulator = Simulator(activity_scenario(self.activity, [], self.problems), self._settings, self.problems)
        self.simulator.start(brakes_released=not self._braked)
        self.train, self.recording = self.simulator.player, self.simulator.state.recording
        return self

    def set(self, **levers):
        self.simulator.advance(0, [SetControl(name, value) for name, value in levers.items()])
        return self

    def run(self, seconds):
        self.simulator.advance(round(seconds * TICKS_PER_S))
        return self

    def until(self, condition, most_s=3000, step_s=0.1):
        """Returns the seconds that it took."""
        start = self.recording.tick
        while not condition():
            assert self.recording.tick - start < most_s * TICKS_PER_S, "it never happened"
            self.run(step_s)
        return (self.recording.tick - start) / TICKS_PER_S

    def rolling_at(self, speed_mps):
        self.bodies["speed_mps"] = self.now.speed_mps = speed_mps
        return self

    def autopilot(self):
        self.simulator.advance(0, [SetAutopilot(True)])
        self.until(lambda: self.recording.outcome, most_s=6000, step_s=1)
        return self

    def stopping_distance(self, **levers):
        before_m = self.now.distance_m
        self.set(**levers).until(lambda: not self.bodies["speed_mps"].any())
        return self.now.distance_m - before_m

    @property
    def now(self):
        return self.train.now

    @property
    def bodies(self):
        return self.train.state.bodies

    @property
    def engine(self):
        return self.train.state.engines[0]
