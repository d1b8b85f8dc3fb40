"""Cabs (.cvf): the pictures, where the driver's eye is in each, and the controls on the front one."""

from itertools import pairwise
from pathlib import Path
from typing import Annotated

from runactivity.formats.block_reader import read_block
from runactivity.formats.declared import At, Block, Bounds, Key, Keyword
from runactivity.formats.parse import parse
from runactivity.formats.problems import Problems
from runactivity.formats.tree import ROOT, Tree
from runactivity.formats.writer import counted, declared_node, write_text

WIDTH, HEIGHT = 640, 480  # Of the space that controls are placed in, whatever the picture's size.
CELLS_PER_POINT = 1.45  # The height of a line of figures, in that space, for each point of its font.
MAX_CONTROLS, MAX_FRAMES = 1000, 1024
KINDS = (
    *("dial", "gauge", "digital", "digitalclock", "dialclock", "firebox", "screendisplay"),
    *("lever", "twostate", "tristate", "multistate", "combinedcontrol"),
    *("multistatedisplay", "cabsignaldisplay", "ortsanimateddisplay"),
)
_Count = Annotated[int, Bounds(ge=0, le=MAX_FRAMES)]
_Rgb = tuple[float, float, float]


class Viewpoint(Block):
    picture: Annotated[str, Key("CabViewFile")] = ""
    eye_m: Annotated[tuple[float, float, float], Key("Position")] = (0.0, 3.0, 0.0)
    direction_deg: Annotated[tuple[float, float, float], Key("Direction")] = (0.0, 0.0, 0.0)


class Colour(Block):
    rgb: Annotated[_Rgb, At(0)] = (255.0, 255.0, 255.0)


class Colours(Block):
    """The second takes over beyond the switch value."""

    count: Annotated[int, At(0)] = 0
    colours: Annotated[list[Colour], Key("ControlColour")] = []
    switch_value: Annotated[float | None, Key("SwitchVal")] = None


class DisplayState(Block):
    flashes: Annotated[bool, Key("Style", explicit=True)] = False
    value: Annotated[float, Key("SwitchVal")] = 0.0


class ClockHand(Block):
    position: Annotated[tuple[float, ...], Key("Position")] = ()
    graphic: Annotated[str, Key("Graphic")] = ""
    pivot: Annotated[float, Key("Pivot")] = 0.0


class CabControl(Block):
    """Every kind of control. Each kind uses a few of the keys."""

    kind: Annotated[str, Keyword()] = "dial"
    type: Annotated[str, Key("Type")] = ""
    manner: Annotated[str, Key("Type", at=1)] = ""
    position: Annotated[tuple[float, ...], Key("Position")] = ()
    graphic: Annotated[str, Key("Graphic")] = ""
    style: Annotated[str, Key("Style")] = ""
    scale: Annotated[tuple[float, float], Key("ScaleRange")] = (0.0, 1.0)
    units: Annotated[str, Key("Units")] = ""
    is_vertical: Annotated[bool, Key("Orientation", explicit=True)] = False
    runs_backward: Annotated[bool, Key("DirIncrease", explicit=True)] = False

    angles_deg: Annotated[tuple[float, float], Key("ScalePos")] = (0.0, 360.0)
    pivot: Annotated[float, Key("Pivot")] = 0.0
    area: Annotated[tuple[float, float, float, float], Key("Area")] = (0.0, 0.0, 0.0, 0.0)
    coal_graphic: Annotated[str, Key("FuelCoal")] = ""
    hours: Annotated[ClockHand | None, Key("Hours")] = None
    minutes: Annotated[ClockHand | None, Key("Minutes")] = None
    seconds: Annotated[ClockHand | None, Key("Seconds")] = None

    decimals: Annotated[int, Key("Accuracy"), Bounds(ge=0, le=6)] = 0
    finer_below: Annotated[float, Key("AccuracySwitch")] = 0.0
    leading_zeros: Annotated[int, Key("LeadingZeros"), Bounds(ge=0, le=8)] = 0
    justification: Annotated[int, Key("Justification")] = 1
    font_size: Annotated[float, Key("ORTSFont"), Bounds(gt=0, le=HEIGHT)] = 8.0
    tilt_deg: Annotated[float, Key("ORTSAngle")] = 0.0
    colour: Annotated[_Rgb, Key("ControlColour")] = (255.0, 255.0, 255.0)
    positive: Annotated[Colours | None, Key("PositiveColour")] = None
    negative: Annotated[Colours | None, Key("NegativeColour")] = None
    decreasing: Annotated[Colours | None, Key("DecreaseColour")] = None

    grid: Annotated[tuple[_Count, _Count, _Count] | None, Key("NumFrames|States")] = None  # Frames, columns, rows.
    positions: Annotated[tuple[int, ...], Key("NumPositions")] = ()  # These two lists start with their length.
    values: Annotated[tuple[float, ...], Key("NumValues")] = ()
    states: Annotated[list[DisplayState], Key("States/State")] = []
    cycle_s: Annotated[float, Key("ORTSCycleTime"), Bounds(ge=0.01)] = 1.0
    takes_mouse: Annotated[bool, Key("MouseControl", explicit=True)] = True

    @property
    def box(self) -> tuple[float, float, float, float]:
        """Left, top, width and height."""
        return self.position[0], self.position[1], self.position[-2], self.position[-1]


class CabView(Block):
    viewpoints: Annotated[list[Viewpoint], Key("Direction", run=True)] = []  # Front, left, right.
    controls: list[CabControl] = []


def read_cab_view(path: Path, problems: Problems) -> CabView:
    tree = parse(path, problems)
    views = read_block(CabView, tree, [tree.require("Tr_CabViewFile", "a cab view")])
    controls = []
    for block in _control_blocks(tree):
        control = read_block(CabControl, tree, [block])
        if control.kind in KINDS:
            controls.append(control.replace(type=control.type.upper(), style=control.style.upper()))
        else:
            problems.warn(control.where, f"{control.kind} is not a known kind of cab control; leaving it out")
    return views.replace(controls=controls)


def _control_blocks(tree: Tree) -> list[int]:
    """Sought at any depth, so that one control's stray bracket does not take the later ones with it."""
    known = {block for kind in KINDS for block in tree.descendants(ROOT, kind).tolist()}
    listed = {block for group in tree.descendants(ROOT, "CabViewControls") for block in tree.children(group).tolist()}
    blocks = sorted(known.union(block for block in listed if len(tree.children(block, "Type"))))
    if damaged := [before for before, block in pairwise(blocks) if before in listed and block not in listed]:
        tree.problems.warn(tree.where(damaged[0]), "this control's brackets do not balance; reading what is whole")
    if len(blocks) > MAX_CONTROLS:
        tree.problems.warn(tree.where(blocks[MAX_CONTROLS]), f"leaving out controls past the limit of {MAX_CONTROLS}")
    return blocks[:MAX_CONTROLS]


def write_cab_view(path: Path, cab: CabView) -> None:
    root, nodes = declared_node("Tr_CabViewFile", cab), []
    for control in cab.controls:
        nodes.append(declared_node(control.kind, control.replace(grid=None) if control.states else control))
        for states in (item for item in nodes[-1].items if item.name == "States"):
            states.items[:0] = control.grid or ()
    root.items.append(counted("CabViewControls", nodes))
    write_text(path, "H0", root)


def looks_back(direction_deg: tuple[float, float, float]) -> bool:
    return 90 <= direction_deg[1] % 360 <= 270
