"""Which rows of StabledTrains stand on the railway when a run starts, and what each goes on to do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import takewhile

from runactivity.content.built_in import common_install
from runactivity.content.day_plan import DayPlan
from runactivity.formats.cells import DAY_S, WEEKDAYS, identifier
from runactivity.formats.consist import Consist
from runactivity.formats.consist_expression import ConsistPart, parse_consist_expression
from runactivity.formats.filenames import files_in, locate
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.spreadsheet import name_key, nearest_names
from runactivity.formats.tables import MovementOrder, StabledRow, TimetableItem, TrainType
from runactivity.formats.units import hours_and_minutes

RENAMED_AFTER_S = 300
_ENGINE_PREFIXES = ("lok>", "loc>")


@dataclass(frozen=True)
class Stabled:
    row: StabledRow
    name: str
    steering_id: str
    reason: str = ""  # Why it is left out, if it is.
    parts: tuple[ConsistPart, ...] = ()
    train_type: TrainType | None = None
    item: TimetableItem | None = None
    orders: tuple[MovementOrder, ...] = ()


def stabled_trains(plan: DayPlan, start_s: float, rejected_series: Sequence[str], problems: Problems) -> list[Stabled]:
    """One for every row, in the file's order."""
    trains = []
    for row in plan.tables.stabled:
        train = Stabled(row, row.name or f"Stabled {row.id}", row.steering_id, row.fault)
        try:
            trains.append(train if row.fault else _load(train, plan, start_s % DAY_S, rejected_series))
        except UnusableFile as error:
            problems.warn(row.where, f"{train.name} is left out: {error.problem.message}")
            trains.append(replace(train, reason=error.problem.message))
    _note_unclaimed_orders(plan, trains, problems)
    return trains


def _note_unclaimed_orders(plan: DayPlan, trains: list[Stabled], problems: Problems) -> None:
    names = {name_key(name): name for train in trains for name in (train.row.name, train.name)}
    for order in plan.tables.orders:
        if order.item and order.item not in plan.tables.items:
            nearest = nearest_names(order.item, plan.tables.items)
            problems.warn(order.where, f"this order is not used: TimeTable has no row '{order.item}'{nearest}")
        elif order.train and not order.item and name_key(order.train) not in names:
            nearest = nearest_names(order.train, names.values())
            problems.warn(order.where, f"this order is not used: no stabled train is called '{order.train}'{nearest}")


def _load(train: Stabled, plan: DayPlan, time_s: float, rejected_series: Sequence[str]) -> Stabled:
    row, item = train.row, _linked_item(train.row, plan)
    train = replace(train, parts=_consist_parts(row, item, plan), train_type=_train_type(row, plan))
    if item:
        train = replace(train, steering_id=train.steering_id or item.steering_id)
        if item.delay_s > RENAMED_AFTER_S and train.name.lower().startswith(_ENGINE_PREFIXES):
            train = replace(train, name=_named_after_vehicles(plan.files.joined(train.parts, row.where)))
    if reason := _why_rejected(train.name, rejected_series) or _why_absent(row, item, plan, time_s):
        return replace(train, reason=reason)
    if item and name_key(item.train) != name_key(train.name):
        item = None
    if item:
        first = row.first_order
        orders = [
            each for each in plan.tables.orders if each.item == item.id and (first is None or each.index >= first)
        ]
    else:
        orders = [each for each in plan.tables.orders if name_key(each.train) == name_key(train.name)]
    # The orders after one that cannot be read would start from the wrong place.
    return replace(train, item=item, orders=tuple(takewhile(lambda order: not order.fault, orders)))


def _named_after_vehicles(consist: Consist) -> str:
    first, following = consist.vehicles[0], len(consist.vehicles) - 1
    return (first.engine_stem or first.wagon_stem) + (f"+{following}" if following else "")


def _why_rejected(name: str, patterns: Sequence[str]) -> str:
    matched = (pattern for pattern in patterns if fnmatchcase(name_key(name), name_key(pattern)))
    return next((f"it belongs to the rejected series '{pattern}'" for pattern in matched), "")


def _why_absent(row: StabledRow, item: TimetableItem | None, plan: DayPlan, time_s: float) -> str:
    day = plan.day
    if not (row.first_day or day) <= day <= (row.last_day or day):
        return f"{day} is outside its period, {row.first_day or 'any day'} to {row.last_day or 'any day'}"
    if item and day.weekday() not in item.days:
        return f"it does not run on a {WEEKDAYS[day.weekday()].title()}"
    from_s, to_s = (row.start_s or 0) % DAY_S, DAY_S if row.end_s is None else row.end_s
    if not (from_s <= time_s <= to_s if from_s <= to_s else time_s >= from_s or time_s <= to_s):
        return "the start at {} is outside its times, {} to {}".format(*map(hours_and_minutes, (time_s, from_s, to_s)))
    return ""


def _linked_item(row: StabledRow, plan: DayPlan) -> TimetableItem | None:
    item = plan.tables.items.get(row.link)
    if row.link and item is None:
        raise UnusableFile(row.where, f"TimeTable has no row '{row.link}'{nearest_names(row.link, plan.tables.items)}")
    if item and item.fault:
        raise UnusableFile(row.where, f"its row of TimeTable is not used, since {item.fault}")
    return item


def _train_type(row: StabledRow, plan: DayPlan) -> TrainType | None:
    if not row.physics:
        return None
    types = {name_key(each.name): each for each in plan.tables.types.values()} | plan.tables.types
    if (found := types.get(identifier(row.physics))) is None:
        raise UnusableFile(row.where, f"TrainTypes has no row '{row.physics}'{nearest_names(row.physics, types)}")
    if found.fault:
        raise UnusableFile(row.where, f"its row of TrainTypes is not used, since {found.fault}")
    return found


def _consist_parts(row: StabledRow, item: TimetableItem | None, plan: DayPlan) -> tuple[ConsistPart, ...]:
    if not row.consist:
        if item and plan.timetable and (service := plan.timetable.find(item.train)):
            return service.consist
        raise UnusableFile(row.where, "it has no ConsistTemplate")
    if template := plan.tables.templates.get(identifier(row.consist)):
        if template.fault:
            raise UnusableFile(row.where, f"its row of ConsistTemplates is not used, since {template.fault}")
        return template.parts
    route = plan.files.route
    folders = [locate(route.folder, "CONSISTS")]
    folders += [locate(install, "TRAINS/CONSISTS") for install in (*route.installs, common_install())]
    stems = {name_key(file.stem): file.stem for folder in folders for file in files_in(folder, ".con")}
    if stem := stems.get(name_key(row.consist)):
        return (ConsistPart(stem),)
    try:
        parts = parse_consist_expression(row.consist)
    except ValueError:
        parts = ()
    if parts and all(name_key(part.stem) in stems for part in parts):
        return parts
    nearest = nearest_names(row.consist, [*plan.tables.templates, *stems.values()])
    raise UnusableFile(row.where, f"'{row.consist}' is neither a row of ConsistTemplates nor a consist{nearest}")
