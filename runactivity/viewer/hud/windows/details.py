"""The driving display's further pages (Alt+F5): a table for each subject."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from runactivity.content.textures import Weather
from runactivity.formats.coordinates import TILE_M, tile_of
from runactivity.simulator.physics.records import DIESEL, ELECTRIC, STEAM
from runactivity.simulator.snapshot import Snapshot, TrainView
from runactivity.viewer.cab.footplate import fixed_rows
from runactivity.viewer.hud.canvas import Canvas
from runactivity.viewer.hud.desk import Desk
from runactivity.viewer.hud.names import full_name, train_name, vehicle_label, vehicle_name
from runactivity.viewer.hud.style import PADDING
from runactivity.viewer.hud.units import slope
from runactivity.viewer.hud.window import Window
from runactivity.viewer.plain_rows import plain_row

Row = dict[str, str]  # By heading.
Page = Callable[[Desk, Snapshot, TrainView, int], Row]
MOST_ROWS = 12
_BRAKES = ("Piped", "Single pipe", "Twin pipe", "EP", "Vacuum")
_VALVES = ("Release", "Apply", "Lap", "Emergency")


def _body(train: TrainView, index: int) -> tuple[Any, Any]:
    return fixed_rows(train.spec)[1][index], plain_row(train.state.bodies, index)


def _engine(train: TrainView, row: int) -> tuple[Any, Any]:
    return fixed_rows(train.spec)[2][row], plain_row(train.state.engines, row)


def _flags(**flags: object) -> str:
    return ", ".join(name.replace("_", " ") for name, is_set in flags.items() if is_set)


def _consist(desk: Desk, snapshot: Snapshot, train: TrainView, index: int) -> Row:
    vehicle, spec = train.spec.vehicles[index], fixed_rows(train.spec)[1][index]
    return {
        "Vehicle": vehicle_label(train, index),
        "Name": vehicle_name(train, index),
        "Type": vehicle.type.file.wagon.type,
        " Length": desk.units.length(spec.length_m),
        " Mass": desk.units.mass(spec.mass_kg),
        "Notes": _flags(driven=index == train.spec.lead, flipped=vehicle.flipped, standing_in=vehicle.stands_in_for),
    }


def _engines(desk: Desk, snapshot: Snapshot, train: TrainView, row: int) -> Row:
    (spec, engine), units = _engine(train, row), desk.units
    state = {
        DIESEL: f"{engine.rpm:.0f} rpm, {1000 * engine.fuel:.0f} l" + f", gear {engine.gear}" * bool(spec.gear_count),
        STEAM: f"{units.pressure(engine.boiler_pa)}, fire {engine.fire_kg:.0f} kg, {engine.steam_used_kg_s:.1f} kg/s",
    }
    return {
        "Vehicle": vehicle_label(train, spec.vehicle),
        " Force": units.force(engine.force_n * train.spec.whole["facing"][0]),
        " Power": units.power(abs(engine.force_n * train.state.bodies["speed_mps"][spec.vehicle])),
        " Dynamic": units.force(engine.dynamic_n),
        "Wheels": "Slipping" if engine.slipping else "Gripping",
        "State": state.get(spec.kind, ""),
    }


def _power(desk: Desk, snapshot: Snapshot, train: TrainView, row: int) -> Row:
    spec, engine = _engine(train, row)
    is_electric = spec.kind == ELECTRIC
    return {
        "Vehicle": vehicle_label(train, spec.vehicle),
        "Kind": ("Unpowered", "Diesel", "Electric", "Steam")[spec.kind],
        "Pantographs": ", ".join(f"{height:.0%}" for height in engine.pantographs) * is_electric,
        "Breaker": ("Closed" if engine.breaker_closed else "Open") * is_electric,
        "Engine": ("Stopped", "Starting", "Running")[engine.running] * (spec.kind == DIESEL),
        "Power": "Cut out" if train.state.bodies["cut_out"][spec.vehicle] else "On" if engine.powered else "Off",
    }


def _brakes(desk: Desk, snapshot: Snapshot, train: TrainView, index: int) -> Row:
    spec, body = _body(train, index)
    pressure = partial(desk.units.pressure, vacuum=fixed_rows(train.spec)[0].vacuum)
    is_shut = (body.front_cock_shut and index > 0) or (body.rear_cock_shut and index + 1 < len(train.spec.vehicles))
    return {
        "Vehicle": vehicle_label(train, index),
        "Type": _BRAKES[spec.brake_kind],
        " Pipe": pressure(body.pipe_pa),
        " Cylinder": desk.units.pressure(body.cylinder_pa),
        " Auxiliary": pressure(body.auxiliary_pa),
        " Emergency": pressure(body.emergency_pa),
        "Valve": _VALVES[body.valve],
        "Notes": _flags(
            handbrake=body.handbrake,
            retainer=body.retainer,
            hose_apart=body.hose_apart,
            cock_shut=is_shut,
            bleeding=body.bleeding,
        ),
    }


def _forces(desk: Desk, snapshot: Snapshot, train: TrainView, index: int) -> Row:
    body, force, pieces = _body(train, index)[1], desk.units.force, train.way.pieces
    facing = fixed_rows(train.spec)[0].facing
    return {
        "Vehicle": vehicle_label(train, index),
        " Motive, gravity": force(body.force_n * facing),
        " Brake": force(body.brake_n),
        " Resistance": force(body.holding_n - body.brake_n),
        " Coupler": force(body.coupler_n),
        " Gradient": slope(pieces["gradient"][min(body.piece, len(pieces) - 1)] * facing),
        "Notes": _flags(skidding=body.skidding, parted=body.parted),
    }


def _traffic(desk: Desk, snapshot: Snapshot, _: TrainView, index: int) -> Row:
    train, units = snapshot.trains[index], desk.units
    now = train.state.whole[0]
    return {
        "Train": full_name(train),
        " Run": units.distance(now["distance_m"]),
        " Speed": units.speed(abs(now["speed_mps"])),
        " Limit": units.limit(now["limit_mps"]),
        " Authority": units.distance(train.authority_m),
        "Doing": train.status,
    }


def _weather(desk: Desk, snapshot: Snapshot) -> Iterator[tuple[str, str]]:
    weather = snapshot.weather
    yield "Visibility", desk.units.distance(weather.visibility_m)
    yield "Cloud", f"{weather.overcast:.0%}"
    yield "Snow" if weather.kind is Weather.SNOW else "Rain", f"{weather.precipitation:.0%}"


def _debug(desk: Desk, snapshot: Snapshot) -> Iterator[tuple[str, str]]:
    x, y, z = desk.cameras.view.eye
    tile_x, tile_z = tile_of(x, z)
    yield "Frame", f"{1000 * desk.frame_s:.1f} ms"
    yield "Window", "{} x {}".format(*desk.overlay.pixels)
    yield "Tick", str(snapshot.tick)
    yield "Camera", f"{desk.cameras.name}, {desk.cameras.view.field_of_view_deg:.0f}°, {y:.1f} m high"
    yield "Its place, for --at", f"{tile_x},{tile_z},{x - tile_x * TILE_M:.0f},{z - tile_z * TILE_M:.0f}"


_TABLES: dict[str, Page] = {"Consist": _consist, "Engines": _engines, "Power": _power, "Brakes": _brakes}
_TABLES |= {"Forces": _forces, "Traffic": _traffic}
_LISTS = {"Weather": _weather, "Debug": _debug}
PAGES = (*_TABLES, *_LISTS)


class Details(Window):
    title, dock, width, refresh_s, needs_player = "Details", "top", 640.0, 0.5, False
    page = 0

    def turn_to(self, page: int) -> None:
        self.page, self.scroll = page % len(PAGES), 0

    def paint(self, canvas: Canvas, top: float, snapshot: Snapshot) -> float:
        tabs = [(name, partial(self.turn_to, number)) for number, name in enumerate(PAGES)]
        top, name = canvas.buttons(PADDING, top, self.inner, tabs, self.page) + 6, PAGES[self.page]
        if name in _LISTS:
            for label, value in _LISTS[name](self.desk, snapshot):
                top = self.pair(canvas, top, label, value)
        elif train := self.desk.cameras.train:
            spec, units = train.spec, self.desk.units
            whole = f"{train_name(train)}: {units.length(spec.length_m)}, {units.mass(spec.whole['mass_kg'][0])}"
            top = top if name == "Traffic" else self.heading(canvas, top, whole)
            counts = {"Engines": len(spec.engines), "Power": len(spec.engines), "Traffic": len(snapshot.trains)}
            shown = self.visible(canvas, top + 20, counts.get(name, len(spec.vehicles)), MOST_ROWS)
            if rows := [_TABLES[name](self.desk, snapshot, train, index) for index in shown]:
                top = self.table(canvas, top, list(rows[0]), [list(row.values()) for row in rows])
        return top
