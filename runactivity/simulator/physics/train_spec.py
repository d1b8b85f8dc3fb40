"""All that is fixed about a train, worked out once from its vehicles."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from runactivity.content.rolling_stock import Vehicle
from runactivity.formats.declared import field_types
from runactivity.formats.engine import BrakeValve, Engine, Monitor
from runactivity.formats.problems import Problems
from runactivity.formats.units import INCH_OF_MERCURY, PSI
from runactivity.jit import Floats, Record, Records
from runactivity.simulator.physics.body_specs import body_spec, coupling_at, join
from runactivity.simulator.physics.brake_pipe import SHORTEST_PIPE_M, WAVE_MPS
from runactivity.simulator.physics.engine_specs import engine_spec
from runactivity.simulator.physics.records import (
    ATMOSPHERE_PA,
    BODY_SPEC,
    ELECTRO_PNEUMATIC,
    ENGINE_SPEC,
    THROUGH_PIPE,
    TICK_S,
    TRAIN_SPEC,
    UNPOWERED,
    VACUUM,
)
from runactivity.simulator.physics.tables import TablePacker

PIPE_SMOOTHING = 0.02  # Damps ripples one vehicle long, which the grid cannot carry properly.


@dataclass(frozen=True, eq=False)
class TrainSpec:
    vehicles: tuple[Vehicle, ...]
    whole: Records  # One row.
    bodies: Records
    engines: Records
    tables: Floats
    cab: Engine  # Of the vehicle that is driven from; all defaults if there is none.
    length_m: float
    is_freight: bool

    @property
    def lead(self) -> int:
        return int(self.whole["lead"][0])

    @property
    def rear_cab(self) -> bool:
        """Whether the lead vehicle is driven from the cab at its own rear end."""
        return bool(self.whole["facing"][0] < 0) != self.vehicles[self.lead].flipped

    @property
    def offsets_m(self) -> Floats:
        """How far each vehicle's middle is behind the front of the train."""
        spacing = self.bodies["spacing_m"]
        return self.bodies["length_m"][0] / 2 + spacing.cumsum() - spacing


def train_spec(
    vehicles: Sequence[Vehicle], problems: Problems, lead: int | None = None, rear_cab: bool = False
) -> TrainSpec:
    """`lead` is the vehicle to drive from. The default is the first with a cab."""
    tables = TablePacker()
    files = [vehicle.type.file for vehicle in vehicles]
    kinds = dict.fromkeys(vehicle.type for vehicle in vehicles)
    laden = [(vehicle.type, vehicle.load_share) for vehicle in vehicles]
    body_of = {(kind, share): body_spec(kind.file, share, tables, problems) for kind, share in dict.fromkeys(laden)}
    engine_of = {kind: engine_spec(kind.file, kind.file.engine, tables, problems) for kind in kinds if kind.file.engine}
    bodies = np.array([body_of[each] for each in laden], BODY_SPEC)
    powered = [index for index, file in enumerate(files) if file.engine]
    engines = np.array([engine_of[vehicles[index].type] for index in powered], ENGINE_SPEC)
    engines["vehicle"] = powered
    for index in powered:
        bodies["davis_c"][index] *= files[index].wagon.trailing_drag_factor if index > 0 else 1.0

    if lead is None:
        with_cab = [index for index, file in enumerate(files) if file.engine and file.engine.cab_view]
        lead = [*with_cab, *powered, 0][0]
    cab = files[lead].engine or Engine()
    _couple(bodies, vehicles)
    _connect_pipe(bodies, cab)
    length_m = float(bodies["spacing_m"].sum() + (bodies["length_m"][0] + bodies["length_m"][-1]) / 2)
    whole = np.zeros(1, TRAIN_SPEC)
    whole["lead"], whole["lead_engine"] = lead, powered.index(lead) if lead in powered else -1
    whole["facing"] = -1.0 if vehicles[lead].flipped != rear_cab else 1.0
    _set_brake_valve(whole[0], cab, bodies, length_m, [files[index].engine or cab for index in powered])
    _set_totals(whole[0], bodies, engines, length_m)
    _set_monitor(whole[0].alerter, cab.alerter, False)
    _set_monitor(whole[0].overspeed, cab.overspeed_monitor, True)

    packed = tables.packed()
    for array in (whole, bodies, engines, packed):
        array.flags.writeable = False
    is_freight = any(file.wagon.type.lower() == "freight" for file in files)
    return TrainSpec(tuple(vehicles), whole, bodies, engines, packed, cab, length_m, is_freight)


def _couple(bodies: Records, vehicles: Sequence[Vehicle]) -> None:
    ends = [(vehicle.type, vehicle.flipped) for vehicle in vehicles]
    neighbours = list(pairwise(ends))
    joints = {
        (ahead, behind): join(
            coupling_at(ahead[0].file.wagon, not ahead[1]), coupling_at(behind[0].file.wagon, behind[1])
        )
        for ahead, behind in set(neighbours)
    }
    gap_m, free_m, stiffness, breaking_n = np.array([joints[pair] for pair in neighbours]).reshape(-1, 4).T
    couplers = bodies[:-1]
    couplers["spacing_m"] = (bodies["length_m"][:-1] + bodies["length_m"][1:]) / 2 + gap_m
    couplers["free_m"], couplers["stiffness"], couplers["breaking_n"] = free_m, stiffness, breaking_n


def _connect_pipe(bodies: Records, cab: Engine) -> None:
    lengths_m = np.maximum(bodies["length_m"], SHORTEST_PIPE_M)
    bores_m2, volumes_m3 = bodies["pipe_m3"] / lengths_m, bodies["pipe_m3"]
    apart_m = (lengths_m[:-1] + lengths_m[1:]) / 2
    links = bodies[:-1]
    links["pipe_push"] = WAVE_MPS**2 * np.minimum(bores_m2[:-1], bores_m2[1:]) / apart_m * TICK_S
    # Friction is whatever makes slow changes spread as the file's time factor says.
    coasting_s = (apart_m / WAVE_MPS) ** 2 / cab.pipe_time_s
    links["pipe_keep"] = 1 / (1 + TICK_S / coasting_s)
    links["pipe_smoothing_m3"] = PIPE_SMOOTHING * np.minimum(volumes_m3[:-1], volumes_m3[1:])


def _set_brake_valve(spec: Record, cab: Engine, bodies: Records, length_m: float, engines: list[Engine]) -> None:
    kinds, valve = bodies["brake_kind"], cab.train_valve
    braked = kinds[kinds != THROUGH_PIPE]
    # An engine fitted for either system works whichever most of its train has.
    spec.vacuum = 2 * np.count_nonzero(braked == VACUUM) > len(braked)
    if kinds[spec.lead] == VACUUM and not spec.vacuum:
        valve = BrakeValve()
    kinds[(kinds == VACUUM) != spec.vacuum] = THROUGH_PIPE
    spec.electro_pneumatic = kinds[spec.lead] == ELECTRO_PNEUMATIC
    spec.blended = "blended" in cab.brake_controllers.lower()

    # A vacuum valve's bare numbers are inches of mercury. No vacuum is deeper than the atmosphere.
    unit = INCH_OF_MERCURY / PSI if spec.vacuum and valve.system_pa > ATMOSPHERE_PA else 1.0
    spec.system_pa = valve.system_pa * unit
    if spec.vacuum and spec.system_pa > ATMOSPHERE_PA:
        spec.system_pa = 21 * INCH_OF_MERCURY
    spec.full_service_pa = spec.system_pa if spec.vacuum else min(valve.full_service_pa, spec.system_pa)
    spec.release_rate, spec.application_rate = valve.release_rate * unit, valve.application_rate * unit
    spec.emergency_rate = valve.emergency_rate * unit
    spec.head_start_pa = min(valve.first_reduction_pa, 6 * PSI, spec.application_rate * length_m / WAVE_MPS) * (
        not spec.vacuum
    )
    spec.charging_rate = cab.pipe_charging_rate or (4.0 if spec.vacuum else 21.0) * PSI
    spec.leak_rate = cab.pipe_leak_rate
    spec.service_s = cab.service_time_s or 1.009
    spec.emergency_s = cab.emergency_time_s or 0.1
    spec.valve_share = WAVE_MPS * TICK_S / max(bodies["length_m"][spec.lead], SHORTEST_PIPE_M)
    spec.breathing_rate = 2 * spec.application_rate + 4 * PSI
    spec.direct_apply_rate, spec.direct_release_rate = cab.direct_apply_rate, cab.direct_release_rate
    spec.main_pa = max(cab.main_reservoir_pa, spec.system_pa)
    spec.restart_pa = min(max(cab.compressor_restart_pa, spec.system_pa), spec.main_pa)
    spec.main_m3 = sum(engine.main_reservoir_m3 for engine in engines) or cab.main_reservoir_m3
    spec.compressor_rate = cab.compressor_rate


def _set_totals(spec: Record, bodies: Records, engines: Records, length_m: float) -> None:
    braked = bodies[bodies["brake_kind"] != THROUGH_PIPE]
    driving = engines[engines["kind"] != UNPOWERED]
    spec.mass_kg, spec.brake_n = bodies["mass_kg"].sum(), braked["brake_n"].sum()
    spec.max_force_n, spec.max_power_w = driving["max_force_n"].sum(), driving["max_power_w"].sum()
    spec.graduated = braked["graduated"].all()
    spec.electro_pneumatic_throughout = spec.electro_pneumatic and (braked["brake_kind"] == ELECTRO_PNEUMATIC).all()
    filling_s = float(np.median(braked["full_pa"] / braked["application_rate"])) if len(braked) else 0.0
    if not spec.electro_pneumatic_throughout:
        venting_s = spec.service_s * bodies["pipe_m3"].sum() / bodies["pipe_m3"][spec.lead] * 0.3
        filling_s = max(filling_s, spec.full_service_pa / spec.application_rate, venting_s) + 3 * length_m / WAVE_MPS
    spec.brake_lag_s = 0.5 + 0.35 * filling_s


def _set_monitor(spec: Record, monitor: Monitor | None, watches_speed: bool) -> None:
    if monitor is None:
        return
    for name in set(spec.dtype.names) & set(field_types(Monitor)):
        spec[name] = getattr(monitor, name)
    spec.fitted = True
    spec.overspeed_mps = monitor.overspeed_mps or math.inf
    spec.line_margin_mps = monitor.margin_mps if monitor.watches_line_speed else math.inf
    if watches_speed:
        spec.alarm_s, spec.penalty_after_s = 0.0, monitor.grace_s
