import pytest
from hypothesis import given
from hypothesis import strategies as st

from runactivity.formats import timetable_commands as grammars
from runactivity.formats.pools import read_pools
from runactivity.formats.problems import NOWHERE, Problems, UnusableFile
from runactivity.formats.timetable import read_timetable
from runactivity.formats.weather_programme import read_weather_programme

TABLE = """;;#comment;Early;;Late;$static
#comment;;Day
#path /binary;;;out;;back;siding
#consist;;;a +;b $reverse;c;d
#start;;;6:05 $create=05:50;;23:50
Town;$hold;;06:10-06:12:30;$nohold;00:05
;;;$stoptime=45
Halt;;;$wait=Late /maxdelay=2;;23:55
#speedkph;;;$max=72 $maxdelay=3
#briefing;;For all;One<br>Two
#dispose;;;$forms=Late /runround=round /rrtime=7:00
"""


def read(tmp_path, problems, text=TABLE, encoding="utf-16", name="day.timetable-or"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return read_timetable(tmp_path / name, problems)


def test_a_table_with_continued_rows_and_columns(tmp_path, problems):
    timetable = read(tmp_path, problems)
    early, late, static = timetable.trains
    town, halt = early.calls

    assert (timetable.name, timetable.briefing, early.briefing) == ("Day", "For all", "One\nTwo")
    assert [(part.stem, part.reversed) for part in early.consist] == [("a", False), ("b", True)]
    assert (early.start_s, early.start.value("create")) == (21_900, 21_000)
    assert (town.arrival_s, town.departure_s) == (22_200, 22_350)
    assert [command.name for command in town.commands] == ["hold", "nohold", "stoptime"]
    assert (halt.arrival_s, halt.commands.value("wait"), halt.commands[0]["maxdelay"]) == (None, ("Late",), 2)
    assert (early.speeds.value("max"), early.speeds.value("maxdelay")) == (20, 3)
    assert early.dispose[0].qualifiers == {"runround": "round", "rrtime": 7 * 3600}
    assert [call.departure_s for call in late.calls] == [86_400 + 300, 86_400 - 300]
    assert (static.start_s, static.path) == (None, "siding")
    assert list(problems) == []


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TABLE.replace(";", ","), "utf-8-sig"),
        (TABLE.replace(";", "\t").replace("\n", "\r\n"), "cp1252"),
        ("A title\n\n" + TABLE.replace(";", " ; ").replace("\n", ";;\n;;;\n"), "utf-8"),
        (TABLE.replace("#path", "#PATH").replace("$forms=", "$ Forms = "), "utf-8"),
    ],
)
def test_a_timetable_reads_the_same_however_it_was_saved(tmp_path, problems, text, encoding):
    assert read(tmp_path, problems, text, encoding) == read(tmp_path, problems)
    assert list(problems) == []


@pytest.mark.parametrize(
    ("before", "after", "line", "cause"),
    [
        ("$nohold", "$nohlod", 6, "there is no such command in this row; the nearest are 'nohold'"),
        ("/maxdelay=2", "/maxdelay=soon", 8, "/maxdelay=soon is not a number"),
        ("/maxdelay=2", "/most=2", 8, "it has no qualifier /most"),
        ("$wait=Late", "$connect=Late", 8, "it needs /hold"),
        ("$forms=Late /runround=round /rrtime=7:00", "$acc=2", 11, "no such command"),
        ("$forms", "forms", 11, "does not start with $"),
        ("23:55", "23:75", 8, "the train does not stop here"),
        ("23:50", "soon", 5, "the train 'Late' is left out"),
        ("#briefing", "#breifing", 10, "'#briefing'"),
    ],
)
def test_nothing_is_dropped_without_a_located_problem(tmp_path, problems, before, after, line, cause):
    read(tmp_path, problems, TABLE.replace(before, after))
    (problem,) = problems

    assert problem.line == line
    assert cause in problem.message


def test_a_list_runs_tables_together_and_tells_their_trains_apart(tmp_path, problems):
    read(tmp_path, problems)
    read(tmp_path, problems, TABLE.replace("Day", "Night").replace(";out;", ";dark;"), name="two 2.timetable_or")
    listed = "#Both\n\nDAY.timetable-or\ntwo 2.timetable_or\ngone.timetable-or\n"
    timetable = read(tmp_path, problems, listed, name="all.timetablelist-or")

    assert (timetable.name, len(timetable.trains)) == ("Both", 6)
    assert [timetable.find(*name).path for name in (["early"], ["Early:night"], ["Early", "Night"])] == [
        *("out", "dark", "dark")
    ]
    assert [problem.line for problem in problems] == [5]


def test_the_real_tables_read_with_no_problem(content, problems):
    files = sorted((content / "ROUTES/Roztocze/ACTIVITIES/Openrails").glob("*.timetable-or"))
    assert [len(read_timetable(file, problems).trains) for file in files] == [10, 2]
    assert list(problems) == []


@given(st.lists(st.sampled_from([*"$/=+:; -9\n", *grammars.DISPOSE, "units", "forms", "12:00"])).map("".join))
def test_any_command_is_either_understood_or_reported(text):
    problems = Problems()
    commands = grammars.parse_commands(f"${text}", grammars.DISPOSE, NOWHERE, problems)
    assert len(commands) == text.count("$") + 1 or len(problems)


def test_pools(tmp_path, problems):
    file = tmp_path / "depot.pool-or"
    file.write_text(
        ";x\n#name;Depot\n#storage;one\n#access;a\n#access;b\n#maxunits;2\n#settings;Force Creation\n#uid;3"
    )
    (pool,) = read_pools(file, problems)
    (storage,) = pool.storage

    assert (pool.name, pool.forces_creation, storage.path, storage.max_units) == ("Depot", True, "one", 2)
    assert [name for name, _ in storage.access] == ["a", "b"]
    assert [problem.line for problem in problems] == [8]


def test_a_weather_file_may_have_trailing_commas_and_its_values_are_clamped(tmp_path, problems):
    file = tmp_path / "day.weather-or"
    changes = '{"Type": "Fog", "Time": "06:00", "FogVisibility": 1,},\n{"Type": "Hail", "Time": "07:00"},\n'
    file.write_text(f'{{"Changes": [\n{changes}],}}', "utf-16")
    (fog,) = read_weather_programme(file, problems)

    assert (fog.start_s, fog.figures["FogVisibility"], fog.figures["FogSetTime"]) == (21_600, 10, 300)
    assert [problem.line for problem in problems] == [3]
    file.write_text('{"Changes":\n [{]}')
    with pytest.raises(UnusableFile, match=":2: is not JSON"):
        read_weather_programme(file, problems)


def test_a_quoted_cell_may_hold_line_breaks_and_later_rows_keep_their_numbers(tmp_path, problems):
    text = ';One\n#briefing;"Go; then\n\nsay ""stop"""\n#path;a\n#consist;b\n#start;6:00\nHalt;"soon\n'
    (train,) = read(tmp_path, problems, text).trains

    assert train.briefing == 'Go; then\n\nsay "stop"'
    assert [problem.line for problem in problems] == [8]
