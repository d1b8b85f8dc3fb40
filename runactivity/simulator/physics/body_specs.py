"""A vehicle file's figures for body, couplers and brakes, as the kernels want them."""

import math
from dataclasses import replace

import numpy as np

from runactivity.content.loads import loaded
from runactivity.formats.problems import Problems
from runactivity.formats.units import INCH, MPH, POUND_FORCE, PSI
from runactivity.formats.vehicle import VehicleFile
from runactivity.formats.wagon import Coupling, Wagon
from runactivity.jit import Record
from runactivity.simulator.physics.records import (
    BODY_SPEC,
    ELECTRO_PNEUMATIC,
    GRAVITY,
    NO_TABLE,
    SINGLE_PIPE,
    THROUGH_PIPE,
    TWIN_PIPE,
    VACUUM,
)
from runactivity.simulator.physics.tables import TablePacker, pairs

STANDARD_GAUGE_M = 1.435
AIR_PIPE_M2, VACUUM_PIPE_M2 = math.pi * 0.016**2, math.pi * 0.025**2
# Open Rails treats couplers as rigid, so content's figures are often far softer than real draft gear.
STIFFNESS_RANGE = (2e7, 2e8)
_STARTING_LBF_PER_TONNE = {"roller": 4.5, "low": 2.5, "grease": 30.0}
_TRACK_SAG = 1.09
_BRAKE_KINDS = {
    "air_single_pipe": SINGLE_PIPE,
    "air_twin_pipe": TWIN_PIPE,
    **dict.fromkeys(("ep", "ecp", "sme"), ELECTRO_PNEUMATIC),
    **dict.fromkeys(("vacuum_single_pipe", "vacuum_twin_pipe", "straight_vacuum_single_pipe"), VACUUM),
}


def body_spec(file: VehicleFile, load_share: float, tables: TablePacker, problems: Problems) -> Record:
    file = replace(file, wagon=loaded(file.wagon, load_share))
    wagon, spec = file.wagon, np.zeros(1, BODY_SPEC)[0]
    spec.mass_kg, spec.length_m = wagon.mass_kg, wagon.size_m[2]
    if file.engine or wagon.type.lower() == "tender":
        # On a vacuum-braked engine it is a steam brake, which gives the same force at its own full pressure.
        spec.direct_share = file.vacuum.full_cylinder_pa / (64 * PSI) if file.vacuum else 1.0
    spec.gauge_m = sum(wagon.gauge_m) if 0.2 < sum(wagon.gauge_m) < 4 else STANDARD_GAUGE_M
    wheelbase_m = max(sum(wagon.wheelbase_m), 0.0) or 1.68
    spec.curve_n_m = spec.mass_kg * GRAVITY * (spec.gauge_m + wheelbase_m) / 2
    height_m = wagon.centre_of_gravity_m[1]
    spec.overturning_mps2 = GRAVITY * spec.gauge_m / 2 / (height_m if 0.5 <= height_m <= 3 else 1.8)
    _set_resistance(spec, file, problems)
    _set_brake(spec, file, tables)
    return spec


def mass_of(wagon: Wagon) -> float:
    """With no bulk load."""
    return loaded(wagon, 0.0).mass_kg


def coupling_at(wagon: Wagon, rear: bool) -> Coupling:
    """The first of the last two blocks is the rear one; a single block serves both ends."""
    return (wagon.couplings[-2:] or [Coupling()])[0 if rear else -1]


def join(ahead: Coupling, behind: Coupling) -> tuple[float, float, float, float]:
    """The gap, half the slack, the stiffness and the breaking force of two couplers together."""
    couplers = (ahead, behind)
    gap_m = sum(min(max(coupler.rest_m[0], 0.0), 1.0) for coupler in couplers) / 2
    slack_m = 1e-4 if ahead.rigid or behind.rigid else sum(map(_slack_m, couplers)) / 2
    stiffness = float(np.clip(min(sum(coupler.stiffness) for coupler in couplers), *STIFFNESS_RANGE))
    breaking_n = min(coupler.breaking_n[0] if coupler.breaking_n[0] > 0 else math.inf for coupler in couplers)
    return gap_m + slack_m / 2, slack_m / 2, stiffness, breaking_n


def _slack_m(coupler: Coupling) -> float:
    (soft, hard), (gap_m, travel_m) = coupler.stiffness, coupler.rest_m
    if gap_m > 0:
        return 0.012
    return min(max(travel_m / 2 * hard / ((soft + hard) or 1.0), 0.001), 0.1)


def _set_resistance(spec: Record, file: VehicleFile, problems: Problems) -> None:
    wagon, tonnes = file.wagon, spec.mass_kg / 1000
    spec.merge_mps = 0.1
    if wagon.davis_a and wagon.davis_b and wagon.davis_c:
        davis = wagon.davis_a, wagon.davis_b, wagon.davis_c
        diameter_m = 2 * (file.engine or wagon).wheel_radius_m
        per_tonne_n = _STARTING_LBF_PER_TONNE.get(wagon.bearing_type.lower(), 20.0) * POUND_FORCE
        starting_n = tonnes * per_tonne_n * min(diameter_m / (37 * INCH), 3.0) * _TRACK_SAG
        spec.starting_n = wagon.standstill_friction_n or (starting_n if starting_n > davis[0] else 1.2 * davis[0])
        spec.merge_mps = wagon.merge_speed_mps or 5 * MPH
    elif fitted := _fit_msts_friction(wagon, problems):
        davis, spec.starting_n = fitted
    else:
        davis = 6.3743 * tonnes + 516, 0.49358 * tonnes, 1.1133
        spec.starting_n = 2 * davis[0]
    spec.davis_a, spec.davis_b, spec.davis_c = davis


def _fit_msts_friction(wagon: Wagon, problems: Problems) -> tuple[tuple[float, float, float], float] | None:
    if wagon.friction is None or not 0 <= wagon.friction[2] <= 4.4407:
        return None
    c1, e1, v2, c2, e2 = wagon.friction
    if min(c1, c2) < 0 or abs(e1) > 2 or not 0 <= e2 <= 4 or (v2 == 0 and e1 < 0):
        problems.warn(wagon.where, "Friction: its figures give no sensible resistance; using the default")
        return None
    speeds = np.linspace(v2, 80 * MPH, 200)
    a, b, c = np.polynomial.polynomial.polyfit(speeds, c1 * v2**e1 + c2 * v2 + c2 * speeds**e2, 2).tolist()
    return (a, b, c), c1 * 0.0011176 ** min(e1, 0.0)


def _set_brake(spec: Record, file: VehicleFile, tables: TablePacker) -> None:
    wagon, equipment = file.wagon, file.wagon.brake_equipment.lower()
    spec.brake_kind = _BRAKE_KINDS.get(wagon.brake_system.lower().strip(), THROUGH_PIPE)
    if not wagon.brake_system:
        spec.brake_kind = SINGLE_PIPE
    spec.graduated = spec.brake_kind != SINGLE_PIPE or "distributor" in equipment or "graduated" in equipment
    spec.has_retainer = "retainer" in equipment
    spec.slide_protected = wagon.anti_slip or spec.brake_kind == ELECTRO_PNEUMATIC
    spec.brake_n, spec.handbrake_n = wagon.max_brake_force_n, wagon.max_handbrake_force_n
    shoe = pairs(wagon.shoe_friction)
    spec.shoe_table = NO_TABLE
    if shoe and shoe[0][1] > 0:
        spec.shoe_table = tables.add_curve([(kph / 3.6, friction / shoe[0][1]) for kph, friction in shoe])

    cylinder = file.vacuum or wagon
    spec.full_pa = cylinder.full_cylinder_pa
    spec.application_rate, spec.release_rate = cylinder.application_rate, cylinder.release_rate
    spec.ratio = wagon.triple_valve_ratio
    spec.auxiliary_rate, spec.emergency_rate = wagon.auxiliary_charging_rate, wagon.emergency_charging_rate
    bore_m2 = VACUUM_PIPE_M2 if file.vacuum else AIR_PIPE_M2
    spec.pipe_m3 = min(max(wagon.pipe_volume_m3 or bore_m2 * max(spec.length_m + 1, 5.0), 1e-3), 1.0)
    spec.auxiliary_per_pipe = wagon.emergency_reservoir_m3 / wagon.emergency_volume_ratio / spec.pipe_m3
    spec.emergency_per_auxiliary = wagon.emergency_volume_ratio * ("emergency_brake_reservoir" in equipment)
