"""Checks of trains: consists, vehicles, their cabs, and sounds."""

from typing import get_args

from runactivity.checking.findings import Findings, Kind
from runactivity.content.built_in import common_install
from runactivity.content.cabs import background_name, cab_view_file, find_picture, own_cabs
from runactivity.content.installs import OVERRIDES, find_file
from runactivity.content.rolling_stock import Vehicle, VehicleType, read_vehicle_type
from runactivity.content.sounds import Position, find_route_sound, find_vehicle_sound, find_wave, vehicle_sound_name
from runactivity.formats.cab_view import read_cab_view
from runactivity.formats.consist import Consist, read_consist
from runactivity.formats.problems import UnusableFile, Where
from runactivity.formats.sound_script import read_sound_script
from runactivity.formats.track_types import read_track_types
from runactivity.formats.world_sounds import read_world_sounds

VEHICLE = Kind("vehicle", "a built-in one stands in")
VEHICLE_SHAPE = Kind("vehicle shape", "a built-in one stands in")
LOAD_SHAPE = Kind("load or cabin shape", "left out")
CAB = Kind("cab", "a built-in one stands in")
CAB_PICTURE = Kind("cab picture", "left out, or a built-in cab stands in")
VEHICLE_SOUND = Kind("vehicle sound", "a built-in one stands in")
TRACK_SOUND = Kind("track sound", "a built-in one stands in")
SOUND = Kind("sound", "left out")


def check_consist(found: Findings) -> None:
    consist = read_consist(found.file, found.problems)
    if not consist.vehicles:
        raise UnusableFile(consist.where, "the consist has no vehicles")
    need_vehicles(found, consist)


def need_vehicles(found: Findings, consist: Consist) -> None:
    installs = (*found.job.installs, common_install())
    for entry in consist.vehicles:
        found.need(VEHICLE, entry.file_name, find_file(installs, "TRAINS/TRAINSET", entry.file_name), entry.where)


def check_vehicle(found: Findings) -> None:
    from runactivity.simulator.physics.train_spec import train_spec

    kind = read_vehicle_type(found.file, found.problems)
    train_spec([Vehicle(kind)], found.problems)
    wagon, engine, folder = kind.file.wagon, kind.file.engine, kind.path.parent
    _need_shape(found, VEHICLE_SHAPE, kind, wagon.shape, wagon.where)
    for extra in (wagon.extra_shape, *wagon.insides, *(wagon.freight.loads if wagon.freight else ())):
        if extra:
            _need_shape(found, LOAD_SHAPE, kind, extra.shape, extra.where)
    for name in (vehicle_sound_name(kind.file, position) for position in get_args(Position)):
        found.need(VEHICLE_SOUND, name, find_vehicle_sound(kind, found.job.installs, name), wagon.where)
    if engine:
        found.need(CAB, engine.cab_view, cab_view_file(kind), engine.where)
        found.follow(cab_view_file(kind, rear=True))
        for cab in own_cabs(kind, False, found.problems) if wagon.cabs_3d else ():
            found.follow(cab.shape, (cab.folder, folder))


def _need_shape(found: Findings, kind: Kind, vehicle: VehicleType, name: str, where: Where) -> None:
    shape = vehicle.find(name)
    found.need(kind, name, shape, where, (vehicle.path.parent, shape.parent) if shape else ())


def check_cab(found: Findings) -> None:
    cab, folder = read_cab_view(found.file, found.problems), found.file.parent
    if folder.name.lower() == OVERRIDES.lower():
        folder = folder.parent
    if folder.name.lower() != "cabview3d":  # There, a control's graphic is only a name.
        pictures = [(background_name(folder, view), view.where) for view in cab.viewpoints]
        for name, where in (*pictures, *((control.graphic, control.where) for control in cab.controls)):
            found.need(CAB_PICTURE, name, find_picture(folder, name), where)


def check_sound_script(found: Findings) -> None:
    roots = (*([found.job.route.folder] if found.job.route else []), *found.job.installs)
    for stream in read_sound_script(found.file, found.problems).streams:
        for wave in (wave for trigger in stream.triggers for wave in trigger.files):
            found.need(SOUND, wave.name, find_wave(found.file, roots, wave.name), wave.where)


def check_track_types(found: Findings) -> None:
    for kind in read_track_types(found.file, found.problems):
        for name in (kind.inside_sound, kind.outside_sound):
            found.need(TRACK_SOUND, name, find_route_sound(found.route, name), Where(found.file))


def check_world_sounds(found: Findings) -> None:
    for source in read_world_sounds(found.file, found.problems).sources:
        found.need(SOUND, source.file_name, find_route_sound(found.route, source.file_name), source.where)
