"""The order in which things are drawn, and the state that each pass draws with."""

from enum import Enum
from typing import Any

import panda3d.core as p3d

from runactivity.viewer.quality import Quality
from runactivity.viewer.shaders import shader

CAMERA_MASK, SUN_MASK = p3d.BitMask32.bit(0), p3d.BitMask32.bit(1)
# A camera can draw each tagged node with a shader of its own choosing.
_TAG = "pass"
_BINS = p3d.CullBinManager


class Pass(Enum):
    """In drawing order."""

    SOLID = (_BINS.BT_front_to_back, "surface", ())
    TERRAIN = (_BINS.BT_front_to_back, "surface", ("TERRAIN", "GROUND", "MICROTEXTURE"))
    FAR_TERRAIN = (_BINS.BT_front_to_back, "surface", ("TERRAIN",))
    CUT_OUT = (_BINS.BT_front_to_back, "surface", ("CUT_OUT",))
    MOUNTAINS = (_BINS.BT_front_to_back, "surface", ("TERRAIN", "MOUNTAINS"))
    SKY = (_BINS.BT_unsorted, "sky", ())
    WATER = (_BINS.BT_unsorted, "surface", ("BLENDED", "WAVES"))
    DECAL = (_BINS.BT_state_sorted, "surface", ("BLENDED", "GROUND"))
    WIRE = (_BINS.BT_unsorted, "wire", ("BLENDED",))
    BLENDED = (_BINS.BT_back_to_front, "surface", ("BLENDED",))
    LAMP = (_BINS.BT_unsorted, "lamp", ("BLENDED",))

    def __init__(self, sorting: int, shader_name: str, defines: tuple[str, ...]) -> None:
        self.sorting, self.shader_name, self.defines = sorting, shader_name, defines

    @property
    def casts_shadows(self) -> bool:
        return self in (Pass.SOLID, Pass.CUT_OUT)


class Placing(Enum):
    """Where vertices get their matrix from, as a shader's defines."""

    FIXED = ()
    POSED = ("POSED",)
    INSTANCED = ("POSED", "INSTANCED")


class Passes:
    def __init__(self, quality: Quality, shadow_defines: tuple[str, ...]) -> None:
        self.quality, self._shadow_defines = quality, shadow_defines
        self.cascade_count = len(quality.cascades_m) if shadow_defines else 0
        bins = _BINS.get_global_ptr()
        for order, drawn in enumerate(Pass):
            if bins.find_bin(drawn.name) < 0:
                bins.add_bin(drawn.name, drawn.sorting, 100 + order)

    def dress(self, node: Any, drawn: Pass, posed: bool = False, instanced: bool = False) -> None:
        """Gives a NodePath the state of that pass."""
        placing = Placing.INSTANCED if instanced else Placing.POSED if posed else Placing.FIXED
        if "BLENDED" in drawn.defines:
            self.blend(node)
        node.set_shader(self._shader(drawn, placing, *self._shadow_defines))
        node.set_bin(drawn.name, 0)
        node.set_tag(_TAG, f"{drawn.name} {placing.name}")
        if drawn is Pass.WIRE:
            node.set_two_sided(True)
        if not drawn.casts_shadows:
            node.hide(SUN_MASK)

    def blend(self, node: Any) -> None:
        """For a node whose shader gives colours already multiplied by their alpha."""
        blend = p3d.ColorBlendAttrib
        node.set_attrib(blend.make(blend.M_add, blend.O_one, blend.O_one_minus_incoming_alpha))
        node.set_depth_write(False)
        node.set_bin(Pass.BLENDED.name, 0)
        node.hide(SUN_MASK)

    def cast_with(self, camera: Any) -> None:
        """Makes a Camera draw the depth of whatever casts a shadow, into every cascade."""
        camera.set_tag_state_key(_TAG)
        for drawn in (Pass.SOLID, Pass.CUT_OUT):
            for placing in Placing:
                state = p3d.ShaderAttrib.make(self._caster(drawn, placing), 1).set_instance_count(self.cascade_count)
                camera.set_tag_state(f"{drawn.name} {placing.name}", p3d.RenderState.make(state))

    def compile_all(self, context: Any) -> None:
        """Or a frame would wait for the driver when the first river or signal came into sight."""
        both = [Placing.FIXED, Placing.POSED]
        placed = {Pass.SOLID: list(Placing), Pass.CUT_OUT: both, Pass.BLENDED: both, Pass.LAMP: [Placing.POSED]}
        for drawn in (drawn for drawn in Pass if drawn is not Pass.SKY):
            for placing in placed.get(drawn, [Placing.FIXED]):
                self._shader(drawn, placing, *self._shadow_defines).prepare(context.get_prepared_objects())
                if drawn.casts_shadows and self.cascade_count:
                    self._caster(drawn, placing).prepare(context.get_prepared_objects())

    def economise(self, camera: Any, plain: bool, shadows: bool) -> None:
        """A software renderer pays for every line of a shader, so it is given only those that the moment needs."""
        camera.set_tag_state_key(_TAG)
        for drawn in (drawn for drawn in Pass if drawn.shader_name == "surface"):
            defines = ("PLAIN",) * plain + self._shadow_defines * shadows
            for placing in Placing:
                state = p3d.ShaderAttrib.make(self._shader(drawn, placing, *defines), 1)
                camera.set_tag_state(f"{drawn.name} {placing.name}", p3d.RenderState.make(state))

    def _caster(self, drawn: Pass, placing: Placing) -> Any:
        return shader("caster", "caster", *drawn.defines, *placing.value, *self._shadow_defines)

    def _shader(self, drawn: Pass, placing: Placing, *defines: str) -> Any:
        name, own = drawn.shader_name, drawn.defines
        if drawn in (Pass.FAR_TERRAIN, Pass.MOUNTAINS):
            defines = tuple(define for define in defines if define not in self._shadow_defines)
        return shader(name, name, *own, *placing.value, *defines, *("SHARPENED",) * self.quality.sharpened)


def never_cull(node: Any) -> None:
    node.node().set_bounds(p3d.OmniBoundingVolume())
    node.node().set_final(True)
