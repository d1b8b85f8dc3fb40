"""The safety devices: the alerter and the overspeed monitor."""

from runactivity.jit import Record, subkernel
from runactivity.simulator.physics.records import TICK_S


@subkernel
def watch_driver(train: Record, spec: Record, rules: Record) -> None:
    speed_mps, watching = abs(train.speed_mps), not train.autopilot
    inattentive = speed_mps > 0.1 and train.controls.alerter_reset == 0.0
    _run_monitor(train, train.alerter, spec.alerter, watching and rules.alerter and inattentive)
    too_fast = speed_mps > min(spec.overspeed.overspeed_mps, train.limit_mps + spec.overspeed.line_margin_mps)
    _run_monitor(train, train.overspeed, spec.overspeed, watching and rules.overspeed_monitor and too_fast)


@subkernel
def _run_monitor(train: Record, monitor: Record, spec: Record, triggered: bool) -> None:
    if not spec.fitted:
        return
    monitor.timer_s = monitor.timer_s + TICK_S if triggered else 0.0
    monitor.alarm = monitor.timer_s > spec.alarm_s or monitor.penalty
    if monitor.penalty:
        monitor.penalty_s += TICK_S
        monitor.penalty = (
            monitor.penalty_s < spec.penalty_lasts_s
            or monitor.timer_s > spec.penalty_after_s
            or (spec.reset_at_rest and abs(train.speed_mps) > 0.1)
            or (spec.reset_in_neutral and train.controls.reverser != 0.0)
            or (spec.reset_by_button and train.controls.alerter_reset == 0.0)
        ) and not train.autopilot
    elif monitor.timer_s > spec.penalty_after_s:
        monitor.penalty, monitor.penalty_s = True, 0.0
        if spec.stops_engine:
            train.controls.engine = 0.0
