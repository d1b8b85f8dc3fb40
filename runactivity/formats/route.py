"""The route file (.trk)."""

from pathlib import Path
from typing import Annotated

from runactivity.formats.block_reader import read_file
from runactivity.formats.declared import At, Block, Hex, Key, Keyword, PositiveFloat
from runactivity.formats.problems import Problems
from runactivity.formats.units import LENGTH, SPEED
from runactivity.formats.writer import declared_node, write_text

ENVIRONMENTS = [
    season + weather for season in ("Spring", "Summer", "Autumn", "Winter") for weather in ("Clear", "Rain", "Snow")
]


class EnvironmentChoice(Block):
    when: Annotated[str, Keyword()] = ""  # Such as "summerclear".
    file: Annotated[str, At(0)] = ""


class RouteFile(Block):
    route_id: Annotated[str, Key("RouteID")] = ""
    name: Annotated[str, Key("Name")] = ""
    description: Annotated[str, Key("Description")] = ""
    graphic: Annotated[str, Key("Graphic")] = ""
    loading_screen: Annotated[str, Key("LoadingScreen")] = ""
    database_stem: Annotated[str, Key("FileName")] = ""
    electrified: Annotated[int, Key("Electrified"), Hex()] = 1
    line_volts: Annotated[float, Key("MaxLineVoltage")] = 0.0
    wire_height_m: Annotated[float, Key("OverheadWireHeight"), LENGTH] = 6.0
    speed_limit_mps: Annotated[PositiveFloat, Key("SpeedLimit"), SPEED] = 500.0
    restricted_speed_mps: Annotated[float, Key("TempRestrictedSpeed"), SPEED] = 0.0
    environments: Annotated[list[EnvironmentChoice], Key("Environment/" + "|".join(ENVIRONMENTS))] = []
    start: Annotated[tuple[float, float, float, float], Key("RouteStart")] = (0.0, 0.0, 0.0, 0.0)
    metric: Annotated[bool, Key("MilepostUnitsKilometers")] = False
    crossing_sound: Annotated[str, Key("DefaultCrossingSMS")] = "crossing.sms"
    signal_sound: Annotated[str, Key("DefaultSignalSMS")] = "signal.sms"
    table_sound: Annotated[str, Key("ORTSDefaultTurntableSMS")] = ""
    water_sound: Annotated[str, Key("DefaultWaterTowerSMS")] = ""
    coal_sound: Annotated[str, Key("DefaultCoalTowerSMS")] = ""
    diesel_sound: Annotated[str, Key("DefaultDieselTowerSMS")] = ""
    # Entries of ttype.dat that play by themselves, or -1.
    switch_track_type: Annotated[int, Key("ORTSSwitchSMSNumber")] = -1
    curve_track_type: Annotated[int, Key("ORTSCurveSMSNumber")] = -1
    curved_switch_track_type: Annotated[int, Key("ORTSCurveSwitchSMSNumber")] = -1


def read_route(path: Path, problems: Problems) -> RouteFile:
    return read_file(RouteFile, path, "Tr_RouteFile", "a route file", problems)


def write_route(path: Path, route: RouteFile) -> None:
    write_text(path, "r1", declared_node("Tr_RouteFile", route))
