import codecs
import zlib
from typing import Annotated

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from runactivity.formats import units
from runactivity.formats.block_reader import read_file
from runactivity.formats.declared import At, Block, Key, PositiveFloat
from runactivity.formats.outline import Outline
from runactivity.formats.parse import parse
from runactivity.formats.problems import Problems, UnusableFile

HEADER = "SIMISA@@@@@@@@@@JINX0D0t______\r\n"


class Thing(Block):
    name: Annotated[str, At(0)] = ""
    title: Annotated[str, Key("Title")] = ""
    mass_kg: Annotated[PositiveFloat, Key("Mass"), units.MASS] = 10_000.0
    size_m: Annotated[tuple[float, float, float], Key("Size"), units.LENGTH] = (1.0, 2.0, 3.0)
    flag: Annotated[bool, Key("Flag")] = False


@pytest.fixture
def read(tmp_path, problems):
    def read_thing(data):
        (tmp_path / "thing.wag").write_bytes(data if isinstance(data, bytes) else data.encode())
        return read_file(Thing, tmp_path / "thing.wag", "Thing", "a thing", problems)

    return read_thing


BODY = 'Thing ( x\r\n Title ( "Café Müller, Großer Bahnhof" )\r\n Mass ( 2t )\r\n)'


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF16_LE + (HEADER + BODY).encode("utf-16-le"),
        codecs.BOM_UTF16_LE + (HEADER + BODY).encode("utf-16-le") + b"\0",
        codecs.BOM_UTF16_BE + (HEADER + BODY).encode("utf-16-be"),
        (HEADER + BODY).encode("utf-8-sig"),
        (HEADER + BODY).replace("\r", "").encode(),
        (HEADER + BODY).replace("\n", "").encode(),
        (HEADER + BODY).encode("cp1252"),
        ("\r\n" + HEADER + BODY).encode(),
        BODY.replace("Thing", "THING").replace("Mass ( 2t )", "mass(2T)").encode(),
        b"SIMISA@F\0\0\0\0@@@@" + zlib.compress((HEADER[16:] + BODY).encode()),
    ],
)
def test_every_way_of_saving_a_file_reads_alike(read, problems, data):
    assert read(data) == Thing(name="x", title="Café Müller, Großer Bahnhof", mass_kg=2000.0)
    assert not problems


@pytest.mark.parametrize(
    "noise",
    [
        "Comment ( Mass ( 9t ) )",
        'skip ( "a ) b" Mass ( 9t ) )',
        "_Mass ( 9t )",
        "#Mass ( 9t )",
        "# Mass ( 9t )",
        "(#_ Mass ( 9t ) )",
        'Comment ( a 30" wheel )',
        "Unknown ( Mass ( 9t ) )",
    ],
)
def test_comments_and_unknown_blocks_change_nothing(read, noise):
    assert read(f"Thing ( x Mass ( 2t ) {noise} Title ( after ) )") == Thing(name="x", mass_kg=2000.0, title="after")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r'"a\nb"+ "c"', "a\nbc"),
        (r'"say \"hi\" (twice)"', 'say "hi" (twice)'),
        ("_wall.s", "_wall.s"),
        ("131", "131"),
        (r"..\\common\\a.inc", r"..\common\a.inc"),
        (r'"..\textures\new.ace"', r"..\textures\new.ace"),
    ],
)
def test_strings(read, written, meant):
    assert read(f"Thing ( x Title ( {written} ) )").title == meant


@pytest.mark.parametrize(
    ("quantity", "word", "value"),
    [
        (units.MASS, "45t", 45_000),
        (units.MASS, "2lb", 0.90718474),
        (units.MASS, "1,500kg", 1500),
        (units.MASS, "1,5t", 1500),
        (units.LENGTH, "36in/2", 0.4572),
        (units.LENGTH, "1.5,", 1.5),
        (units.FORCE, "394kN#88500lbs", 394_000),
        (units.FORCE, "-4.3e-005", -4.3e-5),
        (units.SPEED, "60 Kmh", 60 / 3.6),
        (units.SPEED_MPH, "10", 4.4704),
        (units.PRESSURE, "90", 620_528.13),
        (units.CUBIC_FEET, "12*(ft^3)", 0.339802),
        (units.TIME, "2m", 120),
    ],
)
def test_units_come_out_in_si(quantity, word, value):
    assert quantity.parse(word) == (pytest.approx(value, rel=1e-6), "")


@pytest.mark.parametrize("word", ["heavy", "4.1.5", "0", "-3t", "1e999", "nan"])
def test_a_bad_value_is_located_and_the_rest_still_loads(read, problems, word):
    assert read(f"Thing ( x\n  Mass ( {word} )\n  Size ( 50cm #wide )\n)") == Thing(name="x", size_m=(0.5, 2.0, 3.0))
    [problem] = problems
    assert (problem.line, problem.severity) == (2, "warning")
    assert word in problem.message
    assert problem.message.endswith("using 10000")


@pytest.mark.parametrize(("written", "meant"), [("", True), ("1", True), ("00000000", False), ("False", False)])
def test_a_flag_is_true_by_being_there(read, written, meant):
    assert read(f"Thing ( x Flag ( {written} ) )").flag is meant


@pytest.mark.parametrize("text", ["Thing ( x Mass ( 2t", "Thing ( x Mass ( 2t ) ) ) )"])
def test_unbalanced_brackets_are_a_problem_but_lose_nothing(read, problems, text):
    assert read(text).mass_kg == 2000
    assert len(problems) == 1


@pytest.mark.parametrize("directive", [r'include ( "..\\Common\\A.INC" )', "Include ../common/a.inc"])
def test_an_include_is_spliced_in_and_keeps_its_own_lines_and_encoding(tmp_path, problems, directive):
    (tmp_path / "common").mkdir()
    (tmp_path / "own").mkdir()
    (tmp_path / "common/a.inc").write_text('\nTitle ( "Łódź" )\nMass ( 1t )\nSize ( big )', encoding="utf-16")
    (tmp_path / "own/t.wag").write_text(f"Thing ( x\n{directive}\nMass ( 2t )\n\nMass ( 3qq ) )")

    thing = read_file(Thing, tmp_path / "own/t.wag", "Thing", "a thing", problems)

    assert (thing.title, thing.mass_kg) == ("Łódź", 3)
    assert {(problem.file[-5:], problem.line) for problem in problems} == {("a.inc", 4), ("t.wag", 5)}


@pytest.mark.parametrize(("name", "said"), [("thing.wag", "includes itself"), ("gone.inc", "missing")])
def test_a_circular_or_missing_include_is_left_out(read, problems, name, said):
    assert read(f"Thing ( x\ninclude ( {name} ) Mass ( 2t ) )").mass_kg == 2000
    assert [(problem.line, said in problem.message) for problem in problems] == [(2, True)]


def test_includes_that_multiply_are_refused(tmp_path, read):
    for level in range(20):
        (tmp_path / f"{level}.inc").write_text(f"include ( {level + 1}.inc ) " * 3)
    with pytest.raises(UnusableFile, match="limit"):
        read("Thing ( x include ( 0.inc ) )")


@pytest.mark.parametrize("data", [b"", b"a ( " * 100_000, b"SIMISA@F\0\0\0\0@@@@junk", b"Other ( 1 )"])
def test_a_file_with_nothing_to_recover_is_refused_by_name(read, data):
    with pytest.raises(UnusableFile, match=r"thing\.wag"):
        read(data)


@given(st.lists(st.floats(-1e9, 1e9), min_size=1, max_size=20), st.sampled_from(["{:.6g}", "{:.3f}", "{:.8E}"]))
def test_bulk_numbers_are_what_python_reads(tmp_path_factory, numbers, style):
    words, path = [style.format(number) for number in numbers], tmp_path_factory.getbasetemp() / "numbers"
    path.write_text(f"row ( {' '.join(words)} )")
    row = parse(path, Problems()).numbers(np.array([1]), len(words))[0]
    assert row == pytest.approx([float(word) for word in words], rel=1e-12, abs=1e-250)


PIECES = [b"(", b")", b'"', b"\\", b" ", b"+", b"a", b"1e", b"#", b"include", b"matrix", b"comment", b"\n", b"\xff"]


@given(st.lists(st.sampled_from(PIECES), max_size=60))
def test_any_text_gives_a_well_formed_tree(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "soup"
    path.write_bytes(b"".join(pieces))
    tree = parse(path, Problems())
    blocks = tree.blocks
    assert (blocks["end"] > np.arange(len(blocks))).all()
    assert blocks["end"].max() == len(blocks)
    assert blocks["value_end"].max() == len(tree.values)
    assert sum(len(Outline(tree, [block]).words(block)) for block in range(len(blocks))) == len(tree.values)


def test_a_block_knows_what_it_was_given_and_refuses_other_fields():
    thing = Thing(mass_kg=5.0).replace(name="van")

    assert thing.given == {"mass_kg": 5.0, "name": "van"}
    assert thing == Thing(name="van", mass_kg=5.0, flag=False) != Thing()
    with pytest.raises(TypeError, match="no field weight"):
        thing.replace(weight=1)
    with pytest.raises(AttributeError, match="frozen"):
        thing.name = "coach"
