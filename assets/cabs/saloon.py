"""The inside of the built-in passenger vehicles: bays of seats, each with a window and a table."""

import numpy as np

from assets.cabs.model import CabModel
from assets.cabs.plates import pipe
from assets.mesh import FULL_BRIGHT
from runactivity.formats.wagon import Cab3D, Inside

SALOON = Inside(shape="CABVIEW3D/saloon.s", eye_m=(0.78, 2.55, -0.66), direction_deg=(8.0, 26.0, 0.0))
_BAYS, _BAY_M, _HALF_WIDTH_M = 7, 1.9, 1.36
_FLOOR_M, _SILL_M, _EAVES_M, _ROOF_M = 1.2, 1.85, 3.25, 3.6


def saloon() -> CabModel:
    """It is modelled where it lies in the vehicle."""
    cab, length = CabModel("saloon", Cab3D(eye_m=(0.0, 0.0, 0.0))), _BAYS * _BAY_M
    wall, trim = cab.art.surface(0xDCD8CC), cab.art.plain(0xA4A8AC)
    for side in (-1, 1):
        for z in (np.arange(_BAYS) - (_BAYS - 1) / 2) * _BAY_M:
            _add_bay(cab, side, float(z))
        low = cab.plate((side * _HALF_WIDTH_M, (_FLOOR_M + _SILL_M) / 2, 0), 0, side * 90)
        low.picture(length, _SILL_M - _FLOOR_M, cab.art.surface(0x5C6672), 0)
        cove = cab.plate((side * (_HALF_WIDTH_M - 0.25), (_EAVES_M + _ROOF_M) / 2, 0), -55, side * 90)
        cove.picture(length, 0.64, wall, 0)
        for x, y in ((0.1, 3.1), (0.22, 3.11), (0.34, 3.13)):
            pipe(cab.body, [(side * (_HALF_WIDTH_M - x), y, way * length / 2) for way in (-1, 1)], 0.012, cab.steel)
        cab.plate((side * 0.5, _ROOF_M, 0), -90).slab(
            0.14, length - 1, 0.03, trim, 0.03, cab.art.plain(0xFFFBEE, FULL_BRIGHT)
        )
        end = cab.plate((0, (_FLOOR_M + _ROOF_M) / 2, side * length / 2), 0, 90 - side * 90)
        end.picture(2 * _HALF_WIDTH_M, _ROOF_M - _FLOOR_M, cab.art.surface(0xA87848, 0.05), 0)
        end.moved(0, -0.2).slab(0.7, 2.0, 0.03, trim, 0.05).moved(0, 0.3).slab(
            0.46, 1.0, 0.005, cab.rubber, 0.08, cab.art.surface(0x40505C)
        )
    cab.plate((0, _ROOF_M, 0), -90).picture(2 * _HALF_WIDTH_M, length, cab.art.surface(0xF0EEE8), 0)
    cab.plate((0, _FLOOR_M, 0), 90).picture(2 * _HALF_WIDTH_M, length, cab.art.surface(0x3E4652), 0)
    return cab


def _add_bay(cab: CabModel, side: int, z: float) -> None:
    wall = cab.plate((side * _HALF_WIDTH_M, (_SILL_M + _EAVES_M) / 2, z), 0, side * 90)
    window = -0.76, -0.53, 0.76, 0.42, 0.12
    wall.wall(_BAY_M, _EAVES_M - _SILL_M, cab.art.surface(0xDCD8CC), window, cab.art.plain(0xA4A8AC), cab.rubber)
    table = cab.plate((side * 1.0, 1.88, z), 90)
    table.slab(0.72, 0.5, 0.03, cab.rubber, 0.06, cab.art.surface(0xA87848, 0.05))
    cloth = cab.art.surface(0x27498A, 0.03)
    for way in (-1, 1):
        cab.plate((side * 0.83, 1.5, z + way * 0.6), 90).slab(1.02, 0.52, 0.16, cloth, 0.07)
        for x in (0.575, 1.085):
            back = cab.plate((side * x, 2.02, z + way * 0.9), 6, 90 - way * 90).slab(0.5, 0.88, 0.12, cloth, 0.08)
            back.moved(0, 0.25).picture(0.3, 0.22, cab.art.surface(0xECEAE2))
