"""A viewer in this process, for taking many pictures of one run."""

import math
from contextlib import contextmanager
from functools import cache
from itertools import count

import numpy as np

from runactivity.formats.problems import Problems
from runactivity.loading import load_session
from runactivity.settings.model import Settings
from runactivity.viewer.cameras import View
from runactivity.viewer.display import Display
from runactivity.viewer.heap import fence_heap
from runactivity.viewer.hud.overlay import Overlay
from runactivity.viewer.viewer import Viewer

_VIEWINGS = count()


@cache
def shared_display(width, height, graphics, windowed=False):
    """Panda3D does not reliably survive closing a context and opening another, which the game never does."""
    fence_heap()
    return Display(
        Settings(window_width=width, window_height=height, graphics=graphics), offscreen=not windowed, in_motion=False
    )


@contextmanager
def viewing(request, windowed=False, **settings):
    chosen = Settings(**({"graphics": "low", "displays": False, "window_width": 640, "window_height": 360} | settings))
    display = shared_display(chosen.window_width, chosen.window_height, chosen.graphics, windowed)
    for output in display.engine.windows:  # Textures are sent to whichever context drew last.
        output.set_active(output.gsg == display.context)
    session = load_session(request, chosen, None, Problems(), lambda *stage: None)
    outputs = list(display.engine.windows)
    viewer = Viewer(session, request, display, Overlay(display))
    # Contexts share a shader's cached matrices, and one whose lens has not changed would use another's.
    lens = viewer.world.scene._camera.node().get_lens()
    lens.set_near(lens.get_near() * (1 + next(_VIEWINGS) / 10_000))
    try:
        with viewer.running():
            yield Photographer(session, viewer, display)
    finally:
        display.output.remove_all_display_regions()
        for output in [output for output in display.engine.windows if output not in outputs]:
            display.engine.remove_window(output)


class Photographer:
    def __init__(self, session, viewer, display):
        self.session, self.viewer, self.display = session, viewer, display

    def stand(self, eye, forward):
        self.viewer.cameras.view = View(np.array(eye, float), np.array(forward, float) / np.linalg.norm(forward))
        self.viewer.cameras.choose("free")

    def draw(self):
        self.viewer.updater.refresh()
        self.viewer.wait_for_scenery(math.inf)
        self.viewer.render.draw_frame(0.0)

    def picture(self):
        self.draw()
        return self.display.picture()
