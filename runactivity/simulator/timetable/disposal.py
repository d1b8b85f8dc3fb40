"""What a service's #dispose cell comes to, as tasks."""

import math

from runactivity.formats.timetable import on_the_day
from runactivity.formats.timetable_commands import TimetableCommand
from runactivity.simulator.timetable.services import Service, Services
from runactivity.simulator.timetable.tasks import End, Follow, Rename, Renew, RunRound, Start, Store, Task, Wait


def disposal_of(services: Services, service: Service) -> list[Task]:
    command = service.entry.dispose.last("forms", "triggers", "static", "pool", "stable")
    if command is None:
        return [End(vanishes=True)]
    if command.name == "pool":
        pool = services.pool(service, command.value, command)
        return [End(vanishes=True) if pool is None else Store(pool, command["direction"] or "")]
    if command.name == "stable":
        return _stabling(service, command)
    if command.name == "static" or service.forms is None:
        return [End(vanishes=command.name == "triggers")]
    renewal: list[Task] = [Renew(service.forms)] if command.name == "triggers" else []
    return [*_running_round(service, command), *renewal, Start(service.forms)]


def _stabling(service: Service, command: TimetableCommand) -> list[Task]:
    def move(way: str) -> list[Task]:
        follow = Follow(
            command[f"{way}_path"], False, command["speed"] or math.inf, "callon" in command, "closeup" in command
        )
        return [*_wait(service, command, f"{way}_time"), follow]

    def round_at(position: str) -> list[Task]:
        return _running_round(service, command) if (command["rrpos"] or "stable") == position else []

    naming: list[Task] = [Rename(command["name"])] if "name" in command else []
    out = [*round_at("out"), *naming, *move("out"), *round_at("stable")]
    if "static" in command or service.forms is None:
        return [*out, End(vanishes=False)]
    renewal: list[Task] = [Renew(service.forms, command["in_path"])] if "triggers" in command else []
    return [*out, *renewal, *move("in"), *round_at("in"), Start(service.forms)]


def _running_round(service: Service, command: TimetableCommand) -> list[Task]:
    if "runround" not in command:
        return []
    return [*_wait(service, command, "rrtime"), RunRound(command["runround"], command["speed"] or math.inf)]


def _wait(service: Service, command: TimetableCommand, qualifier: str) -> list[Task]:
    return [Wait(on_the_day(command[qualifier], service.entry.start_s or 0))] if qualifier in command else []
