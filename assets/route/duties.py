"""Things to do in Ald Valley."""

from assets.railway.operations import Duty, Itinerary, Move
from assets.route.lines import AldValley
from assets.trains.fleet import consist_of
from runactivity.formats.activity import ActivityHeader

SPRING, SUMMER, AUTUMN, WINTER = range(4)
CLEAR = 0


def return_paths(valley: AldValley) -> list[Itinerary]:
    """For exploring, beside the paths of the activities."""
    home = Move([valley.single, valley.down, valley.from_branch, valley.up], 12_985, 20, -1)
    return [Itinerary("High Fell to Saltmouth", [home], "High Fell", "Saltmouth")]


def duties(valley: AldValley) -> dict[str, Duty]:
    """By file name, in the order in which they are offered."""
    down, up, single = valley.down, valley.up, valley.single
    parked = [
        (consist_of("Vans", 90, ["van"] * 6 + ["tank_wagon"] * 5), valley.yard[1], 15_850.0),
        (consist_of("Containers", 100, ["container_flat"] * 9), valley.yard[2], 15_950.0),
        (consist_of("Coal", 80, ["open_wagon"] * 10), valley.yard[3], 15_780.0),
        (consist_of("Spare engine", 120, ["diesel"]), valley.depot[0], 16_110.0),
        (consist_of("Spare railcar", 110, ["railcar"]), valley.depot[2], 16_090.0),
        (consist_of("Empties", 80, ["hopper"] * 7), valley.quarry[1], 12_560.0),
        (consist_of("Next express", 160, ["-electric"] + ["coach"] * 6), valley.berth("Saltmouth 4").track, 30.0),
    ]

    def duty(
        name: str,
        start: tuple[int, int],
        season: int,
        weather: int,
        itinerary: Itinerary,
        consist: str,
        stops: dict[str, float],
        briefing: str,
        minutes: int,
    ) -> Duty:
        header = ActivityHeader(
            name=name,
            description=briefing,
            briefing=briefing,
            start_time=(*start, 0),
            season=season,
            weather=weather,
            duration=divmod(minutes, 60),
        )
        return Duty(
            header, itinerary, consist, [(valley.berth(berth), after) for berth, after in stops.items()], parked
        )

    outward = Itinerary("Saltmouth to Aldwater", [Move([down], 140, 26_985)], "Saltmouth", "Aldwater")
    inward = Itinerary("Aldwater to Saltmouth", [Move([up], 26_980, 15, -1)], "Aldwater", "Saltmouth")
    stone = Itinerary(
        "Aldmoor Yard to the quarry",
        [Move([valley.yard[0], down, single, valley.quarry[0]], 16_100, 12_760)],
        "Aldmoor Yard",
        "High Fell Quarry",
    )
    branch = Itinerary("Aldmoor to High Fell", [Move([down, single], 16_950, 12_985)], "Aldmoor Junction", "High Fell")
    return {
        "1 First drive": duty(
            "First drive",
            (9, 30),
            SUMMER,
            CLEAR,
            outward,
            "Electric unit",
            {"Tanners Green 1": 4.5},
            "Take this electric unit to the next station, Tanners Green, and stop at its platform. Press W to "
            "select forward, hold ; until the brake shows Release, then hold D for power. Keep to the limit. "
            "About 700 m before the station, shut off with A and brake with the ' key.",
            5,
        ),
        "2 Stopping train": duty(
            "Stopping train to Aldwater",
            (7, 45),
            SPRING,
            CLEAR,
            outward,
            "Electric unit",
            {
                "Saltmouth 1": 0.5,
                "Tanners Green 1": 4.5,
                "Withy Mead 1": 8.5,
                "Aldmoor Junction 1": 14.5,
                "Heron Quay 1": 18.5,
                "Aldwater 1": 23.5,
            },
            "The morning all-stations. The timetable leaves little slack, "
            "so use the unit's acceleration and brake late.",
            24,
        ),
        "3 Express": duty(
            "Evening express to Saltmouth",
            (16, 20),
            AUTUMN,
            CLEAR,
            inward,
            "Express",
            {"Aldwater 2": 0.5, "Aldmoor Junction 2": 8.0, "Saltmouth 2": 19.0},
            "Seven coaches, one stop, and 160 km/h allowed beyond Heron Quay. An engine-hauled train brakes "
            "more slowly than a unit, and Saltmouth ends in buffer stops.",
            20,
        ),
        "4 Heavy freight": duty(
            "Stone train up the branch",
            (13, 10),
            SUMMER,
            CLEAR,
            stone,
            "Stone train",
            {},
            "Take 950 tonnes from Aldmoor Yard to the quarry. Most of the way is 1 in 50, which needs all "
            "that the engine has: if you stop on the bank, sand (X) will help you away. Stop at the end of the "
            "quarry road.",
            32,
        ),
        "5 Steam special": duty(
            "Steam special to High Fell",
            (11, 0),
            WINTER,
            CLEAR,
            branch,
            "Steam special",
            {"Aldmoor Junction 1": 0.5, "Scar Foot 1": 7.5, "Windy Nick 1": 14.0, "High Fell 1": 22.5},
            "Five vacuum-braked coaches through the snow. Start with the cut-off (W) in full gear and wind it back "
            "(S) as speed rises, or the boiler will fall behind. The fireman looks after fire and water.",
            23,
        ),
    }
