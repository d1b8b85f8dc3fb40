"""The five tables beside an activity or a timetable, which say what stands where, and what it goes on to do.

A row with a `fault` could not be read. It is kept so that whatever depends on it can say why it is not used.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import count
from pathlib import Path
from typing import TypeVar

from runactivity.formats import cells
from runactivity.formats.cells import Habits, identifier
from runactivity.formats.consist_expression import ConsistPart, parse_consist_expression
from runactivity.formats.filenames import files_in, locate
from runactivity.formats.problems import NOWHERE, Problems, UnusableFile, Where
from runactivity.formats.spreadsheet import Row, Sheet, nearest_names
from runactivity.formats.units import KPH

ORDERS = ("move", "wait", "reverse", "couple", "uncouple")
COLUMNS = {
    "StabledTrains.csv": (
        *("ID", "TrainID", "LinkToTrainID", "SteeringID", "Direction", "PhysicsID", "ConsistTemplate", "StationID"),
        *("TrackID", "TrackPosition", "StartTime", "EndTime", "IsStaffed", "StartAtMovementOrder"),
        *("PeriodStart", "PeriodEnd"),
    ),
    "TimeTable.csv": ("ID", "TrainID", "SteeringID", "Days", "Delay", "StartNX", "EndNX", "Destination"),
    "MovementOrders.csv": ("Train_ID", "Train_ID_Soft", "Index", "Order", "Target"),
    "TrainTypes.csv": ("ID", "Name", "MaxSpeedKmh", "Acceleration", "Deceleration"),
    "ConsistTemplates.csv": ("ID", "Consist"),
}


@dataclass(frozen=True, kw_only=True)
class TableRow:
    id: str = ""
    fault: str = ""
    where: Where = NOWHERE


@dataclass(frozen=True, kw_only=True)
class StabledRow(TableRow):
    name: str = ""
    link: str = ""
    steering_id: str = ""
    faces_right: bool = False
    physics: str = ""
    consist: str = ""
    station: str = ""
    track: str = ""
    position_m: float = 0.0
    start_s: int | None = None
    end_s: int | None = None
    staffed: bool = False
    first_order: int | None = None
    first_day: date | None = None
    last_day: date | None = None


@dataclass(frozen=True, kw_only=True)
class TimetableItem(TableRow):
    train: str = ""
    steering_id: str = ""
    days: frozenset[int] = cells.EVERY_DAY
    delay_s: float = 0.0
    start_nx: str = ""
    end_nx: str = ""
    destination: str = ""


@dataclass(frozen=True, kw_only=True)
class MovementOrder(TableRow):
    item: str = ""
    train: str = ""
    index: int = 0
    order: str = ""
    target: str = ""  # A track or a train.
    until_s: int | None = None  # A wait ends at a time of day, or after `amount` minutes.
    amount: float = 0.0  # Or the number of vehicles to uncouple.


@dataclass(frozen=True, kw_only=True)
class TrainType(TableRow):
    name: str = ""
    top_speed_mps: float | None = None
    acceleration_mps2: float | None = None
    deceleration_mps2: float | None = None


@dataclass(frozen=True, kw_only=True)
class ConsistTemplate(TableRow):
    parts: tuple[ConsistPart, ...] = ()


@dataclass(frozen=True)
class Tables:
    stabled: list[StabledRow] = field(default_factory=list)
    items: dict[str, TimetableItem] = field(default_factory=dict)
    orders: list[MovementOrder] = field(default_factory=list)  # By index.
    types: dict[str, TrainType] = field(default_factory=dict)
    templates: dict[str, ConsistTemplate] = field(default_factory=dict)


T = TypeVar("T", bound=TableRow)


def read_tables(folder: Path, problems: Problems) -> Tables:
    if not folder.is_dir():
        raise UnusableFile(folder, "there is no such folder of tables")
    for file in files_in(folder, ".csv"):
        if file.name.lower() not in map(str.lower, COLUMNS):
            problems.warn(file, f"is not one of the tables, and is ignored{nearest_names(file.name, COLUMNS)}")

    def read(name: str, make: Callable[[Row], T]) -> list[T]:
        rows = []
        if file := locate(folder, name):
            with problems.recovering():
                rows = Sheet(file, COLUMNS[name], problems).rows
        made = [make(row) for row in rows]
        return [
            replace(each, id=key, fault=row.fault, where=row.where)
            for each, key, row in zip(made, _ids(rows), rows, strict=True)
        ]

    def by_id(rows: list[T]) -> dict[str, T]:
        return {row.id: row for row in reversed(rows)}

    return Tables(
        read("StabledTrains.csv", _stabled),
        by_id(read("TimeTable.csv", _item)),
        sorted(read("MovementOrders.csv", _order), key=lambda order: order.index),
        by_id(read("TrainTypes.csv", _train_type)),
        by_id(read("ConsistTemplates.csv", _template)),
    )


def _ids(rows: list[Row]) -> list[str]:
    """A blank one gets the lowest number that is free."""
    given, seen = [identifier(row.text("ID")) for row in rows], set()
    for row, key in zip(rows, given, strict=True):
        if key and key in seen:
            row.reject(f"an earlier row has the ID {row.text('ID')}")
        seen.add(key)
    free = (str(number) for number in count(1) if str(number) not in seen)
    return [key or next(free) for key in given]


def _require(row: Row, *columns: str) -> None:
    if not any(map(row.text, columns)):
        row.reject(f"it has no {' or '.join(columns)}")


def _faces_right(text: str, _: Habits) -> bool:
    if (side := identifier(text)) not in ("0", "1", "left", "right"):
        raise ValueError("is neither 0 (left) nor 1 (right)")
    return side in ("1", "right")


def _stabled(row: Row) -> StabledRow:
    _require(row, "TrackID")
    return StabledRow(
        name=row.text("TrainID"),
        link=identifier(row.text("LinkToTrainID")),
        steering_id=row.text("SteeringID"),
        faces_right=bool(row.value("Direction", _faces_right)),
        physics=row.text("PhysicsID"),
        consist=row.text("ConsistTemplate"),
        station=row.text("StationID"),
        track=row.text("TrackID"),
        position_m=row.value("TrackPosition", cells.number) or 0.0,
        start_s=row.value("StartTime", cells.time_of_day),
        end_s=row.value("EndTime", cells.time_of_day),
        staffed=bool(row.value("IsStaffed", cells.flag)),
        first_order=row.value("StartAtMovementOrder", cells.whole_number),
        first_day=row.value("PeriodStart", cells.calendar_date),
        last_day=row.value("PeriodEnd", cells.calendar_date),
    )


def _item(row: Row) -> TimetableItem:
    return TimetableItem(
        train=row.text("TrainID"),
        steering_id=row.text("SteeringID"),
        days=row.value("Days", cells.weekdays) or cells.EVERY_DAY,
        delay_s=60 * (row.value("Delay", cells.number) or 0.0),
        start_nx=row.text("StartNX"),
        end_nx=row.text("EndNX"),
        destination=row.text("Destination"),
    )


def _order_name(text: str, _: Habits) -> str:
    if text.lower() not in ORDERS:
        raise ValueError(f"is not an order{nearest_names(text, ORDERS)}")
    return text.lower()


def _order(row: Row) -> MovementOrder:
    _require(row, "Train_ID", "Train_ID_Soft")
    _require(row, "Order")
    name, target = row.value("Order", _order_name) or "", row.text("Target")
    order = MovementOrder(
        item=identifier(row.text("Train_ID")),
        train=row.text("Train_ID_Soft"),
        index=row.value("Index", cells.whole_number) or 0,
        order=name,
        target=target,
    )
    if name in ("move", "wait", "uncouple"):
        _require(row, "Target")
    if name == "uncouple":
        return replace(order, amount=row.value("Target", cells.whole_number) or 0)
    if name == "wait" and (target.lower().endswith("min") or (target.isdecimal() and len(target) < 3)):
        return replace(order, amount=row.value("Target", cells.number) or 0.0)
    return replace(order, until_s=row.value("Target", cells.time_of_day)) if name == "wait" else order


def _train_type(row: Row) -> TrainType:
    top_kph = row.value("MaxSpeedKmh", cells.positive_number)
    return TrainType(
        name=row.text("Name"),
        top_speed_mps=top_kph and top_kph * KPH,
        acceleration_mps2=row.value("Acceleration", cells.positive_number),
        deceleration_mps2=row.value(
            "Deceleration", lambda text, habits: cells.positive_number(text.lstrip("-"), habits)
        ),
    )


def _template(row: Row) -> ConsistTemplate:
    _require(row, "Consist")
    return ConsistTemplate(parts=row.value("Consist", lambda text, _: parse_consist_expression(text)) or ())
