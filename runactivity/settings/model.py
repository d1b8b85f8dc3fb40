"""Every setting, with its default and its limits."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

FORMAT_VERSION = 1


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    installs: list[str] = []

    window_width: Annotated[int, Field(ge=160, le=16384)] = 1280
    window_height: Annotated[int, Field(ge=120, le=16384)] = 720
    fullscreen: bool = False
    vsync: bool = True
    view_distance_m: Annotated[float, Field(ge=300, le=6000)] = 2000.0
    field_of_view_deg: Annotated[float, Field(ge=10, le=100)] = 45.0
    graphics: Literal["auto", "low", "high"] = "auto"
    shadows: bool = True
    driving_display: bool = True
    units: Literal["route", "metric", "imperial"] = "route"
    volume: Annotated[float, Field(ge=0, le=1)] = 0.7
    updater_thread: Literal["auto", "on", "off"] = "auto"
    keys: dict[str, str] = {}  # Action to key, where it differs from the default.

    adhesion: Literal["advanced", "simple"] = "advanced"
    adhesion_factor: Annotated[float, Field(ge=0.1, le=3)] = 1.3
    curve_resistance: bool = False
    tunnel_resistance: bool = False
    graduated_release: bool = False
    breaking_couplers: bool = False
    alerter: bool = False
    overspeed_monitor: bool = True
    accidents: Literal["end", "warn"] = "end"
