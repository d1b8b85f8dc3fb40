"""Every setting, with its default and its limits."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from runactivity.settings.graphics import GraphicsSettings
from runactivity.settings.interface import InterfaceSettings
from runactivity.settings.sound import SoundSettings
from runactivity.settings.traffic import TrafficSettings

FORMAT_VERSION = 1


class RuleSettings(TrafficSettings):
    """Those that the simulation depends on. A save keeps them."""

    adhesion: Literal["advanced", "simple"] = "advanced"
    adhesion_factor: Annotated[float, Field(ge=0.1, le=3)] = 1.3
    curve_resistance: bool = False
    tunnel_resistance: bool = False
    graduated_release: bool = False
    breaking_couplers: bool = False
    cold_start: bool = False
    alerter: bool = False
    overspeed_monitor: bool = True
    accidents: Literal["end", "warn"] = "end"


class Settings(RuleSettings, SoundSettings, InterfaceSettings, GraphicsSettings):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    installs: list[str] = []

    updater_thread: Literal["auto", "on", "off"] = "auto"
