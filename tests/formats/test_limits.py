"""Past a limit the refusal is quick and clear. Each file is read in a process with caps on memory and CPU time."""

import os
import struct
import subprocess
import sys
import zlib

import pytest

from runactivity.formats.container import COMPRESSED, MAX_FILE_BYTES, PLAIN
from runactivity.formats.filenames import locate
from runactivity.formats.parse import parse
from runactivity.formats.problems import MAX_PROBLEMS, UnusableFile

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")

CAPPED_READER = """
import resource, sys, time
from importlib import import_module
from pathlib import Path
from runactivity.formats.problems import Problems, UnusableFile

def attempt(reader, file):
    module, name = reader.split(":")
    function = getattr(import_module(f"runactivity.{module}"), name)
    try:
        function(Path(file), *[Problems()] * ("problems" in function.__annotations__))
    except UnusableFile as error:
        return error
    return "was read"

warm_up, *cases = [line.split("|") for line in sys.stdin.read().splitlines()]
attempt(*warm_up)
in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 2**30,) * 2)
for case in cases:
    resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + 30, resource.RLIM_INFINITY))
    print(attempt(*case), flush=True)
"""
SHAPE = b"shape ( matrices ( %s ) lod_controls ( distance_level ( distance_level_header ( hierarchy ( %s ) ) ) ) )"
PARSE = "formats.parse:parse"


def inflating_to(piece, times, header=b""):
    """One compressed piece, over and over, which costs nothing to make."""
    packer = zlib.compressobj(1)
    first = packer.compress(header) + packer.flush(zlib.Z_FULL_FLUSH)
    return COMPRESSED + bytes(8) + first + (packer.compress(piece) + packer.flush(zlib.Z_FULL_FLUSH)) * times


def ace(side, channels=3):
    return PLAIN + struct.pack("<6I128x", 1, 0, side, side, 14, channels) + struct.pack("<6Q", 8, 3, 8, 4, 8, 5)


def nested_binary(depth):
    return (
        PLAIN + b"JINX0s1b______\r\n" + b"".join(struct.pack("<HHIB", 71, 0, 9 * n + 1, 0) for n in range(depth)[::-1])
    )


# By file name: its reader, its bytes or its size, and part of the answer.
CASES = {
    "large.w": (PARSE, MAX_FILE_BYTES + 1, "larger than the limit of 256 MB"),
    "bomb.s": (PARSE, lambda: inflating_to(bytes(2**20), 4000), "inflates to more than the limit"),
    "words.s": (PARSE, lambda: inflating_to(b"0 " * 2**19, 70), "30,000,000 values"),
    "blocks.s": (PARSE, lambda: inflating_to(b"a()" * 2**18, 40), "8,000,000 blocks"),
    "binary.s": (PARSE, lambda: inflating_to(bytes(2**20), 130, b"JINX0s1b______\r\n"), "30,000,000 values"),
    "deep.w": (PARSE, lambda: b"a ( " * 100_000, "deeper than the limit of 200"),
    "deep.s": (PARSE, lambda: nested_binary(10_000), "deeper than the limit of 200"),
    "self.wag": (PARSE, lambda: b"include ( self.wag )", "was read"),
    "chain0.inc": (PARSE, lambda: b"include ( chain1.inc ) " * 10, "includes go past the limit"),
    "keys.con": (
        "formats.consist:read_consist",
        lambda: b"Train ( TrainCfg ( x " + b"Wagon ( ) " * 300_000 + b") )",
        "200,000 keys",
    ),
    "count.tdb": (
        "formats.track_database:read_track_database",
        lambda: b"TrackDB ( TrackNodes ( 2000000000 ) )",
        "was read",
    ),
    "children.s": (
        "formats.shape:read_shape",
        lambda: SHAPE % (b"matrix ( ) " * 9000, b"a ( ) " * 2_000_000),
        "was read",
    ),
    "matrices.s": ("formats.shape:read_shape", lambda: SHAPE % (b"matrix ( ) " * 20_000, b""), "10,000 matrices"),
    "forests.w": (
        "formats.world:read_world",
        lambda: b"Tr_Worldfile ( " + b"Forest ( Population ( 50000 ) ) " * 2000 + b")",
        "1,000,000 trees",
    ),
    "reversals.pat": (
        "formats.path:read_path",
        lambda: b"TrackPath ( " + b"TrPathNode ( 1 1 -1 0 ) " * 1000 + b")",
        "500 reversals",
    ),
    "sigscr.dat": ("formats.signal_script:read_signal_scripts", 2**21 + 1, "larger than the limit of 2 MB"),
    "wide.ace": ("formats.texture:read_texture", lambda: ace(16_384), "limit of 8192"),
    "channels.ace": ("formats.texture:read_texture", lambda: ace(4096, 2**31), "not a whole texture"),
    "planes.ace": ("formats.texture:read_texture", lambda: ace(4, 500_000) + bytes(2**24), "not a whole texture"),
    "nodes.s": (
        "formats.shape:read_shape",
        lambda: SHAPE[:-1] % (b"matrix ( )", b"") + b"animations ( animation ( " + b"anim_node ( ) " * 4_000_000,
        "was read",
    ),
    "long.wav": ("formats.wave:read_wave", 2**27 + 1, "larger than the limit of 128 MB"),
    "chunks.wav": ("formats.wave:read_wave", lambda: b"RIFF\0\0\0\0WAVE" + bytes(8_000_000), "is damaged"),
    "streams.sms": (
        "formats.sound_script:read_sound_script",
        lambda: b"Tr_SMS ( ScalabiltyGroup ( 0 Streams ( 1 " + b"Stream ( ) " * 1000 + b") ) )",
        "256 streams",
    ),
    "long.csv": ("formats.plain_text:read_text", 2**24 + 1, "larger than the limit of 16 MB"),
    "pipe.act": (PARSE, os.mkfifo if hasattr(os, "mkfifo") else None, "is not an ordinary file"),
}


def write_case(path, content):
    if isinstance(content, int):
        with path.open("wb") as file:
            file.truncate(content)
    elif path.stem == "pipe":
        content(path)
    else:
        path.write_bytes(content())


def test_each_limit_gives_its_own_refusal_within_a_gigabyte(tmp_path):
    for link in range(1, 40):
        (tmp_path / f"chain{link}.inc").write_text(f"include ( chain{link + 1}.inc ) " * 10)
    for name, (_, content, _) in CASES.items():
        write_case(tmp_path / name, content)
    lines = [f"{CASES[name][0]}|{tmp_path / name}" for name in ("self.wag", *CASES)]
    done = subprocess.run(
        [sys.executable, "-c", CAPPED_READER], input="\n".join(lines), capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stdout + done.stderr
    answers = dict(zip(CASES, done.stdout.splitlines(), strict=True))
    assert {
        name: answer for name, answer in answers.items() if CASES[name][2] not in answer.replace(str(tmp_path), "")
    } == {}


def test_problems_are_bounded_in_number_and_length_and_cannot_steer_a_terminal(tmp_path, problems):
    for number in range(MAX_PROBLEMS + 100):
        problems.warn(tmp_path, f"\x1b[2J{number}" + "x" * 10_000 * (number == 0))
    first, *_, last = problems
    assert len(problems) == MAX_PROBLEMS + 1
    assert str(first).isprintable()
    assert len(first.message) < 1000
    assert "more than" in last.message


@pytest.mark.parametrize("start", ["install/TRAINS/TRAINSET/a/Sound", "install/ROUTES/r", "install", "one/two/loose"])
def test_no_name_leads_out_of_its_install(tmp_path, problems, start):
    folder, secret = tmp_path / start, tmp_path / "secret.txt"
    for made in (folder, tmp_path / "install/ROUTES"):
        made.mkdir(parents=True, exist_ok=True)
    secret.write_text("Secret ( 1 )")
    climb = "..\\\\" * (start.count("/") + 1)
    for name in (f"{climb}secret.txt", str(secret), "..\\\\" * 40 + str(secret)):
        assert locate(folder, name) is None
        (folder / "a.wag").write_text(f'include ( "{name}" )')
        with pytest.raises(UnusableFile):
            parse(folder / "a.wag", problems).require("Secret", "anything")


def test_a_name_may_lead_anywhere_within_its_install(tmp_path):
    for made in ("TRAINS/TRAINSET/a/Sound", "SOUND"):
        (tmp_path / made).mkdir(parents=True)
    assert locate(tmp_path / "TRAINS/TRAINSET/a/Sound", r"..\..\..\..\sound") == tmp_path / "SOUND"
