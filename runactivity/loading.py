"""From a request to a started simulator."""

from collections.abc import Callable
from pathlib import Path

from runactivity.content.built_in import first_activity
from runactivity.content.scenario import Scenario, activity_scenario, explore_scenario
from runactivity.formats.activity import ActivityHeader
from runactivity.formats.problems import Problems
from runactivity.formats.script import read_script
from runactivity.reports.log import RunLog
from runactivity.request import RunRequest
from runactivity.session import Session
from runactivity.settings.model import Settings
from runactivity.simulator.commands import SetAutopilot
from runactivity.simulator.physics.records import CONTROL_NAMES
from runactivity.simulator.simulator import Simulator


def load_session(
    request: RunRequest, settings: Settings, log: RunLog | None, problems: Problems, tell: Callable[[str, float], None]
) -> Session:
    """`tell` hears of each stage, and what share of all the loading lies before it."""
    tell("Reading the activity", 0.1)
    script = read_script(request.script, CONTROL_NAMES) if request.script else []
    scenario = _scenario(request, [*request.installs, *map(Path, settings.installs)], problems)
    tell("Reading the track", 0.25)
    simulator = Simulator(scenario, settings, problems)
    tell("Placing the trains", 0.45)
    simulator.start(brakes_released=request.script is not None)
    simulator.advance(0, [SetAutopilot(True)] * request.autopilot)
    return Session(simulator, script, request.duration_s, log, attended=not (request.headless or request.offscreen))


def _scenario(request: RunRequest, installs: list[Path], problems: Problems) -> Scenario:
    if request.path and request.consist:
        header = ActivityHeader(start_time=request.time, season=request.season, weather=request.weather)
        return explore_scenario(request.path, request.consist, header, installs, problems)
    return activity_scenario(request.activity or first_activity(), installs, problems)
