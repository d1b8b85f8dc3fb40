"""What a wagon weighs, and how it rolls and brakes, with more or less of its load."""

from runactivity.formats.wagon import FreightAnimation, Wagon

_FOLLOW_THE_LOAD = ("davis_a", "davis_b", "davis_c", "max_brake_force_n", "max_handbrake_force_n")


def bulk_load_of(wagon: Wagon) -> FreightAnimation | None:
    """The load that can be taken on and put off. Of several, the one that it starts with, or else the first."""
    loads = [load for load in wagon.freight.loads if load.keyword == "freightanimcontinuous"] if wagon.freight else []
    return max(loads, key=lambda load: load.full_at_start, default=None)


def loaded(wagon: Wagon, share: float) -> Wagon:
    """With that share of its bulk load, and all its fixed ones, counted into its own figures."""
    if (freight := wagon.freight) is None:
        return wagon
    mass_kg = (freight.empty_mass_kg or wagon.mass_kg) + sum(load.static_weight_kg for load in freight.loads)
    if (bulk := bulk_load_of(wagon)) is None:
        return wagon.replace(mass_kg=mass_kg)

    def between(name: str, own: float) -> float:
        return float((getattr(freight.empty, name) or own) * (1 - share) + (getattr(bulk.full, name) or own) * share)

    across_m, height_m, along_m = wagon.centre_of_gravity_m
    return wagon.replace(
        mass_kg=mass_kg + share * bulk.full_weight_kg,
        centre_of_gravity_m=(across_m, between("gravity_height_m", height_m), along_m),
        **{name: between(name, getattr(wagon, name)) for name in _FOLLOW_THE_LOAD},
    )
