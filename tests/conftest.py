import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from runactivity.formats.problems import Problems
from tests.support.reference_runs import REFERENCE

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["ALSOFT_DRIVERS"] = "null"
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_settings(tmp_path, monkeypatch):
    """No test sees or changes the user's settings. The cache is shared, since compiling is slow."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setattr("runactivity.settings.store.settings_folder", lambda: tmp_path / "config/highball")


@pytest.fixture
def problems():
    return Problems()


@pytest.fixture(scope="session")
def content():
    if not os.environ.get("HIGHBALL_TEST_CONTENT"):
        pytest.skip("HIGHBALL_TEST_CONTENT is not set")
    return Path(os.environ["HIGHBALL_TEST_CONTENT"])


@pytest.fixture(scope="session")
def reda_hel(content):
    return content / "ROUTES/Reda-Hel_ver1"


@pytest.fixture(scope="session")
def reference():
    if not REFERENCE.is_dir():
        pytest.skip("There is no reference data beside the project")
    return REFERENCE
