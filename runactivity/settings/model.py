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

    adhesion: Annotated[
        Literal["advanced", "simple"],
        Field(title="Adhesion", description="Advanced lets wheels slip and skid; simple only limits the force."),
    ] = "advanced"
    adhesion_factor: Annotated[
        float, Field(ge=0.1, le=3, title="Grip", description="Multiplies the friction between wheel and rail.")
    ] = 1.3
    curve_resistance: Annotated[bool, Field(title="Curve resistance", description="Curves hold a train back.")] = False
    tunnel_resistance: Annotated[
        bool, Field(title="Tunnel resistance", description="The air in a tunnel holds a fast train back.")
    ] = False
    graduated_release: Annotated[
        bool, Field(title="Graduated release", description="All air brakes can be eased off in steps.")
    ] = False
    breaking_couplers: Annotated[
        bool, Field(title="Breaking couplers", description="Rough driving can part the train.")
    ] = False
    cold_start: Annotated[
        bool, Field(title="Cold start", description="Engines are stopped and pantographs down when a run begins.")
    ] = False
    alerter: Annotated[bool, Field(title="Alerter", description="The driver's vigilance device must be answered.")] = (
        False
    )
    overspeed_monitor: Annotated[
        bool, Field(title="Overspeed monitor", description="An engine that has one brakes when it goes too fast.")
    ] = True
    accidents: Annotated[
        Literal["end", "warn"],
        Field(title="Accidents", description="Whether a collision or derailment ends the run, or only warns."),
    ] = "end"


class Settings(RuleSettings, SoundSettings, InterfaceSettings, GraphicsSettings):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    installs: list[str] = []

    updater_thread: Annotated[
        Literal["auto", "on", "off"],
        Field(
            title="Simulation thread", description="Auto gives the simulation its own thread if there is a core for it."
        ),
    ] = "auto"
