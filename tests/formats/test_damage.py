"""A damaged file is read as far as it goes, or refused by name. Nothing else may happen."""

import shutil

import numpy as np
import pytest

from runactivity.content.built_in import common_install, route_install
from runactivity.formats.container import PLAIN, read_body
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.reports.inspection import inspect
from tests.support.layouts import passing_loop, write_activity

WORDS = ["0", "-1", "4294967295", "1e99", "x", "(", ")", '"', ""]


def damaged(data, random):
    if data.startswith(b"\xff\xfe") or data[23:24] == b"t":
        encoding = "utf-16" if data[0] == 0xFF else "ascii"
        words = data.decode(encoding).split(" ")
        for at in random.integers(len(words), size=random.integers(1, 4)):
            words[at] = WORDS[random.integers(len(WORDS))]
        data = " ".join(words).encode(encoding)
    else:
        changed = np.frombuffer(data, np.uint8).copy()
        changed[random.integers(16, min(len(data), 900), size=3)] = random.integers(256, size=3)
        data = changed.tobytes()
    return data[: random.integers(len(data))] if random.random() < 0.2 else data


def outcomes(file, inspected, tries):
    original, random = file.read_bytes(), np.random.default_rng(len(file.name))
    original = PLAIN + read_body(file) if original.startswith(b"SIMISA@F") else original
    for _ in range(tries):
        file.write_bytes(damaged(original, random))
        try:
            yield inspect(inspected, [], Problems())
        except UnusableFile as error:
            assert error.problem.file
            yield None


@pytest.mark.parametrize(
    "pattern",
    [
        "*/*/SHAPES/crossing_barrier.s",
        "*/*/TEXTURES/oak.ace",
        "*/*/TILES/*.t",
        "*/*/*/railcar.eng",
        "*/*/*/steam.eng",
        "*/*/Express.con",
    ],
)
def test_single_files(tmp_path, pattern):
    source = min(file for install in (route_install(), common_install()) for file in install.glob(pattern))
    for sibling in source.parent.glob(f"{source.stem}*"):
        shutil.copy(sibling, tmp_path)
    assert any(list(outcomes(tmp_path / source.name, tmp_path / source.name, 80)))


@pytest.mark.parametrize("pattern", ["*.tdb", "*.trk", "tsection.dat", "PATHS/*.pat", "WORLD/*.w"])
def test_the_files_of_a_route(tmp_path, pattern):
    route = write_activity(tmp_path, passing_loop()).parents[1]
    assert any(list(outcomes(min(route.glob(pattern)), route, 120)))
