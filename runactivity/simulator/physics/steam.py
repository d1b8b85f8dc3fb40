"""Steam engines: the fire, the boiler as a store of hot water, and the cylinders."""

import math

from runactivity.formats.units import PSI
from runactivity.jit import Floats, Record, subkernel
from runactivity.simulator.physics.records import ATMOSPHERE_PA, TICK_S
from runactivity.simulator.physics.tables import clamp, look_up

CLEARANCE = 0.09
BACK_PRESSURE_PA = 24 * PSI  # Absolute, and standing for compression too. Fitted, like the diagram factor.
DIAGRAM_FACTOR = 0.995
COCKS_FORCE_LOSS, COCKS_STEAM = 0.1, 0.05
WATER_KG_M3, WATER_J_KG_K, LATENT_J_KG, STEAM_J_KG_K = 870.0, 4400.0, 1.95e6, 461.5
SATURATION_EXPONENT = 0.0873  # The boiling point goes with this power of the pressure.
FEED_HEAT = 0.29  # The share of the heat in a kilogram of steam that only warms its feed water.
LOW_WATER, NORMAL_WATER, FULL_WATER = 0.6, 0.8, 0.92  # Shares of the boiler's volume.
INJECTOR_SHARE = 0.75  # Of the boiler's output, each.
SAFETY_VALVE_BAND_PA = 4 * PSI
FIRE_LAG_S = 20.0


@subkernel
def _boiling_k(pressure_pa: float) -> float:
    return 373.15 * (pressure_pa / ATMOSPHERE_PA) ** SATURATION_EXPONENT


@subkernel
def water_level(spec: Record, engine: Record) -> float:
    return engine.boiler_water_kg / (WATER_KG_M3 * spec.boiler_m3)


@subkernel
def work_cylinders(
    controls: Record, spec: Record, engine: Record, tables: Floats, regulator: float, speed_mps: float
) -> float:
    """Returns the force, and notes the steam that it takes."""
    cut_off = abs(controls.reverser)
    engine.steam_used_kg_s = 0.0
    if regulator <= 0.0 or cut_off <= 0.0:
        return 0.0
    rpm = 60.0 * speed_mps * spec.revolutions_per_m
    admitted_pa = (regulator * engine.boiler_pa + ATMOSPHERE_PA) * look_up(tables, spec.admission_table, rpm)
    cut_off_pa = admitted_pa * max(1.0 - math.sqrt(rpm) / spec.wire_drawing, 0.1)
    filled = cut_off + CLEARANCE
    expansion_pa = cut_off_pa * filled * math.log((1.0 + CLEARANCE) / filled)
    mean_pa = DIAGRAM_FACTOR * (cut_off * (admitted_pa + cut_off_pa) / 2.0 + expansion_pa - BACK_PRESSURE_PA)
    density = cut_off_pa / (STEAM_J_KG_K * (_boiling_k(cut_off_pa) + spec.superheat_k))
    cocks = controls.cylinder_cocks
    engine.steam_used_kg_s = spec.swept_m3_per_m * speed_mps * filled * density
    engine.steam_used_kg_s += cocks * COCKS_STEAM * regulator * spec.max_steam_kg_s * engine.boiler_pa / spec.boiler_pa
    # Water carried over from a boiler that is too full does no work.
    primed = 0.5 if water_level(spec, engine) > FULL_WATER + 0.04 else 1.0
    force_n = spec.force_per_pa * max(mean_pa, 0.0) * (1.0 - COCKS_FORCE_LOSS * cocks) * primed
    return min(force_n, spec.max_power_w / max(speed_mps, 1e-3))


@subkernel
def fire_boiler(controls: Record, spec: Record, engine: Record, automatic: bool) -> None:
    level = water_level(spec, engine)
    if automatic:
        engine.auto_feed = level < NORMAL_WATER - 0.1 or (engine.auto_feed and level < NORMAL_WATER)
        feed_kg_s = engine.steam_used_kg_s * (level < NORMAL_WATER) + engine.auto_feed * 0.3 * spec.max_steam_kg_s
        shortfall = (spec.boiler_pa - 2.0 * PSI - engine.boiler_pa) / (8.0 * PSI)
        draught = engine.steam_used_kg_s / spec.max_steam_kg_s + shortfall
        firing_kg_s = engine.burn_kg_s + (spec.ideal_fire_kg - engine.fire_kg) / 60.0
    else:
        injectors = controls.injector_1 * controls.injector_1_flow + controls.injector_2 * controls.injector_2_flow
        feed_kg_s = injectors * INJECTOR_SHARE * spec.max_steam_kg_s * (engine.boiler_pa > 0.2 * spec.boiler_pa)
        blast = 0.08 + 0.35 * controls.blower + 1.1 * engine.steam_used_kg_s / spec.max_steam_kg_s
        draught = blast * (0.2 + 0.8 * controls.damper) * (1.0 - 0.25 * controls.fire_door)
        firing_kg_s = controls.firing_rate * spec.max_firing_kg_s
    fired_kg = min(
        clamp(firing_kg_s, 0.0, spec.max_firing_kg_s) * TICK_S + controls.shovel * spec.shovel_kg, engine.fuel
    )
    engine.fuel -= fired_kg

    # A thin fire has little to burn, and a thick one chokes. Low water melts the plugs and puts it out.
    depth = engine.fire_kg / spec.ideal_fire_kg
    brightness = clamp(min(1.5 * depth, 2.5 - depth), 0.1 * min(depth, 1.0), 1.0)
    burning_kg_s = clamp(draught, 0.0, 1.0) * brightness * spec.max_steam_kg_s / spec.steam_per_coal
    engine.burn_kg_s += (burning_kg_s - engine.burn_kg_s) * TICK_S / FIRE_LAG_S
    engine.fire_kg = max(engine.fire_kg + fired_kg - engine.burn_kg_s * TICK_S, 0.0) * (level > LOW_WATER)
    engine.steam_made_kg_s = engine.burn_kg_s * spec.steam_per_coal
    _balance_boiler(spec, engine, min(feed_kg_s * (level < 0.99), engine.tender_water_kg / TICK_S))


@subkernel
def _balance_boiler(spec: Record, engine: Record, feed_kg_s: float) -> None:
    closes_pa = spec.boiler_pa - SAFETY_VALVE_BAND_PA
    engine.safety_valve = engine.boiler_pa > (closes_pa if engine.safety_valve else spec.boiler_pa)
    # The air pump, the ejector and heat lost to the wind take a little all the time.
    lost_kg_s = spec.max_steam_kg_s * (0.015 * engine.boiler_pa / spec.boiler_pa + 1.2 * engine.safety_valve)
    leaving_kg_s = engine.steam_used_kg_s + lost_kg_s
    surplus_kg_s = (engine.steam_made_kg_s - FEED_HEAT * feed_kg_s) / (1.0 - FEED_HEAT) - leaving_kg_s

    absolute_pa = engine.boiler_pa + ATMOSPHERE_PA
    kelvin_per_pa = SATURATION_EXPONENT * _boiling_k(absolute_pa) / absolute_pa
    stored_kg_per_pa = (engine.boiler_water_kg + 100.0) * WATER_J_KG_K * kelvin_per_pa / LATENT_J_KG
    engine.boiler_pa = max(engine.boiler_pa + surplus_kg_s * TICK_S / stored_kg_per_pa, 0.0)
    engine.boiler_water_kg = max(engine.boiler_water_kg + (feed_kg_s - leaving_kg_s) * TICK_S, 0.0)
    engine.tender_water_kg = max(engine.tender_water_kg - feed_kg_s * TICK_S, 0.0)
    engine.powered = engine.boiler_pa > 0.2 * spec.boiler_pa
