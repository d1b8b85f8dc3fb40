import pytest

from assets.trains.fleet import consist_of
from runactivity.content.catalogue import scan
from runactivity.content.installs import RouteFolder
from runactivity.content.rolling_stock import RollingStock
from runactivity.content.textures import Season, TextureResolver, Weather
from runactivity.formats.consist import Consist, ConsistEntry
from runactivity.formats.filenames import locate
from runactivity.formats.route import read_route
from tests.support.layouts import plain_line, write_activity


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_files_are_found_whatever_their_case_and_slashes(tmp_path):
    touch(tmp_path, "Routes/Łąka/Tree.S", "Other/x")
    assert locate(tmp_path / "Other", "..\\ROUTES/łĄKA\\\\tree.s") == tmp_path / "Routes/Łąka/Tree.S"
    assert locate(tmp_path, "Routes/Łąka/bush.s") is None


@pytest.mark.parametrize(
    ("season", "weather", "night", "flags", "found"),
    [
        (Season.SUMMER, Weather.SNOW, False, 253, "a.dds"),
        (Season.WINTER, Weather.CLEAR, False, 1, "SNOW/A.ace"),
        (Season.SPRING, Weather.SNOW, False, 253, "SNOW/A.ace"),
        (Season.AUTUMN, Weather.CLEAR, False, 252, "Autumn/a.ace"),
        (Season.AUTUMN, Weather.SNOW, False, 252, "AutumnSnow/a.ace"),
        (Season.SPRING, Weather.CLEAR, False, 252, "a.dds"),
        (Season.WINTER, Weather.CLEAR, True, 257, "Night/a.ace"),
        (Season.WINTER, Weather.CLEAR, True, 0, "a.dds"),
    ],
)
def test_a_texture_follows_season_and_night_and_falls_back(tmp_path, season, weather, night, flags, found):
    touch(tmp_path, "a.ace", "a.dds", "SNOW/A.ace", "Autumn/a.ace", "AutumnSnow/a.ace", "Night/a.ace")
    assert TextureResolver(season, weather, night).find([tmp_path], "a.ace", flags) == tmp_path / found


def test_the_openrails_folder_overrides_the_route_file(tmp_path, problems):
    folder = write_activity(tmp_path, plain_line()).parents[1]
    (folder / "OPENRAILS").mkdir()
    (folder / "OPENRAILS/test.TRK").write_text("Tr_RouteFile ( Name ( Better ) )")
    assert read_route(RouteFolder.holding(folder / "OPENRAILS").route_file(), problems).name == "Better"


@pytest.mark.parametrize("chosen", [".", "ROUTES", "ROUTES/Test", "ROUTES/Test/PATHS/.."])
def test_any_folder_that_holds_a_route_lists_it(tmp_path, problems, chosen):
    write_activity(tmp_path, plain_line())
    catalogue = scan([tmp_path / chosen], problems)
    assert [(route.name, route.builtin) for route in catalogue.routes] == [("Ald Valley", True), ("Test", False)]
    assert catalogue.consists[-1].name == "test"
    assert not problems


def test_a_changed_file_is_listed_afresh_and_a_broken_one_is_a_problem(tmp_path, problems):
    activity = write_activity(tmp_path, plain_line())
    scan([tmp_path], problems)
    activity.write_text(activity.read_text("utf-16").replace("Name ( Test )", "Name ( Renamed )"))
    activity.with_name("broken.act").write_text("junk")
    assert [entry.name for entry in scan([tmp_path], problems).routes[1].activities] == ["Renamed"]
    assert [problem.file[-10:] for problem in problems] == ["broken.act"]


def missing(*names):
    parts = [((name[-3:] == "eng" and "engine") or "wagon", *name[:-4].split("/")) for name in names]
    return [
        ConsistEntry(keyword=kind, **{f"{kind}_folder": folder, f"{kind}_stem": stem}) for kind, folder, stem in parts
    ]


@pytest.mark.parametrize(
    ("entries", "electrified", "chosen"),
    [
        (missing("U/a.eng", "U/b.wag", "U/c.eng"), True, ["dmu_cab", "dmu_middle", "dmu_cab"]),
        (missing("EMU/a.eng", "EMU/c.eng"), True, ["emu_cab", "emu_cab"]),
        (missing("EMU/a.eng", "EMU/c.eng"), False, ["dmu_cab", "dmu_cab"]),
        (missing("Railbus/a.eng"), True, ["railcar"]),
        (missing("L/a.eng", "C/b.wag"), True, ["diesel", "coach"]),
        (missing("L/a.eng", "L/a_tender.wag", "C/Bdu.wag"), True, ["steam", "tender", "coach"]),
        (
            missing("L/a.eng", "W/Eaos-1.wag", "W/Falns_2.wag", "W/oil_tank.wag", "W/x.wag"),
            True,
            ["diesel", "open_wagon", "hopper", "tank_wagon", "van"],
        ),
        (
            missing("L/a.eng") + consist_of("", 0, ["electric", "van"]).vehicles + missing("W/x.wag"),
            True,
            ["electric", "electric", "van", "van"],
        ),
    ],
)
def test_a_missing_vehicle_gets_the_nearest_kind(problems, entries, electrified, chosen):
    vehicles = RollingStock([], electrified, problems).vehicles_of(Consist(vehicles=entries))
    assert [vehicle.type.path.stem for vehicle in vehicles] == chosen
    assert len(problems) == sum(bool(vehicle.stands_in_for) for vehicle in vehicles) > 0
