"""Work in Aldmoor's yard and depot. The game shows the player's own key in place of each {action}."""

from functools import partial

from assets.railway.events import after, at, lever, numbered, work_order
from assets.railway.network import Network
from assets.railway.operations import Duty, Itinerary, Move
from assets.route.lines import COAL_STAGE_M, TURNTABLE_M, AldValley
from assets.trains.fleet import consist_of
from runactivity.formats.activity import ActivityHeader

STEAM_ENGINE = "Light steam engine"
_TANKS = {(0, 0): "tank wagon", (0, 1): "tank wagon"}
_VANS = {(0, 2): "van", (0, 3): "van", (0, 4): "van"}


def yard_jobs(valley: AldValley, network: Network) -> dict[str, Duty]:
    return {"6 Shunting": _shunting(valley, network), "7 Shed duty": _shed_duty(valley)}


def _shunting(valley: AldValley, network: Network) -> Duty:
    yard, road_4 = valley.yard, network.berth_items[valley.berth("Aldmoor Yard 4")]
    steps = [
        after(
            1,
            name="The job",
            message="The wagons ahead, in road 3, are in the wrong order: the tanks must travel next to the engine. "
            "Draw forward and couple to the vans, at no more than walking pace. {help} lists your work orders.",
        ),
        work_order(
            "PickUpWagons",
            _VANS,
            name="Take the vans",
            message="Open the train operations window ({operations}) and click the coupler between the vans and the "
            "tanks. Change to manual mode ({manual_mode}), and draw the vans back past the first switch. Throw it "
            "({switch_ahead}), push them well into road 4, and uncouple.",
        ),
        work_order(
            "DropOffWagonsAtLocation",
            _VANS,
            road_4,
            name="Fetch the tanks",
            message="The vans' brakes went on when their hose parted. Now go back for the tanks in road 3.",
        ),
        work_order(
            "PickUpWagons",
            _TANKS,
            name="Make up the train",
            message="Take them to road 4, and couple them to the vans.",
        ),
        work_order(
            "AssembleTrainAtLocation",
            _VANS | _TANKS | {(-1, 0): "your engine"},
            road_4,
            name="Done",
            message="The afternoon goods is ready to leave.",
            text_if_fired="The afternoon goods was made up in the right order.",
            text_if_not_fired="The afternoon goods is not ready.",
            succeeds=True,
        ),
    ]
    parked = [
        (consist_of("Afternoon goods", 90, ["tank_wagon"] * 2 + ["van"] * 3), yard[2], 16_245.0),
        (consist_of("Containers", 100, ["container_flat"] * 9), yard[1], 16_100.0),
        (consist_of("Coal", 80, ["open_wagon"] * 10), yard[3], 15_900.0),
    ]
    briefing = "Turn a rake of wagons end for end, using two roads of Aldmoor Yard. You throw the switches yourself."
    header = ActivityHeader(
        name="Shunting at Aldmoor", description=briefing, briefing=briefing, start_time=(14, 0, 0), duration=(0, 15)
    )
    way = Itinerary("Into Aldmoor Yard 3", [Move([yard[1], yard[2]], 16_542, 16_200, -1)], "Aldmoor Yard", "Road 3")
    return Duty(header, way, "Light engine", parked=parked, events=numbered(steps))


def _shed_duty(valley: AldValley) -> Duty:
    on_the_road = partial(at, valley.origin, valley.table_road, on_stop=True)
    steps = [
        after(1, name="Coal and water", message="Draw forward and stop with the tender beside the coal stage."),
        on_the_road(COAL_STAGE_M - 14, 12.0, name="Filling up", message="Hold {refuel_hold} until the tender is full."),
        lever(
            "refuel",
            1,
            name="The turntable",
            message="When it is full, creep on to the turntable. The engine and tender must both be on the bridge, "
            "with about 3 m to spare at each end.",
            continue_s=15,
        ),
    ]
    turning = on_the_road(
        TURNTABLE_M - 10,
        3.0,
        name="Turning",
        message="Shut the regulator and hold {turntable_clockwise}. When you let go, the bridge runs on to the next "
        "road. Turn until the tender faces one of the two spurs on the right, then back into it and stop.",
    )
    stabled = [
        [at(valley.origin, spur, spur.end_m - 12, 12.0, on_stop=True, name="Stabled", succeeds=True)]
        for spur in valley.spurs
    ]
    briefing = "The steam engine is back from High Fell. Coal it, water it, turn it, and leave it in a spur."
    header = ActivityHeader(
        name="Shed duty",
        description=briefing,
        briefing=briefing,
        start_time=(17, 0, 0),
        duration=(0, 8),
        water_percent=40.0,
        coal_percent=40.0,
    )
    moves = [Move([valley.table_road], 16_200, TURNTABLE_M - 10, -1)]
    way = Itinerary("To the turntable", moves, "Aldmoor Depot", "Turntable")
    return Duty(header, way, STEAM_ENGINE, events=numbered(steps, [turning], *stabled))
