"""Looking at signals, and making lines whose signals run a test's own scripts."""

import numpy as np

from runactivity.formats.signal_config import Aspect
from tests.support.layouts import Drive, plain_line

_ASPECTS = " ".join(f'SignalAspect ( {aspect.name} "s{aspect.value}" )' for aspect in Aspect)
_STATES = " ".join(f'SignalDrawState ( {aspect.value + 10} "s{aspect.value}" )' for aspect in Aspect)


def signal_type(name, function="NORMAL", more="SignalNumClearAhead ( 3 )", aspects=_ASPECTS):
    return f"""SignalType ( "{name}" SignalFnType ( {function} ) {more}
        SignalDrawStates ( 8 {_STATES} ) SignalAspects ( 8 {aspects} ) )"""


def scripted(layout, heads, extra_config=""):
    """`heads` maps each type's name to its script, or to (script, the arguments of `signal_type`)."""
    described = {name: (head,) if isinstance(head, str) else head for name, head in heads.items()}
    types = "\n".join(signal_type(name, *head[1:]) for name, head in described.items())
    layout.railway.signal_types = f"{extra_config}\nSignalTypes ( {len(heads)}\n{types} )"
    layout.railway.signal_scripts = "".join(
        f"SCRIPT {name}\n{head[0]}\n" for name, head in described.items() if head[0]
    )
    return layout


def scripted_line(install, heads, masts, length_m=6000, extra_config="", **activity):
    """`masts` maps chainage to type names, one for each head."""
    layout = scripted(plain_line(length_m, start_m=100), heads, extra_config)
    for at_m, names in masts.items():
        layout.railway.signal(layout.main, at_m, *names.split())
    return Drive(install, layout=layout, **activity)


def signal_at(drive, track, at_m, direction=1):
    graph = drive.simulator.railway.graph
    wanted = track.point(at_m) - drive.layout.main.point(0) + graph.sections["start"][0]

    def miss_m(signal):
        position, tangent = graph.point_at(signal.place)
        faces = (track.point(at_m + 1) - track.point(at_m)) @ tangent * direction * (1 if signal.forward else -1)
        return np.linalg.norm(position - wanted) + 1000 * (faces < 0)

    return min(drive.simulator.railway.signals.all, key=miss_m)


def heads_at(drive, at_m, track=None, direction=1):
    aspects = drive.simulator.snapshot().signalling.aspects
    return [int(aspects[head.item]) for head in signal_at(drive, track or drive.layout.main, at_m, direction).heads]


def aspect_at(drive, at_m, track=None, direction=1):
    return Aspect(max(heads_at(drive, at_m, track, direction)))


def chainage(drive, train, end="front_m"):
    """On a layout that runs due north."""
    at_m = getattr(train, end) * train.authority.direction
    return train.way.points_at(np.array([at_m]))[0][0, 2] - drive.simulator.railway.graph.sections["start"][0, 2]


def train_named(drive, name):
    return next((train for train in drive.simulator.state.traffic.trains.values() if train.name.startswith(name)), None)


def record_of(drive, name):
    return next((record for record in drive.simulator.state.traffic.gone if record.name.startswith(name)), None)


def ask(drive, command):
    drive.simulator.advance(0, [command])
    return drive.recording.notices[-1]
