"""An engine with a cab of the test's own, and pictures of plain colours to make it from."""

import numpy as np

from runactivity.formats.texture import Texture, write_ace
from runactivity.request import RunRequest
from runactivity.simulator.commands import SetControl
from tests.support.layouts import plain_line, write_activity
from tests.support.stock import engine

RED, GREEN, BLUE, GREY, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (200, 200, 200, 255), (0, 0, 0, 0)
FRONT = "CabViewFile ( front.ace ) Position ( 0.5 3 6 ) Direction ( 0 0 0 )"


def paint(path, rows, cell=(40, 40)):
    """`rows` is a grid of colours, each of which fills a cell of that width and height."""
    write_ace(path, Texture(np.array(rows, np.uint8).repeat(cell[1], axis=0).repeat(cell[0], axis=1), 8))


def cab_file(*controls, views=FRONT):
    """Each control is on a line of its own, and the first is on line 3."""
    return f"Tr_CabViewFile ( {views}\nCabViewControls ( {len(controls)}\n" + "\n".join(controls) + "\n) )"


def engine_with_cab(install, *controls, views=FRONT, keys="", body="", others=()):
    """Returns the request and the cab's folder. Its front picture is clear above and grey below."""
    activity = write_activity(install, plain_line(3000, start_m=500), [engine(keys=keys, body=body), *others])
    folder = install / "TRAINS/TRAINSET/own/CabView"
    paint(folder / "front.ace", [[CLEAR], [GREY]], (640, 240))
    (folder / "e.cvf").write_text(cab_file(*controls, views=views))
    return RunRequest(activity, headless=True), folder


def at_midnight(request):
    """The same train on the same path."""
    route = request.activity.parents[1]
    consist = route.parents[1] / "TRAINS/CONSISTS/test.con"
    return RunRequest(path=route / "PATHS/test.pat", consist=consist, time=(0, 0, 0), headless=True)


def work(photographer, seconds=0.02, **controls):
    commands = [SetControl(name, value) for name, value in controls.items()]
    photographer.session.advance(round(seconds * 50), commands)


def player(photographer):
    return photographer.session.simulator.snapshot().player
