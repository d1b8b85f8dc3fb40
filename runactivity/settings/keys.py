"""The default keys, which are Open Rails'. A key is named for its place on a US keyboard."""

DRIVING_KEYS = {
    "reverser_up": "w",
    "reverser_down": "s",
    "throttle_up": "d",
    "throttle_down": "a",
    "throttle_off": "control-a",
    "train_brake_up": "'",
    "train_brake_down": ";",
    "train_brake_off": "control-;",
    "engine_brake_up": "]",
    "engine_brake_down": "[",
    "dynamic_brake_up": ".",
    "dynamic_brake_down": ",",
    "gear_up": "e",
    "gear_down": "shift-e",
    "bail_off_hold": "/",
    "emergency_toggle": "backspace",
    "handbrakes_on": "shift-'",
    "handbrakes_off": "shift-;",
    "retainers_up": "shift-]",
    "retainers_down": "shift-[",
    "hoses_on": "\\",
    "hoses_off": "shift-\\",
    "horn_hold": "space",
    "bell_hold": "b",
    "bell_toggle": "shift-b",
    "alerter_reset_hold": "z",
    "sander_hold": "x",
    "sander_toggle": "shift-x",
    "pantograph_toggle": "p",
    "pantograph_2_toggle": "shift-p",
    "breaker_on": "o",
    "breaker_off": "i",
    "engine_toggle": "shift-y",
    "other_engines_toggle": "control-y",
    "cylinder_cocks_toggle": "c",
    "manual_firing_toggle": "control-f",
    "firing_rate_up": "r",
    "firing_rate_down": "shift-r",
    "shovel_on": "control-r",
    "fire_door_up": "f",
    "fire_door_down": "shift-f",
    "blower_up": "n",
    "blower_down": "shift-n",
    "damper_up": "m",
    "damper_down": "shift-m",
    "injector_1_toggle": "i",
    "injector_2_toggle": "o",
    "injector_1_flow_up": "k",
    "injector_1_flow_down": "shift-k",
    "injector_2_flow_up": "l",
    "injector_2_flow_down": "shift-l",
}

GAME_KEYS = {
    "pause": "pause",
    "pause_menu": "escape",
    "quit": "alt-f4",
    "autopilot": "alt-a",
    "help": "f1",
    "driving_display": "f5",
    "faster": "control-alt-page_up",
    "slower": "control-alt-page_down",
    "normal_speed": "control-alt-home",
    "camera_cab": "1",
    "camera_front": "2",
    "camera_rear": "3",
    "camera_trackside": "4",
    "camera_passenger": "5",
    "camera_free": "8",
}

DEFAULT_KEYS = DRIVING_KEYS | GAME_KEYS
MODIFIERS = ("shift", "control", "alt")


def spell(key: str) -> str:
    """The one spelling of a key that people may write as "Ctrl+Shift+P"."""
    words = key.lower().replace(" ", "").replace("ctrl", "control")
    held = [name for name in MODIFIERS if f"{name}-" in words or f"{name}+" in words]
    for name in held:
        words = words.replace(f"{name}-", "").replace(f"{name}+", "")
    return "-".join([*held, words])
