"""Short ways of saying what a stream of an .sms file does."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from assets.sounds.synthesis import RATE_HZ
from runactivity.formats import sound_script
from runactivity.formats.sound_script import Command, Curve, Stream, Trigger, WaveName

Points = dict[float, float]
_CROSSFADE = 0.04  # Narrow, since two rhythms at once sound like neither.


def play(kind: str, *waves: str) -> Command:
    files = [WaveName(name=f"{wave}.wav") for wave in waves]
    return Command(kind=kind, argument=len(files), files=files, selection="RandomSelection")


def level(variable: str, points: Points) -> Curve:
    flat = [number for point in points.items() for number in point]
    return Curve(control=f"{variable}Controlled", points=(len(points), *flat))


def pitch(variable: str, points: Points) -> Curve:
    """From multiples of a wave's own pitch."""
    return level(variable, {x: ratio * RATE_HZ for x, ratio in points.items()})


def _on(event: int, command: Command) -> Trigger:
    return Trigger(kind=sound_script.DISCRETE, cause=str(event), command=command)


def _stream(triggers: list[Trigger], volume: float, levels: Sequence[Curve], speed: Curve | None = None) -> Stream:
    return Stream(volume=volume, triggers=triggers, volume_curves=list(levels), frequency_curve=speed)


def always(wave: str, volume: float, *levels: Curve, speed: Curve | None = None) -> Stream:
    return _stream([Trigger(kind=sound_script.INITIAL, command=play(sound_script.LOOP, wave))], volume, levels, speed)


def between(
    start: int, stops: Sequence[int], wave: str, volume: float, *levels: Curve, speed: Curve | None = None
) -> Stream:
    """Held from one event until any of some others."""
    releases = [_on(stop, Command(kind=sound_script.RELEASE_WITH_JUMP)) for stop in stops]
    return _stream([_on(start, play(sound_script.MARKED_LOOP, wave)), *releases], volume, levels, speed)


def at_events(waves: dict[int, str], volume: float, *levels: Curve) -> Stream:
    return _stream([_on(event, play(sound_script.ONE_SHOT, wave)) for event, wave in waves.items()], volume, levels)


def now_and_then(waves: Sequence[str], delay_s: tuple[float, float], volume: float, *levels: Curve) -> Stream:
    volumes = (0.4 * volume, volume)
    return _stream(
        [
            Trigger(
                kind=sound_script.RANDOM, delay_s=delay_s, volumes=volumes, command=play(sound_script.ONE_SHOT, *waves)
            )
        ],
        volume,
        levels,
    )


def rhythm(
    stem: str, variable: str, made_at: Sequence[float], lowest: float, volume: float, *levels: Curve
) -> Iterator[Stream]:
    """A beat that keeps pace with a variable. No one wave bears that much stretching, so each has a band."""
    edges = [lowest, *((slow * fast) ** 0.5 for slow, fast in pairwise(made_at)), 9 * made_at[-1]]
    for band, own in enumerate(made_at):
        low, high = edges[band : band + 2]
        window = {
            low * (1 - _CROSSFADE): 0,
            low * (1 + _CROSSFADE): 1,
            high * (1 - _CROSSFADE): 1,
            high * (1 + _CROSSFADE): 0,
        }
        speed = pitch(variable, {0: 0, 3 * own: 3})
        yield always(f"{stem}_{band}", volume, level(variable, window), *levels, speed=speed)  # type: ignore[arg-type]
