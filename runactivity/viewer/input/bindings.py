"""From keys to actions, and from driving actions to the simulator's commands."""

from collections import defaultdict

from runactivity.formats.problems import Problems
from runactivity.settings.keys import DEFAULT_KEYS, spell
from runactivity.settings.store import settings_file
from runactivity.simulator.commands import Command, PushLever, SetControl, ToggleControl


class Bindings:
    def __init__(self, changes: dict[str, str], problems: Problems) -> None:
        for action in changes.keys() - DEFAULT_KEYS.keys():
            problems.warn(settings_file(), f"keys: there is no action '{action}'; ignoring it")
        self.keys = {action: spell(changes.get(action, key)) for action, key in DEFAULT_KEYS.items()}
        chosen = {self.keys[action] for action in changes.keys() & DEFAULT_KEYS.keys()}
        self.actions: dict[str, list[str]] = defaultdict(list)
        for action, key in self.keys.items():
            # A key that the user has given away loses its default meaning.
            if action in changes or key not in chosen:
                self.actions[key].append(action)


def driving_command(action: str, pressed: bool) -> Command | None:
    """An action's name is a control and what is done to it."""
    control, _, verb = action.rpartition("_")
    if verb in ("up", "down"):
        return PushLever(control, pressed * (1 if verb == "up" else -1))
    if verb == "hold":
        return SetControl(control, float(pressed))
    if not pressed:
        return None
    return ToggleControl(control) if verb == "toggle" else SetControl(control, float(verb == "on"))
