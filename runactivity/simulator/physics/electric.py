"""Electric engines: pantographs, the circuit breaker and the motors' force."""

from runactivity.jit import Floats, Record, subkernel
from runactivity.simulator.physics.records import NO_TABLE, TICK_S
from runactivity.simulator.physics.tables import approach, clamp, look_up_family

FADE_MPS = 0.05  # Force falls to nothing over this, below the top speed.


@subkernel
def supply_electric(controls: Record, rules: Record, spec: Record, engine: Record) -> None:
    travel = TICK_S / spec.pantograph_s
    engine.pantographs[0] = approach(engine.pantographs[0], controls.pantograph, travel)
    engine.pantographs[1] = approach(engine.pantographs[1], controls.pantograph_2, travel)
    live = rules.electrified and max(engine.pantographs[0], engine.pantographs[1]) >= 1.0
    if not live and spec.manual_breaker:
        controls.breaker = 0.0
    if live and controls.breaker > 0.0:
        engine.supply_timer_s = min(engine.supply_timer_s + TICK_S, spec.breaker_s + spec.power_on_s + TICK_S)
    else:
        engine.supply_timer_s = 0.0
    engine.breaker_closed = engine.supply_timer_s > spec.breaker_s
    engine.powered = engine.supply_timer_s > spec.breaker_s + spec.power_on_s


@subkernel
def electric_force(spec: Record, tables: Floats, throttle: float, speed_mps: float) -> float:
    """Power goes with the square of the throttle, as content expects."""
    if spec.force_table != NO_TABLE:
        return look_up_family(tables, spec.force_table, throttle, speed_mps)
    force_n = throttle * min(spec.max_force_n, throttle * spec.max_power_w / max(speed_mps, 1e-3))
    return force_n * clamp((spec.max_speed_mps - speed_mps) / FADE_MPS, 0.0, 1.0)
