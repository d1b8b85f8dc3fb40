"""Services (.srv), which pair a consist with a path, and traffic (.trf), which gives AI services their times."""

from pathlib import Path
from typing import Annotated

from runactivity.formats.block_reader import read_file
from runactivity.formats.declared import At, Block, Key
from runactivity.formats.problems import Problems
from runactivity.formats.writer import declared_node, write_text


class Service(Block):
    name: Annotated[str, Key("Name")] = ""
    consist: Annotated[str, Key("Train_Config")] = ""
    path: Annotated[str, Key("PathID")] = ""
    efficiency: Annotated[float, Key("Efficiency")] = 0.9
    starting_speed_mps: Annotated[float, Key("TimeTable/StartingSpeed")] = 0.0


class BookedStop(Block):
    arrival_s: Annotated[int, Key("ArrivalTime")] = 0
    departure_s: Annotated[int, Key("DepartTime")] = 0
    efficiency: Annotated[float, Key("Efficiency")] = 0.0
    platform_item: Annotated[int, Key("PlatformStartID")] = -1


class ServiceRun(Block):
    service: Annotated[str, At(0)] = ""
    start_s: Annotated[int, At(1)] = 0
    stops: Annotated[list[BookedStop], Key("PlatformStartID", run=True)] = []


class Traffic(Block):
    name: Annotated[str, At(0)] = ""
    runs: Annotated[list[ServiceRun], Key("Service_Definition")] = []


def read_service(path: Path, problems: Problems) -> Service:
    return read_file(Service, path, "Service_Definition", "a service", problems)


def read_traffic(path: Path, problems: Problems) -> Traffic:
    return read_file(Traffic, path, "Traffic_Definition", "a traffic file", problems)


def write_service(path: Path, service: Service) -> None:
    write_text(path, "v0", declared_node("Service_Definition", service))


def write_traffic(path: Path, traffic: Traffic) -> None:
    write_text(path, "f0", declared_node("Traffic_Definition", traffic))
