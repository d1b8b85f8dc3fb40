"""The default keys, which are Open Rails', and the default gamepad. A key is named for its place on a US keyboard."""

# By heading, then by what the help calls them: each action and its key.
KeyTable = dict[str, dict[str, dict[str, str]]]

# These actions' names are a control and what is done to it.
_CONTROLS: KeyTable = {
    "Driving": {
        "Reverser forward, back": {"reverser_up": "w", "reverser_down": "s"},
        "Throttle more, less, shut": {"throttle_up": "d", "throttle_down": "a", "throttle_off": "control-a"},
        "Train brake on, off, fully off": {
            "train_brake_up": "'",
            "train_brake_down": ";",
            "train_brake_off": "control-;",
        },
        "Engine brake on, off": {"engine_brake_up": "]", "engine_brake_down": "["},
        "Dynamic brake on, off": {"dynamic_brake_up": ".", "dynamic_brake_down": ","},
        "Emergency button": {"emergency_toggle": "backspace"},
        "Gear up, down": {"gear_up": "e", "gear_down": "shift-e"},
        "Horn": {"horn_hold": "space"},
        "Bell; left on": {"bell_hold": "b", "bell_toggle": "shift-b"},
        "Alerter reset": {"alerter_reset_hold": "z"},
        "Sand; left on": {"sander_hold": "x", "sander_toggle": "shift-x"},
        "Doors left, right": {"doors_left_toggle": "q", "doors_right_toggle": "shift-q"},
        "Headlight brighter, dimmer": {"headlight_up": "h", "headlight_down": "shift-h"},
        "Wipers; mirrors": {"wipers_toggle": "v", "mirrors_toggle": "shift-v"},
        "Cab light": {"cab_light_toggle": "l"},
        "Bail off": {"bail_off_hold": "/"},
        "Handbrakes on, off": {"handbrakes_on": "shift-'", "handbrakes_off": "shift-;"},
        "Retainers up, down": {"retainers_up": "shift-]", "retainers_down": "shift-["},
        "Brake hoses joined, parted": {"hoses_on": "\\", "hoses_off": "shift-\\"},
        "Take on fuel or water": {"refuel_hold": "t"},
    },
    "Power": {
        "Pantographs": {"pantograph_toggle": "p", "pantograph_2_toggle": "shift-p"},
        "Breaker closed, open": {"breaker_on": "o", "breaker_off": "i"},
        "Diesel engine; the others": {"engine_toggle": "shift-y", "other_engines_toggle": "control-y"},
    },
    "Steam": {
        "Cylinder cocks": {"cylinder_cocks_toggle": "c"},
        "Fire by hand": {"manual_firing_toggle": "control-f"},
        "Firing faster, slower": {"firing_rate_up": "r", "firing_rate_down": "shift-r"},
        "One shovelful": {"shovel_on": "control-r"},
        "Fire door open, shut": {"fire_door_up": "f", "fire_door_down": "shift-f"},
        "Blower more, less": {"blower_up": "n", "blower_down": "shift-n"},
        "Damper more, less": {"damper_up": "m", "damper_down": "shift-m"},
        "Injectors": {"injector_1_toggle": "i", "injector_2_toggle": "o"},
        "Injector 1 more, less": {"injector_1_flow_up": "k", "injector_1_flow_down": "shift-k"},
        "Injector 2 more, less": {"injector_2_flow_up": "l", "injector_2_flow_down": "shift-l"},
    },
}

# These act for as long as they are held, faster with Shift and slower with Ctrl.
_MOVEMENTS: KeyTable = {
    "Moving the camera": {
        "Left, right": {"move_left": "arrow_left", "move_right": "arrow_right"},
        "Up, down": {"move_up": "arrow_up", "move_down": "arrow_down"},
        "In, out": {"move_in": "page_up", "move_out": "page_down"},
        "Look left, right": {"look_left": "alt-arrow_left", "look_right": "alt-arrow_right"},
        "Look up, down": {"look_up": "alt-arrow_up", "look_down": "alt-arrow_down"},
        "Glide forward": {"glide_forward": "shift-alt-home"},
        "Glide back": {"glide_back": "shift-alt-end"},
    }
}

_GAME: KeyTable = {
    "Operating": {
        "Change cab": {"change_cab": "control-e"},
        "Autopilot": {"autopilot": "alt-a"},
        "Throw the switch ahead, behind": {"switch_ahead": "g", "switch_behind": "shift-g"},
        "Ask to pass the signal ahead, behind": {"pass_signal_ahead": "tab", "pass_signal_behind": "shift-tab"},
        "Put the signal ahead back": {"reset_signal_ahead": "control-tab"},
        "Put the signal behind back": {"reset_signal_behind": "shift-control-tab"},
        "Manual or automatic routes": {"manual_mode": "control-m"},
        "Uncouple (hold, and click)": {"uncouple": "u"},
        "Recharge the brakes": {"initialise_brakes": "shift-/"},
        "Refill at once": {"refuel_at_once": "shift-t"},
        "Turntable clockwise, back": {"turntable_clockwise": "alt-c", "turntable_anticlockwise": "control-c"},
        "Odometer; reset": {"odometer": "shift-z", "reset_odometer": "control-z"},
        "Odometer counts up or down": {"turn_odometer": "shift-control-z"},
    },
    "Game": {
        "Menu; pause": {"pause_menu": "escape", "pause": "pause"},
        "Save": {"save": "f2"},
        "Rewind 30 seconds": {"rewind": "f3"},
        "Take over a replay": {"take_over": "alt-e"},
        "Time runs faster": {"faster": "control-alt-page_up"},
        "Time runs slower": {"slower": "control-alt-page_down"},
        "Time runs normally": {"normal_speed": "control-alt-home"},
        "Screenshot": {"screenshot": "print_screen"},
        "Full screen": {"full_screen": "alt-enter"},
        "Say the speed, signal, stop": {"say_speed": "alt-2", "say_signal": "alt-3", "say_stop": "alt-4"},
        "Quit": {"quit": "alt-f4"},
    },
    "Windows": {
        "Help": {"help": "f1"},
        "Track monitor; its aspects": {"track_monitor": "f4", "monitor_aspects": "shift-f4"},
        "Driving display; shorter": {"driving_display": "f5", "short_display": "shift-f5"},
        "Details; next page": {"details": "alt-f5", "next_details": "shift-alt-f5"},
        "Place names; which": {"place_labels": "f6", "next_place_labels": "shift-f6"},
        "Train names; vehicles": {"train_labels": "f7", "vehicle_labels": "shift-f7"},
        "Switches": {"switches": "f8"},
        "Train operations": {"operations": "f9"},
        "Train list": {"train_list": "alt-f9"},
        "Next stops": {"next_stops": "f10"},
        "Driving aid": {"driving_aid": "f11"},
        "Compass": {"compass": "0"},
        "Dispatcher's map": {"map": "control-9"},
        "Confirmations": {"confirmations": "control-alt-f10"},
    },
    "Cameras": {
        "Cab; hidden": {"camera_cab": "1", "hide_cab": "shift-1"},
        "2D or 3D cab; letterbox": {"swap_cab": "alt-1", "letterbox": "control-1"},
        "Head out, forward and back": {"camera_head_out": "home", "camera_head_out_back": "end"},
        "Outside: front, rear": {"camera_front": "2", "camera_rear": "3"},
        "Trackside; from platforms": {"camera_trackside": "4", "camera_platform": "shift-4"},
        "Passenger; another seat": {"camera_passenger": "5", "next_seat": "shift-5"},
        "Brakeman": {"camera_brakeman": "6"},
        "Free; an earlier free view": {"camera_free": "8", "earlier_free_view": "shift-8"},
        "The next camera": {"next_camera": "7"},
        "Your train; the next train": {"own_train": "9", "next_train": "alt-9"},
        "A vehicle forward, back": {"vehicle_ahead": "alt-page_up", "vehicle_behind": "alt-page_down"},
        "First, last vehicle": {"first_vehicle": "alt-home", "last_vehicle": "alt-end"},
        "Reset the view; sway": {"reset_view": "control-8", "sway": "control-v"},
    },
}


def _keys_in(table: KeyTable) -> dict[str, str]:
    return {action: key for rows in table.values() for row in rows.values() for action, key in row.items()}


KEY_TABLE = _CONTROLS | _GAME | _MOVEMENTS
DRIVING_KEYS, MOVEMENT_KEYS, DEFAULT_KEYS = _keys_in(_CONTROLS), _keys_in(_MOVEMENTS), _keys_in(KEY_TABLE)
MODIFIERS = ("shift", "control", "alt")

DEFAULT_BUTTONS = {
    "throttle_up": "right_trigger",
    "throttle_down": "rshoulder",
    "train_brake_up": "left_trigger",
    "train_brake_down": "lshoulder",
    "reverser_up": "dpad_up",
    "reverser_down": "dpad_down",
    "doors_left_toggle": "dpad_left",
    "doors_right_toggle": "dpad_right",
    "horn_hold": "face_a",
    "emergency_toggle": "face_b",
    "alerter_reset_hold": "face_x",
    "next_camera": "face_y",
    "sander_hold": "lstick",
    "reset_view": "rstick",
    "track_monitor": "back",
    "pause_menu": "start",
}
DEFAULT_AXES = {"throttle": "throttle", "train_brake": "brake"}  # By lever. A minus sign turns an axis round.

_SHORT_NAMES = {"control": "Ctrl", "escape": "Esc", "page_up": "PgUp", "page_down": "PgDn"}
_FULL_NAMES = {"esc": "escape", "pgup": "page_up", "pgdn": "page_down", "return": "enter", "del": "delete"}
_FULL_NAMES |= {side: f"arrow_{side}" for side in ("left", "right", "up", "down")}
_FULL_NAMES |= {name.replace("_", ""): name for name in (*_FULL_NAMES.values(), "print_screen")}


def spell(key: str) -> str:
    """The one spelling of a key that people may write as "Ctrl+Shift+P"."""
    words = key.lower().replace(" ", "").replace("ctrl", "control")
    held = [name for name in MODIFIERS if f"{name}-" in words or f"{name}+" in words]
    for name in held:
        words = words.replace(f"{name}-", "").replace(f"{name}+", "")
    return "-".join([*held, _FULL_NAMES.get(words, words)])


def with_changes(defaults: dict[str, str], changes: dict[str, str]) -> dict[str, str]:
    """A key that the user has given away loses its default meaning."""
    return {action: "" if key in changes.values() else key for action, key in defaults.items()} | changes


def parts_of(key: str) -> tuple[list[str], str]:
    """The modifiers of a spelt key, and the key itself."""
    held = [name for name in MODIFIERS if f"{name}-" in key]
    return held, key[sum(len(name) + 1 for name in held) :]


def caption(key: str) -> str:
    """A spelt key as it is shown to people."""
    held, name = parts_of(key)
    words = [*sorted(held, key=("control", "shift", "alt").index), name.removeprefix("arrow_")]
    return "+".join(_SHORT_NAMES.get(word) or word.replace("_", " ").title() for word in words)
