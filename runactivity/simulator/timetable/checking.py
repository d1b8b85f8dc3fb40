"""Finds the names in commands and tables that lead nowhere, which a run finds only when it comes to each."""

from runactivity.content.scenario import Scenario
from runactivity.content.stabling import stabled_trains
from runactivity.simulator.railway import Railway
from runactivity.simulator.timetable.booking import book
from runactivity.simulator.timetable.precedence import SOME_LENGTH_M
from runactivity.simulator.timetable.services import Service, Services
from runactivity.simulator.timetable.stabled import standing_where_it_says


def check_day(scenario: Scenario, railway: Railway) -> None:
    """Rows of StabledTrains are checked whatever their dates and hours."""
    plan, problems = scenario.day_plan, railway.problems
    if plan is None:
        return
    services = Services(railway, scenario, plan)
    for service in services.all:
        with problems.recovering():
            _check_service(services, service)
    for pool in plan.pools:
        paths = [pair for storage in pool.storage for pair in ((storage.path, storage.where), *storage.access)]
        for name, where in paths + (pool.turntable.access if pool.turntable else []):
            with problems.recovering():
                services.path(name, where)
    for number, stabled in enumerate(stabled_trains(plan, 0, (), problems)):
        with problems.recovering():
            if stabled.parts:
                standing_where_it_says(services, stabled, number)
    places = [(order.target, order.where) for order in plan.tables.orders if order.order == "move"]
    places += [(name, item.where) for item in plan.tables.items.values() for name in (item.start_nx, item.end_nx)]
    for name, where in places:
        with problems.recovering():
            if name:
                services.places.stretches(name, where)


def _check_service(services: Services, service: Service) -> None:
    entry = service.entry
    for command in (*entry.start, *entry.dispose, *(wait.command for wait in service.waits)):
        if pool := command.value if command.name == "pool" else command["pool"]:
            services.pool(service, pool, command)
        if "ahead" in command:
            services.named(service, command["ahead"], command)
        paths = [command[key] for key in ("runround", "out_path", "in_path") if key in command]
        for name in [*paths, command.value] if command.name == "waitany" else paths:
            services.path(name, command.where)
    book(services, service, SOME_LENGTH_M)
