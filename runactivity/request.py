"""What the user asked `run` to do."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path


@dataclass(frozen=True)
class RunRequest:
    activity: Path | None = None
    path: Path | None = None
    consist: Path | None = None
    time: tuple[int, int, int] = (12, 0, 0)
    season: int = 1
    weather: int = 0
    timetable: Path | None = None
    train: str | None = None  # None with a timetable means that the player only watches.
    day: date | None = None  # None for today.
    tables: Path | None = None
    seed: int = 0
    resume: Path | None = None
    replay: Path | None = None
    career: str | None = None
    company: str | None = None
    fleet_train: str | None = None
    installs: tuple[Path, ...] = ()
    overrides: tuple[str, ...] = ()

    headless: bool = False
    offscreen: bool = False
    autopilot: bool = False
    script: Path | None = None
    duration_s: float | None = None

    save: Path | None = None
    log: Path | None = None
    reports: tuple[Path, ...] = ()
    screenshot: Path | None = None
    camera: str | None = None
    at: tuple[float, float, float, float] | None = None
