"""A timetable's trains, with the names in their commands turned into numbers. Nothing here changes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal

from runactivity.content.day_plan import DayPlan
from runactivity.content.rolling_stock import Vehicle
from runactivity.content.scenario import Scenario, Working
from runactivity.formats.consist_expression import ConsistPart
from runactivity.formats.problems import Where
from runactivity.formats.spreadsheet import nearest_names, same_names
from runactivity.formats.timetable import TimetableCall, TimetableTrain
from runactivity.formats.timetable_commands import NO_COMMANDS, TimetableCommand
from runactivity.simulator.railway import Railway
from runactivity.simulator.timetable.legs import without_waits
from runactivity.simulator.timetable.places import Places
from runactivity.simulator.timetable.portions import Unit
from runactivity.simulator.timetable.tasks import Errand
from runactivity.simulator.track.paths import TrackPath
from runactivity.simulator.traffic.calls import on_the_day
from runactivity.simulator.traffic.placing import fitted
from runactivity.simulator.train import Train

ERRANDS = ("activate", "attach", "pickup", "detach", "transfer")
WAITS = ("wait", "follow", "waitany")
Moment = Literal["start", "call", "end"]


@dataclass(frozen=True)
class Instruction:
    """A command, with the other train that it names."""

    command: TimetableCommand
    moment: Moment
    station: str  # Where it applies; at the start and the end, the first and the last stop.
    other: int | None = None


@dataclass(eq=False)
class Service:
    number: int
    entry: TimetableTrain
    working: Working | None = None  # An activity's, which only a stabled train works here.
    errands: list[Instruction] = field(default_factory=list)
    waits: list[Instruction] = field(default_factory=list)
    connections: list[Instruction] = field(default_factory=list)
    guests: list[tuple[int, Instruction]] = field(default_factory=list)  # Those that attach to it or transfer.
    formed_by: int | None = None
    forms: int | None = None

    @property
    def name(self) -> str:
        return self.entry.name

    def errands_at(self, moment: Moment, station: str = "") -> list[Errand]:
        return [
            Errand(self.number, number)
            for number, errand in enumerate(self.errands)
            if errand.moment == moment and (moment != "call" or is_at(errand, station))
        ]


class Services:
    def __init__(self, railway: Railway, scenario: Scenario, plan: DayPlan) -> None:
        self.railway, self.plan, self.places, self._scenario = railway, plan, Places(railway), scenario
        entries = plan.timetable.trains if plan.timetable else []
        self.all = [Service(number, entry) for number, entry in enumerate(entries)]
        self._numbers = {service.name: service.number for service in self.all}
        self._parts = list(dict.fromkeys(part.stem for entry in entries for part in entry.consist))
        self._fitted = cache(lambda path: without_waits(fitted(railway, path)))
        for service in self.all:
            self._resolve(service)
        self.all += [self._of_activity(*numbered) for numbered in enumerate(scenario.traffic, len(self.all))]
        self.player = self._numbers[plan.player.name] if plan.player else None

    def __getitem__(self, number: int) -> Service:
        return self.all[number]

    def find(self, name: str, table: str = "") -> int | None:
        entry = self.plan.timetable.find(name, table) if self.plan.timetable else None
        return self._numbers[entry.name] if entry else None

    def named(self, service: Service, name: str, command: TimetableCommand) -> int | None:
        """The train that a command means."""
        number = self.find(name, service.entry.table)
        if number is None or number == service.number:
            nearest = nearest_names(name, self._numbers.keys() - {service.name})
            self.ignore(service, command, f"there is no other train '{name}'{nearest}")
            return None
        return number

    def pool(self, service: Service, name: str, command: TimetableCommand) -> int | None:
        names = [pool.name for pool in self.plan.pools]
        if found := same_names(name, names):
            return min(map(names.index, found))
        self.ignore(service, command, f"there is no pool '{name}'{nearest_names(name, names)}")
        return None

    def ignore(self, service: Service, command: TimetableCommand, why: str) -> None:
        self.railway.problems.warn(command.where, f"${command.name} of {service.name} is ignored: {why}")

    def path(self, stem: str, where: Where) -> TrackPath:
        return self._fitted(self.plan.files.path(stem, where))

    def own_path(self, service: Service) -> TrackPath:
        if service.working:
            return fitted(self.railway, service.working.path)
        return self.path(service.entry.path, service.entry.path_where)

    def own_vehicles(self, service: Service) -> list[Vehicle]:
        """A career puts its own train in place of the player's."""
        entry, player = service.entry, self._scenario.player if service.number == self.player else None
        if player and player.consist != self.plan.files.joined(entry.consist, entry.consist_where):
            return self.railway.stock.vehicles_of(player.consist, 0)
        return self.vehicles(entry.consist, entry.consist_where)

    def vehicles(self, parts: Sequence[ConsistPart], where: Where, otherwise_owned_by: int = 0) -> list[Vehicle]:
        """Each one's number says which of the timetable's consists it came in."""
        vehicles = []
        for part in parts:
            owner = self._parts.index(part.stem) + 1 if part.stem in self._parts else otherwise_owned_by
            own = self.railway.stock.vehicles_of(self.plan.files.consist(part.stem, where), owner)
            vehicles += [replace(each, flipped=not each.flipped) for each in own[::-1]] if part.reversed else own
        return vehicles

    def units(self, train: Train, direction: int) -> list[Unit]:
        """From the end that leads in that direction."""
        return [
            Unit(bool(vehicle.type.file.engine), vehicle.type.file.wagon.type.lower() == "tender", self._part(vehicle))
            for vehicle in train.spec.vehicles[::direction]
        ]

    def top_speed_mps(self, vehicles: Sequence[Vehicle], where: Where) -> float | None:
        """That of the slowest consist that they came in."""
        stems = dict.fromkeys(filter(None, map(self._part, vehicles)))
        return min(filter(None, (self.plan.files.consist(stem, where).top_speed_mps for stem in stems)), default=None)

    def _part(self, vehicle: Vehicle) -> str:
        return self._parts[(vehicle.uid >> 16) - 1] if 0 < vehicle.uid >> 16 <= len(self._parts) else ""

    def _resolve(self, service: Service) -> None:
        for instruction in _instructions(service.entry):
            command = instruction.command
            if command.name in ERRANDS:
                self._add_errand(service, instruction)
            elif command.name == "waitany":
                service.waits.append(instruction)
            elif command.name in (*WAITS, "connect"):
                others = (self.named(service, name, command) for name in command.value)
                listed = service.connections if command.name == "connect" else service.waits
                listed += [replace(instruction, other=other) for other in others if other is not None]
        if ending := service.entry.dispose.last("forms", "triggers", "stable"):
            name = ending["forms"] or ending["triggers"] if ending.name == "stable" else ending.value
            service.forms = self._successor(service, name, ending) if name else None

    def _add_errand(self, service: Service, instruction: Instruction) -> None:
        command = instruction.command
        name = command["forms"] if command.name == "detach" else command.value
        if instruction.moment == "call" and not any(
            call.station == instruction.station and call.arrival_s is not None for call in service.entry.calls
        ):
            self.ignore(service, command, f"it has no time at {instruction.station}, so it does not stop there")
        elif not name:
            service.errands.append(instruction)
        elif command.name == "detach":
            service.errands.append(replace(instruction, other=self._successor(service, name, command)))
        elif (other := self.named(service, name, command)) is not None:
            service.errands.append(replace(instruction, other=other))
            if command.name in ("attach", "transfer"):
                self.all[other].guests.append((service.number, service.errands[-1]))

    def _successor(self, service: Service, name: str, command: TimetableCommand) -> int | None:
        """One that starts earlier is tomorrow's, so today the vehicles just stay."""
        if (number := self.named(service, name, command)) is None:
            return None
        other = self.all[number]
        if other.formed_by is not None:
            self.ignore(service, command, f"{other.name} is already formed by {self.all[other.formed_by].name}")
        elif other.entry.start_s is None:
            self.ignore(service, command, f"{other.name} is static, and never starts")
        elif other.entry.start_s >= (service.entry.start_s or 0) and not self._descends_from(service, number):
            other.formed_by = service.number
            return number
        return None

    def _descends_from(self, service: Service, ancestor: int) -> bool:
        while service.formed_by not in (None, ancestor):
            service = self.all[service.formed_by or 0]
        return service.formed_by == ancestor

    def _of_activity(self, number: int, working: Working) -> Service:
        platforms, start_s = self.railway.lineside.platforms, self._scenario.header.start_s
        calls = tuple(
            TimetableCall(
                platforms[stop.platform_item].station,
                on_the_day(stop.arrival_s, start_s),
                on_the_day(stop.departure_s, start_s),
                NO_COMMANDS,
                stop.where,
            )
            for stop in working.stops
            if stop.platform_item in platforms
        )
        return Service(
            number, TimetableTrain(working.name, "", "", (), on_the_day(working.start_s, start_s), calls), working
        )


def _instructions(entry: TimetableTrain) -> Iterator[Instruction]:
    stops = sorted(
        (call for call in entry.calls if call.departure_s is not None), key=lambda call: call.departure_s or 0
    )
    first, last = (stops[0].station, stops[-1].station) if stops else ("", "")
    yield from (Instruction(command, "start", first) for command in entry.note)
    yield from (Instruction(command, "call", call.station) for call in entry.calls for command in call.commands)
    yield from (Instruction(command, "end", last) for command in entry.dispose)


def is_at(instruction: Instruction, station: str) -> bool:
    return bool(same_names(instruction.station, [station]))
