"""The rows that the sound kernels work on. An emitter is one .sms file playing in one place."""

from runactivity.jit import record
from runactivity.simulator.physics.records import F, I
from runactivity.viewer.sound.channels import CHANNEL_COUNT

OUTSIDE, CAB, SEAT = 1, 2, 4  # Kinds of camera, as bits.
# An emitter's home is its vehicle's number, or one of these.
GROUND, EVERYWHERE, NOWHERE = -1, -2, -3
EARSHOT_M = 2000.0
FULL_WITHIN_M = 8.0
MAX_VOLUME_CURVES = 8

LISTENER = record(position=(F, 3), velocity=(F, 3), home=I, camera=I, let_in=F)

EMITTER = record(
    alive=bool,
    catching_up=bool,
    on=bool,
    was_on=bool,
    placed=bool,
    muffled=bool,  # It is outside, so a listener in a vehicle hears less of it.
    home=I,
    vehicle=I,
    engine=I,  # Its vehicle's row among the train's engines, or -1.
    position=(F, 3),
    velocity=(F, 3),
    on_cameras=I,
    off_cameras=I,
    on_m=F,
    off_m=F,
    roll_off=F,
    volume=F,
    first_stream=I,
    end_stream=I,
    first_trigger=I,
    end_trigger=I,
    first_table=I,
    # As it is heard.
    gain=F,
    doppler=F,
    bearing=(F, 3),
    smoothed_pa=(F, 3),
    values=(F, CHANNEL_COUNT),
)

STREAM = record(
    playing=bool,
    voiced=bool,
    volume=F,
    # Of the clip that is playing.
    played=F,  # In frames, round and round.
    end=F,
    rate_hz=F,
    curve_hz=F,  # The frequency at which it has its own pitch.
    peak=F,
    power=F,
    # As it should be heard now, and as the device was last told.
    gain=F,
    pitch=F,
    loudness=F,
    sent=(F, 5),  # Gain, pitch and bearing. A gain of 0 takes its voice away.
    curves=(
        I,
        (MAX_VOLUME_CURVES + 1, 2),
    ),  # Each is a channel and a table. One for pitch comes after those for volume.
    curve_count=I,
    volume_curve_count=I,
)

TRIGGER = record(enabled=bool, is_passing=bool, channel=I, test=I, threshold=F, before=F)
