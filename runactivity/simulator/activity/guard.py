"""What the guard tells the driver at each call, and the doors of trains that the computer drives."""

from runactivity.simulator.activity.recording import Recording
from runactivity.simulator.activity.scenery import PlatformSides
from runactivity.simulator.activity.state import ActivityState
from runactivity.simulator.track.lineside import Lineside
from runactivity.simulator.traffic.journey import Journey
from runactivity.simulator.train import Train

ON_TIME_S = 60.0
DOORS_SHUT_BEFORE_S = 5.0


def announce(journey: Journey, state: ActivityState, recording: Recording) -> None:
    """Once a second."""
    progress, stage = journey.progress, (journey.progress.call, journey.progress.leave_at_s is not None)
    if stage == state.announced:
        return
    if 0 <= (before := state.announced[0]) < min(progress.call, len(journey.calls)):
        station, visit = journey.calls[before].station, progress.visits[before]
        if visit.missed:
            recording.tell(f"You have missed {station}" if visit.arrival_s is None else f"You left {station} too soon")
        elif journey.next_call:
            recording.tell("Boarding is over: shut the doors and depart")
    if stage[1] and (call := journey.next_call):
        arrival_s = progress.visits[progress.call].arrival_s or 0
        late_s = arrival_s - call.booked_arrival_s if recording.tick and call.is_timed(arrival_s) else 0.0
        timing = f"{abs(late_s) / 60:.0f} min {'late' if late_s > 0 else 'early'}"
        recording.tell(f"{call.station}: {'on time' if abs(late_s) <= ON_TIME_S else timing}. Passengers are boarding")
    state.announced = stage


def doors_to_show(train: Train, clock_s: float, lineside: Lineside, sides: PlatformSides) -> tuple[bool, bool] | None:
    """Left and right of the cab. They are only shown open, so that the run does not depend on the scenery."""
    journey = train.journey
    if not (journey and train.is_driven_by_computer) or train.spec.is_freight:
        return None
    if clock_s > (journey.progress.leave_at_s or 0) - DOORS_SHUT_BEFORE_S or not (call := journey.next_call):
        return None
    platform = lineside.platforms.get(call.platform_item)
    for index in train.way.indices_between(train.low_m, train.high_m) if platform else ():
        if platform and (step := train.way.steps[index]).node == platform.start.node:
            left, right = sides.of(platform)
            return (left, right) if step.forward == (train.spec.whole["facing"][0] > 0) else (right, left)
    return None
