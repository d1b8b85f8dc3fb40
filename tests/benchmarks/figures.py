import random
import time
import zlib

OPEN_RAILS_CALIBRATION_S = 0.149


def calibration_s():
    """The job that was timed beside Open Rails, so that its figures can be scaled to this machine."""
    data, times = bytes(random.Random(1).choices(range(64), k=8_000_000)), []
    for _ in range(5):
        start = time.perf_counter()
        zlib.compress(data, 6)
        times.append(time.perf_counter() - start)
    return min(times)


class Table:
    """Prints Markdown. Times and rates that were set on Open Rails' machine are scaled to this one."""

    def __init__(self):
        self.slowness = calibration_s() / OPEN_RAILS_CALIBRATION_S
        print(f"This machine takes {self.slowness:.2f} times as long as Open Rails' did over the calibration job.\n")
        print("| | Highball | Target | Open Rails 1.4 | |\n|---|---|---|---|---|")

    def time(self, name, unit, ours, target=None, open_rails=None):
        self._row(name, unit, ours, target, open_rails, self.slowness, 1)

    def rate(self, name, unit, ours, target=None, open_rails=None):
        self._row(name, unit, ours, target, open_rails, 1 / self.slowness, -1)

    def amount(self, name, unit, ours, at_most=None):
        self._row(name, unit, ours, at_most, None, 1, 1)

    def _row(self, name, unit, ours, target, open_rails, scale, sense):
        def shown(value):
            return "" if value is None else f"{value:,.{0 if value >= 30 else 1 if value >= 3 else 2}f} {unit}".strip()

        target, open_rails = (value and value * scale for value in (target, open_rails))
        verdict = "" if target is None else "met" if ours * sense <= target * sense else "**missed**"
        print(f"| {name} | {shown(ours)} | {shown(target)} | {shown(open_rails)} | {verdict} |", flush=True)
