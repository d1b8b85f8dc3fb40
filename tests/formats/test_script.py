import pytest

from runactivity.formats.problems import UnusableFile
from runactivity.formats.script import ScriptLine, read_script

CONTROLS = ("throttle", "train_brake")


@pytest.mark.parametrize(
    "data",
    [
        b"time_s,control,value\n1,throttle,0.5\n20,train_brake,1\n",
        b"\xef\xbb\xbfTime_S;Control;Value\r\n1;Throttle;0,5\r\n;;\r\n20;Train Brake;1\r\n",
        "My run\n\nvalue\ttime_s\tcontrol\n1\t20\ttrain_brake\n50%\t1\tthrottle\n".encode("utf-16"),
        b'Time (s), control, value, note\r 1 , throttle , "0,5", d\xe9part\r20 s,train-brake,ON,\r',
    ],
)
def test_a_script_reads_alike_however_it_was_saved(tmp_path, data):
    (tmp_path / "s.csv").write_bytes(data)
    assert read_script(tmp_path / "s.csv", CONTROLS) == [
        ScriptLine(1, "throttle", 0.5),
        ScriptLine(20, "train_brake", 1),
    ]


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("1,throtle,1", "nearest .* 'throttle'"),
        ("1,throttle,0,5", "decimal comma"),
        ("#DIV/0!,throttle,1", "not a number"),
        ("1,,1", "needs a control"),
        ("x,throttle,1", "not a number"),
        ("1,throttle,nan", "not a number"),
        ('"1,200",throttle,1', "thousands"),
    ],
)
def test_a_bad_row_is_named_with_its_line(tmp_path, row, said):
    (tmp_path / "s.csv").write_text(f"time_s,control,value\n\n{row}\n")
    with pytest.raises(UnusableFile, match=rf"s\.csv:3: .*{said}"):
        read_script(tmp_path / "s.csv", CONTROLS)
