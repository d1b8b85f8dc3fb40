"""Runs a session to its end as fast as it goes."""

import sys
from collections.abc import Callable

from runactivity.reports.summary import printable
from runactivity.reports.units import clock
from runactivity.session import Session
from runactivity.simulator.physics.records import TICKS_PER_S

STRIDE_TICKS = 20 * TICKS_PER_S


def run_to_end(session: Session, show: Callable[[str, float], None]) -> None:
    """`show` is told the time, and the share of the run that is thought to be done."""
    hours, minutes = session.simulator.scenario.header.duration
    expected = (session.end_tick or (3600 * hours + 60 * minutes) * TICKS_PER_S) - session.first_tick
    while not session.is_over:
        session.advance(STRIDE_TICKS)
        while session.news:
            print(printable(session.news.popleft()), file=sys.stderr)
        share = (session.tick - session.first_tick) / max(expected, 1)
        show(f"Running: {clock(session.simulator.state.recording.clock_s)}", min(share, 0.99))
