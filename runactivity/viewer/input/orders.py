"""The actions that give the simulator an order, other than by moving a control."""

from collections.abc import Callable
from functools import partial

from runactivity.simulator.activity.commands import ChangeCab, InitialiseBrakes, RefuelAtOnce
from runactivity.simulator.commands import AskToPass, Command, HoldSignal, SetAutopilot, SetManualMode, ThrowSwitch
from runactivity.simulator.signalling.views import Feature
from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.hud import announcements
from runactivity.viewer.hud.desk import Actions, Desk
from runactivity.viewer.hud.units import DisplayUnits
from runactivity.viewer.input.speech import say

Order = Callable[[Snapshot], Command | str]  # Or why there can be none.


def _throw(switch: Feature | None) -> Command | str:
    return ThrowSwitch(switch.number) if switch else "There is no switch there"


def _put_back(features: tuple[Feature, ...]) -> Command | str:
    signal = next((feature for feature in features if feature.kind == "signal"), None)
    return HoldSignal(signal.number, True) if signal else "There is no signal there"


_ORDERS: dict[str, Order] = {
    "autopilot": lambda now: SetAutopilot(not now.trains[0].state.whole["autopilot"][0]),
    "manual_mode": lambda now: SetManualMode(now.outlook.mode != "manual"),
    "switch_ahead": lambda now: _throw(now.outlook.switch_ahead),
    "switch_behind": lambda now: _throw(now.outlook.switch_behind),
    "pass_signal_ahead": lambda now: AskToPass(),
    "pass_signal_behind": lambda now: AskToPass(behind=True),
    "reset_signal_ahead": lambda now: _put_back(now.outlook.ahead),
    "reset_signal_behind": lambda now: _put_back(now.outlook.behind),
    "change_cab": lambda now: ChangeCab(),
    "initialise_brakes": lambda now: InitialiseBrakes(),
    "refuel_at_once": lambda now: RefuelAtOnce(),
}
_ANNOUNCEMENTS = {"say_speed": announcements.speed, "say_signal": announcements.signal, "say_stop": announcements.stop}
NO_TRAIN = "You are only watching: take a train from the list, {train_list}"


def order_actions(desk: Desk) -> Actions:
    def give(order: Order) -> str | None:
        command = order(desk.snapshot) if desk.snapshot.player else NO_TRAIN
        if isinstance(command, str):
            return command
        desk.send(command)
        return None

    def announce(words_for: Callable[[Snapshot, DisplayUnits], str]) -> str:
        words = words_for(desk.snapshot, desk.units) if desk.snapshot.player else "You are only watching."
        say(words)
        return words

    return {
        **{action: partial(give, order) for action, order in _ORDERS.items()},
        **{action: partial(announce, words_for) for action, words_for in _ANNOUNCEMENTS.items()},
    }
