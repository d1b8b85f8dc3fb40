"""A small route with scenery of a test's own, and pictures of it. Places are from the middle of its first tile."""

from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from unittest.mock import patch

import numpy as np

from assets.mesh import PALETTE, palette_texture
from assets.railway.signal_files import write_signal_shapes
from runactivity.formats.coordinates import tile_centre, world_file_name
from runactivity.formats.shape_writer import write_shape
from runactivity.formats.texture import Texture, write_ace
from runactivity.formats.world import object_node, write_world
from runactivity.formats.writer import Node
from runactivity.request import RunRequest
from runactivity.viewer.cameras import View
from tests.support.layouts import plain_line, write_activity
from tests.support.viewing import viewing

MIDNIGHT_S = 86_400.0


def pixels(photographer):
    return np.asarray(photographer.picture(), float)


def plain(*rgb):
    return Texture(np.tile(np.array([*rgb, 255], np.uint8), (16, 16, 1)), 0)


class Stage:
    """Placing anything replaces the first tile's world file, and so its signals."""

    def __init__(self, install, layout=None, **activity):
        self.layout = layout or plain_line(1000, start_m=500)
        self.activity = write_activity(install, self.layout, **activity)
        self.folder, self._objects = self.activity.parents[1], []
        self._seconds = count(1)
        write_ace(self.folder / "TEXTURES" / PALETTE, palette_texture())
        write_signal_shapes(self.folder, self.layout.railway)

    def place(self, name, mesh, at, *fields, kind="Static", flags=0, texture_flags=0):
        write_shape(self.folder / f"SHAPES/{name.lower()}.s", mesh.shape(), texture_flags)
        self.add(kind, at, Node("FileName", f"{name}.s"), *fields, flags=flags)

    def add(self, kind, at, *fields, flags=0):
        uid = 9000 + len(self._objects)
        self._objects.append(object_node(kind, uid, np.array(at, float), 0.0, 0.0, *fields, flags=flags))
        write_world(self.folder / "WORLD" / world_file_name(self.layout.railway.origin), self._objects)

    @contextmanager
    def shown(self, **settings):
        """With no distant tiles, which are only level ground here, and take most of the time."""
        settings = {"catenary": "off", "view_distance_m": 900} | settings
        with (
            patch("runactivity.viewer.scenery.tile_buffer.TERRAIN_REACH_M", 200.0),
            viewing(RunRequest(self.activity, headless=True), **settings) as self.photographer,
        ):
            self.session, self.world = self.photographer.session, self.photographer.viewer.world
            self.problems = self.session.simulator.problems
            yield self

    def seen(self, eye, forward, **changes):
        """The picture, with those fields of the snapshot changed. A second passes on the clock for each."""
        simulator, viewer, snapshot = (
            self.session.simulator,
            self.photographer.viewer,
            self.session.simulator.snapshot(),
        )
        snapshot = replace(snapshot, **({"clock_s": snapshot.clock_s + next(self._seconds)} | changes))
        view = View(tile_centre(self.layout.railway.origin) + eye, np.divide(forward, np.linalg.norm(forward)))
        viewer.cameras.view = view
        with (
            patch.object(simulator, "snapshot", lambda: snapshot),
            patch.object(viewer.cameras, "update", lambda *_: view),
        ):
            return pixels(self.photographer)
