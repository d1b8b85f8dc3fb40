"""An Engine block's figures, as the kernels want them, with estimates for those that it leaves out."""

import math

import numpy as np

from runactivity.formats.engine import DieselEngine, Engine, ForceCurves, Steam
from runactivity.formats.problems import Problems
from runactivity.formats.units import FOOT, HORSEPOWER, POUND, POUND_FORCE
from runactivity.formats.vehicle import VehicleFile
from runactivity.jit import Record
from runactivity.simulator.physics.body_specs import mass_of
from runactivity.simulator.physics.records import DIESEL, ELECTRIC, ENGINE_SPEC, GRAVITY, NO_TABLE, STEAM, UNPOWERED
from runactivity.simulator.physics.tables import Curve, TablePacker, pairs

_KINDS = {"diesel": DIESEL, "electric": ELECTRIC, "steam": STEAM, "control": UNPOWERED}
# Shares of the most, at even steps from idle to full speed.
_POWER_SHARES = (0.02, 0.09, 0.37, 0.61, 0.70, 0.81, 0.93, 0.97, 0.99, 0.99, 1.0)
_TORQUE_SHARES = (0.05, 0.2, 0.7, 0.95, 1.0, 1.0, 0.98, 0.95, 0.9, 0.86, 0.81)
# Pounds of steam per horsepower-hour, by the least superheat in degrees Fahrenheit.
_STEAM_RATES = ((350, 16.5), (300, 17.4), (250, 18.3), (200, 19.3), (150, 20.6), (0, 27.5))
_ADMISSION_RPM = (0.0, 200.0, 400.0, 750.0)
_POUNDS_PER_HOUR = POUND / 3600
_STEAM_FROM_FEED_J_KG, _BOILER_EFFICIENCY = 2.75e6, 0.62


def engine_spec(file: VehicleFile, engine: Engine, tables: TablePacker, problems: Problems) -> Record:
    wagon, spec = file.wagon, np.zeros(1, ENGINE_SPEC)[0]
    spec.kind = _KINDS.get(engine.type.lower(), DIESEL)
    if engine.type.lower() not in _KINDS:
        problems.warn(engine.where, f"Type: '{engine.type}' is not a kind of engine; using Diesel")
    spec.driven_kg = min(wagon.driven_mass_kg or math.inf, mass_of(wagon))
    spec.wheel_radius_m = engine.wheel_radius_m
    spec.adhesion, spec.slipping_grip = wagon.adhesion_curve, wagon.slipping_grip
    spec.anti_slip = engine.anti_slip or wagon.anti_slip
    spec.sanding_below_mps = engine.sanding_below_mps
    spec.power_cut_pa = engine.power_cut_pa if engine.brake_cuts_power else math.inf
    spec.pantograph_s = max(wagon.pantograph_delay_s, 1e-3)
    spec.manual_breaker = engine.circuit_breaker.lower() == "manual"
    spec.breaker_s, spec.power_on_s = engine.breaker_delay_s, engine.power_on_delay_s
    _set_force(spec, engine, tables, problems)
    _set_dynamic_brake(spec, engine, tables, problems)
    if spec.kind == DIESEL:
        _set_diesel(spec, engine, tables)
        _set_gearbox(spec, engine, problems)
    elif spec.kind == STEAM:
        _set_steam(spec, engine.steam, tables)
    return spec


def _family(curves: ForceCurves | None, problems: Problems) -> dict[float, Curve]:
    family: dict[float, Curve] = {}
    for curve in curves.curves if curves else ():
        if curve.setting.replace(".", "", 1).isdecimal() and len(curve.points) >= 2:
            family[float(curve.setting)] = pairs(curve.points)
        else:
            problems.warn(curve.where, "this force curve has no lever position or no points; left out")
    if curves and not family:
        problems.warn(curves.where, "the table of force curves is empty; using the maximum force and power")
    return family


def _set_force(spec: Record, engine: Engine, tables: TablePacker, problems: Problems) -> None:
    family = _family(engine.force_curves, problems)
    if engine.traction_table and not family:
        throttles, rows = engine.traction_table.throttles, engine.traction_table.rows
        width = len(throttles) + 1
        if len(rows) >= width > 1:
            columns = np.array(rows[: len(rows) // width * width]).reshape(-1, width).T.tolist()
            family = {lever: list(zip(columns[0], columns[at + 1], strict=True)) for at, lever in enumerate(throttles)}
        else:
            problems.warn(engine.traction_table.where, "the table has no rows; using the maximum force and power")
    spec.force_table = tables.add_family({0.0: [(0.0, 0.0)]} | family) if family else NO_TABLE

    points = [point for curve in family.values() for point in curve]
    force_n = engine.max_force_n or max((force for _, force in points), default=0.0)
    power_w = engine.max_power_w or max((speed * force for speed, force in points), default=0.0)
    if spec.kind in (DIESEL, ELECTRIC) and not (force_n > 0 and power_w > 0):
        problems.warn(engine.where, "MaxForce or MaxPower is missing; estimating it from the engine's weight")
    spec.max_force_n = force_n if force_n > 0 else 0.2 * GRAVITY * spec.driven_kg
    spec.max_power_w = power_w if power_w > 0 else 7.0 * spec.max_force_n
    spec.max_speed_mps = engine.max_speed_mps or math.inf
    if 0 < engine.continuous_force_n < spec.max_force_n and spec.kind != STEAM:
        spec.derating = 1 / engine.continuous_force_n - 1 / spec.max_force_n
    spec.derating_s = max(engine.derating_time_s, 1.0)


def _set_dynamic_brake(spec: Record, engine: Engine, tables: TablePacker, problems: Problems) -> None:
    brake, family = engine.dynamic_brake, _family(engine.dynamic_curves, problems)
    if brake.max_force_n and not family:
        speeds = np.maximum.accumulate(
            [0, brake.min_speed_mps, brake.full_from_mps, brake.full_to_mps, brake.fade_out_mps]
        )
        speeds = np.append(speeds + 1e-3 * np.arange(5), [speeds[-1] + 0.5, speeds[-1] + 1])
        forces = brake.max_force_n * np.array([0, 0, 1, 1, brake.faded_share, 0, 0])
        family = {1.0: list(zip(speeds.tolist(), forces.tolist(), strict=True))}
    spec.dynamic_table = tables.add_family({0.0: [(0.0, 0.0)]} | family) if family else NO_TABLE
    spec.dynamic_delay_s, spec.auto_bail_off = brake.delay_s, engine.auto_bail_off


def _set_diesel(spec: Record, engine: Engine, tables: TablePacker) -> None:
    """Several engines in one body run as one: the first sets the speed, and fuel and power add up."""
    diesel = engine.diesel
    first, count = (diesel.engines or [DieselEngine()])[0], max(len(diesel.engines), 1)
    idle = spec.idle_rpm = first.idle_rpm or diesel.idle_rpm
    full = spec.max_rpm = max(first.max_rpm or diesel.max_rpm, 1.5 * idle)
    rise, fall = first.rise_rpm_per_s or diesel.rpm_per_s, first.fall_rpm_per_s or diesel.rpm_per_s
    spec.rpm_rates = rise, fall, first.rise_rpm_per_s2 or rise, first.fall_rpm_per_s2 or fall
    spec.unloading_mps = diesel.unloading_speed_mps or math.inf
    spec.fuel_capacity = diesel.tank_m3

    rpm = [(percent / 100, rpm) for percent, rpm in pairs(first.rpm_by_percent)]
    rpm = rpm if len({speed for _, speed in rpm}) > 1 else [(0.0, idle), (1.0, full)]
    spec.rpm_table = tables.add_curve(rpm)
    spec.throttle_table = tables.add_curve([(speed, throttle) for throttle, speed in rpm])
    fuel = [(speed, litres * count / 1000) for speed, litres in pairs(first.litres_per_hour_by_rpm)]
    fuel = fuel or [(idle, diesel.idle_m3_per_h), (full, diesel.full_m3_per_h)]
    spec.fuel_table = tables.add_curve([(speed, m3_per_h / 3600) for speed, m3_per_h in fuel])

    steps = np.linspace(idle, full, len(_POWER_SHARES)).tolist()
    power_w = first.max_power_w or (diesel.max_power_w or spec.max_power_w) / count
    power = pairs(first.power_by_rpm) or [(at, share * power_w) for at, share in zip(steps, _POWER_SHARES, strict=True)]
    spec.power_table = tables.add_curve([(speed, watts * count) for speed, watts in power])
    torque = pairs(first.torque_by_rpm) or list(zip(steps, _TORQUE_SHARES, strict=True))
    peak = max(value for _, value in torque) or 1.0
    spec.torque_table = tables.add_curve([(speed, value / peak) for speed, value in torque])


def _set_gearbox(spec: Record, engine: Engine, problems: Problems) -> None:
    box = engine.gearbox
    count = spec.gear_count = min(box.gear_count, len(box.top_speeds_mps))
    if count < box.gear_count:
        problems.warn(engine.where, f"GearBoxMaxSpeedForGears lists only {count} gears; using those")
    spec.gear_speeds_mps[:count] = box.top_speeds_mps[:count]
    spec.gear_forces_n[:count] = (*box.forces_n, *[spec.max_force_n] * count)[:count]
    spec.automatic_gears = box.operation.lower() == "automatic"
    spec.braking_from_gear = {"all_gears": 1, "direct_drive": count}.get(box.engine_braking.lower(), count + 1)
    spec.gear_up, spec.gear_down, spec.coasting_n = box.up_share, box.down_share, box.coasting_force_n


def _set_steam(spec: Record, steam: Steam, tables: TablePacker) -> None:
    diameter_m = 2 * spec.wheel_radius_m / steam.gear_ratio
    piston_force_per_pa = steam.cylinder_count / 2 * steam.bore_m**2 * steam.stroke_m / diameter_m
    spec.swept_m3_per_m = piston_force_per_pa  # Work is pressure times volume, so these are one number.
    spec.force_per_pa = piston_force_per_pa * steam.cylinder_efficiency
    spec.revolutions_per_m = 1 / (math.pi * diameter_m)
    spec.boiler_pa, spec.max_force_n = steam.boiler_pa, 0.85 * steam.boiler_pa * spec.force_per_pa

    sizing_ft2 = 0.7 * steam.boiler_pa * piston_force_per_pa / POUND_FORCE * FOOT**2
    heating_m2, grate_m2 = steam.evaporation_m2 or sizing_ft2 / 10, steam.grate_m2 or sizing_ft2 / 500
    steam_lb_h = heating_m2 / FOOT**2 * min(max(steam.evaporation_rate, 7.5), 30.0)
    superheated = steam.boiler_type.lower() == "superheated" or (not steam.boiler_type and steam.superheater > 1)
    superheat_f = min(15_000 * (steam.superheat_m2 or heating_m2 / 4) / FOOT**2 / steam_lb_h, 400.0) * superheated
    boiler_w = steam_lb_h / next(rate for least, rate in _STEAM_RATES if superheat_f >= least) * HORSEPOWER
    share, piston_ft_per_min = (0.659, 1000) if superheated else (0.59, 700)
    best_speed_mps = piston_ft_per_min * FOOT / 60 / (2 * steam.stroke_m) / spec.revolutions_per_m
    spec.max_power_w = steam.max_power_w or min(boiler_w, share * spec.max_force_n * best_speed_mps)

    admitted = (0.99, 0.95, 0.915, 0.89) if superheated else (0.98, 0.92, 0.87, 0.85)
    spec.admission_table = tables.add_curve(list(zip(_ADMISSION_RPM, admitted, strict=True)))
    spec.wire_drawing, spec.superheat_k = steam.wire_drawing, superheat_f / 1.8
    spec.boiler_m3 = steam.boiler_m3 or 0.04 * heating_m2
    spec.max_steam_kg_s = steam_lb_h * _POUNDS_PER_HOUR
    spec.steam_per_coal = _BOILER_EFFICIENCY * steam.coal_j_per_kg / _STEAM_FROM_FEED_J_KG
    spec.ideal_fire_kg = 180.0 * grate_m2
    spec.max_firing_kg_s = steam.firing_kg_per_s or 1.2 * spec.max_steam_kg_s / spec.steam_per_coal
    spec.shovel_kg, spec.fuel_capacity, spec.water_capacity_kg = steam.shovel_kg, steam.coal_kg, steam.water_kg
