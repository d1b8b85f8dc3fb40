"""A small line for timetables, and a run of one on it.

  A ===+======= B (loop) =======+=== C        It runs due north; "out" is from A to C.
Yard --'                        '-- Shed
"""

from datetime import date
from functools import cache
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from assets.railway.itineraries import Itinerary, Move, write_itinerary
from assets.railway.network import Network
from assets.railway.route_files import write_route_files
from assets.railway.timetables import write_tables, write_timetable
from assets.railway.world_objects import WorldObjects
from assets.trains.fleet import consist_of
from runactivity.content.day_plan import timetable_scenario, with_tables
from runactivity.formats.activity import ActivityHeader
from runactivity.formats.consist import write_consist
from runactivity.formats.problems import Problems
from runactivity.reports.run_report import train_entries
from runactivity.settings.model import Settings
from runactivity.simulator.physics.records import TICKS_PER_S
from runactivity.simulator.simulator import Simulator
from tests.support.layouts import single_line

MONDAY = date(2027, 1, 4)
RAILCAR_M = 23.0
_NO_CHANCE = " ".join(f"${name} /fix=0 /var=0" for name in ("new", "path", "station", "follow", "attach", "detach"))
_CONSISTS = {"engine": ["diesel"], "coaches": ["coach"] * 3, "vans": ["van"] * 2}
_numbers = count()


def write_line(install, railway, paths):
    network = Network(railway, WorldObjects(railway.origin))
    folder = write_route_files(install, network)
    for name, moves in paths.items():
        write_itinerary(folder, network, Itinerary(name, moves))
    for name, vehicles in _CONSISTS.items():
        write_consist(install / f"TRAINS/CONSISTS/{name}.con", consist_of(name, 100, vehicles))
    return folder


@cache
def _shared_line():
    railway = single_line((1500,), 4000).railway
    main, loop = railway.tracks
    yard = railway.track(main.line, 300, 800, 5.0, joins=main)
    shed = railway.track(main.line, 3000, 3500, -5.0, leaves=main)
    for track, start_m, station in ((main, 20, "A"), (main, 1700, "B"), (loop, 1700, "B"), (main, 3790, "C")):
        railway.platform(track, start_m, start_m + 200, station)
    railway.siding(yard, 310, 700, "Yard")
    railway.siding(shed, 3100, 3490, "Shed")
    railway.signal(main, 260)
    railway.signal(main, 2900)
    railway.signal(main, 3750, direction=-1)
    by_loop = [main, loop, main]
    paths = {
        "AC": [Move([main], 100, 3995)],
        "AC loop": [Move(by_loop, 100, 3995)],
        "CA": [Move([main], 3990, 25, -1)],
        "CA loop": [Move(by_loop, 3990, 25, -1)],
        "AB": [Move([main], 100, 1890)],
        "AB loop": [Move([main, loop], 100, 1890)],
        "BA": [Move([main], 1890, 25, -1)],
        "BC": [Move([main], 1750, 3995)],
        "CB": [Move([main], 3990, 1710, -1)],
        "loop to shed": [Move([*by_loop, shed], 100, 3400)],
        "loop only": [Move([loop, main, shed], 1776, 3400)],
        "yard to C loop": [Move([yard, *by_loop], 400, 3995)],
        "yard to C": [Move([yard, main], 400, 3995)],
        "there and back": [Move([main], 100, 2190), Move([main], 2190, 25, -1)],
        "round B": [Move([main], 1750, 2300), Move(by_loop, 2300, 1300, -1), Move([main], 1300, 1890)],
        "B to shed": [Move([main, shed], 1750, 3400)],
        "shed to B": [Move([shed, main], 3450, 1710, -1)],
        "shed": [Move([shed], 3490, 3150, -1)],
        "yard": [Move([yard], 310, 700)],
        "yard to line": [Move([yard, main], 600, 1000)],
        "line to C": [Move([main], 950, 3995)],
        "C to line": [Move([main], 3990, 900, -1)],
    }
    scratch = TemporaryDirectory()
    return scratch, write_line(Path(scratch.name), railway, paths)


def train(path, start, consist="Railcar", **rows):
    """Keywords are stations, or rows such as dispose."""
    cells = {name if name[0].isupper() else f"#{name}": cell for name, cell in rows.items()}
    return {"#path": path, "#consist": consist, "#start": start, "#restartdelay": _NO_CHANCE} | cells


def written(trains, tables=None, files=None, route=None):
    """The timetable's file, in a folder of its own. `files` are put beside it."""
    own = (route or _shared_line()[1]) / f"day {next(_numbers)}"
    file = write_timetable(own, "Test", trains)
    write_tables(file, tables or {})
    for name, text in (files or {}).items():
        (file.parent / name).write_text(text)
    return file


class DayRun:
    """Watched from midnight, unless a `player` is named. Times are in minutes after midnight."""

    def __init__(self, trains, player=None, day=MONDAY, settings=None, seed=0, **more):
        self.problems, self.file = Problems(), written(trains, **more)
        scenario = timetable_scenario(self.file, player, day, ActivityHeader(), [], self.problems, seed)
        scenario = with_tables(scenario, self.file.with_suffix(".tables"), day, self.problems, seed)
        self.simulator = Simulator(scenario, Settings(**(settings or {})), self.problems)
        self.simulator.start()
        self._south_m = self.simulator.railway.graph.sections["start"][0]

    @property
    def minutes(self):
        return self.simulator.state.recording.clock_s / 60

    def to(self, minutes):
        self.simulator.advance(round((minutes - self.minutes) * 60) * TICKS_PER_S)
        state = self.simulator.state
        assert (state.recording.collisions, state.traffic.deadlocks) == (0, 0)
        return self

    def until(self, condition, most_minutes=30):
        """Returns the time at which it came true."""
        for _ in range(60 * most_minutes):
            if condition():
                return self.minutes
            self.simulator.advance(TICKS_PER_S)
        raise AssertionError(f"it never happened: {self.simulator.state.day.jobs} {self.messages}")

    def __getitem__(self, name):
        return next((each for each in self.simulator.state.traffic.trains.values() if each.name == name), None)

    def entry(self, name):
        (found,) = (entry for entry in train_entries(self.simulator) if entry["name"] == name)
        return found

    def times(self, name, station):
        """Of its arrival and its departure."""
        stop = next(stop for stop in self.entry(name)["stops"] if stop["station"] == station)
        return tuple(stop[key] and stop[key] / 60 for key in ("arrival_s", "departure_s"))

    def points(self, name):
        """The (offset, chainage) of the end with its first vehicle, and of the other."""
        found = self[name]
        return (found.way.points_at(np.array([found.high_m, found.low_m]))[0] - self._south_m)[:, ::2]

    def extent(self, name):
        return tuple(sorted(self.points(name)[:, 1].tolist()))

    def stock(self, name):
        """From south to north."""
        stems = [vehicle.type.path.stem for vehicle in self[name].spec.vehicles]
        return stems if self.points(name)[0, 1] < self.points(name)[1, 1] else stems[::-1]

    @property
    def messages(self):
        return [problem.message for problem in self.problems]
