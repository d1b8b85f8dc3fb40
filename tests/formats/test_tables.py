from datetime import date

import pytest

from runactivity.formats import cells
from runactivity.formats.consist_expression import ConsistPart, parse_consist_expression
from runactivity.formats.spreadsheet import same_names
from runactivity.formats.tables import read_tables

CLEAN = (
    "ID,TrainID,TrackID,TrackPosition,StartTime,IsStaffed,PeriodStart\n"
    "1,Güter 41,Zürich Süd,12.5,06:05,1,2027-04-03\n"
    "2,Spare,Yard,40,,0,2027-12-24\n"
)
UNDECIDED = cells.Habits()


def tables_of(folder, problems, encoding="utf-8", **files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / f"{name}.csv").write_bytes(text.encode(encoding))
    return read_tables(folder, problems)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace(",", ";").replace("12.5", "12,5"), "utf-8-sig"),
        (CLEAN.replace(",", "\t").replace("\n", "\r\n"), "utf-16"),
        (CLEAN.replace("\n", "\r"), "cp1252"),
        ("Stabled trains, by ID\n\n" + CLEAN.replace("\n", "\n,,,\n\n"), "utf-8"),
        (CLEAN.replace(",", " , ").replace("TrackPosition", "track position (m)"), "utf-8"),
        (CLEAN.replace(",1,", ",TRUE,").replace(",0,", ",no,").replace("06:05", "6:05"), "utf-8"),
        (CLEAN.replace(",1,", ",WAHR,").replace(",0,", ",nein,"), "utf-16-le"),
        (CLEAN.replace("2027-04-03", "03/04/2027").replace("2027-12-24", "24/12/2027"), "utf-8"),
        (CLEAN.replace("2027-04-03", "4/3/27").replace("2027-12-24", "12/24/2027 0:00"), "utf-8"),
        (CLEAN.replace("\n1,", "\n,").replace("\n2,", "\n2.0,").replace("12.5", '"12,5"'), "utf-8"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, problems, text, encoding):
    clean = tables_of(tmp_path / "clean", problems, StabledTrains=CLEAN)
    first = clean.stabled[0]

    assert (first.position_m, first.start_s, first.first_day) == (12.5, 6 * 3600 + 300, date(2027, 4, 3))
    assert tables_of(tmp_path / "saved", problems, encoding, stabledtrains=text) == clean
    assert list(problems) == []


@pytest.mark.parametrize(
    "text",
    [
        *("2027-04-03", "2027/4/3", "03.04.2027", "3.4.27", "3 April 2027", "Apr 3, 2027", "03-Apr-27", "20270403"),
        *("Saturday, April 3rd, 2027", "2027-04-03T23:10:00Z", "03.04.2027 6:05 PM", "46480"),
    ],
)
def test_the_usual_spellings_of_a_date(text):
    assert cells.calendar_date(text, UNDECIDED) == date(2027, 4, 3)


@pytest.mark.parametrize(
    "text", ["18:05", "18:05:00", "6:05 PM", "6:05pm", "18.05", "1805", "30.12.1899 18:05", "0.753472222"]
)
def test_the_usual_spellings_of_a_time(text):
    assert cells.time_of_day(text, UNDECIDED) == 18 * 3600 + 300


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("Mon-Fri", {0, 1, 2, 3, 4}),
        ("Sat Sun", {5, 6}),
        ("fri \u2013 mon", {4, 5, 6, 0}),
        ("Tuesday to Thursday, Sundays", {1, 2, 3, 6}),
        ("Daily", set(range(7))),
    ],
)
def test_days(text, days):
    assert cells.weekdays(text, UNDECIDED) == days


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        ("2027-04-03", "03/04/2027", "'03/04/2027' is ambiguous: it could be 2027-04-03 or 2027-03-04"),
        ("2027-04-03", "April 2027", "is not a date"),
        ("12.5", '"1,250"', "could have a decimal mark or a thousands mark"),
        ("12.5", "12,5", "more cells than the header"),
        ("06:05", "25:00", "StartTime '25:00' is not a time of day"),
        (",1,", ",perhaps,", "IsStaffed 'perhaps' is neither yes nor no"),
    ],
)
def test_a_doubtful_cell_costs_only_its_own_row_and_says_why(tmp_path, problems, before, after, cause):
    rows = tables_of(tmp_path, problems, StabledTrains="A title\n" + CLEAN.replace(before, after)).stabled
    problem = next(iter(problems))

    assert cause in rows[0].fault
    assert not rows[1].fault
    assert (problem.file, problem.line) == (str(tmp_path / "StabledTrains.csv"), 3)
    assert cause in problem.message


def test_a_misspelt_column_or_table_is_named(tmp_path, problems):
    tables_of(tmp_path, problems, StabledTrains=CLEAN.replace("IsStaffed", "Staffed"), TrainType="ID,Name\n")
    table, column = (problem.message for problem in problems)

    assert "'TrainTypes.csv'" in table
    assert "'IsStaffed'" in column


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Chałupy", "cp1250"),
        ("Gdańsk Główny", "cp1250"),
        ("Genève", "cp1252"),
        ("Москва", "cp1251"),
        ("敬钓捞釜", "utf-8"),
    ],
)
def test_one_name_is_enough_to_tell_a_tables_code_page(tmp_path, problems, name, encoding):
    tables = tables_of(tmp_path, problems, encoding, StabledTrains=f"ID,TrainID,StationID,TrackID\n1,Unit,{name},1\n")
    assert tables.stabled[0].station == name


def test_a_name_is_known_through_the_wrong_code_page_unless_two_would_match():
    garbled = "Gdańsk Główny".encode("cp1250").decode("cp1252")
    assert same_names(garbled, ["Gdańsk Główny", "Gdynia Główna"]) == {"Gdańsk Główny"}
    assert same_names("Süd", ["Söd", "Säd"]) == set()


def test_consist_expressions():
    assert parse_consist_expression("a b $Reverse+ <c+d$>  + e.con") == (
        ConsistPart("a b", True),
        ConsistPart("c+d$"),
        ConsistPart("e"),
    )
    for text in ("a +", "+ a", "a $turn", "<a", "a + " * 1000 + "a"):
        with pytest.raises(ValueError, match="is "):
            parse_consist_expression(text)
