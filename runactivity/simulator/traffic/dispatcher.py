"""What the player may ask of the signalling: modes, switches, signals, and leave to pass them."""

from runactivity.formats.signal_config import Aspect
from runactivity.simulator.activity.recording import Answer
from runactivity.simulator.commands import AskToPass, HoldSignal, SetManualMode, SignallingCommand, ThrowSwitch
from runactivity.simulator.signalling.state import Block
from runactivity.simulator.traffic.control import TrafficControl
from runactivity.simulator.train import STANDING_MPS, Train


class Refused(Exception):
    pass


class Dispatcher:
    def __init__(self, control: TrafficControl) -> None:
        self._interlocking, self._wayfinding, self._trains = (
            control.interlocking,
            control.wayfinding,
            control.register.trains,
        )
        self._railway, self._state = control.interlocking.railway, control.interlocking.state

    def obey(self, command: SignallingCommand, player: Train | None, clock_s: float) -> tuple[str, Answer | None]:
        try:
            answer = self._carry_out(command, player)
        except Refused as refusal:
            return str(refusal), "refused"
        self._interlocking.aspects.settle(clock_s)
        return answer, "granted" if isinstance(command, AskToPass) else None

    def _carry_out(self, command: SignallingCommand, player: Train | None) -> str:
        match command:
            case ThrowSwitch(junction) if junction in self._railway.sections.of_junction:
                return self._throw(junction, player)
            case HoldSignal(signal, held) if 0 <= signal < len(self._railway.signals.all):
                return self._hold(signal) if held else self._release(signal)
            case SetManualMode(on) if player:
                return self._set_manual(player) if on else self.resume_path(player)
            case AskToPass(behind) if player:
                return self._ask_to_pass(player, behind)
        raise Refused("There is no such switch, signal or train")

    def resume_path(self, train: Train) -> str:
        journey = train.journey
        if train.follows_path or (journey and not journey.progress.at_end and self._may_resume(train)):
            return "Automatic mode: your route is set for you"
        self._wayfinding.leave_path(train, "explorer")
        return "You are off your path: signals clear for the way that the switches lie"

    def _may_resume(self, train: Train) -> bool:
        assert train.journey
        moving_away = train.now.speed_mps * train.journey.stage.direction < -STANDING_MPS
        return not moving_away and self._wayfinding.take_up(train, train.journey)

    def _set_manual(self, train: Train) -> str:
        if train.is_driven_by_computer:
            raise Refused("The autopilot is driving")
        train.authority.mode = "manual"
        line = self._interlocking.line_of(train)
        self._interlocking.cut_back(train, line.next_waiting_place_m(train.front_m + train.stopping_m))
        return "Manual mode: throw the switches, and ask for each signal"

    def _throw(self, junction: int, player: Train | None) -> str:
        section = self._railway.sections.of_junction[junction]
        if occupants := self._state.occupants.get(section):
            raise Refused(f"The switch is locked: {self._trains[occupants[0]].name} is on it")
        if holder := self._trains.get(self._state.holders.get(section, -1)):
            if holder is not player or holder.is_driven_by_computer:
                raise Refused(f"The switch is locked in the route of {holder.name}")
            if holder.follows_path and holder.journey and holder.journey.next_call:
                raise Refused("The switch is locked in your route: change to manual mode to throw it")
            self._give_up_from(holder, section)
        self._interlocking.circuits.throw(junction, 1 - int(self._state.switches[junction]))
        if holder:
            self._wayfinding.follow(holder)
        return "Switch thrown"

    def _give_up_from(self, train: Train, section: int) -> None:
        train.authority.mode = "explorer" if train.follows_path else train.authority.mode
        self._interlocking.cut_back(train, self._interlocking.protection_m(train, {section}))

    def _hold(self, signal: int) -> str:
        if request := self._state.requests.get(signal):
            train = self._trains[request.train]
            if train.authority.end_m > request.at_m and self._railway.signals.all[signal].is_normal:
                if request.at_m - train.front_m < train.stopping_m:
                    raise Refused(f"{train.name} is too near to stop at that signal")
                self._interlocking.cut_back(train, request.at_m)
        self._state.held_by_dispatcher.add(signal)
        self._state.signal_changed(signal)
        return "Signal held at danger"

    def _release(self, signal: int) -> str:
        self._state.held_by_dispatcher.discard(signal)
        self._state.signal_changed(signal)
        return "Signal released"

    def _ask_to_pass(self, train: Train, behind: bool) -> str:
        if behind:
            if not train.is_standing or train.follows_path:
                raise Refused("Stop in manual mode to ask for the signal behind")
            self._wayfinding.restart(train, -train.authority.direction)
        authority = train.authority
        if (following := self._interlocking.line_of(train).normal_signal_after(train.front_m)) is None:
            raise Refused("There is no signal ahead")
        signal = following[1]
        request = self._state.requests.get(signal.number)
        if signal.number in self._state.held_by_dispatcher:
            return self._release(signal.number)
        if authority.mode == "manual" and request is None:
            authority.asked_for = signal.number
            return "Signal asked for"
        if self._interlocking.aspects.shown(signal) > Aspect.STOP:
            raise Refused("The signal is not at danger")
        is_only_held = signal.number in self._state.held_for_train
        if request is None or (request.block == Block.JN_OBSTRUCTED and not is_only_held):
            blocker = self._trains.get(authority.blocked_by or -1)
            raise Refused(f"The line is needed for {blocker.name if blocker else 'another train'}")
        authority.leave_for = signal.number
        return (
            "The signaller will set your route if the line is free"
            if is_only_held
            else "You may pass the signal at danger, at caution"
        )
