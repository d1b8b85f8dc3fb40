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
def _weigh(tables: Floats, emitter: Record, stream: Record) -> None:
    """Its curves are flat beyond their ends."""
    gain, pitch = emitter.gain * stream.volume, emitter.doppler
    for curve in range(stream.curve_count):
        value, table = emitter.values[stream.curves[curve, 0]], emitter.first_table + stream.curves[curve, 1]
        factor = look_up(tables, table, clamp(value, tables[table + 1], tables[table + int(tables[table])]))
        if curve < stream.volume_curve_count:
            gain *= factor
        else:
            pitch *= factor / stream.curve_hz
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
def _needs_order(emitter: Record, stream: Record, is_heard: bool) -> bool:
    """Whether it gains or loses its voice, or has changed by enough to be heard. If so, `sent` is the order."""
    sent, bearing = stream.sent, emitter.bearing
    turned = abs(bearing[0] - sent[2]) + abs(bearing[1] - sent[3]) + abs(bearing[2] - sent[4])
    differs = (abs(stream.gain - sent[0]) > 0.02 * sent[0]) | (abs(stream.pitch - sent[1]) > 0.001) | (turned > 0.05)
    if (is_heard == stream.voiced) & (not (is_heard & differs)):
        return False
    stream.voiced, sent[0], sent[1] = is_heard, stream.gain * is_heard, stream.pitch
    sent[2], sent[3], sent[4] = bearing[0], bearing[1], bearing[2]
    return True


@kernel
def choose(emitters: Records, streams: Records, tables: Floats, loudest: Floats, ordered: Ints) -> tuple[int, float]:
    """Voices go to the `len(loudest)` loudest streams, and `ordered` lists those that the device must be told of.

    Returns how many those are, and the mix's likely peak. `loudest` starts as zeros.
    """
    for index in range(len(emitters)):
        emitter = emitters[index]
        for row in range(emitter.first_stream, emitter.end_stream * emitter.on):
            stream = streams[row]
            stream.loudness = 0.0
            if stream.playing:
                _weigh(tables, emitter, stream)
                _rank(loudest, stream.loudness)
    floor, voices, count = max(loudest[-1], _MASKED * loudest[0] + _INAUDIBLE), 0, 0
    summed = highest = energy = 0.0
    for index in range(len(emitters)):
        emitter = emitters[index]
        for row in range(emitter.first_stream, emitter.end_stream * (emitter.on | emitter.was_on)):
            stream = streams[row]
            is_heard = emitter.on & (stream.loudness >= floor) & (voices < len(loudest))
            if is_heard:
                peak, power = stream.gain * stream.peak, stream.gain * stream.power
                voices, summed, highest, energy = voices + 1, summed + peak, max(highest, peak), energy + power * power
            if _needs_order(emitter, stream, is_heard):
                ordered[count] = row
                count += 1
        emitter.was_on = emitter.on
    return count, min(summed, highest + _CREST * math.sqrt(energy))
