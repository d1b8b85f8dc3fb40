"""The events of an activity: what fires each one, and what follows."""

from typing import Annotated

from runactivity.formats.declared import At, Block, Key, Keyword

ACTION_KINDS = (
    *("AllStops", "ReachSpeed", "PickUpWagons", "PickUpPassengers"),
    *("AssembleTrain", "AssembleTrainAtLocation", "DropOffWagonsAtLocation", "Control"),
)
Ramp = tuple[float, float]  # A target, and the seconds taken to reach it.


class ActionType(Block):
    keyword: Annotated[str, Keyword()] = ""


class EventId(Block):
    id: Annotated[int, At(0)] = -1


class ServiceName(Block):
    service: Annotated[str, At(0)] = ""
    start_s: Annotated[int, At(1)] = -1  # Negative for any run of that service.


class ListedWagon(Block):
    uid: Annotated[int, At(0)] = 0  # The activity object's ID in the high 16 bits; 0 for the player's consist.


class Remark(Block):
    text: Annotated[str, At(0)] = ""


class SoundFile(Block):
    name: Annotated[str, At(0)] = ""
    kind: Annotated[str, At(1)] = "Everywhere"


class WeatherChange(Block):
    overcast: Annotated[Ramp | None, Key("ORTSOvercast")] = None
    fog_m: Annotated[Ramp | None, Key("ORTSFog")] = None
    intensity: Annotated[Ramp | None, Key("ORTSPrecipitationIntensity")] = None
    liquidity: Annotated[Ramp | None, Key("ORTSPrecipitationLiquidity")] = None


class Restart(Block):
    train: Annotated[ServiceName, Key("ORTSWaitingTrainToRestart")] = ServiceName()
    delay_s: Annotated[int, Key("ORTSDelayToRestart")] = 0
    waiting_point: Annotated[int, Key("ORTSMatchingWPDelay")] = 0


class ControlRange(Block):
    """Highball's own condition, for tutorials: a lever lies between two values."""

    control: Annotated[str, At(0)] = ""
    low: Annotated[float, At(1)] = 0.0
    high: Annotated[float, At(2)] = 1.0


class Event(Block):
    category: Annotated[str, Keyword()] = "eventcategoryaction"
    action: Annotated[ActionType | None, Key("|".join(f"EventType{kind}" for kind in ACTION_KINDS))] = None
    id: Annotated[int, Key("ID")] = -1
    level: Annotated[int, Key("Activation_Level")] = 0
    name: Annotated[str, Key("Name")] = ""
    text_if_fired: Annotated[str, Key("TextToDisplayOnCompletionIfTriggered")] = ""
    text_if_not_fired: Annotated[str, Key("TextToDisplayOnCompletionIfNotTriggered")] = ""
    reversible: Annotated[bool, Key("Reversable_Event|Reversible_Event")] = False
    continue_s: Annotated[int, Key("ORTSContinue")] = -1  # Negative if its message pauses the game.

    location: Annotated[tuple[int, int, float, float, float] | None, Key("Location")] = None  # Then a radius.
    on_stop: Annotated[bool, Key("TriggerOnStop")] = False
    fired_by: Annotated[ServiceName | None, Key("ORTSTriggeringTrain")] = None
    time_s: Annotated[float, Key("Time")] = 0.0
    speed_mps: Annotated[float, Key("Speed")] = 0.0
    wagons: Annotated[list[ListedWagon], Key("Wagon_List/UiD")] = []
    wagon_remarks: Annotated[list[Remark], Key("Wagon_List/Description")] = []
    siding_item: Annotated[int, Key("SidingItem")] = -1
    control: Annotated[ControlRange | None, Key("HighballControl")] = None

    activates: Annotated[list[EventId], Key("Outcomes/ActivateEvent")] = []
    restores: Annotated[list[EventId], Key("Outcomes/RestoreActLevel")] = []
    lowers: Annotated[list[EventId], Key("Outcomes/DecActLevel")] = []
    raises: Annotated[list[EventId], Key("Outcomes/IncActLevel")] = []
    sound: Annotated[SoundFile | None, Key("Outcomes/ORTSActivitySound/ORTSActSoundFile")] = None
    sound_place: Annotated[
        tuple[int, int, float, float, float] | None, Key("Outcomes/ORTSActivitySound/ORTSSoundLocation")
    ] = None
    weather: Annotated[WeatherChange | None, Key("Outcomes/ORTSWeatherChange")] = None
    failure: Annotated[Remark | None, Key("Outcomes/ActivityFail")] = None
    succeeds: Annotated[bool, Key("Outcomes/ActivitySuccess")] = False
    restart: Annotated[Restart | None, Key("Outcomes/ORTSRestartWaitingTrain")] = None
    message: Annotated[str, Key("Outcomes/DisplayMessage")] = ""
    older_sound: Annotated[SoundFile | None, Key("ORTSActSoundFile")] = None
    older_weather: Annotated[WeatherChange | None, Key("ORTSWeatherChange")] = None

    @property
    def kind(self) -> str:
        """In lower case: "location", "time", one of ACTION_KINDS, or nothing."""
        if self.category != "eventcategoryaction":
            return self.category.removeprefix("eventcategory")
        return self.action.keyword.removeprefix("eventtype") if self.action else ""

    def overlaid_with(self, additions: "Event") -> "Event":
        given = additions.given | {"where": self.where}
        for name in given.keys() & {"activates", "restores", "lowers", "raises"}:
            given[name] = getattr(self, name) + given[name]
        return self.replace(**given)
