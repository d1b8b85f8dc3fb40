"""A day's timetable for Ald Valley. Times are in minutes after midnight."""

from collections.abc import Iterator
from pathlib import Path

from assets.railway.itineraries import Itinerary, Move, write_itinerary
from assets.railway.network import Network
from assets.railway.timetables import Column, clock, write_tables, write_timetable
from assets.route.lines import AldValley
from assets.route.stabling import OWN_CONSISTS, STABLING
from assets.trains.fleet import consist_of
from runactivity.formats.consist import write_consist

NAME = "A day in the Ald Valley"
_BRIEFING = (
    "An electric unit calls everywhere each hour. Every second hour a diesel train divides at Aldmoor Junction, for "
    "Aldwater and for High Fell, and joins up again on the way home. Expresses and freight fit in between."
)
_TERMINI = ("Saltmouth", "Aldwater", "High Fell")
_PORTIONS, _PUSH_PULL = "Diesel unit + Railcar", "Express + Electric engine $reverse"
_STONE = "Stone train + Diesel engine $reverse"
_JUNCTION = "Aldmoor Junction"

_READY_MINUTES = 2  # A passenger train's driver takes over so long before it leaves.

# Each kind of train's first station, and then the minutes from its departure to each arrival and departure.
Calls = dict[str, tuple[float, ...]]
_FIRST = (-_READY_MINUTES, 0)
_STOPPING_DOWN: Calls = {
    "Saltmouth": _FIRST,
    "Tanners Green": (3.5, 4),
    "Withy Mead": (7.5, 8),
    _JUNCTION: (13, 14),
    "Heron Quay": (17.5, 18),
    "Aldwater": (22,),
}
_STOPPING_UP: Calls = {
    "Aldwater": _FIRST,
    "Heron Quay": (4.5, 5),
    _JUNCTION: (8.5, 9),
    "Withy Mead": (14.5, 15),
    "Tanners Green": (19, 20),
    "Saltmouth": (23.5,),
}
_DIESEL_DOWN: Calls = {
    "Saltmouth": _FIRST,
    "Withy Mead": (6, 7),
    _JUNCTION: (13, 16),
    "Heron Quay": (20, 21),
    "Aldwater": (25.5,),
}
_DIESEL_UP: Calls = {"Aldwater": _FIRST, "Heron Quay": (4.5, 5), _JUNCTION: (9.5,)}
_BRANCH_UP_HILL: Calls = {_JUNCTION: _FIRST, "Scar Foot": (5, 6), "Windy Nick": (10.5, 11), "High Fell": (18,)}
_BRANCH_HOME: Calls = {
    "High Fell": _FIRST,
    "Windy Nick": (7, 8),
    "Scar Foot": (13, 14),
    _JUNCTION: (19, 26),
    "Withy Mead": (32.5, 33),
    "Saltmouth": (39.5,),
}
_EXPRESS_DOWN: Calls = {"Saltmouth": _FIRST, _JUNCTION: (9.5, 11), "Aldwater": (17.5,)}
_EXPRESS_UP: Calls = {"Aldwater": _FIRST, _JUNCTION: (6.5, 8), "Saltmouth": (18,)}


def write_day(folder: Path, network: Network, valley: AldValley) -> None:
    for itinerary in _itineraries(valley):
        write_itinerary(folder, network, itinerary)
    for name, (top_kph, vehicles) in OWN_CONSISTS.items():
        write_consist(folder.parents[1] / "TRAINS/CONSISTS" / f"{name}.con", consist_of(name, top_kph, vehicles))
    trains = [*_stopping_trains(), *_diesel_trains(), *_expresses(), *_freight()]
    columns = dict(sorted(trains, key=lambda train: train[1]["#start"]))
    write_tables(write_timetable(folder, NAME, columns, _BRIEFING), STABLING)


def _itineraries(valley: AldValley) -> Iterator[Itinerary]:
    down, up, single, yard, quarry = valley.down, valley.up, valley.single, valley.yard, valley.quarry[0]
    third, fourth = (valley.berth(f"Saltmouth {number}").track for number in (3, 4))
    out, home = [up, valley.leaving_saltmouth, down], [up, valley.entering_saltmouth, down]
    to_second, off_the_fell = [valley.entering_aldwater, up], [single, valley.loop, single, down]
    moves = {
        "Saltmouth 1 to Aldwater 1": Move([down], 10, 26_990),
        "Aldwater 1 to Saltmouth 1": Move([down, valley.leaving_aldwater, *home], 26_990, 10, -1),
        "Saltmouth 2 to Aldwater 2": Move([*out, *to_second], 10, 26_990),
        "Aldwater 2 to Saltmouth 2": Move([up], 26_990, 10, -1),
        "Saltmouth 3 to Aldwater 2": Move([third, down, *to_second], 10, 26_990),
        "Aldwater 2 to Aldmoor 2": Move([up], 26_990, 16_905, -1),
        "Aldmoor 1 to High Fell 1": Move([down, single], 16_960, 12_988),
        "High Fell 1 to Saltmouth 3": Move([*off_the_fell, valley.from_branch, *home, third], 12_988, 10, -1),
        "Aldmoor Yard 1 to Quarry 1": Move([yard[0], down, single, quarry], 16_000, 12_760),
        "Quarry 1 to Aldmoor Yard 1": Move([quarry, *off_the_fell, yard[0]], 12_760, 16_000, -1),
        "Saltmouth 4 to Aldmoor Yard 2": Move([fourth, *out, *yard[:2]], 10, 16_300),
    }
    return (Itinerary(name, [move], *name.split(" to ")) for name, move in moves.items())


def _column(path: str, consist: str, start: float, calls: Calls, briefing: str, dispose: str) -> Column:
    column = {
        "#path": path,
        "#consist": consist,
        "#start": clock(start - _READY_MINUTES * bool(calls)),
        "#dispose": dispose,
        "#briefing": briefing,
    }
    for station, minutes in calls.items():
        times = "-".join(clock(start + after) for after in minutes)
        column[f"{station} $terminal" if station in _TERMINI else station] = times
    return column


def _name(start: float, where_to: str) -> str:
    return f"{clock(start).replace(':', '')} {where_to}"


def _stood_overnight(train: tuple[str, Column], is_first: bool) -> tuple[str, Column]:
    return train[0], train[1] | {"#start": train[1]["#start"] + " $create" * is_first}


def _stopping_trains() -> Iterator[tuple[str, Column]]:
    starts, briefing = range(6 * 60, 23 * 60, 60), "All stations with an electric unit, which then works back."
    for start in starts:
        down, up = _name(start, "Stopper to Aldwater"), _name(start + 30, "Stopper to Saltmouth")
        then = "$static" if start == starts[-1] else f"$forms={_name(start + 60, 'Stopper to Aldwater')}"
        column = _column("Saltmouth 1 to Aldwater 1", "Electric unit", start, _STOPPING_DOWN, briefing, f"$forms={up}")
        yield _stood_overnight((down, column), start == starts[0])
        yield up, _column("Aldwater 1 to Saltmouth 1", "Electric unit", start + 30, _STOPPING_UP, briefing, then)


def _diesel_trains() -> Iterator[tuple[str, Column]]:
    starts = range(6 * 60 + 30, 21 * 60, 120)
    for start in starts:
        out, branch = _name(start, "Diesel to Aldwater"), _name(start + 19, "Railcar to High Fell")
        home, joining = _name(start + 59, "Railcar to Saltmouth"), _name(start + 71, "Diesel to Aldmoor")
        then = "$static" if start == starts[-1] else f"$forms={_name(start + 120, 'Diesel to Aldwater')}"
        briefing = "At Aldmoor Junction the railcar at the rear is left behind for High Fell."
        column = _column("Saltmouth 3 to Aldwater 2", _PORTIONS, start, _DIESEL_DOWN, briefing, f"$forms={joining}")
        column[_JUNCTION] += f" $detach /consist=Railcar /forms={branch}"
        yield _stood_overnight((out, column), start == starts[0])
        briefing = "Up the branch with the portion that the Aldwater train leaves at the junction."
        yield (
            branch,
            _column("Aldmoor 1 to High Fell 1", "Railcar", start + 19, _BRANCH_UP_HILL, briefing, f"$forms={home}"),
        )
        briefing = "Wait at Aldmoor Junction for the Aldwater portion to couple on behind."
        yield home, _column("High Fell 1 to Saltmouth 3", "Railcar", start + 59, _BRANCH_HOME, briefing, then)
        briefing = "Two white lights call you on into Aldmoor Junction. Couple gently to the railcar there."
        column = _column("Aldwater 2 to Aldmoor 2", "Diesel unit", start + 71, _DIESEL_UP, briefing, "")
        column[_JUNCTION] += f" $attach={home}"
        yield joining, column


def _expresses() -> Iterator[tuple[str, Column]]:
    starts, briefing = range(7 * 60 + 45, 20 * 60, 240), "An engine at each end, and one stop. Brake early."
    for start in starts:
        down, up = _name(start, "Express to Aldwater"), _name(start + 27, "Express to Saltmouth")
        then = "$static" if start == starts[-1] else f"$forms={_name(start + 240, 'Express to Aldwater')}"
        column = _column("Saltmouth 2 to Aldwater 2", _PUSH_PULL, start, _EXPRESS_DOWN, briefing, f"$forms={up}")
        yield _stood_overnight((down, column), start == starts[0])
        yield up, _column("Aldwater 2 to Saltmouth 2", _PUSH_PULL, start + 27, _EXPRESS_UP, briefing, then)


def _freight() -> Iterator[tuple[str, Column]]:
    goods, stone, back = 4 * 60 + 40, 9 * 60 + 20, 13 * 60 + 55
    briefing = "The night goods, from the docks to Aldmoor Yard."
    column = _column("Saltmouth 4 to Aldmoor Yard 2", "Mixed goods", goods, {}, briefing, "$static")
    yield _stood_overnight((_name(goods, "Goods to Aldmoor"), column), True)
    home, briefing = _name(back, "Stone to Aldmoor"), "Up the bank with two engines. The railcar passes at Windy Nick."
    column = _column("Aldmoor Yard 1 to Quarry 1", _STONE, stone, {}, briefing, f"$forms={home}")
    column["Windy Nick"] = f"$wait={_name(stone + 9, 'Railcar to Saltmouth')}"
    yield _stood_overnight((_name(stone, "Stone to the quarry"), column), True)
    briefing = "Down the bank on the brake. The stopping train goes first at the junction."
    column = _column("Quarry 1 to Aldmoor Yard 1", _STONE, back, {}, briefing, "$static")
    yield home, column | {"#note": f"$wait={_name(back + 5, 'Stopper to Aldwater')} /notstarted /maxdelay=10"}
