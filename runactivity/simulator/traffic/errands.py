"""What the computer driver does besides driving: the codes of waiting points, and sounding the horn."""

from runactivity.simulator.signalling.line import Line
from runactivity.simulator.traffic.joining import Joining
from runactivity.simulator.traffic.journey import KEEP_REAR, NO_WAIT, Journey
from runactivity.simulator.train import Train

RIDE_ON, PASS_SIGNAL, HORN, HORN_SEQUENCE = NO_WAIT + 1, NO_WAIT + 2, NO_WAIT + 10, NO_WAIT + 21
LONG_LONG_SHORT_LONG = (0, 3, 4, 7, 8, 9, 10, 14)  # On and off, in seconds.
ONE_BLAST = (0, 3)
HORN_PATTERNS = {"us": LONG_LONG_SHORT_LONG, "single": ONE_BLAST}


def run_errand(train: Train, journey: Journey, line: Line, joining: Joining, clock_s: float) -> None:
    code, journey.progress.errand = journey.progress.errand or 0, None
    if code == RIDE_ON:
        journey.orders.rides_on = True
    elif code == PASS_SIGNAL and (following := line.normal_signal_after(train.front_m)):
        train.authority.leave_for = following[1].number
    elif HORN < code <= HORN_SEQUENCE:
        _sound(journey, LONG_LONG_SHORT_LONG if code == HORN_SEQUENCE else (0, code - HORN), clock_s)
    elif code < NO_WAIT:
        kept, ahead = code // 100 % 100, train.authority.direction
        joining.uncouple(train, len(train.spec.vehicles) - kept, -ahead if code < KEEP_REAR else ahead)


def warn_of_crossings(train: Train, journey: Journey, line: Line, pattern: str, clock_s: float) -> None:
    """The last blast ends as the train reaches the road."""
    blasts, front_m, speed_mps = HORN_PATTERNS.get(pattern.lower(), ONE_BLAST), train.front_m, abs(train.now.speed_mps)
    lasts_m = speed_mps * (blasts[-1] + 2)
    if not journey.progress.horn_s and any(0 <= front_m + lasts_m - at_m < speed_mps for at_m, _ in line.crossings):
        _sound(journey, blasts, clock_s)


def work_horn(train: Train, journey: Journey, clock_s: float) -> None:
    times_s = journey.progress.horn_s
    times_s[:] = [time_s for time_s in times_s if time_s > clock_s]
    train.now.controls.horn = len(times_s) % 2


def _sound(journey: Journey, blasts: tuple[int, ...], clock_s: float) -> None:
    journey.progress.horn_s = [clock_s + 1 + after_s for after_s in blasts]
