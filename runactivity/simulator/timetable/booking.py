"""Turns a service into a journey: its path, its calls and how it is to be driven."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from runactivity.formats.problems import Problems
from runactivity.formats.spreadsheet import nearest_names
from runactivity.formats.timetable import TimetableCall
from runactivity.formats.timetable_commands import NO_COMMANDS, Commands
from runactivity.simulator.timetable import legs
from runactivity.simulator.timetable.places import Stretch
from runactivity.simulator.timetable.services import Service, Services
from runactivity.simulator.track.lineside import Platform
from runactivity.simulator.traffic.calls import Call, located
from runactivity.simulator.traffic.course import CLOSEST_GAP_M, Course, plan_course
from runactivity.simulator.traffic.stopping import StopRule

ENDS_IN_PLATFORM_M = 50.0  # A path that goes no further than this beyond its last platform ends at the stop.


class PlatformPassed(NamedTuple):
    stage: int
    at_m: float
    platform: Platform


class Booking(NamedTuple):
    course: Course
    calls: list[Call]
    ends_at_last_call: bool


def book(services: Services, service: Service, length_m: float, ends_at: list[Stretch] | None = None) -> Booking:
    railway, dispose, path = services.railway, service.entry.dispose, services.own_path(service)
    if not service.entry.note.last("forcereversal") and not service.working:
        path = legs.clear_of_return_signals(railway, path, length_m)
    if any("closeup" in command for command in dispose):
        path = legs.to_the_buffers(railway.graph, path)
    course = plan_course(railway, path, length_m)
    stops = sorted(_stops(services, service, course), key=lambda stop: stop[0][:2])
    _warn_of_backward_times(service.name, [stop for _, stop in stops], railway.problems)
    if end := _early_end(services, service, course, stops, ends_at or []):
        stage, at_m = end
        course = plan_course(
            railway, legs.cut_short(railway.graph, path, stage, at_m - course.stages[stage].start_m), length_m
        )
    calls: list[Call] = []
    for passing, stop in stops:
        if call := located(railway, _call(service, stop, passing.platform), course, calls, any_platform=False):
            calls.append(call)
    last = calls[-1] if calls and calls[-1].stage + 1 == len(course.stages) else None
    return Booking(course, calls, bool(last and course.stages[-1].end_m < last.platform_to_m + ENDS_IN_PLATFORM_M))


def passing_of(services: Services, course: Course, station: str) -> PlatformPassed | None:
    """The first of the station's platforms that the course runs along."""
    names = services.places.station_named(station)
    for number, stage in enumerate(course.stages):
        for at_m, platform in services.railway.line(stage.way, stage.direction).platforms:
            if platform.station in names and stage.start_m < at_m + platform.length_m and at_m < stage.end_m:
                return PlatformPassed(number, at_m, platform)
    return None


def _warn_of_backward_times(train: str, stops: list[TimetableCall], problems: Problems) -> None:
    for stop in stops:
        if (stop.departure_s or 0) < (stop.arrival_s or 0):
            problems.warn(stop.where, f"{train} is due out of {stop.station} before it arrives; it will be late")
    for before, stop in pairwise(stops):
        if (stop.arrival_s or 0) < (before.departure_s or 0):
            message = f"{train} is due at {stop.station} before it leaves {before.station}, which comes first"
            problems.warn(stop.where, f"{message} on its path; it will be late")


def _stops(services: Services, service: Service, course: Course) -> Iterator[tuple[PlatformPassed, TimetableCall]]:
    calls = list(service.entry.calls)
    if not any(call.arrival_s is not None for call in calls) and (
        borrowed := _onward_stop(services, service, "setstop")
    ):
        calls.append(replace(borrowed, departure_s=borrowed.arrival_s, commands=NO_COMMANDS))
    for call in calls:
        if (passing := passing_of(services, course, call.station)) is None:
            cause = f"its path passes no platform at {call.station}"
            if not services.places.station_named(call.station):
                cause = (
                    f"the route has no station '{call.station}'{nearest_names(call.station, services.places.stations)}"
                )
            services.railway.problems.warn(call.where, f"{service.name} does not call here: {cause}")
        elif call.arrival_s is not None:
            yield passing, call


def _onward_stop(services: Services, service: Service, qualifier: str) -> TimetableCall | None:
    """The first stop of the train that this one forms, if a command with that qualifier asks for it."""
    if service.forms is None or not any(qualifier in each for each in service.entry.dispose.named("forms", "triggers")):
        return None
    stops = (call for call in services[service.forms].entry.calls if call.arrival_s is not None)
    return min(stops, key=lambda call: call.arrival_s or 0, default=None)


def _early_end(
    services: Services,
    service: Service,
    course: Course,
    stops: list[tuple[PlatformPassed, TimetableCall]],
    ends_at: list[Stretch],
) -> tuple[int, float] | None:
    ends = [(at.stage, at.at_m + at.platform.length_m) for at, stop in stops if stop.commands.last("endstop")]
    if (onward := _onward_stop(services, service, "atstation")) and (
        at := passing_of(services, course, onward.station)
    ):
        ends.append((at.stage, at.at_m + (at.platform.length_m + course.length_m) / 2))
    ends += [(stage, at_m - CLOSEST_GAP_M) for stretch in ends_at for stage, at_m in _far_ends(course, stretch)]
    return min(ends, default=None)


def _far_ends(course: Course, stretch: Stretch) -> Iterator[tuple[int, float]]:
    for number, stage in enumerate(course.stages):
        way = stage.way
        for index, step in enumerate(way.steps):
            met = step if stage.direction > 0 else step.reversed()
            if within := stretch.within(met, way.graph.length_m[step.node]):
                at_m = min(bound_m * stage.direction for bound_m in way.bounds_m[index : index + 2]) + within[1]
                if stage.start_m < at_m < stage.end_m:
                    yield number, at_m


def _call(service: Service, stop: TimetableCall, platform: Platform) -> Call:
    commands, arrival_s, departure_s = stop.commands, stop.arrival_s or 0, stop.departure_s or 0
    holding, waiting = (
        commands.last("hold", "nohold", "forcehold"),
        commands.last("waitsignal", "nowaitsignal", "forcewait"),
    )
    return Call(
        platform.station,
        0,
        0.0,
        0.0,
        0.0,
        arrival_s,
        departure_s,
        commands.value("stoptime", platform.least_wait_s),
        platform.items[0],
        holds_signal=holding.name != "nohold" if holding else service.working is not None,
        waits_for_signal=not waiting or waiting.name != "nowaitsignal",
        rule=_rule(commands, holds_any_signal=bool(holding and holding.name == "forcehold")),
        has_guard=not service.entry.note.last("doo"),
    )


def _rule(commands: Commands, holds_any_signal: bool) -> StopRule:
    clear = commands.last("keepclear")
    return StopRule(
        terminal=bool(commands.last("terminal")),
        closes_up_to_signal=bool(commands.last("closeupsignal")),
        extends_to_signal=bool(commands.last("extendplatformtosignal")),
        restricts_to_signal=bool(commands.last("restrictplatformtosignal")),
        clear_ahead_m=clear["front"] if clear else None,
        clear_behind_m=clear["rear"] if clear else None,
        forces_clearance=bool(clear and "force" in clear),
        holds_any_signal=holds_any_signal,
    )
