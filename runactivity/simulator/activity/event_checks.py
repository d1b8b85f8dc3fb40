"""Finds the names and numbers in an activity's events that lead nowhere."""

from collections import Counter
from collections.abc import Iterator

from runactivity.content.scenario import Scenario
from runactivity.formats.events import Event
from runactivity.simulator.railway import Railway


def check_events(scenario: Scenario, railway: Railway) -> None:
    events, warn = scenario.events, railway.problems.warn
    ids = Counter(event.id for event in events)
    raised = {target.id for event in events for target in (*event.activates, *event.raises)}
    for event in events:
        for target in (*event.activates, *event.restores, *event.lowers, *event.raises):
            if target.id not in ids:
                warn(target.where, f"there is no event {target.id}; leaving this outcome out")
        if event.level <= 0 and event.id not in raised:
            warn(
                event.where,
                f"event {event.id} has no Activation_Level above 0, and nothing raises it; it will never fire",
            )
        if ids[event.id] > 1 and event.id in raised:
            warn(event.where, f"{ids[event.id]} events have the ID {event.id}; outcomes reach only the first")
        for fault in _unknown_names(event, scenario, railway):
            warn(event.where, f"event {event.id} {fault}")


def _unknown_names(event: Event, scenario: Scenario, railway: Railway) -> Iterator[str]:
    if event.kind.endswith("atlocation") and event.siding_item not in railway.lineside.sidings:
        yield f"names item {event.siding_item}, which is no siding; any place will do"
    for name in filter(None, (event.fired_by, event.restart.train if event.restart else None)):
        if all(working.service.lower() != name.service.lower() for working in scenario.traffic):
            yield f"names the service {name.service}, which is not in the traffic; it has no effect"
    if event.wagons and not scenario.day_plan:  # Stabled trains bring other vehicles.
        consists = [(static.id, static.consist) for static in scenario.static_consists]
        consists += [(0, scenario.player.consist)] if scenario.player else []
        known = {(owner, entry.uid & 0xFFFF) for owner, consist in consists for entry in consist.vehicles}
        for owner, uid in (divmod(wagon.uid & 0xFFFFFFFF, 1 << 16) for wagon in event.wagons):
            if (owner, uid) not in known:
                yield f"lists the vehicle {owner} - {uid}, which no consist has; it will never fire"
