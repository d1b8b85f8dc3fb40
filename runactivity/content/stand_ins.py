"""Choosing the built-in vehicle that is nearest in kind to a missing one."""

import re
from collections.abc import Sequence

from runactivity.formats.consist import ConsistEntry
from runactivity.formats.vehicle import VehicleFile

# Words that authors put in file and folder names, and the UIC's class letters.
_WAGON_HINTS = {
    "tender": r"tender",
    "tank_wagon": r"tank|kessel|cyster|cistern|\b(z[acegks]{1,4}|u[ac][a-z]*s)\b",
    "hopper": r"hopper|coal|\bore\b|grain|ballast|\b[ft][acd][a-z]*s\b",
    "open_wagon": r"gondola|\bopen\b|\be[a-z]{0,3}s\b",
    "container_flat": r"flat|container|intermodal|stack|\b[rskl][egi][a-z]*s\b",
    "van": r"box|\bvan\b|reefer|freight|cargo|goods|\b[gh][a-z]*s\b",
    "coach": r"coach|carriage|passenger|diner|sleep|lounge|baggage|pullman|\b(a|b|ab|wr|wl)[cdhmnpuvxz]{1,5}s?\b",
}
_STEAM = r"steam|dampf|parow|vapeur|\b\d-\d{1,2}-\d\b"
_ELECTRIC = r"electric|elektr|\bemu\b|\belok\b"
_RAILCAR = r"railcar|railbus|\b[de]mu\b|triebwagen"
_GOODS_TOP_SPEED_MPS = 28.0


def stand_ins_for(
    entries: Sequence[ConsistEntry],
    found: Sequence[VehicleFile | None],
    top_speed_mps: float | None,
    electrified: bool,
) -> list[tuple[str, bool]]:
    """For each entry of a consist, a built-in vehicle's name and whether it is turned round."""
    words = [_words(entry) for entry in entries]
    hints = [None if entry.is_engine else _hint(text) for entry, text in zip(entries, words, strict=True)]
    known_types = {(vehicle.engine or vehicle.wagon).type.lower() for vehicle in found if vehicle}
    goods = "freight" in known_types or any(hint not in (None, "coach", "tender") for hint in hints)
    steam = "tender" in hints or "tender" in known_types or any(re.search(_STEAM, text) for text in words)
    # An electrified route still has lines without wires, so electric power needs evidence.
    electric = electrified and ("electric" in known_types or any(re.search(_ELECTRIC, text) for text in words))
    last = len(entries) - 1

    one_family = len({entry.file_name.split("/")[0].lower() for entry in entries}) == 1
    if one_family and entries[0].is_engine and not goods and not steam:
        unit = "emu" if electric else "dmu"
        if last > 0:
            return [(f"{unit}_cab", False), *[(f"{unit}_middle", False)] * (last - 1), (f"{unit}_cab", True)]
        if re.search(_RAILCAR, words[0]):
            return [("railcar", False)]

    engine = "steam" if steam else "electric" if electric else "diesel"
    slow = top_speed_mps is not None and top_speed_mps < _GOODS_TOP_SPEED_MPS
    passenger = "carriage" in known_types or "coach" in hints or not (goods or slow or len(entries) > 20)
    return [
        (engine if entry.is_engine else hint or ("coach" if passenger else "van"), entry.flipped)
        for entry, hint in zip(entries, hints, strict=True)
    ]


def look_alike(vehicle: VehicleFile) -> str:
    """The built-in vehicle whose shape serves for this one's."""
    if vehicle.engine is None:
        by_type = {"carriage": "coach", "tender": "tender"}
        return by_type.get(vehicle.wagon.type.lower()) or _hint(vehicle.wagon.shape.lower()) or "van"
    kind, seats = vehicle.engine.type.lower(), vehicle.wagon.passenger_capacity is not None
    if kind == "steam":
        return "steam"
    if kind == "electric":
        return "emu_cab" if seats else "electric"
    return "railcar" if seats else "diesel"


def _words(entry: ConsistEntry) -> str:
    return re.sub(r"[_/.]|(?<=[a-z])(?=\d)", " ", entry.file_name[:-4].lower())


def _hint(words: str) -> str | None:
    return next((kind for kind, pattern in _WAGON_HINTS.items() if re.search(pattern, words)), None)
