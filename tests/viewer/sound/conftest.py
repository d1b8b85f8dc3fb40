import pytest

from tests.support.layouts import Drive
from tests.support.listening import DEVICE_SOURCES, Ear


@pytest.fixture
def listen(tmp_path):
    """Starts a drive, and returns it with an ear. `weather` is false to leave only the trains."""
    ears = []

    def start(*vehicles, sources=DEVICE_SOURCES, weather=False, settings=None, **options):
        if not weather:
            (tmp_path / "SOUND").mkdir(exist_ok=True)
            (tmp_path / "SOUND/clear_ex.sms").write_text("Tr_SMS ( )")
        while ears:
            ears.pop().engine.close()
        drive = Drive(tmp_path, vehicles, settings={"volume": 0.5} | (settings or {}), **options)
        ears.append(Ear(drive.simulator, sources))
        return drive, ears[-1]

    yield start
    for ear in ears:
        ear.engine.close()
