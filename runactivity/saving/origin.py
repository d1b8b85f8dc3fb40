"""How a run began. From this its scenario is made, at the start and again whenever one of its saves is opened."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import Any

from runactivity.content.built_in import first_activity
from runactivity.content.installs import tables_beside
from runactivity.content.scenario import Scenario, activity_scenario, explore_scenario
from runactivity.formats.activity import ActivityHeader
from runactivity.formats.consist import read_consist
from runactivity.formats.problems import Problems
from runactivity.request import RunRequest
from runactivity.settings.model import RuleSettings, Settings

_FILES = ("activity", "path", "consist", "timetable", "tables")
_RULES = set(RuleSettings.model_fields)


@dataclass(frozen=True)
class Origin:
    files: dict[str, str]  # By the option that named each. A consist beside an activity replaces the player's.
    installs: list[str] = field(default_factory=list)
    train: str | None = None
    time: tuple[int, int, int] = (12, 0, 0)
    season: int = 1
    weather: int = 0
    day: str = "2000-01-01"
    seed: int = 0
    ready: bool = False  # The train starts with its brakes released, as a script expects.
    rules: dict[str, Any] = field(default_factory=dict)  # The settings that the simulation depends on.
    ticket: dict[str, str] | None = None  # Of a career run.

    @classmethod
    def of(cls, request: RunRequest, settings: Settings) -> "Origin":
        files = {role: str(path) for role in _FILES if (path := getattr(request, role))}
        if not (request.activity or request.path or request.timetable):
            files["activity"] = str(first_activity())
        return cls(
            files,
            [*map(str, request.installs), *settings.installs],
            request.train,
            request.time,
            request.season,
            request.weather,
            (request.day or date.today()).isoformat(),
            request.seed,
            request.script is not None,
            settings.model_dump(mode="json", include=_RULES),
        )

    @property
    def source(self) -> Path:
        return Path(self.files.get("activity") or self.files.get("timetable") or self.files["path"])

    def is_whole(self) -> bool:
        """Raises a ValueError if a rule or the date is not one."""
        self.settings_over(Settings())
        date.fromisoformat(self.day)
        has_files = any(roles <= self.files.keys() for roles in ({"activity"}, {"path", "consist"}, {"timetable"}))
        return has_files and self.season in range(4) and self.weather in range(3)

    def renamed(self, rename: Callable[[str], object]) -> "Origin":
        files = {role: str(rename(name)) for role, name in self.files.items()}
        return replace(self, files=files, installs=[str(rename(name)) for name in self.installs])

    def settings_over(self, settings: Settings) -> Settings:
        """The run's rules with the player's other settings. A rule that is newer than the run takes its default."""
        own = settings.model_dump(exclude=_RULES)
        return Settings.model_validate(own | {name: self.rules[name] for name in _RULES & self.rules.keys()})

    def scenario(self, problems: Problems) -> Scenario:
        files, installs = {role: Path(name) for role, name in self.files.items()}, list(map(Path, self.installs))
        header = ActivityHeader(start_time=self.time, season=self.season, weather=self.weather)
        day, source = date.fromisoformat(self.day), files.get("activity") or files.get("timetable")
        if "path" in files:
            scenario = explore_scenario(files["path"], files["consist"], header, installs, problems)
        elif "timetable" in files:
            from runactivity.content.day_plan import timetable_scenario

            scenario = timetable_scenario(files["timetable"], self.train, day, header, installs, problems, self.seed)
        else:
            scenario = activity_scenario(files["activity"], installs, problems)
        if source and "consist" in files and scenario.player:
            consist = read_consist(files["consist"], problems)
            scenario = replace(scenario, player=replace(scenario.player, consist=consist))
        if tables := files.get("tables") or (source and tables_beside(source)):
            from runactivity.content.day_plan import with_tables

            scenario = with_tables(scenario, tables, day, problems, self.seed)
        return scenario
