"""Keys that a file lacks, made up from the readers' declarations."""

import re
from collections import defaultdict
from functools import cache

from runactivity.formats.declared import At, Block, Inline, Key, declarations

NUMBERS = [0, 0, 1, -1, 2, 3, 7, 0.5, 0.001, 1e-30, 100, 1000, 65536, 2**31, 2**32 - 1, 9e14, -9e14, 1e29]
WORDS = """steam electric diesel tender carriage vacuum_single_pipe air_twin_pipe ep ecp air_piped manual automatic
semiautomatic superheated roller dynamic train throttle TrainBrakesControllerEmergencyStart
TrainBrakesControllerEPHoldStart NORMAL DISTANCE SPEED STOP CLEAR_2 FLASHING SEMAPHORE JN_LINK BACK_FACING
SPEEDOMETER THROTTLE GEARS CLOCK POINTER SOLID SpeedControlled DistanceControlled Speed_Inc_Past"""
_KEY = re.compile(rb"(\w+) \(")


def with_a_new_key(data, random):
    """It goes before a key that is declared beside it."""
    hosts = defaultdict(list)
    for key in _KEY.finditer(data):
        if (name := key[1].decode().lower()) in _neighbours():
            hosts[name].append(key.start())
    if not hosts:
        return data
    name = random.choice(list(hosts))
    at, text = random.choice(hosts[name]), _invented(*random.choice(random.choice(_neighbours()[name])), random)
    return data[:at] + text.encode() + data[at:]


@cache
def _neighbours():
    """For each name, all the keys of each block that has it."""
    found, kinds = defaultdict(list), [Block]
    for kind in kinds:
        kinds += sorted(kind.__subclasses__(), key=str) if kind.__module__.startswith("runactivity") else []
        keys = list(_keys_of(kind)) if kind.__module__.startswith("runactivity") else []
        for path, _ in keys:
            for name in path.split("/")[0].lower().split("|"):
                found[name].append(keys)
    return dict(found)


def _keys_of(kind, prefix=""):
    for declared in declarations(kind):
        if isinstance(declared.source, Key):
            yield prefix + declared.source.path, declared
        elif isinstance(declared.source, Inline):
            yield from _keys_of(declared.kind, declared.source.prefix)


def _invented(path, declared, random):
    *outer, last = (random.choice(step.split("|")).replace("*", random.choice("01")) for step in path.split("/"))
    count = random.randint(1, 3) if declared.kind is list else 1
    text = "".join(f"{last} ( {_contents(declared, random)} ) " for _ in range(count))
    return "".join(f"{name} ( " for name in outer) + text + ") " * len(outer)


def _contents(declared, random):
    kind = declared.item().kind
    if issubclass(kind, Block):
        own = [_contents(each, random) for each in declarations(kind) if isinstance(each.source, At)]
        return " ".join(own + [_invented(*key, random) for key in _keys_of(kind) if random.random() < 0.6])
    count = declared.length or (random.randint(1, 6) if declared.kind is tuple else 1)
    return " ".join(str(random.choice(WORDS.split() if kind is str else NUMBERS)) for _ in range(count))
