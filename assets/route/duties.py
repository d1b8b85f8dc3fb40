"""Things to do in Ald Valley."""

from assets.railway.operations import Duty, Itinerary, Move, Run
from assets.route.lines import AldValley
from assets.trains.fleet import consist_of
from runactivity.formats.activity import ActivityHeader

SPRING, SUMMER, AUTUMN, WINTER = range(4)
CLEAR = 0
_DOWN_CALLS = {
    "Saltmouth 1": 0.5,
    "Tanners Green 1": 4.5,
    "Withy Mead 1": 8.5,
    "Aldmoor Junction 1": 14.5,
    "Heron Quay 1": 18.5,
    "Aldwater 1": 23.5,
}
_UP_CALLS = {
    "Aldwater 2": 0.5,
    "Heron Quay 2": 5.5,
    "Aldmoor Junction 2": 9.5,
    "Withy Mead 2": 15.5,
    "Tanners Green 2": 19.5,
    "Saltmouth 2": 24.0,
}


def return_paths(valley: AldValley) -> list[Itinerary]:
    """For exploring, beside the paths of the activities."""
    home = Move([valley.single, valley.down, valley.from_branch, valley.up], 12_985, 20, -1)
    return [Itinerary("High Fell to Saltmouth", [home], "High Fell", "Saltmouth")]


def _traffic(valley: AldValley) -> dict[str, list[Run]]:
    """By the name of the duty that it runs beside."""
    down, up, single = valley.down, valley.up, valley.single

    def run(name: str, way: Itinerary, consist: str, start_minutes: float, stops: dict[str, float]) -> Run:
        booked = [(valley.berth(berth), start_minutes + after) for berth, after in stops.items()]
        return Run(name, way, consist, start_minutes, booked)

    def down_stopper(name: str, start_minutes: float) -> Run:
        return run(name, _outward(valley), "Electric unit", start_minutes, _DOWN_CALLS)

    def up_stopper(name: str, start_minutes: float) -> Run:
        return run(name, _inward(valley), "Electric unit", start_minutes, _UP_CALLS)

    def railcar(name: str, start_minutes: float, in_loop_minutes: float) -> Run:
        tracks = [single, valley.loop, single, down, valley.from_branch, up]
        way = Itinerary("High Fell to Aldmoor", [Move(tracks, 12_985, 16_905, -1)], "High Fell", "Aldmoor Junction")
        onward = {"Windy Nick 2": 7.0, "Scar Foot 1": 12.0, "Aldmoor Junction 2": 18.5}
        stops = {"High Fell 1": 0.5} | {berth: after + in_loop_minutes for berth, after in onward.items()}
        return run(name, way, "Railcar", start_minutes, stops)

    to_town = Itinerary("Tanners Green to Saltmouth", [Move([up], 3350, 15, -1)], "Tanners Green", "Saltmouth")
    to_yard = Itinerary(
        "Withy Mead to Aldmoor Yard", [Move([down, valley.yard[0]], 8500, 16_300)], "Withy Mead", "Aldmoor Yard"
    )
    return {
        "First drive": [run("Up local", to_town, "Diesel unit", 0, {"Tanners Green 2": 1.0, "Saltmouth 2": 5.5})],
        "Stopping train to Aldwater": [
            up_stopper("0733 up stopper", -12),
            run("Up express", _inward(valley), "Express", 5, {"Aldwater 2": 0.5, "Aldmoor Junction 2": 8.0}),
            up_stopper("0801 up stopper", 16),
        ],
        "Evening express to Saltmouth": [
            run("Down goods", to_yard, "Mixed goods", 2, {}),
            down_stopper("1609 down stopper", -11),
            down_stopper("1631 down stopper", 11),
        ],
        "Stone train up the branch": [up_stopper("1303 up stopper", -7), railcar("1317 railcar", 7, 4)],
        "Steam special to High Fell": [up_stopper("1051 up stopper", -9), railcar("1105 railcar", 5, 2)],
    }


def _outward(valley: AldValley) -> Itinerary:
    return Itinerary("Saltmouth to Aldwater", [Move([valley.down], 140, 26_985)], "Saltmouth", "Aldwater")


def _inward(valley: AldValley) -> Itinerary:
    return Itinerary("Aldwater to Saltmouth", [Move([valley.up], 26_980, 15, -1)], "Aldwater", "Saltmouth")


def duties(valley: AldValley) -> dict[str, Duty]:
    """By file name, in the order in which they are offered."""
    down, single = valley.down, valley.single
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
        booked = [(valley.berth(berth), after) for berth, after in stops.items()]
        return Duty(header, itinerary, consist, booked, parked, traffic[name])

    outward, inward, traffic = _outward(valley), _inward(valley), _traffic(valley)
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
            _DOWN_CALLS,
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
