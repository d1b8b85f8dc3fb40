"""Settings for the picture."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field


class GraphicsSettings(BaseModel):
    window_width: Annotated[int, Field(ge=160, le=16384)] = 1280
    window_height: Annotated[int, Field(ge=120, le=16384)] = 720
    fullscreen: bool = False
    vsync: bool = True
    view_distance_m: Annotated[float, Field(ge=300, le=6000)] = 2000.0
    graphics: Literal["auto", "low", "high"] = "auto"
    shadows: bool = True
