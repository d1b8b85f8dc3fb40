"""The chart of speed against distance, with limits, stations and the lie of the land."""

from xml.etree.ElementTree import Element

import numpy as np

from runactivity.reports.charts import Axis, Plot, chart
from runactivity.reports.debrief import Debrief
from runactivity.reports.units import Units

WIDTH = 1000


def speed_chart(debrief: Debrief, units: Units) -> Element:
    (speed_unit, speed_symbol), (journey_unit, journey_symbol) = units.of_speed, units.of_journeys
    along, speeds = debrief.distance_m / journey_unit, debrief.speed_mps / speed_unit
    limits = np.minimum(debrief.limit_mps / speed_unit, 2 * speeds.max() + 100)
    stations = [(stop.at_m / journey_unit, stop.station) for stop in debrief.stops if stop.at_m is not None]
    top = 110 if stations else 10
    x = Axis(0, along[-1], 50, WIDTH - 80)
    speed = Plot(x, Axis(0, 1.12 * max(limits.max(), speeds.max()), top + 260, top))
    percent = 100 * debrief.gradient
    steepest = max(1.0, 1.3 * np.abs(percent).max())
    slope = Plot(x, Axis(-steepest, steepest, top + 370, top + 280))
    return chart(
        WIDTH,
        top + 395,
        "Speed and gradient against distance",
        *speed.rows((mark, f"{mark:g}") for mark in speed.y.marks(30)),
        *speed.flags(stations),
        speed.area(along, speeds, "speed-fill"),
        speed.line(np.repeat(along, 2)[1:], np.repeat(limits, 2)[:-1], "limit", "Limit"),
        speed.line(along, speeds, "speed", "Speed"),
        speed.caption(f"Speed and limit, {speed_symbol}"),
        *slope.rows((mark, f"{mark:g}") for mark in slope.y.marks(18)),
        *slope.columns(x.marks(70), lambda mark: f"{mark:g} {journey_symbol}"),
        slope.line(np.r_[0, along, along[-1]], np.r_[0, percent, 0], "gradient", "Gradient"),
        slope.caption("Gradient, per cent; uphill is above the line"),
    )
