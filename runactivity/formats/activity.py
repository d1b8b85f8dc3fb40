"""Activities (.act)."""

from pathlib import Path
from typing import Annotated

from runactivity.formats.block_reader import read_file
from runactivity.formats.consist import Consist
from runactivity.formats.declared import At, Block, Bounds, Key
from runactivity.formats.events import Event
from runactivity.formats.problems import Problems
from runactivity.formats.service import BookedStop, Traffic
from runactivity.formats.writer import declared_node, write_text


class ActivityHeader(Block):
    route_id: Annotated[str, Key("RouteID")] = ""
    name: Annotated[str, Key("Name")] = ""
    description: Annotated[str, Key("Description")] = ""
    briefing: Annotated[str, Key("Briefing")] = ""
    start_time: Annotated[tuple[int, int, int], Key("StartTime")] = (10, 0, 0)
    season: Annotated[int, Key("Season"), Bounds(ge=0, le=3)] = 1
    weather: Annotated[int, Key("Weather"), Bounds(ge=0, le=2)] = 0
    duration: Annotated[tuple[int, int], Key("Duration")] = (1, 0)
    water_percent: Annotated[float, Key("FuelWater"), Bounds(ge=0, le=100)] = 100.0
    coal_percent: Annotated[float, Key("FuelCoal"), Bounds(ge=0, le=100)] = 100.0
    diesel_percent: Annotated[float, Key("FuelDiesel"), Bounds(ge=0, le=100)] = 100.0

    @property
    def start_s(self) -> int:
        hours, minutes, seconds = self.start_time
        return hours * 3600 + minutes * 60 + seconds


class PlayerTimetable(Block):
    start_s: Annotated[int, At(0)] = 0
    stops: Annotated[list[BookedStop], Key("PlatformStartID", run=True)] = []


class PlayerService(Block):
    service: Annotated[str, At(0)] = ""
    timetable: Annotated[PlayerTimetable, Key("Player_Traffic_Definition")] = PlayerTimetable()


class StaticConsist(Block):
    object_type: Annotated[str, Key("ObjectType")] = "WagonsList"
    consist: Annotated[Consist, Key("Train_Config/TrainCfg")] = Consist()
    direction: Annotated[int, Key("Direction")] = 0
    id: Annotated[int, Key("ID")] = 0
    place: Annotated[tuple[int, int, float, float], Key("Tile")] = (0, 0, 0.0, 0.0)


class WaitingPassengers(Block):
    platform_item: Annotated[int, At(0)] = -1
    count: Annotated[int, At(1)] = 0


class FailedSignal(Block):
    item: Annotated[int, At(0)] = -1


class RestrictedZone(Block):
    start: Annotated[tuple[int, int, float, float], Key("StartPosition")] = (0, 0, 0.0, 0.0)
    end: Annotated[tuple[int, int, float, float], Key("EndPosition")] = (0, 0, 0.0, 0.0)


class Activity(Block):
    header: Annotated[ActivityHeader, Key("Tr_Activity_Header")] = ActivityHeader()
    player: Annotated[PlayerService | None, Key("Tr_Activity_File/Player_Service_Definition")] = None
    traffic: Annotated[Traffic | None, Key("Tr_Activity_File/Traffic_Definition")] = None
    static_consists: Annotated[list[StaticConsist], Key("Tr_Activity_File/ActivityObjects/ActivityObject")] = []
    passengers: Annotated[
        list[WaitingPassengers], Key("Tr_Activity_File/PlatformNumPassengersWaiting/PlatformData")
    ] = []
    events: Annotated[
        list[Event], Key("Tr_Activity_File/Events/EventCategoryLocation|EventCategoryTime|EventCategoryAction")
    ] = []
    failed_signals: Annotated[
        list[FailedSignal], Key("Tr_Activity_File/ActivityFailedSignals/ActivityFailedSignal")
    ] = []
    restricted_zones: Annotated[
        list[RestrictedZone], Key("Tr_Activity_File/ActivityRestrictedSpeedZones/ActivityRestrictedSpeedZone")
    ] = []
    horn_at_crossings: Annotated[bool, Key("Tr_Activity_File/ORTSAIHornAtCrossings")] = False
    horn_pattern: Annotated[str, Key("Tr_Activity_File/ORTSAICrossingHornPattern")] = "Single"


def read_activity(path: Path, problems: Problems) -> Activity:
    return read_file(Activity, path, "Tr_Activity", "an activity", problems)


def overlaid(activity: Activity, overlay: Activity, problems: Problems) -> Activity:
    """An overlay holds only additions. Each of its events adds to the one that has its ID."""
    events = list(activity.events)
    rows = {(event.id, event.category): row for row, event in enumerate(events)}
    for additions in overlay.events:
        if (row := rows.get((additions.id, additions.category))) is None:
            problems.warn(additions.where, f"the activity has no such event with the ID {additions.id}; left out")
        else:
            events[row] = events[row].overlaid_with(additions)
    horn = {name: value for name, value in overlay.given.items() if name.startswith("horn_")}
    return activity.replace(events=events, **horn)


def write_activity(path: Path, activity: Activity) -> None:
    write_text(path, "a0", declared_node("Tr_Activity", activity))
