"""Pools: sidings that lend units to trains, and take them back."""

from runactivity.formats.pools import Pool, Storage
from runactivity.formats.problems import UnusableFile
from runactivity.formats.spreadsheet import name_key
from runactivity.formats.timetable_commands import TimetableCommand
from runactivity.simulator.timetable import legs
from runactivity.simulator.timetable.moves import moving, set_off_for
from runactivity.simulator.timetable.obstacles import Obstacles, start_of
from runactivity.simulator.timetable.pace import CLOSE_GAP_M
from runactivity.simulator.timetable.services import Service
from runactivity.simulator.timetable.shift import Shift
from runactivity.simulator.timetable.state import Job
from runactivity.simulator.timetable.tasks import Cross, End, Follow, Shelve, Start, Store, Task, Then
from runactivity.simulator.track.graph import Step
from runactivity.simulator.track.paths import TrackPath
from runactivity.simulator.train import Train


def draw(shift: Shift, service: Service, command: TimetableCommand) -> bool | str:
    """Sends a unit out to work the service. False means that one is to be made; a text, why none can come yet."""
    if (number := shift.services.pool(service, command.value, command)) is None:
        return False
    pool, first = shift.services.plan.pools[number], shift.services.own_path(service).legs[0].steps[0]
    units = [(index, stored[-1]) for index in range(len(pool.storage)) if (stored := _units(shift, number, index))]
    ready = [(index, unit) for index, unit in units if unit.id not in shift.state.jobs and unit.kind != "player"]
    if not ready:
        if not units and not pool.forces_creation:
            raise UnusableFile(command.where, f"the pool {pool.name} is empty, so {service.name} is cancelled")
        return f"the units of the pool {pool.name} were still being put away" if units else False
    index, unit = next((each for each in ready if _access(shift, pool, each[0], {first.node})), ready[0])
    tasks: list[Task] = []
    if access := _access(shift, pool, index, {first.node}):
        tasks = [Cross(number, access, command["direction"] or "")] if pool.turntable else []
        tasks.append(Follow(access))
    del shift.state.stored[unit.id]
    shift.control.register.rename(unit, service.name, "ai")
    shift.state.jobs[unit.id], shift.state.runs[service.number].train = (
        Job([*tasks, Start(service.number)], service.number),
        unit.id,
    )
    return True


def store(shift: Shift, train: Train, job: Job, task: Store) -> Then:
    pool, under = shift.services.plan.pools[task.pool], {step.node for step in start_of(train, 1).steps}
    roomy = [index for index in range(len(pool.storage)) if _has_room(shift, task.pool, index, train)]
    if not roomy:
        shift.railway.problems.warn(shift.where(job), f"the pool {pool.name} is full, so {train.name} is taken off")
        return [End(vanishes=True)]
    index = next((index for index in roomy if _access(shift, pool, index, under)), roomy[0])
    shift.state.stored[train.id] = task.pool, index
    access = _access(shift, pool, index, under)
    inward: list[Task] = [Follow(access, backward=True, calls_on=True)] if access else []
    inward += [Cross(task.pool, pool.storage[index].path, task.leaving)] if pool.turntable else []
    return [*inward, Shelve(task.pool, index), End(vanishes=False)]


def shelve(shift: Shift, train: Train, job: Job, task: Shelve) -> bool:
    """As far in as there is room."""
    graph, pool = shift.railway.graph, shift.services.plan.pools[task.pool]

    def begin() -> None:
        leg, obstacles = (
            _inward(shift, pool, pool.storage[task.storage]).legs[-1],
            Obstacles(shift.trains.values(), train),
        )

        def goal(step: Step) -> float | None:
            at_m, other = obstacles.first(step, 0.0)
            return (
                min(legs.end_within_m(graph, leg), at_m - CLOSE_GAP_M * bool(other)) if step == leg.steps[-1] else None
            )

        if journey := set_off_for(shift, train, job, obstacles, goal, f"its place in the pool {pool.name}"):
            journey.orders.gap_m = CLOSE_GAP_M

    return moving(begin, shift, train, job)


def standing_path(shift: Shift, service: Service) -> TrackPath:
    """A pool's stock is put in from the inner end of its siding."""
    if place := _stock_place(shift, service):
        pool = shift.services.plan.pools[place[0]]
        return legs.backward(shift.railway.graph, _inward(shift, pool, pool.storage[place[1]]))
    return shift.services.own_path(service)


def outermost(shift: Shift, service: Service) -> Train | None:
    place = _stock_place(shift, service)
    return next(reversed(_units(shift, *place)), None) if place else None


def take_into_stock(shift: Shift, service: Service, train: Train) -> None:
    if place := _stock_place(shift, service):
        shift.state.stored[train.id] = place


def _stock_place(shift: Shift, service: Service) -> tuple[int, int] | None:
    command = service.entry.start.last("static")
    if (
        not command
        or "pool" not in command
        or (number := shift.services.pool(service, command["pool"], command)) is None
    ):
        return None
    paths = [name_key(storage.path) for storage in shift.services.plan.pools[number].storage]
    if name_key(service.entry.path) in paths:
        return number, paths.index(name_key(service.entry.path))
    shift.services.ignore(service, command, f"its path is not a storage path of the pool {command['pool']}")
    return None


def _units(shift: Shift, pool: int, storage: int) -> list[Train]:
    stored = shift.state.stored
    return [shift.trains[unit] for unit, place in stored.items() if place == (pool, storage) and unit in shift.trains]


def _has_room(shift: Shift, pool: int, index: int, train: Train) -> bool:
    storage, units = shift.services.plan.pools[pool].storage[index], _units(shift, pool, index)
    needed_m = sum(unit.spec.length_m + CLOSE_GAP_M for unit in units) + train.spec.length_m
    is_full = storage.max_units is not None and len(units) >= storage.max_units
    return not is_full and needed_m <= shift.services.path(storage.path, storage.where).length_m


def _inward(shift: Shift, pool: Pool, storage: Storage) -> TrackPath:
    path = shift.services.path(storage.path, storage.where)
    return path if pool.turntable else legs.backward(shift.railway.graph, path)


def _access(shift: Shift, pool: Pool, storage: int, nodes: set[int]) -> str | None:
    """An access path that ends on one of those nodes."""
    paths = pool.turntable.access if pool.turntable else pool.storage[storage].access
    return next(
        (name for name, where in paths if shift.services.path(name, where).legs[-1].steps[-1].node in nodes), None
    )
