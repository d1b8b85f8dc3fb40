import json

import pytest

from runactivity.settings.keys import spell
from runactivity.settings.model import Settings
from runactivity.settings.store import BadSetting, change_settings, load_settings, settings_file, with_overrides


def stored(text):
    settings_file().parent.mkdir(parents=True)
    settings_file().write_text(text)


def test_a_file_of_format_version_1_opens_whole(problems):
    stored('{"version": 1, "installs": ["/trains"], "volume": 0.25, "keys": {"horn_hold": "h"}}')
    assert load_settings(problems) == Settings(installs=["/trains"], volume=0.25, keys={"horn_hold": "h"})
    assert not problems


def test_a_bad_entry_costs_only_itself_and_survives_a_change(problems):
    stored('{"volume": 7, "shadows": false, "from_the_future": 1}')
    assert load_settings(problems) == Settings(shadows=False)
    assert len(problems) == 2
    change_settings(installs=["a"])
    assert json.loads(settings_file().read_text()) == {
        "version": 1,
        "volume": 7,
        "shadows": False,
        "from_the_future": 1,
        "installs": ["a"],
    }


def test_a_damaged_file_is_reported_and_kept(problems):
    stored('{\n"volume": oops')
    assert load_settings(problems) == Settings()
    assert [problem.line for problem in problems] == [2]
    change_settings(installs=["a"])
    assert "oops" in settings_file().with_suffix(".damaged").read_text()


def test_overrides():
    changed = with_overrides(Settings(), ["Shadows=Off", "view-distance-m = 900", "keys.horn_hold=Ctrl+H"])
    assert (changed.shadows, changed.view_distance_m, spell(changed.keys["horn_hold"])) == (False, 900, "control-h")
    with pytest.raises(BadSetting, match="nearest is shadows"):
        with_overrides(Settings(), ["shadow=1"])


def test_set_reaches_into_any_table_of_bindings():
    changed = with_overrides(Settings(), ["buttons.horn_hold=face_x", "axes.throttle=-left_y"])
    assert (changed.buttons, changed.axes) == ({"horn_hold": "face_x"}, {"throttle": "-left_y"})


@pytest.mark.parametrize("written", ["RE *, Lok>*", '["RE *", "Lok>*"]'])
def test_a_list_and_free_text_can_be_set_for_one_run(written):
    settings = with_overrides(Settings(), [f"rejected_series={written}", "weather_file=Storms/Gale.weather-or"])
    assert (settings.rejected_series, settings.weather_file) == (["RE *", "Lok>*"], "Storms/Gale.weather-or")


def test_a_settings_file_that_is_a_link_stays_one(tmp_path):
    settings_file().parent.mkdir(parents=True)
    settings_file().symlink_to(tmp_path / "kept elsewhere.json")

    change_settings(volume=0.25)

    assert json.loads((tmp_path / "kept elsewhere.json").read_text())["volume"] == 0.25
