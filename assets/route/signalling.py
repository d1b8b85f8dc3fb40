"""Where Ald Valley's signals stand: colour lights on the main line, and semaphores on the branch."""

from assets.railway.layout import SIGNAL_ASIDE_M, Head
from assets.route.lines import AldValley

_DOWN_BLOCKS_M = (1500, 2700, 4900, 6340, 7660, 9700, 11_100, 12_620, 14_060, 18_700, 20_220, 21_500, 23_500, 24_900)
_UP_BLOCKS_M = (
    25_300,
    23_820,
    22_380,
    20_420,
    18_900,
    15_500,
    14_140,
    12_700,
    11_180,
    9700,
    8540,
    6620,
    5100,
    3860,
    1900,
)
_RIGHT = SIGNAL_ASIDE_M  # Where another track leaves no room on the left.
_INTO_SIDINGS = ("USER1",)


def signal_valley(valley: AldValley) -> None:
    _signal_main_line(valley)
    _signal_aldmoor(valley)
    _signal_branch(valley)


def _signal_main_line(valley: AldValley) -> None:
    down, up, signal = valley.down, valley.up, valley.signal
    for track, direction, blocks_m, starters_m in (
        (down, 1, _DOWN_BLOCKS_M, (3390, 8300, 22_100)),
        (up, -1, _UP_BLOCKS_M, (21_860, 8060, 3170)),
    ):
        for at_m in blocks_m:
            signal(track, at_m, "Automatic", direction=direction)
        for at_m in starters_m:
            signal(track, at_m, direction=direction)
    for number in range(1, 5):
        berth = valley.berth(f"Saltmouth {number}")
        signal(berth.track, 272, aside_m=berth.side * _RIGHT)
    signal(up, 740, Head("RightJunction", valley.entering_saltmouth), direction=-1)
    signal(down, 26_260, Head("RightJunction", valley.entering_aldwater))
    signal(down, 26_700, direction=-1, aside_m=_RIGHT)
    signal(up, 26_700, direction=-1)


def _signal_aldmoor(valley: AldValley) -> None:
    down, up, signal = valley.down, valley.up, valley.signal
    signal(down, 15_220, Head("LeftJunction", valley.yard[0]), features=_INTO_SIDINGS)
    signal(down, 16_540)
    signal(down, 17_150, Head("LeftJunction", valley.single))
    signal(up, 17_150, aside_m=_RIGHT)
    signal(up, 17_420, direction=-1)
    signal(up, 16_870, Head("LeftJunction", valley.depot[0]), direction=-1, features=_INTO_SIDINGS)
    signal(down, 16_870, Head("RightJunction", valley.yard[0]), direction=-1, features=_INTO_SIDINGS, aside_m=_RIGHT)
    signal(valley.yard[0], 16_606, "Ground")
    signal(valley.yard[0], 15_394, "Ground", direction=-1, aside_m=_RIGHT)
    signal(valley.depot[0], 16_486, "Ground")


def _signal_branch(valley: AldValley) -> None:
    single, loop, quarry, signal = valley.single, valley.loop, valley.quarry[0], valley.signal
    for direction, distants_m, homes_m in ((1, (3350, 6750, 11_300), (4230,)), (-1, (9150, 5100, 1100), (4330, 300))):
        for at_m in distants_m:
            signal(single, at_m, "Distant", direction=direction)
        for at_m in homes_m:
            signal(single, at_m, "Home", direction=direction)
    signal(single, 7540, Head("Home", loop), Head("RightArm", loop, diverging=True), aside_m=-2.7)
    signal(single, 8430, Head("Home", loop), Head("LeftArm", loop, diverging=True), direction=-1)
    for at_m, direction in ((8130, 1), (7730, -1)):
        for track, outward in ((single, -1), (loop, 1)):
            signal(track, at_m, "Home", direction=direction, aside_m=outward * direction * 2.9)
    heads = Head("Home", quarry), Head("RightArm", quarry, diverging=True)
    signal(single, 12_080, *heads, features=_INTO_SIDINGS, aside_m=-2.7)
    signal(single, 12_300, "Home", direction=-1, aside_m=2.9)
    signal(quarry, 12_250, "Ground", direction=-1)
