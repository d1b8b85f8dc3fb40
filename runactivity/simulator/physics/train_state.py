"""All that changes about a train."""

from dataclasses import dataclass

import numpy as np

from runactivity.jit import Records
from runactivity.simulator.physics.hoses import join_all_hoses
from runactivity.simulator.physics.records import BODY, DIESEL, ENGINE, LAPPED, RUNNING, STEAM, THROUGH_PIPE, TRAIN
from runactivity.simulator.physics.steam import NORMAL_WATER, WATER_KG_M3
from runactivity.simulator.physics.train_spec import TrainSpec

COLD_BOILER_SHARE = 0.6


@dataclass(frozen=True)
class Supplies:
    """Shares of each engine's capacity."""

    diesel: float = 1.0
    coal: float = 1.0
    water: float = 1.0


@dataclass(eq=False)
class TrainState:
    whole: Records  # One row.
    bodies: Records
    engines: Records

    def copy(self) -> "TrainState":
        return TrainState(self.whole.copy(), self.bodies.copy(), self.engines.copy())


def ready_state(spec: TrainSpec, front_m: float, electrified: bool, supplies: Supplies) -> TrainState:
    """Power on, and brakes charged and released."""
    state = TrainState(np.zeros(1, TRAIN), np.zeros(len(spec.bodies), BODY), np.zeros(len(spec.engines), ENGINE))
    train, bodies, engines = state.whole[0], state.bodies, state.engines
    bodies["position_m"] = front_m - spec.offsets_m
    train.direction = 1.0
    join_all_hoses(bodies)
    charge_brakes(spec, state)
    for name in ("pantograph", "breaker", "engine", "other_engines", "hoses", "damper"):
        train.controls[name] = 1.0
    train.controls.injector_1_flow = train.controls.injector_2_flow = 0.5

    diesel, steam = spec.engines["kind"] == DIESEL, spec.engines["kind"] == STEAM
    engines["powered"] = engines["breaker_closed"] = diesel | steam | electrified
    engines["pantographs"][:, 0] = 1.0
    engines["supply_timer_s"] = spec.engines["breaker_s"] + spec.engines["power_on_s"]
    engines["running"], engines["rpm"] = RUNNING * diesel, spec.engines["idle_rpm"]
    engines["fuel"] = spec.engines["fuel_capacity"] * np.where(steam, supplies.coal, supplies.diesel)
    engines["boiler_pa"], engines["fire_kg"] = 0.99 * spec.engines["boiler_pa"], spec.engines["ideal_fire_kg"]
    engines["boiler_water_kg"] = spec.engines["boiler_m3"] * WATER_KG_M3 * NORMAL_WATER
    engines["tender_water_kg"] = spec.engines["water_capacity_kg"] * supplies.water
    return state


def charge_brakes(spec: TrainSpec, state: TrainState) -> None:
    fixed, bodies = spec.whole[0], state.bodies
    for name in ("pipe_pa", "chamber_pa", "auxiliary_pa", "emergency_pa", "control_pa"):
        bodies[name] = fixed.system_pa
    bodies["pipe_flow"] = bodies["venting"] = bodies["bleeding"] = 0
    state.whole["equalising_pa"], state.whole["main_pa"] = fixed.system_pa, fixed.main_pa


def match_brakes(spec: TrainSpec, bodies: Records) -> None:
    """Vehicles that were charged for a higher pressure, or that this train cannot brake, are bled as a crew would."""
    system_pa = spec.whole["system_pa"][0]
    excess_pa = (bodies["control_pa"] - system_pa).clip(0)
    for name in ("pipe_pa", "chamber_pa", "auxiliary_pa", "emergency_pa", "control_pa"):
        bodies[name] = (bodies[name] - excess_pa).clip(0, system_pa)
    bodies["automatic_pa"] *= spec.bodies["brake_kind"] != THROUGH_PIPE


def shut_down(spec: TrainSpec, state: TrainState) -> None:
    """As after a night in the shed: pantographs down, engines stopped, and a low fire under a cool boiler."""
    engines, steam = state.engines, spec.engines["kind"] == STEAM
    for name in ("pantograph", "pantograph_2", "breaker", "engine", "other_engines"):
        state.whole["controls"][name] = 0.0
    engines["powered"] = engines["breaker_closed"] = steam
    engines["pantographs"] = engines["supply_timer_s"] = engines["rpm"] = engines["running"] = 0
    engines["boiler_pa"] *= COLD_BOILER_SHARE
    engines["fire_kg"] *= COLD_BOILER_SHARE


def apply_brakes(spec: TrainSpec, state: TrainState, share: float) -> None:
    """As if that share of a full service reduction had been made some time ago."""
    fixed, bodies = spec.whole[0], state.bodies
    reduction_pa = share * fixed.full_service_pa
    state.whole["equalising_pa"] = bodies["pipe_pa"] = bodies["chamber_pa"] = fixed.system_pa - reduction_pa
    if not fixed.vacuum:
        bodies["auxiliary_pa"] = bodies["pipe_pa"]
    cylinder_pa = np.minimum(reduction_pa * (1.0 if fixed.vacuum else spec.bodies["ratio"]), spec.bodies["full_pa"])
    bodies["automatic_pa"] = bodies["cylinder_pa"] = cylinder_pa * (spec.bodies["brake_kind"] != THROUGH_PIPE)
    bodies["valve"] = LAPPED
