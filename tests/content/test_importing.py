import gzip
import os
import struct
import zipfile

import pytest

from runactivity.content.importing import NeedsRoute, WouldReplace, import_package
from runactivity.failures import Refusal
from runactivity.formats.problems import UnusableFile


@pytest.fixture
def install(tmp_path):
    (tmp_path / "install/Routes/Old").mkdir(parents=True)
    (tmp_path / "install/Routes/Old/old.trk").write_text("route")
    return tmp_path / "install"


def zipped(tmp_path, *names, text="new"):
    with zipfile.ZipFile(tmp_path / "Pack.zip", "w") as archive:
        for name in names:
            archive.writestr(zipfile.ZipInfo(name), text)
    return tmp_path / "Pack.zip"


def apk(tmp_path, *names):
    def text(words):
        return struct.pack("<I", len(words) + 1) + f"{words}\0".encode("utf-16-le")

    files = b"".join(struct.pack("<I", 3) + text(name) + b"new" for name in names)
    (tmp_path / "a.apk").write_bytes(gzip.compress(text("Route") * 3 + struct.pack("<II", 1, len(names)) + files))
    return tmp_path / "a.apk"


def files_in(folder):
    return {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()} - {
        "Routes/Old/old.trk"
    }


@pytest.mark.parametrize(
    ("names", "places"),
    [
        (["MSTS/routes/New/n.trk", "MSTS/global/x.dat", "readme.txt"], ["Routes/New/n.trk", "GLOBAL/x.dat"]),
        (["New v2/New/n.trk", "New v2/New/Sound/a.wav"], ["Routes/New/n.trk", "Routes/New/Sound/a.wav"]),
        (
            ["n.trk", "WORLD\\a.w", "OpenRails/n.trk"],
            ["Routes/Pack/n.trk", "Routes/Pack/WORLD/a.w", "Routes/Pack/OpenRails/n.trk"],
        ),
        (
            ["Тепловоз/a.eng", "__MACOSX/Тепловоз/._a.eng", "a.con"],
            ["TRAINS/TRAINSET/Тепловоз/a.eng", "TRAINS/CONSISTS/a.con"],
        ),
        (
            ["Trainset/Common.Snd/a.wav", "trainset/common.snd/b.wav"],
            [f"TRAINS/TRAINSET/Common.Snd/{n}.wav" for n in "ab"],
        ),
        (["Pack/Common.Cab/Sound/a.wav"], ["TRAINS/TRAINSET/Common.Cab/Sound/a.wav"]),
        (["ROUTES/OLD/Activities/a.act"], ["Routes/Old/Activities/a.act"]),
    ],
)
def test_each_file_goes_where_it_belongs(tmp_path, install, names, places):
    import_package(zipped(tmp_path, *names), install, [])
    assert files_in(install) == set(places)


def test_an_add_on_keeps_its_tables_pools_and_weather(tmp_path, install):
    names = "a.act", "A.tables/TimeTable.csv", "b.timetable_or", "b.tables/x.csv", "c.pool-or", "d.weather-or", "e.csv"
    import_package(zipped(tmp_path, *names), install, [], install / "Routes/Old")
    assert {name.removeprefix("Routes/Old/") for name in files_in(install)} == {
        *("ACTIVITIES/a.act", "ACTIVITIES/a.tables/TimeTable.csv", "WeatherFiles/d.weather-or"),
        *(f"ACTIVITIES/OpenRails/{name}" for name in names[2:5]),
    }


def test_a_vehicles_folder_is_copied(tmp_path, install):
    (tmp_path / "Van/Sound").mkdir(parents=True)
    for name in ("van.wag", "Sound/van.sms"):
        (tmp_path / "Van" / name).write_text("new")
    import_package(tmp_path / "Van", install, [])
    assert files_in(install) == {"TRAINS/TRAINSET/Van/van.wag", "TRAINS/TRAINSET/Van/Sound/van.sms"}


def test_an_apk_for_a_renamed_route_asks_which(tmp_path, install):
    package = apk(tmp_path, "routes\\USA2\\activities\\a.act", "Trains\\Consists\\a.con")
    with pytest.raises(NeedsRoute, match="USA2"):
        import_package(package, None, [install])
    import_package(package, None, [install], route=install / "Routes/Old")
    assert files_in(install) == {"Routes/Old/activities/a.act", "TRAINS/CONSISTS/a.con"}


def test_a_real_apk(content, install):
    written = import_package(content / "samples/Solina 22108.apk", None, [], route=install / "Routes/Old").written
    assert written[0].suffix == ".act" and {".srv", ".pat", ".con"} <= {file.suffix for file in written}
    assert "Tr_Activity" in written[0].read_text(encoding="utf-16")


@pytest.mark.parametrize(("replace", "text"), [(False, "old"), (True, "new")])
def test_nothing_is_replaced_without_asking_whatever_its_letter_case(tmp_path, install, replace, text):
    import_package(zipped(tmp_path, "a.con", text="old"), install, [])
    assert import_package(zipped(tmp_path, "a.con", text="old"), install, []).written == []
    with pytest.raises(WouldReplace):
        import_package(zipped(tmp_path, "A.CON", "b.con"), install, [])
    assert files_in(install) == {"TRAINS/CONSISTS/a.con"}
    import_package(tmp_path / "Pack.zip", install, [], replace=replace)
    assert files_in(install) == {"TRAINS/CONSISTS/a.con", "TRAINS/CONSISTS/b.con"}
    assert (install / "TRAINS/CONSISTS/a.con").read_text() == text


@pytest.mark.parametrize("pack", [zipped, apk])
@pytest.mark.parametrize("name", ["../x.con", "TRAINS\\..\\..\\x.con", "/x.con", "C:\\x.con", "a/.. /x.con", "nul.con"])
def test_a_name_that_could_lead_outside_refuses_the_whole_package(tmp_path, install, pack, name):
    with pytest.raises(UnusableFile, match="outside"):
        import_package(pack(tmp_path, "good.con", name), install, [])
    assert not list(tmp_path.rglob("*.con"))


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_a_link_in_the_install_is_not_followed_out_of_it(tmp_path, install):
    (tmp_path / "elsewhere").mkdir()
    (install / "TRAINS").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(Refusal, match="leads outside"):
        import_package(zipped(tmp_path, "a.con"), install, [])
    assert not files_in(tmp_path / "elsewhere")


@pytest.mark.parametrize("pack", [zipped, apk])
def test_a_damaged_package_changes_nothing(tmp_path, install, pack):
    package = pack(tmp_path, "a.con", "b.con")
    data = package.read_bytes()
    package.write_bytes(data[:-20] if pack is apk else b"NEW".join(data.rsplit(b"new", 1)))
    with pytest.raises(UnusableFile, match="damaged"):
        import_package(package, install, [])
    assert not files_in(install)


def test_an_apk_that_inflates_past_the_limit_is_refused(tmp_path, install, monkeypatch):
    monkeypatch.setattr("runactivity.content.packages.MAX_APK_BYTES", 2**20)
    (tmp_path / "a.apk").write_bytes(gzip.compress(bytes(2**21)))
    with pytest.raises(UnusableFile, match="limit of 1 MB"):
        import_package(tmp_path / "a.apk", install, [])


def test_many_apks_in_a_zip_share_one_limit(tmp_path, install, monkeypatch):
    monkeypatch.setattr("runactivity.content.packages.MAX_FILE_BYTES", 200)
    packed = apk(tmp_path, "a.con").read_bytes()
    with pytest.raises(UnusableFile, match="inflate to more"):
        import_package(zipped(tmp_path, *(f"{at}.apk" for at in range(80)), text=packed), install, [])
