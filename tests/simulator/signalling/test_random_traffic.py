import math
from itertools import combinations

import pytest

from runactivity.simulator.physics.records import TICKS_PER_S
from runactivity.simulator.traffic.contacts import overlaps
from tests.support.random_railways import random_railway


def switches_under(train):
    under = train.way.indices_between(train.low_m, train.high_m)
    return train.way.graph.switch_settings(train.way.steps[under.start : under.stop])


def run_safely(simulator):
    traffic, signalling = simulator.state.traffic, simulator.state.signalling
    while traffic.queue or traffic.trains:
        assert simulator.state.recording.tick < 2 * 3600 * TICKS_PER_S, "some train never arrived"
        simulator.advance(2 * TICKS_PER_S)
        for train in traffic.trains.values():
            assert all(signalling.switches[junction] == leg for junction, leg in switches_under(train).items())
        for one, other in combinations(traffic.trains.values(), 2):
            assert not {*one.authority.held, *one.authority.occupied} & {
                *other.authority.held,
                *other.authority.occupied,
            }
            assert not overlaps(one.way, one.low_m, one.high_m, [other])


@pytest.mark.parametrize("seed", range(10))
def test_trains_never_share_a_section_no_switch_moves_under_one_and_all_arrive(tmp_path, monkeypatch, seed):
    monkeypatch.setattr("runactivity.simulator.traffic.arrivals.CANCELLED_AFTER_S", math.inf)
    simulator = random_railway(tmp_path, seed)
    run_safely(simulator)
    state = simulator.state
    assert (state.recording.collisions, state.traffic.deadlocks) == (0, 0)
    assert [(train.reason, train.signals_passed_at_danger, train.overspeed_s) for train in state.traffic.gone] == [
        (None, 0, 0)
    ] * 7
    assert all(train.distance_m > 1500 for train in state.traffic.gone)
