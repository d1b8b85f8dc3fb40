"""Which of the simulator's controls each type of cab control works, and how a hand works it."""

from dataclasses import dataclass
from enum import Enum, auto


class Action(Enum):
    SLIDE = auto()  # Dragged through its range.
    STEP = auto()  # Dragged from one position to the next.
    TOGGLE = auto()
    HOLD = auto()
    SWITCH_ON = auto()
    SWITCH_OFF = auto()


@dataclass(frozen=True)
class Switch:
    control: str
    action: Action

    @property
    def is_gradual(self) -> bool:
        return self.action is Action.SLIDE


def _switches(action: Action, **controls: str) -> dict[str, Switch]:
    return {name: Switch(control, action) for name, control in controls.items()}


WORKED = {
    **_switches(
        Action.SLIDE,
        THROTTLE="throttle",
        REGULATOR="throttle",
        CP_HANDLE="throttle",
        TRAIN_BRAKE="train_brake",
        ENGINE_BRAKE="engine_brake",
        BRAKEMAN_BRAKE="handbrakes",
        DYNAMIC_BRAKE="dynamic_brake",
        CUTOFF="reverser",
        BLOWER="blower",
        DAMPERS_FRONT="damper",
        DAMPERS_BACK="damper",
        FIREHOLE="fire_door",
        WATER_INJECTOR1="injector_1_flow",
        WATER_INJECTOR2="injector_2_flow",
    ),
    **_switches(Action.STEP, DIRECTION="reverser", FRONT_HLIGHT="headlight", GEARS="gear"),
    **_switches(
        Action.HOLD,
        HORN="horn",
        WHISTLE="horn",
        BELL="bell",
        SANDERS="sander",
        RESET="alerter_reset",
        ORTS_BAILOFF="bail_off",
    ),
    **_switches(
        Action.TOGGLE,
        WIPERS="wipers",
        EMERGENCY_BRAKE="emergency",
        PANTOGRAPH="pantograph",
        PANTOGRAPH2="pantograph_2",
        PANTOGRAPHS_4="pantograph",
        PANTOGRAPHS_4C="pantograph",
        PANTOGRAPHS_5="pantograph",
        ORTS_CABLIGHT="cab_light",
        ORTS_LEFTDOOR="doors_left",
        ORTS_RIGHTDOOR="doors_right",
        ORTS_MIRRORS="mirrors",
        STEAM_INJ1="injector_1",
        STEAM_INJ2="injector_2",
        CYL_COCKS="cylinder_cocks",
        ORTS_PLAYER_DIESEL_ENGINE="engine",
        ORTS_HELPERS_DIESEL_ENGINES="other_engines",
    ),
    "ORTS_PLAYER_DIESEL_ENGINE_STARTER": Switch("engine", Action.SWITCH_ON),
    "ORTS_PLAYER_DIESEL_ENGINE_STOPPER": Switch("engine", Action.SWITCH_OFF),
    **{
        f"ORTS_{device}_DRIVER_{order}": Switch("breaker", action)
        for device in ("CIRCUIT_BREAKER", "TRACTION_CUT_OFF_RELAY")
        for order, action in (
            ("CLOSING_ORDER", Action.TOGGLE),
            ("OPENING_ORDER", Action.SWITCH_OFF),
            ("CLOSING_AUTHORIZATION", Action.TOGGLE),
        )
    },
}
