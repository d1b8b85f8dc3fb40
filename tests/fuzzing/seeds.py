"""Undamaged files of the kinds that the built-in content lacks."""

import io
import json
import re
import struct
import zipfile

from PIL import Image

from runactivity.formats.binary_layouts import LAYOUTS
from runactivity.formats.outline import Outline
from runactivity.formats.parse import parse
from runactivity.formats.plain_text import read_text
from runactivity.formats.problems import Problems
from runactivity.formats.tokens import name_code
from runactivity.formats.writer import Node, write_binary
from runactivity.settings.model import Settings

WORLD_SOUNDS = """Tr_Worldsoundfile ( Soundsource ( Position ( 1 2 3 ) FileName ( a.sms ) ) include ( "..\\\\a.inc" )
Soundregion ( SoundregionRoty ( 1.9 ) SoundregionTrackType ( 1 ) TrItemId ( 0 2 ) ) )"""
SCRIPT = "time_s,control,value\n0,reverser,1\n0.5,throttle,0.6\n1,train_brake,0.5\n"
WEATHER = """{"Changes": [{"Type": "Clear", "Time": "06:00", "Overcast": 20, "OvercastVisibility": 9000},
{"Type": "Precipitation", "Time": "09:30", "PrecipitationType": "Snow", "PrecipitationDensity": 0.4}]}"""
PROFILE = """TrProfile ( LODMethod ( CompleteReplacement ) LOD ( CutoffRadius ( 700 ) LODItem ( TexName ( oak.ace )
Polyline ( DeltaTexCoord ( 0 0.2 ) Vertex ( Position ( -2 0.2 ) Normal ( 0 1 0 ) )
Vertex ( Position ( 2 0.2 ) ) ) ) ) )"""
PROFILE_XML = """<?xml version="1.0" encoding="utf-8" ?><TrProfile><LOD CutoffRadius="700"><LODItem AlphaTestMode="0">
<Polyline DeltaTexCoord="0 0.2"><Vertex Position="-2 0.2 0" /><Vertex Position="2 0.2 0" /></Polyline>
</LODItem></LOD></TrProfile>"""
HAZARD = "Tr_Worldfile ( FileName ( deer.s ) Distance ( 10 ) Speed ( 3 ) Idle_Key ( 0 16 ) )"
BOARDS = "Speed_Warning_Sign_Shape ( a.s ) Restricted_Shape ( b.s ) End_Restricted_Shape ( c.s )"
POLES = "TPoleConfigData ( 1 TPoleConfig ( 1 Filename ( oak.s ) Wire ( 1 6 0 ) ) )"
SETTINGS = json.dumps(Settings(installs=["a"]).model_dump(mode="json") | {"keys": {"horn": "h"}})
NAMES = "Pack/ROUTES/New/a.trk\nPack/TRAINS/TRAINSET/Own/a.eng\nCommon.Cab/a.ace\nOld/ACTIVITIES/a.act\nSound/a.wav"
DXT1_ACE = struct.pack("<6I128x8x", 1, 0x10, 8, 8, 0x12, 0) + bytes(range(32))
DAY = """;#comment;One;Two;Three;Four;Stock;Five
#path;;AB;BC;CA loop;yard to line;shed;shed to B
#consist;;engine + coaches;engine;Railcar + Railcar $reverse;engine;Railcar;Railcar
#start;;00:01 $create=00:00;00:04;00:00;00:02 $activated;$static /pool=Shed;00:05 $pool=Shed
#note;;$acc=1.5;;$dec=0.8 $wait=Four /maxdelay=1;;;$follow=Two
#speedkph;;$max=80 $creep=5;;$cruise=60 $maxdelay=2;;;
#restartdelay;;$new /fix=0 /var=1;;$station /fix=2;;;
A $hold;;00:01 $activate=Four;;00:06;;;
B $stoptime=10;;00:03;00:04;00:03-00:04 $detach /units=1 /static $keepclear /rear=5;;;
C $terminal;;;00:07;00:00 $connect=One /maxdelay=1 /hold=1;;;
#dispose;;$forms=Two $detach /nonpower /static;$static;$static;$stable /out_path=line to C /static;;$pickup /static
"""
DAY_FILES = {
    "day.pool-or": "#name;Shed\n#storage;shed\n#access;shed to B\n#maxunits;2\n",
    "day.tables/StabledTrains.csv": """ID,TrainID,LinkToTrainID,Direction,PhysicsID,ConsistTemplate,TrackID,\
TrackPosition,StartTime,EndTime,IsStaffed,StartAtMovementOrder,PeriodStart
1,Shunter,1,1,1,1,Yard,60,00:00,23:00,1,1,2020-01-01\n2,Vans,,0,,vans,Yard,20,,,0,,\n""",
    "day.tables/TimeTable.csv": "ID,TrainID,Days,Delay,StartNX,EndNX\n1,,Mon-Sun,0,,\n2,Three,Mon-Sun,1,C 1,B 2\n",
    "day.tables/MovementOrders.csv": """Train_ID,Index,Order,Target
1,1,wait,1\n1,2,couple,Vans\n1,3,move,B 1\n1,4,uncouple,1\n1,5,reverse,\n1,6,move,A 1\n""",
    "day.tables/TrainTypes.csv": "ID,Name,MaxSpeedKmh,Acceleration,Deceleration\n1,Slow,40,0.5,0.6\n",
    "day.tables/ConsistTemplates.csv": "ID,Consist\n1,engine + vans $reverse\n",
}
_NAMES_BY_CODE = {name_code(name): name for name in LAYOUTS}


def dds():
    Image.radial_gradient("L").resize((8, 8)).convert("RGBA").save(file := io.BytesIO(), "DDS", pixel_format="DXT5")
    return file.getvalue()


def zipped(names):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in dict.fromkeys(filter(None, names.replace("\0", "").split("\n"))):
            archive.writestr(zipfile.ZipInfo(name), "content", zipfile.ZIP_DEFLATED)
    return file.getvalue()


def unpacked_apk(names):
    def text(words):
        return struct.pack("<I", len(words) + 1) + f"{words}\0".encode("utf-16-le")

    files = [struct.pack("<I", 3) + text(name) + b"new" for name in names.split()]
    return text("Route") * 3 + struct.pack("<II", 1, len(files)) + b"".join(files)


def rewrite_as_binary(file):
    tree = parse(file, Problems())
    outline = Outline(tree, [0])

    def node(block):
        name, words, items = _NAMES_BY_CODE[tree.names[block]], outline.words(block), []
        children = [node(child) for child in tree.children(block) if tree.names[child] in _NAMES_BY_CODE]
        layout = LAYOUTS[name][2]
        for code in layout.replace("*", layout[-2:-1] * (len(words) + len(children))):
            if not (source := children if code == "B" else words):
                break
            item = source.pop(0)
            items.append(
                item if code in "Bs" else float(item) if code == "f" else int(item, 16 if len(item) == 8 else 10)
            )
        return Node(name, *items)

    root = node(1)
    file.unlink()
    write_binary(file, "s1", root)


def one_of_each_kind(world_files):
    """A world file with the first object of every kind in those."""
    objects = {}
    for file in world_files:
        for found in re.finditer(r"\n\t(\w+) \(.*?\n\t\)", read_text(file), re.DOTALL):
            objects.setdefault(found[1], found[0])
    return f"Tr_Worldfile ({''.join(objects.values())}\n)"
