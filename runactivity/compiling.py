"""`python -m runactivity.compiling [drawing]` compiles the slowest kernels into the cache."""

import sys

from runactivity.folders import kernel_folder
from runactivity.locks import locked
from runactivity.simulator.train import compile_physics
from runactivity.warm_up import PHYSICS

with locked(kernel_folder(PHYSICS)):  # The menu may have started on it already.
    compile_physics()
if "drawing" in sys.argv:
    from runactivity.viewer.scenery.terrain_mesh import compile_mesher
    from runactivity.viewer.sound.stage import compile_sound

    compile_mesher()
    compile_sound()
