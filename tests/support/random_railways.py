"""Single lines with loops and branches, and random traffic in both directions."""

import random
from dataclasses import replace

from assets.railway.alignment import Line, left, right, straight
from assets.railway.operations import Move
from runactivity.content.scenario import activity_scenario
from runactivity.formats.problems import Problems
from runactivity.settings.model import Settings
from runactivity.simulator.simulator import Simulator
from tests.support.layouts import Other, single_line, write_activity

APART_M = 1800
CONSISTS = [("railcar",), ("dmu_cab", "dmu_middle", "dmu_cab"), ("diesel", *["coach"] * 5), ("diesel", *["coach"] * 11)]


def random_railway(install, seed, trains=7):
    """A started simulator with no player. The longest trains do not fit the shortest loops."""
    chance = random.Random(seed)
    stations, signalled = chance.randint(1, 4), chance.random() < 0.6
    length_m = APART_M * (stations + 1)
    layout = single_line(
        [APART_M * (at + 1) - 300 for at in range(stations)], length_m, chance.choice([420, 600]), signalled
    )
    main, loops = layout.main, layout.railway.tracks[1:]
    ends = [(main, length_m)]
    for at_m in chance.sample(range(APART_M + 800, length_m, APART_M), chance.randint(0, min(stations, 2))):
        line = Line([chance.choice([left, right])(300, 400), straight(900)], start=main.pose(at_m))
        ends.append((layout.railway.branch(main, at_m, line), at_m))
        if signalled:
            layout.railway.signal(main, at_m - 60)
            layout.railway.signal(main, at_m + 100, direction=-1)
            layout.railway.signal(ends[-1][0], 100, direction=-1)
    traffic = [
        Other(
            f"t{number}", _moves(chance, main, loops, ends), chance.uniform(0, 12), chance.choice(CONSISTS), top_kph=90
        )
        for number in range(trains)
    ]
    problems = Problems()
    scenario = activity_scenario(write_activity(install, layout, traffic=traffic), [], problems)
    simulator = Simulator(replace(scenario, player=None), Settings(), problems)
    simulator.start()
    return simulator


def _moves(chance, main, loops, ends):
    """Out, in, or there and back. At each loop it keeps to the main line, to the loop, or may use either."""
    last, leaves_m = chance.choice(ends)

    def move(direction):
        tracks, passing = [main], []
        for loop in (loop for loop in loops if loop.end_m < leaves_m):
            use = chance.choice(["main", "loop", "either", "either"])
            tracks += [loop, main] * (use == "loop")
            passing += [loop] * (use == "either")
        tracks += [last] * (last is not main)
        return Move(tracks[::direction], *(20, last.end_m - 20)[::direction], direction, passing=passing)

    direction = chance.choice([1, -1])
    return [move(direction), move(-direction)][: chance.choice([1, 1, 1, 2])]
