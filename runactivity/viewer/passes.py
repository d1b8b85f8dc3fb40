"""The order in which things are drawn, and the state that each pass draws with."""

from enum import Enum
from typing import Any

import panda3d.core as p3d

from runactivity.viewer.shaders import shader

CAMERA_MASK, SUN_MASK = p3d.BitMask32.bit(0), p3d.BitMask32.bit(1)
CASTER_TAG = "caster"
_BINS = p3d.CullBinManager


class Pass(Enum):
    """In drawing order: (how it is sorted, what its shader defines)."""

    SOLID = (_BINS.BT_front_to_back, ())
    TERRAIN = (_BINS.BT_front_to_back, ("TERRAIN",))
    CUT_OUT = (_BINS.BT_front_to_back, ("CUT_OUT",))
    SKY = (_BINS.BT_unsorted, ())
    WATER = (_BINS.BT_unsorted, ("BLENDED",))
    DECAL = (_BINS.BT_state_sorted, ("BLENDED",))
    BLENDED = (_BINS.BT_back_to_front, ("BLENDED",))

    @property
    def casts_shadows(self) -> bool:
        return self in (Pass.SOLID, Pass.CUT_OUT)


class Passes:
    def __init__(self, shadow_defines: tuple[str, ...]) -> None:
        self._shadow_defines = shadow_defines
        bins = _BINS.get_global_ptr()
        for order, drawn in enumerate(Pass):
            if bins.find_bin(drawn.name) < 0:
                bins.add_bin(drawn.name, drawn.value[0], 100 + order)

    def dress(self, node: Any, drawn: Pass, posed: bool) -> None:
        """Gives a NodePath the state of that pass."""
        defines = (*drawn.value[1], *(("POSED",) * posed))
        node.set_shader(shader("surface", "surface", *defines, *self._shadow_defines))
        node.set_bin(drawn.name, 0)
        if "BLENDED" in defines:
            blend = p3d.ColorBlendAttrib
            node.set_attrib(blend.make(blend.M_add, blend.O_one, blend.O_one_minus_incoming_alpha))
            node.set_depth_write(False)
        if drawn.casts_shadows:
            node.set_tag(CASTER_TAG, " ".join(("CASTING", *defines)))
        else:
            node.hide(SUN_MASK)


def caster_states() -> dict[str, Any]:
    """What the sun's camera draws each tag with."""
    tags = [("CASTING", *cut_out, *posed) for cut_out in ((), ("CUT_OUT",)) for posed in ((), ("POSED",))]
    return {
        " ".join(tag): p3d.RenderState.make(p3d.ShaderAttrib.make(shader("surface", "caster", *tag), 1)) for tag in tags
    }
