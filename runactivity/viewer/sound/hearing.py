"""Kernels that go through every emitter: which triggers fire, and which streams deserve a voice."""

import math

from runactivity.jit import Floats, Ints, Record, Records, kernel, subkernel
from runactivity.simulator.physics.tables import clamp, look_up
from runactivity.viewer.sound import channels
from runactivity.viewer.sound.records import EVERYWHERE, FULL_WITHIN_M, GROUND, OUTSIDE

FIRED, CAUGHT_UP, ENDED = range(3)
HAPPENINGS_PER_STEP = 32  # Later emitters wait for the next step, so a whole train arriving makes no hitch.
SOUND_MPS = 343.0
_WATCHED_BEYOND_M = 100.0
_LEVER_STEP = 0.04
_SURROUNDS_M = 3.0
_INAUDIBLE, _MASKED = 2e-5, 0.01
_CREST = 3.0  # How far above its mean level a mix of many sounds rises.
_LOYALTY = 1.4  # Keeps two streams that are about as loud from trading a voice back and forth.


@subkernel
def _locate(listener: Record, emitter: Record) -> float:
    """Returns the distance, and sets what follows from it."""
    is_here = emitter.home == EVERYWHERE
    squared = approach = retreat = 0.0
    for axis in range(3):
        offset = 0.0 if is_here else emitter.position[axis] - listener.position[axis]
        squared += offset * offset
        approach += offset * listener.velocity[axis]
        retreat += offset * emitter.velocity[axis]
        emitter.bearing[axis] = offset
    distance_m = math.sqrt(squared)
    emitter.gain, emitter.doppler = emitter.volume * (listener.let_in if emitter.muffled else 1.0), 1.0
    for axis in range(3):
        emitter.bearing[axis] *= emitter.placed / (distance_m + _SURROUNDS_M)
    if emitter.placed:
        emitter.gain *= FULL_WITHIN_M / (FULL_WITHIN_M + emitter.roll_off * max(distance_m - FULL_WITHIN_M, 0.0))
        speed = SOUND_MPS * max(distance_m, 1.0)
        emitter.doppler = clamp((speed + approach) / max(speed + retreat, 1.0), 0.5, 2.0)
    is_shared = emitter.home == GROUND and emitter.on_cameras & listener.camera != 0
    camera = listener.camera if is_here or is_shared or emitter.home == listener.home else OUTSIDE
    if emitter.off_cameras & camera or not distance_m <= emitter.off_m:
        emitter.on = False
    elif emitter.on_cameras & camera and distance_m < emitter.on_m:
        emitter.on = True
    return distance_m


@subkernel
def _fires(trigger: Record, value: float, is_on: bool) -> bool:
    test, threshold, before = trigger.test, trigger.threshold, trigger.before
    if test == channels.ELAPSES and is_on and value < before + threshold:
        return False
    # A lever that slides is heard at intervals.
    if channels.MOVES <= test <= channels.DECREASES and abs(value - before) < _LEVER_STEP:
        return False
    trigger.before = value
    if test == channels.AT_ONCE:
        trigger.test = channels.NEVER
        return True
    if test == channels.CYCLES:
        return (
            is_on
            and (value - threshold) // channels.BEATS_PER_CYCLE != (before - threshold) // channels.BEATS_PER_CYCLE
        )
    return bool(
        (test == channels.RISES_PAST) & (before <= threshold) & (threshold < value)
        | (test == channels.FALLS_PAST) & (before >= threshold) & (threshold > value)
        | (test == channels.BECOMES) & (before != threshold) & (threshold == value)
        | (test == channels.LEAVES) & (before == threshold) & (threshold != value)
        | (test == channels.INCREASES) & (value > before)
        | (test == channels.DECREASES) & (value < before)
        | (test == channels.MOVES)
        | (test == channels.ELAPSES) & is_on
    )


@kernel
def listen(
    listeners: Records, emitters: Records, streams: Records, triggers: Records, elapsed_s: float, happenings: Ints
) -> int:
    """Fills `happenings` with rows of (what, trigger or stream), and returns how many."""
    count = 0
    for emitter in emitters:
        if not emitter.alive:
            continue
        distance_m = _locate(listeners[0], emitter)
        if distance_m > emitter.off_m + _WATCHED_BEYOND_M:
            emitter.catching_up = True
            continue
        values, has_room = emitter.values, count < HAPPENINGS_PER_STEP
        values[channels.DISTANCE] = distance_m
        values[channels.CLOCK] += elapsed_s
        values[channels.ODOMETER] += elapsed_s * values[channels.SPEED]
        for row in range(emitter.first_stream, emitter.end_stream):
            stream = streams[row]
            step = elapsed_s * stream.rate_hz * stream.pitch
            stream.played += step
            # What comes next starts a little early, since an overlap is heard less than a gap.
            if has_room and stream.playing and stream.played + step >= stream.end:
                happenings[count, 0], happenings[count, 1] = ENDED, row
                count += 1
        if has_room:
            for row in range(emitter.first_trigger, emitter.end_trigger):
                trigger = triggers[row]
                fires = _fires(trigger, values[trigger.channel], emitter.on)
                if fires and trigger.enabled and not (trigger.is_passing and emitter.catching_up):
                    happenings[count, 0], happenings[count, 1] = CAUGHT_UP if emitter.catching_up else FIRED, row
                    count += 1
            emitter.catching_up = False
    return count


@subkernel
def _follow(tables: Floats, emitter: Record, channel: int, table: int) -> float:
    """Flat beyond its ends."""
    table += emitter.first_table
    return look_up(tables, table, clamp(emitter.values[channel], tables[table + 1], tables[table + int(tables[table])]))


@subkernel
def _weigh(tables: Floats, emitter: Record, stream: Record) -> None:
    gain = emitter.gain * stream.volume
    for curve in range(stream.curve_count):
        gain *= _follow(tables, emitter, stream.volume_curves[curve, 0], stream.volume_curves[curve, 1])
    pitch = emitter.doppler
    if stream.pitch_curve[1]:
        pitch *= _follow(tables, emitter, stream.pitch_curve[0], stream.pitch_curve[1]) / stream.curve_hz
    stream.gain, stream.pitch = min(gain, 1.0), clamp(pitch, 0.02, 8.0)
    stream.loudness = stream.gain * stream.power * (_LOYALTY if stream.voiced else 1.0)


@subkernel
def _rank(loudest: Floats, loudness: float) -> None:
    """Keeps `loudest` in falling order."""
    at = len(loudest) - 1
    if loudness > loudest[at]:
        while at and loudest[at - 1] < loudness:
            loudest[at] = loudest[at - 1]
            at -= 1
        loudest[at] = loudness


@subkernel
def _has_changed(emitter: Record, stream: Record) -> bool:
    """By enough to be heard."""
    sent, turned = stream.sent, 0.0
    for axis in range(3):
        turned += abs(emitter.bearing[axis] - sent[2 + axis])
    return abs(stream.gain - sent[0]) > 0.02 * sent[0] or abs(stream.pitch - sent[1]) > 0.001 or turned > 0.05


@kernel
def choose(emitters: Records, streams: Records, tables: Floats, loudest: Floats, orders: Floats) -> tuple[int, float]:
    """Voices go to the `len(loudest)` loudest streams. Returns how many orders there are, and the mix's likely peak.

    An order is a stream, its gain, its pitch and its bearing. A gain of 0 takes its voice away.
    """
    for at in range(len(loudest)):
        loudest[at] = 0.0
    for emitter in emitters:
        for row in range(emitter.first_stream, emitter.end_stream if emitter.on else 0):
            streams[row].loudness = 0.0
            if streams[row].playing:
                _weigh(tables, emitter, streams[row])
                _rank(loudest, streams[row].loudness)
    floor, voices, count = max(loudest[-1], _MASKED * loudest[0], _INAUDIBLE), 0, 0
    summed = highest = energy = 0.0
    for emitter in emitters:
        for row in range(emitter.first_stream, emitter.end_stream if emitter.on or emitter.was_on else 0):
            stream = streams[row]
            is_heard = emitter.on and stream.loudness >= floor and voices < len(loudest)
            gain = stream.gain if is_heard else 0.0
            voices += is_heard
            summed, highest = summed + gain * stream.peak, max(highest, gain * stream.peak)
            energy += (gain * stream.power) ** 2
            if is_heard != stream.voiced or (is_heard and _has_changed(emitter, stream)):
                stream.voiced, stream.sent[0], stream.sent[1] = is_heard, gain, stream.pitch
                for axis in range(3):
                    stream.sent[2 + axis] = emitter.bearing[axis]
                orders[count, 0] = row
                for column in range(5):
                    orders[count, 1 + column] = stream.sent[column]
                count += 1
        emitter.was_on = emitter.on
    return count, min(summed, highest + _CREST * math.sqrt(energy))
