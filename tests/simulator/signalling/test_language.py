"""The script language, as shared by MSTS and Open Rails."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runactivity.formats.problems import Problems
from runactivity.formats.signal_script import MAX_NESTING, read_signal_scripts
from runactivity.simulator.signalling.programs import Compiler

FUNCTIONS = {"TWICE": lambda calls, value: calls.append(value) or 2 * value, "BLOCK_STATE": lambda calls: 2}


def scripts_in(folder, text, problems, encoding="utf-8"):
    (folder / "sigscr.dat").write_bytes(text.encode(encoding))
    return read_signal_scripts(folder / "sigscr.dat", problems)


def run(script, problems, calls=None, state=0):
    variables = {"STATE": state, "DRAW_STATE": -1}
    program = Compiler(script, {"SIGASP_CLEAR_2": 7}, FUNCTIONS, problems).program(script.body)
    program([] if calls is None else calls, variables)
    return variables["STATE"]


@pytest.mark.parametrize(
    ("source", "state"),
    [
        ("state = 2 + 3 * 4;", 20),
        ("state = 2 + (3 * 4);", 14),
        ("state = -7 / 2;", -3),
        ("state = -7 % 2;", -1),
        ("state = 5 / 0 + 1;", 1),
        ("state = !0 + 1;", 2),
        ("state = 2.9;", 2),
        ("state = 65536 * 65536 + 3;", 3),
        ("if (1 || 0 && 0) state = 1; else state = 2;", 2),
        ("if (1 or (0 and 0)) state = 1;", 1),
        ("if (not 3 ==# 4) state = 1;", 1),
        ("if (2 >=# 2 && 1 <# 2 && 3 != 4 && #3 > 2 && 2 <= 2) state = SIGASP_CLEAR_2;", 7),
        ("if (0) state = 1; elseif (0) state = 2; else if (1) state = 3; else state = 4;", 3),
        ("if (1) if (0) state = 1; else state = 2;", 2),
        ("state = 1; if (1) { return; } state = 2;", 1),
        ("float a; a = a + 4; state = TWICE (a);", 8),
        ("extern float state; extern float twice (); STATE = Twice (3);", 6),
        ("state = 1; // state = 2;\n /* state = 3;\n SCRIPT other */", 1),
        # What real routes get away with.
        ("state == 3;", 3),
        ("state =# 3;", 3),
        ("if (block_state ==# 2) state = 3;", 3),
        ("state = nonsense + 1;", 1),
        ("undeclared = 4; state = undeclared + 1;", 1),
        ("if (twice (1) ==# 2 { state = 3; }", 3),
        ("if (1)) { state = 3; }; else { state = 4; }", 3),
        ("if (1) { state = 3;", 3),
        ("state = 3; } }", 3),
        ("state = 2\n state = state + 1", 3),
    ],
)
def test_a_script_gives_its_state(tmp_path, problems, source, state):
    assert run(scripts_in(tmp_path, f"SCRIPT a\n{source}", problems)["A"], problems) == state
    assert not problems


def test_every_term_of_a_condition_is_worked_out(tmp_path, problems):
    calls = []
    run(scripts_in(tmp_path, "SCRIPT a\nif (0 && twice (5) || twice (6)) {}", problems)["A"], problems, calls)
    assert calls == [5, 6]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1250"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_scripts_are_found_by_name_however_the_file_was_saved(tmp_path, problems, encoding, line_end):
    text = """Semafory kształtowe, żółty
        script to_3-way/a+b (g)  // a remark
        state = 1;
        REM SCRIPT off
        state = 2;
        SCRIPT TO_3-WAY/A+B (G)
        state = 3;"""
    scripts = scripts_in(tmp_path, text.replace("\n", line_end), problems, encoding)
    assert list(scripts) == ["TO_3-WAY/A+B (G)"]
    assert run(scripts["TO_3-WAY/A+B (G)"], problems) == 1


def test_an_error_is_located_and_costs_only_its_own_script(tmp_path, problems):
    scripts = scripts_in(
        tmp_path, "SCRIPT a\n/* two\nlines */\nstate = * 2;\nSCRIPT b\nstate = explode (1) + 2;", problems
    )
    assert scripts["A"].body is None
    assert run(scripts["B"], problems) == 2
    assert [(problem.line, problem.message.split(";")[0]) for problem in problems] == [
        (4, "script A: expected a name, found '*'"),
        (6, "there is no function explode"),
    ]


@pytest.mark.parametrize("source", ["state = " + "(" * 5000, "{" * 5000, "if (1) " * 5000, "state = " + "!" * 5000])
def test_nesting_has_a_limit(tmp_path, problems, source):
    assert scripts_in(tmp_path, f"SCRIPT a\n{source}", problems)["A"].body is None
    assert f"limit of {MAX_NESTING}" in next(iter(problems)).message


def test_long_chains_need_no_nesting(tmp_path, problems):
    source = "SCRIPT a\nif (0) {}" + " else if (0) {}" * 3000 + " else state = 0" + " + 1" * 3000
    assert run(scripts_in(tmp_path, source, problems)["A"], problems) == 3000


WORDS = ["if", "else", "state", "twice", "float", "return", *"(){};=!<-*/%,#0 9", "&&", "==", "\n", "SCRIPT b\n", "²"]


@given(st.lists(st.sampled_from(WORDS), max_size=40))
def test_any_text_either_runs_or_is_a_problem(tmp_path_factory, words):
    problems = Problems()
    script = scripts_in(tmp_path_factory.getbasetemp(), "SCRIPT a\n" + " ".join(words), problems)["A"]
    assert len(problems) > 0 if script.body is None else -(2**31) <= run(script, problems) < 2**31


def test_a_comment_that_is_never_closed_costs_only_its_own_script(tmp_path, problems):
    scripts = scripts_in(tmp_path, "SCRIPT a\nstate = 1; /* and so on\nSCRIPT b // remark\nstate = 2;", problems)
    assert (scripts["A"].body, run(scripts["B"], problems)) == (None, 2)
    assert [problem.line for problem in problems] == [2]
