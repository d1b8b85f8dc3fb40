"""Sound management files (.sms): which waves play, when, how loud and how fast."""

import re
from pathlib import Path
from typing import Annotated

import numpy as np

from runactivity.formats.block_reader import read_block
from runactivity.formats.declared import At, Block, Key, Keyword, NonNegativeFloat
from runactivity.formats.outline import MAX_KEYS
from runactivity.formats.parse import parse
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.tree import ROOT
from runactivity.formats.units import LENGTH, SPEED
from runactivity.formats.writer import Node, declared_node, write_text

FULL_DETAIL = 5
MAX_STREAMS, MAX_TRIGGERS = 256, 4096

COMMANDS = (
    *("PlayOneShot", "StartLoop", "StartLoopRelease", "ReleaseLoopRelease", "ReleaseLoopReleaseWithJump"),
    *("SetStreamVolume", "EnableTrigger", "DisableTrigger"),
)
ONE_SHOT, LOOP, MARKED_LOOP, RELEASE, RELEASE_WITH_JUMP, SET_VOLUME, ENABLE, DISABLE = map(str.lower, COMMANDS)
TRIGGERS = "Initial_Trigger", "Discrete_Trigger", "Variable_Trigger", "Random_Trigger", "Dist_Travelled_Trigger"
INITIAL, DISCRETE, VARIABLE, RANDOM, TRAVELLED = map(str.lower, TRIGGERS)

Range = tuple[NonNegativeFloat, NonNegativeFloat]


class WaveName(Block):
    name: Annotated[str, At(0)] = ""


class Command(Block):
    kind: Annotated[str, Keyword()] = ""
    argument: Annotated[float | None, At(0)] = None  # A count of files, a volume or a trigger's number.
    files: Annotated[list[WaveName], Key("File")] = []
    selection: Annotated[str, Key("SelectionMethod")] = "SequentialSelection"


class Trigger(Block):
    kind: Annotated[str, Keyword()] = ""
    cause: Annotated[str | None, At(0)] = None  # An event's number, or a word such as "Speed_Inc_Past".
    threshold: Annotated[float | None, At(1), SPEED] = None
    delay_s: Annotated[Range, Key("Delay_Min_Max")] = (80.0, 100.0)
    distance_m: Annotated[Range, Key("Dist_Min_Max"), LENGTH] = (80.0, 100.0)
    volumes: Annotated[Range, Key("Volume_Min_Max")] = (0.9, 1.0)
    command: Annotated[Command | None, Key("|".join(COMMANDS))] = None

    @property
    def event(self) -> int | None:
        is_number = self.kind == DISCRETE and re.fullmatch(r"[0-9]{1,9}", self.cause or "")
        return int(self.cause or 0) if is_number else None

    @property
    def files(self) -> list[WaveName]:
        """Those that it plays. Any beyond the count that the file gives are dropped."""
        if self.command is None or self.command.kind not in (ONE_SHOT, LOOP, MARKED_LOOP):
            return []
        return self.command.files[: None if self.command.argument is None else max(int(self.command.argument), 0)]


class Curve(Block):
    control: Annotated[str, At(0)] = ""  # Such as "SpeedControlled".
    points: Annotated[tuple[float, ...], Key("CurvePoints")] = ()  # A count, then pairs.


class Stream(Block):
    volume: Annotated[NonNegativeFloat, Key("Volume")] = 1.0
    triggers: Annotated[list[Trigger], Key("Triggers/" + "|".join(TRIGGERS), counted=True)] = []
    volume_curves: Annotated[list[Curve], Key("VolumeCurve")] = []
    frequency_curve: Annotated[Curve | None, Key("FrequencyCurve")] = None


class Conditions(Block):
    outside: Annotated[bool, Key("ExternalCam")] = False
    cab: Annotated[bool, Key("CabCam")] = False
    seat: Annotated[bool, Key("PassengerCam")] = False
    distance_m: Annotated[NonNegativeFloat, Key("Distance"), LENGTH] = 1000.0


class GroupHead(Block):
    level: Annotated[int, At(0)] = 0
    activation: Annotated[Conditions, Key("Activation")] = Conditions()
    deactivation: Annotated[Conditions, Key("Deactivation")] = Conditions()
    volume: Annotated[NonNegativeFloat, Key("Volume")] = 1.0
    stereo: Annotated[bool, Key("Stereo")] = False
    ignores_position: Annotated[bool, Key("Ignore3D")] = False
    stream_count: Annotated[int, Key("Streams")] = MAX_STREAMS


class Group(GroupHead):
    streams: Annotated[list[Stream], Key("Streams/Stream", counted=True)] = []


def read_sound_script(path: Path, problems: Problems, detail: int = FULL_DETAIL) -> Group:
    """The one group that is used: the first that asks for no more than that detail."""
    tree = parse(path, problems)
    tree.require("Tr_SMS", "a sound management file")
    groups = tree.descendants(ROOT, "ScalabiltyGroup")
    suitable = np.flatnonzero(tree.integers(groups) <= detail)
    if not len(suitable):
        return Group()
    # Real files have stray brackets, so a stream belongs to the group that it follows, whatever encloses it.
    block, streams = int(groups[suitable[0]]), tree.descendants(ROOT, "Stream")
    streams = streams[groups.searchsorted(streams) == suitable[0] + 1]
    if len(streams) > MAX_STREAMS or (tree.blocks["end"][streams] - streams).sum() > MAX_KEYS:
        raise UnusableFile(
            tree.where(block), f"the group has more than the limit of {MAX_STREAMS} streams or {MAX_KEYS:,} keys"
        )
    read = [read_block(Stream, tree, [stream]) for stream in streams.tolist()]
    if sum(len(stream.triggers) for stream in read) > MAX_TRIGGERS:
        raise UnusableFile(tree.where(block), f"the group has more than the limit of {MAX_TRIGGERS} triggers")
    head = read_block(GroupHead, tree, [block])
    return Group(**head.given, streams=read[: max(head.stream_count, 0)])


def write_sound_script(path: Path, group: Group) -> None:
    write_text(path, "x1", Node("Tr_SMS", declared_node("ScalabiltyGroup", group)))
