import json
import shutil

import pytest

from runactivity.checking.causes import as_json, as_lines, causes_of
from runactivity.checking.walk import check_all
from runactivity.content.built_in import common_install, made_on_demand, route_install
from runactivity.formats.events import Event, EventId
from tests.support.commands import assert_refused, highball
from tests.support.layouts import plain_line, write_activity


@pytest.fixture(autouse=True)
def one_process(monkeypatch):
    """pytest has threads, so it must not fork. The command's own tests use every core."""
    monkeypatch.setattr("os.cpu_count", lambda: 1)


@pytest.fixture
def route(tmp_path):
    return write_activity(tmp_path, plain_line(1500, start_m=100)).parents[1]


def found_in(target):
    return [problem for cause in causes_of(check_all(target, [])) for problem in cause.problems]


def about(problems, text):
    return [problem for problem in problems if text in problem.message]


@pytest.mark.parametrize("install", [route_install, common_install])
def test_nothing_is_wrong_with_the_built_in_content(install):
    result = highball("check", install(), "--json")
    assert (result.returncode, json.loads(result.stdout)["problems"]) == (0, [])


def test_the_known_gaps_of_reda_hel_are_found_and_take_a_few_lines(reda_hel):
    result = highball("check", reda_hel)
    assert (result.returncode, len(result.stdout.splitlines()) < 30) == (0, True)
    for gap in (
        "291 track or road shapes are missing, with 3,931 uses",
        "track section 371",
        "track section 372",
        "vehicles are missing",
        "snow textures are missing",
        " shapes are missing, with 78 uses",
    ):
        assert gap in result.stdout
    assert result.stdout.count("the track sound") == 2


def test_many_missing_shapes_are_one_problem_that_names_them_all(route):
    objects = (f"Static ( UiD ( {at} ) FileName ( hut{at % 20}.s ) )\n" for at in range(100))
    (route / "WORLD/w+000001+000001.w").write_text(f"Tr_Worldfile (\n{''.join(objects)})")
    causes = causes_of(check_all(route / "WORLD/w+000001+000001.w", []))
    (problem,) = as_json(causes)
    assert problem["message"].startswith("20 shapes are missing, with 100 uses") and "hut19.s" in problem["message"]
    assert [each["line"] for each in problem["each"]] == list(range(2, 22))
    assert (len(list(as_lines(causes, False))), len(list(as_lines(causes, True)))) == (3, 21)


@pytest.mark.parametrize(
    ("removed", "user", "severity"),
    [
        ("ROUTES/Test/PATHS/test.pat", "test.srv", "error"),
        ("ROUTES/Test/SERVICES/test.srv", "test.act", "error"),
        ("TRAINS/CONSISTS/test.con", "test.srv", "warning"),
    ],
)
def test_an_activitys_references_are_followed(tmp_path, route, removed, user, severity):
    (tmp_path / removed).unlink()
    (problem,) = about(found_in(route / "ACTIVITIES/test.act"), removed.rpartition("/")[2])
    assert (problem.file.endswith(user), problem.severity, problem.line > 0) == (True, severity, True)


def test_a_vehicle_leads_to_its_shape_its_textures_its_sounds_and_their_waves(tmp_path):
    folder = tmp_path / "TRAINS/TRAINSET/Van"
    (folder / "Sound").mkdir(parents=True)
    shutil.copy(made_on_demand("coach.s"), folder / "van.s")
    (folder / "van.wag").write_text("Wagon ( van\n WagonShape ( VAN.S )\n Sound ( van.sms ) )")
    trigger = "Initial_Trigger ( StartLoop ( 1\n File ( rumble.wav -1 ) ) )"
    (folder / "Sound/van.sms").write_text(
        f"Tr_SMS ( ScalabiltyGroup ( 1 Streams ( 1 Stream ( Triggers ( 1 {trigger} ) ) ) ) )"
    )
    problems = found_in(folder / "van.wag")
    assert [problem.file for problem in about(problems, "coach.ace")] == [str(folder / "van.s")]
    assert [(problem.file, problem.line) for problem in about(problems, "rumble.wav")] == [
        (str(folder / "Sound/van.sms"), 2)
    ]


def test_a_stop_at_a_platform_that_is_not_there_is_located(route):
    (route / "TRAFFIC").mkdir(exist_ok=True)
    (route / "TRAFFIC/t.trf").write_text(
        "Traffic_Definition ( t Service_Definition ( test 0\n PlatformStartID ( 999 ) ) )"
    )
    assert [problem.line for problem in about(found_in(route), "platform item 999")] == [2]


def test_an_event_that_leads_nowhere_is_found(tmp_path):
    event = Event(category="eventcategorytime", id=0, level=1, activates=[EventId(id=9)])
    activity = write_activity(tmp_path, plain_line(1000, start_m=100), events=[event])
    assert about(found_in(activity), "there is no event 9")


def test_an_unusable_file_is_an_error_and_status_1(route):
    (route / "SHAPES").mkdir(exist_ok=True)
    (route / "SHAPES/unused.s").write_text("junk")
    result = highball("check", route, "--json")
    report = json.loads(result.stdout)
    errors = [problem["file"] for problem in report["problems"] if problem["severity"] == "error"]
    assert (result.returncode, errors, report["files"] > 5) == (1, [str(route / "SHAPES/unused.s")], True)


def test_nothing_to_check_is_refused(tmp_path):
    assert_refused(highball("check", tmp_path / "absent"), "absent")


def test_a_route_without_its_route_file_is_an_error(route):
    (route / "Test.trk").unlink()
    assert [problem.severity for problem in about(found_in(route), ".trk")] == ["error"]
