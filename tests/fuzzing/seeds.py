"""Undamaged files of the kinds that the built-in content lacks."""

import re

from runactivity.formats.plain_text import read_text

WORLD_SOUNDS = """Tr_Worldsoundfile ( Soundsource ( Position ( 1 2 3 ) FileName ( a.sms ) ) include ( "..\\\\a.inc" )
Soundregion ( SoundregionRoty ( 1.9 ) SoundregionTrackType ( 1 ) TrItemId ( 0 2 ) ) )"""
SCRIPT = "time_s,control,value\n0,reverser,1\n0.5,throttle,0.6\n1,train_brake,0.5\n"
POOLS = "#comment;x\n#name;Depot\n#storage;one\n#access;a\n#maxunits;2\n#settings;Force Creation\n#name;Shed\n#uid;3\n"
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


def one_of_each_kind(world_files):
    """A world file with the first object of every kind in those."""
    objects = {}
    for file in world_files:
        for found in re.finditer(r"\n\t(\w+) \(.*?\n\t\)", read_text(file), re.DOTALL):
            objects.setdefault(found[1], found[0])
    return f"Tr_Worldfile ({''.join(objects.values())}\n)"
