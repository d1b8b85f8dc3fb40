"""What the player is told before setting off."""

from collections.abc import Sequence

from runactivity.content.rolling_stock import Vehicle
from runactivity.formats.activity import ActivityHeader


def briefing(header: ActivityHeader, vehicles: Sequence[Vehicle]) -> str:
    paragraphs = [" ".join(header.name.split()), (header.briefing or header.description).strip()]
    if missing := [vehicle for vehicle in vehicles if vehicle.stands_in_for]:
        others = f" and {len(missing) - 1} more are" if len(missing) > 1 else " is"
        paragraphs.append(f"{missing[0].stands_in_for}{others} missing. Standing in: {stand_in_names(missing)}.")
    return "\n\n".join(dict.fromkeys(filter(None, paragraphs)))


def stand_in_names(vehicles: Sequence[Vehicle]) -> str:
    blocks = (vehicle.type.file.engine or vehicle.type.file.wagon for vehicle in vehicles)
    return "; ".join(dict.fromkeys(block.name.replace("_", " ") for block in blocks))
