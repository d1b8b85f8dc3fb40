"""Through `highball run --headless`, with the log on."""

import tempfile
from pathlib import Path

from tests.support.commands import report_of
from tests.support.layouts import plain_line, write_activity
from tests.support.reference_runs import PHYSICS


def best_rate(folder, *arguments):
    reports = [report_of(folder, *arguments, "--headless", "--log", folder / "log.csv") for _ in range(3)]
    return max(report["simulated_s"] / report["timing"]["simulate_s"] for report in reports)


def measure(table, content):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for title, consist, target, open_rails in (
            ("A diesel and 10 coaches", "diesel_10c", 8500, 1683),
            ("Two diesels and 100 wagons", "diesel2_100w", 1650, 206),
        ):
            files = (
                "--path",
                PHYSICS / "content/ROUTES/FLAT/PATHS/level.pat",
                "--consist",
                PHYSICS / f"content/TRAINS/CONSISTS/{consist}.con",
            )
            script = "--script", PHYSICS / f"scripts/{consist}_accel.csv"
            table.rate(title, "s/s", best_rate(folder, *files, *script, "--duration", 600), target, open_rails)
        for count in (100, 1000):
            activity = write_activity(
                folder / str(count), plain_line(60_000), (["diesel"] + ["hopper"] * 24) * (count // 25)
            )
            rate = best_rate(folder, activity, "--autopilot", "--duration", 600)
            table.time(f"One vehicle's tick, in a train of {count:,}", "ns", 1e9 / (rate * 50 * count))
