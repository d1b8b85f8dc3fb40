"""A viewer in this process, for taking many pictures of one run."""

import math
from contextlib import contextmanager

import numpy as np

from runactivity.formats.problems import Problems
from runactivity.loading import load_session
from runactivity.settings.model import Settings
from runactivity.viewer.cameras import View
from runactivity.viewer.display import Display
from runactivity.viewer.heap import fence_heap
from runactivity.viewer.hud.overlay import Overlay
from runactivity.viewer.viewer import Viewer


@contextmanager
def viewing(request, **settings):
    fence_heap()
    chosen = Settings(**({"graphics": "low", "driving_display": False, "window_width": 640, "window_height": 360} | settings))
    session = load_session(request, chosen, None, Problems(), lambda *stage: None)
    display = Display(chosen, offscreen=True, in_motion=False)
    viewer = Viewer(session, request, display, Overlay(display))
    with viewer.running():
        yield Photographer(session, viewer, display)
    display.close()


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
