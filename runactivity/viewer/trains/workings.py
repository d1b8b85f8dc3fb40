"""What a train's state asks of its model: which doors open, which lamps shine, how hard each nozzle blows."""

from typing import Any

import numpy as np

from runactivity.content.textures import Weather
from runactivity.jit import Records
from runactivity.simulator.physics.records import DIESEL, STEAM
from runactivity.simulator.snapshot import TrainView
from runactivity.viewer.plain_rows import plain
from runactivity.viewer.trains.lights import Running
from runactivity.viewer.trains.rig import (
    BELL,
    LEFT_DOORS,
    LOAD,
    MIRRORS,
    PANTOGRAPH_1,
    PANTOGRAPH_2,
    RIGHT_DOORS,
    WIPERS,
)
from runactivity.viewer.trains.smoke import CHIMNEY, COCKS, EXHAUST, SAFETY_VALVE, WHISTLE, Nozzle, Plume

_WEATHERS = {Weather.CLEAR: 1, Weather.RAIN: 2, Weather.SNOW: 3}  # As a light's conditions number them.


def running_of(train: TrainView, controls: dict[str, float], is_night: bool, weather: Weather) -> Running:
    """The computer always drives on bright headlights, and a stabled train shows none."""
    whole, is_players = train.state.whole, train.kind == "player"
    heading = train.spec.whole["facing"][0] if is_players else whole["direction"][0]
    in_service = is_players or train.status != "stabled"
    by_computer = whole["autopilot"][0] if is_players else in_service
    in_emergency = bool(controls["emergency"] or whole["valve_emergency"][0])
    headlight = 2 if by_computer else round(controls["headlight"]) * in_service
    penalty, service, control, time_of_day = (1 + flag for flag in (in_emergency, in_service, is_players, is_night))
    return Running(headlight, 1 if heading > 0 else -1, penalty, service, control, time_of_day, _WEATHERS[weather])


def set_motions(cars: Records, train: TrainView, controls: dict[str, float], running: Running) -> None:
    """Left and right are the driver's."""
    spec, wanted, same_way = train.spec, cars["wanted"], cars["facing"] == train.spec.whole["facing"][0]
    if len(spec.engines):
        pantographs = np.s_[:, PANTOGRAPH_1 : PANTOGRAPH_2 + 1]
        wanted[pantographs] = controls["pantograph"], controls["pantograph_2"]
        cars["seconds"][pantographs] = np.maximum(cars["seconds"][pantographs], spec.engines["pantograph_s"].max())
    wanted[:, LEFT_DOORS] = np.where(same_way, controls["doors_left"], controls["doors_right"])
    wanted[:, RIGHT_DOORS] = np.where(same_way, controls["doors_right"], controls["doors_left"])
    wipes = controls["wipers"] or (train.kind == "ai" and running.weather != _WEATHERS[Weather.CLEAR])
    wanted[spec.lead, [MIRRORS, WIPERS, BELL]] = controls["mirrors"], wipes, controls["bell"]
    wanted[:, LOAD] = _loads(train)


def _loads(train: TrainView) -> list[float]:
    """A tender shows the coal of the nearest steam engine."""
    engines, fuel = train.spec.engines, train.state.engines["fuel"]
    coal = {
        int(engines["vehicle"][row]): fuel[row] / engines["fuel_capacity"][row]
        for row in np.flatnonzero(engines["kind"] == STEAM)
    }
    loads = []
    for index, vehicle in enumerate(train.spec.vehicles):
        wagon = vehicle.type.file.wagon
        if index in coal or wagon.type.lower() == "tender":
            loads.append(coal[min(coal, key=lambda engine: abs(engine - index))] if coal else 1.0)
        else:
            loads.append(vehicle.load_share)
    return loads


def set_plumes(nozzles: list[Nozzle], train: TrainView, controls: dict[str, float]) -> None:
    engines = {
        spec.vehicle: (spec, now)
        for spec, now in zip(plain(train.spec.engines), plain(train.state.engines), strict=True)
    }
    for nozzle in nozzles:
        spec, now = engines.get(nozzle.vehicle, (None, None))
        if spec and now and spec.kind == DIESEL and nozzle.plume is EXHAUST:
            nozzle.strength, nozzle.soot = _exhaust(spec, now, controls["throttle"])
        elif spec and now and spec.kind == STEAM:
            nozzle.strength, nozzle.soot = _steam(nozzle.plume, spec, now, controls)


def _exhaust(spec: Any, now: Any, throttle: float) -> tuple[float, float]:
    """Strength and soot. A diesel smokes most while it is gathering speed."""
    lag = max(throttle - (now.rpm - spec.idle_rpm) / max(spec.max_rpm - spec.idle_rpm, 1), 0)
    return (now.rpm > 1) * min(0.08 + 0.55 * throttle + lag, 1), min(0.6 + 0.2 * throttle + lag, 1)


def _steam(plume: Plume, spec: Any, now: Any, controls: dict[str, float]) -> tuple[float, float]:
    throttle, in_steam = controls["throttle"], now.boiler_pa > 1e5
    if plume is not CHIMNEY:
        cocks = controls["cylinder_cocks"] * (0.15 + 0.85 * throttle)
        return in_steam * {COCKS: cocks, SAFETY_VALVE: now.safety_valve, WHISTLE: controls["horn"]}.get(plume, 0.0), 0.0
    works, most_kg_s = now.steam_used_kg_s > 0 or throttle > 0, max(spec.max_steam_kg_s, 1e-6)
    blast, fire = min(now.steam_used_kg_s / most_kg_s, 1), min(now.steam_made_kg_s / most_kg_s, 1)
    soot = min(max(0.55 * fire - 0.25 * blast + 0.35 * (not works), 0.05), 1)
    return in_steam * min(0.12 + works * (0.3 * throttle + 0.25 + 0.5 * blast), 1), soot
