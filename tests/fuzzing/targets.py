"""Each kind of file, with a use of it that goes past its reader to whatever takes the result."""

import gc
import gzip
import io
import os
import shutil
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import cached_property, partial
from pathlib import Path
from unittest import mock

import numpy as np

from runactivity.content.built_in import common_install, route_install, sound_install
from runactivity.content.importing import import_package
from runactivity.ending import end_run
from runactivity.failures import Refusal
from runactivity.fleet import market, rules
from runactivity.fleet.overview import overview, overview_lines
from runactivity.fleet.store import changing, create_career
from runactivity.formats.cab_view import read_cab_view
from runactivity.formats.coordinates import terrain_name, world_file_name
from runactivity.formats.environment import read_environment
from runactivity.formats.plain_text import read_text
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.scenery_lists import read_board_shapes, read_car_lists, read_hazard, read_pole_kinds
from runactivity.formats.shape import read_descriptor
from runactivity.formats.track_profile import read_track_profile
from runactivity.formats.weather_programme import read_weather_programme
from runactivity.formats.world_sounds import read_world_sounds
from runactivity.loading import load_session
from runactivity.reports.inspection import inspect
from runactivity.request import RunRequest
from runactivity.saving.archive import HEADER, open_archive, write_archive
from runactivity.settings import store
from runactivity.settings.model import Settings
from runactivity.simulator.commands import PushLever, SetAutopilot
from runactivity.simulator.physics.records import TICKS_PER_S
from tests.fuzzing import seeds
from tests.fuzzing.mutations import seed_of
from tests.support.built_in import copy_built_in_trains
from tests.support.layouts import Move, Other, plain_line, single_line, write_activity
from tests.support.timetables import _shared_line

_DRIVEN_S, _DAY_S = 40, 420
_LEVERS = "throttle", "train_brake", "engine_brake", "dynamic_brake"
_MARKET = Path(market.__file__).with_name("ald_valley.toml")


class Target:
    def __init__(self, file, use):
        self.file, self.seed, self._use = file, seed_of(file), use

    def try_with(self, data):
        """Whether it could be used. Any exception is a finding."""
        self._write(data)
        try:
            self._use(Problems())
        except (UnusableFile, Refusal):
            return False
        finally:
            self._write(self.seed)
        return True

    def _write(self, data):
        self.file.unlink()  # It may be a link to the original.
        self.file.write_bytes(data)


def run(problems, seconds=_DRIVEN_S, **options):
    """The autopilot drives, and then a person who pulls every lever."""
    session = load_session(RunRequest(headless=True, autopilot=True, **options), Settings(), None, problems)
    session.advance(seconds * TICKS_PER_S, [])
    session.advance(TICKS_PER_S, [SetAutopilot(False), *(PushLever(lever, 1) for lever in _LEVERS)])
    session.simulator.snapshot()
    return session


def run_to_the_end(folder, problems, **options):
    """With its reports and its save, which hold no NaN."""
    request = RunRequest(headless=True, reports=(folder / "end.json", folder / "end.html"), save=folder / "end.save")
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        end_run(run(problems, **options), request, {}, None)


class Targets:
    """Works on copies, in `folder`."""

    def __init__(self, folder):
        self._folder = folder

    def make(self, name):
        method, *arguments = (TARGETS | DRAWN)[name]
        return method(self, *arguments)

    @cached_property
    def _built_in(self):
        for install in (route_install(), common_install(), sound_install()):
            shutil.copytree(install, self._folder / "built-in", copy_function=_link, dirs_exist_ok=True)
        copy_built_in_trains(self._folder / "built-in/TRAINS/TRAINSET/Highball", _link)
        return self._folder / "built-in"

    @cached_property
    def _small(self):
        """An activity that loads quickly, with signals, traffic, a parked wagon and a copy of each kind of engine."""
        layout, stock = _layout(), common_install() / "TRAINS/TRAINSET/Highball"
        layout.railway.crossings.append((layout.main, 200))
        layout.railway.limit(layout.main, 150, 60)
        halt = layout.railway.platform(layout.main, 420, 520, "Halt")
        files = "railcar.eng", "steam.eng", "electric.eng", "diesel.eng", "van.wag"
        vehicles = [read_text(stock / name).replace("\r", "") for name in files]
        opposing = Other("other", [Move([layout.main], 950, 50)], stops=[(halt, 1)])
        parked = [(["van"], layout.railway.tracks[1], 500)]
        return write_activity(self._folder / "small", layout, vehicles, [(halt, 1)], parked, traffic=[opposing])

    def _drive(self, problems, **options):
        run_to_the_end(self._folder, problems, **options or {"activity": self._small})

    def _smallest(self, pattern):
        return min(sorted(self._built_in.glob(pattern)), key=lambda file: file.stat().st_size)

    def inspected(self, pattern):
        file = self._smallest(pattern)
        return Target(file, lambda problems: inspect(file, [], problems))

    def binary(self, pattern):
        shutil.copyfile(source := self._smallest(pattern), file := self._folder / f"binary{source.suffix}")
        seeds.rewrite_as_binary(file)
        return Target(file, lambda problems: inspect(file, [], problems))

    def picture(self, name, data):
        return self.typed(name, data, lambda file, problems: inspect(file, [], problems))

    def read(self, pattern, reader):
        file = self._smallest(pattern)
        return Target(file, lambda problems: reader(file, problems))

    def typed(self, name, text, reader):
        (file := self._folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return Target(file, lambda problems: reader(file, problems))

    def driven(self, pattern):
        return Target(min(self._small.parents[3].glob(pattern)), self._drive)

    def led_by(self, name):
        """That engine is the one that is driven."""
        text = read_text(common_install() / "TRAINS/TRAINSET/Highball" / name).replace("\r", "")
        activity = write_activity(self._folder / name, plain_line(1000, start_m=100), [text, "tender", "coach"])
        return Target(min(activity.parents[3].glob("**/v0.eng")), partial(self._drive, activity=activity))

    def scripted(self, text):
        return self.typed("script.csv", text, lambda file, problems: run(problems, activity=self._small, script=file))

    def on_the_built_in_route(self, pattern):
        file = max(sorted(self._built_in.glob(pattern)), key=lambda file: file.stat().st_size)
        activity = file if file.suffix == ".act" else self._smallest("*/*/ACTIVITIES/*.act")
        return Target(file, partial(self._drive, activity=activity))

    @cached_property
    def _day(self):
        """A few minutes in which trains do most of what a timetable and its tables can ask."""
        folder = shutil.copytree(_shared_line()[1].parents[1], self._folder / "day") / "ROUTES" / _shared_line()[1].name
        for name, text in {"day.timetable-or": seeds.DAY, **seeds.DAY_FILES}.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text)
        return folder / "day.timetable-or"

    def in_the_timetable(self, name):
        return Target(next(self._day.parent.rglob(name)), partial(self._drive, timetable=self._day, seconds=_DAY_S))

    def career(self):
        def trade(_):
            with changing(file) as career:
                for company, certificate in zip(career.market.companies, career.bank, strict=False):
                    with suppress(Refusal):
                        rules.found(career, company.name)
                    with suppress(Refusal):
                        rules.buy(career, company.name, certificate.id)
                    with suppress(Refusal):
                        rules.discard(career, company.initial or "")
                return overview(career), list(overview_lines(career))

        create_career(file := self._folder / "career.json", market.read_market(_MARKET))
        trade(None)
        return Target(file, trade)

    def settings(self):
        def load(_, problems):
            with mock.patch.object(store, "settings_folder", lambda: self._folder):
                settings = store.load_settings(problems)
            load_session(RunRequest(self._small, headless=True), settings, None, problems).advance(TICKS_PER_S)

        return self.typed("settings.json", seeds.SETTINGS, load)

    def imported(self, name, seed, pack):
        def unpack(file, _):
            shutil.rmtree(top := self._folder / "importing", ignore_errors=True)
            (route := top / "a/b/install/ROUTES/Old").mkdir(parents=True)
            (route / "old.trk").touch()
            (package := self._folder / name).write_bytes(pack(file.read_bytes()))
            import_package(package, route.parents[1], [], route, replace=True)
            assert all(route.parents[1] in each.parents for each in top.rglob("*") if each.is_file())

        return self.typed(f"{name}.seed", seed, unpack)

    @cached_property
    def _scenic(self):
        """The small activity with shapes, cabs, terrain and an object of every kind."""
        route, source = self._small.parents[1], next(route_install().glob("ROUTES/*"))
        for name in ("SHAPES", "TEXTURES", "TERRTEX"):
            shutil.copytree(source / name, route / name, copy_function=_link, dirs_exist_ok=True)
        copy_built_in_trains(route.parents[1] / "TRAINS/TRAINSET/own", _link)
        tile = _layout().railway.origin
        (route / "TILES").mkdir()
        for file in source.glob(f"TILES/{terrain_name(tile)}*"):
            _link(file, route / "TILES" / file.name)
        (route / "WORLD" / world_file_name(tile)).write_text(seeds.one_of_each_kind(sorted(source.glob("WORLD/*.w"))))
        return self._small

    def drawn(self, pattern, camera):
        from tests.support.viewing import viewing

        def draw(_):
            gc.collect()
            request = RunRequest(self._scenic, headless=True, camera=camera)
            with viewing(request, window_width=160, window_height=120, view_distance_m=1500) as photographer:
                try:
                    photographer.draw()
                finally:  # Or each try would keep a quarter of a gigabyte.
                    photographer.display.context.prepared_objects.release_all_textures()

        return Target(min(self._scenic.parents[3].glob(pattern)), draw)

    def saved(self, member, kind="small"):
        """The checksum is made good, as someone who edits a save would make it."""
        save, file = self._folder / "edited.save", self._folder / f"{kind}-{member}"
        if kind == "day":
            session = run(Problems(), _DAY_S // 2, timetable=self._day)
        else:
            session = run(Problems(), activity=self._small if kind == "small" else self._smallest(f"**/*{kind}*.act"))
        session.moment().write(save, session.simulator)
        archive = open_archive(save)
        members = {name: archive.member(name) for name in archive.names if name != HEADER}
        file.write_bytes(members[member])

        def resume(problems):
            write_archive(save, archive.header, members | {member: file.read_bytes()})
            self._drive(problems, resume=save)

        return Target(file, resume)

    def heard(self, name):
        from tests.support.listening import Ear

        def listen(problems):
            ear = Ear(run(problems, 3, activity=self._small).simulator)
            try:
                assert np.isfinite(ear.hear(0.1)).all()
            finally:
                ear.engine.close()

        sounds = self._small.parents[1] / "SOUND"
        shutil.copytree(sound_install() / "SOUND", sounds, copy_function=_link, dirs_exist_ok=True)
        (sounds.parent / "ttype.dat").write_text("1 TrackType ( plain railcar_cab.sms track_ex.sms )")
        return Target(next(sounds.parent.rglob(name)), listen)


def _layout():
    return single_line((300,), length_m=1000, loop_m=400)


def _link(source, copy):
    if not os.path.lexists(copy):
        Path(copy).symlink_to(source)


_TABLES = "StabledTrains", "MovementOrders", "ConsistTemplates", "TrainTypes", "TimeTable"

READERS = {
    "shape": (Targets.inspected, "*/*/SHAPES/crossing_barrier.s"),
    "texture": (Targets.inspected, "*/*/TEXTURES/*.ace"),
    "binary_shape": (Targets.binary, "*/*/SHAPES/crossing_barrier.s"),
    "binary_world": (Targets.binary, "*/*/WORLD/*.w"),
    "dxt1": (Targets.picture, "a.ace", seeds.DXT1_ACE),
    "dds": (Targets.picture, "a.dds", seeds.dds()),
    "poles": (Targets.typed, "telepole.dat", seeds.POLES, read_pole_kinds),
    "terrain": (Targets.inspected, "*/*/TILES/*.t"),
    "world": (Targets.inspected, "*/*/WORLD/*.w"),
    "descriptor": (Targets.read, "*/*/SHAPES/*.sd", read_descriptor),
    "environment": (Targets.read, "*/*/ENVFILES/*.env", read_environment),
    "cab": (Targets.read, "**/CABVIEW/diesel.cvf", read_cab_view),
    "world_sounds": (Targets.typed, "a.ws", seeds.WORLD_SOUNDS, read_world_sounds),
    "profile": (Targets.typed, "a.stf", seeds.PROFILE, read_track_profile),
    "profile_xml": (Targets.typed, "a.xml", seeds.PROFILE_XML, read_track_profile),
    "hazard": (Targets.typed, "a.haz", seeds.HAZARD, read_hazard),
    "boards": (Targets.typed, "speedpost.dat", seeds.BOARDS, read_board_shapes),
    "cars": (Targets.read, "*/*/carspawn.dat", read_car_lists),
    "weather": (Targets.typed, "a.weather-or", seeds.WEATHER, read_weather_programme),
    "market": (Targets.typed, "a.toml", _MARKET.read_text(), lambda file, _: market.read_market(file)),
    "career": (Targets.career,),
    "zip": (Targets.imported, "a.zip", seeds.zipped(seeds.NAMES), bytes),
    "zip_names": (Targets.imported, "b.zip", seeds.NAMES, lambda names: seeds.zipped(names.decode("latin-1"))),
    "apk": (Targets.imported, "a.apk", seeds.unpacked_apk(seeds.NAMES), gzip.compress),
}
RUNS = {
    "settings": (Targets.settings,),
    "script": (Targets.scripted, seeds.SCRIPT),
    **{name: (Targets.driven, f"*/*/{name}") for name in ("tsection.dat", "sigcfg.dat", "sigscr.dat")},
    **{kind: (Targets.driven, f"**/*.{kind}") for kind in ("trk", "tdb", "pat", "act", "srv", "trf", "con", "wag")},
    **{kind: (Targets.led_by, f"{kind}.eng") for kind in ("railcar", "steam", "electric", "diesel")},
    **{member: (Targets.saved, member) for member in ("state.json", "run.json")},
    "shunting_save": (Targets.saved, "state.json", "Shed"),
    "day_save": (Targets.saved, "state.json", "day"),
    "sms": (Targets.heard, "railcar_cab.sms"),
    "wav": (Targets.heard, "unit_horn.wav"),
    "ttype": (Targets.heard, "ttype.dat"),
    "events": (Targets.on_the_built_in_route, "*/*/ACTIVITIES/*.act"),
    "turntables": (Targets.on_the_built_in_route, "**/turntables.dat"),
    "timetable": (Targets.in_the_timetable, "day.timetable-or"),
    "pools": (Targets.in_the_timetable, "day.pool-or"),
    **{table: (Targets.in_the_timetable, f"day.tables/{table}.csv") for table in _TABLES},
}
TARGETS = READERS | RUNS
# Only by name: each try takes a second or so.
DRAWN = {
    "drawn_cab": (Targets.drawn, "**/CABVIEW/railcar.cvf", "cab"),
    "drawn_engine": (Targets.drawn, "**/v0.eng", "front"),
    "drawn_vehicle": (Targets.drawn, "**/own/van.s", "front"),
    "drawn_world": (Targets.drawn, "**/w-006100+014900.w", "front"),
    "drawn_terrain": (Targets.drawn, "**/TILES/*.t", "front"),
    "drawn_tdb": (Targets.drawn, "**/*.tdb", "front"),
    "drawn_tsection": (Targets.drawn, "*/*/tsection.dat", "front"),
    "drawn_route": (Targets.drawn, "**/*.trk", "front"),
    "drawn_signals": (Targets.drawn, "**/sigcfg.dat", "front"),
    "drawn_sky": (Targets.drawn, "**/*.env", "front"),
}
