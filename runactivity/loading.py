"""From a request to a session on a started simulator."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from runactivity.content.installs import RouteFolder
from runactivity.formats.problems import Problems
from runactivity.reports.log import RunLog
from runactivity.request import RunRequest
from runactivity.saving import start_cache
from runactivity.saving.origin import Origin
from runactivity.saving.replay import Replay
from runactivity.saving.saved_run import SavedRun, TimedCommands
from runactivity.session import Programme, Session
from runactivity.settings.model import Settings
from runactivity.simulator.commands import SetAutopilot
from runactivity.simulator.scripts import script_commands
from runactivity.simulator.simulator import Simulator

Tell = Callable[[str, float], None]


def load_session(
    request: RunRequest, settings: Settings, log: RunLog | None, problems: Problems, tell: Tell = lambda *_: None
) -> Session:
    """`tell` hears of each stage, and what share of all the loading lies before it."""
    tell("Reading the activity", 0.1)
    script = script_commands(request.script) if request.script else None
    save = request.resume or request.replay
    saved = SavedRun(save, [*request.installs, *map(Path, settings.installs)]) if save else None
    origin = saved.origin if saved else _with_ticket(Origin.of(request, settings), request, problems)
    scenario = origin.scenario(problems)
    tell("Reading the track", 0.25)
    simulator = Simulator(scenario, origin.settings_over(settings), problems, saved.signal_objects if saved else None)
    tell("Placing the trains", 0.45)

    def show_traffic(share: float) -> None:
        tell("Running the earlier traffic", 0.45 + 0.15 * share)

    programme = Programme(origin, script or [], request.duration_s, not (request.headless or request.offscreen))
    if saved and request.resume:
        saved.restore(simulator)
    else:
        start_cache.start(simulator, origin, lambda: simulator.start(origin.ready, show_traffic))
    if saved:
        programme = _going_on(programme, saved, script, request.replay is not None)
    session = Session(simulator, programme, log)
    if request.autopilot and simulator.player and not simulator.player.now.autopilot:
        session.advance(0, [SetAutopilot(True)])
    return session


def _going_on(programme: Programme, saved: SavedRun, script: TimedCommands | None, replays: bool) -> Programme:
    """What was left of the save's own script follows on, unless another is given. A replay earns nothing."""
    rest = saved.script if script is None else [line for line in script if line[0] > saved.tick]
    if not replays:
        return replace(
            programme, script=rest, journal=saved.journal(), earlier=saved.earlier() if programme.attended else {}
        )
    origin = replace(saved.origin, ticket=None)
    return replace(programme, origin=origin, script=saved.commands() + rest, replay=Replay(saved))


def _with_ticket(origin: Origin, request: RunRequest, problems: Problems) -> Origin:
    if not (request.career and request.company and request.fleet_train):
        return origin
    from runactivity.fleet.runs import open_ticket

    installs = RouteFolder.holding(origin.source, map(Path, origin.installs)).installs
    ticket = open_ticket(request.career, request.company, request.fleet_train, installs, problems)
    return replace(origin, files=origin.files | {"consist": ticket.consist}, ticket=ticket.model_dump())
