"""Settings for the picture."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field


class GraphicsSettings(BaseModel):
    """The window, and how much is drawn in it."""

    window_width: Annotated[int, Field(ge=160, le=16384, title="Window width", description="In pixels.")] = 1280
    window_height: Annotated[int, Field(ge=120, le=16384, title="Window height", description="In pixels.")] = 720
    fullscreen: Annotated[bool, Field(title="Full screen", description="Fill the screen, at its own size.")] = False
    vsync: Annotated[bool, Field(title="Vertical sync", description="Draw no faster than the screen shows.")] = True
    graphics: Annotated[
        Literal["auto", "low", "medium", "high"],
        Field(title="Quality", description="Auto is high on a graphics card, and low on a software renderer."),
    ] = "auto"
    view_distance_m: Annotated[
        float, Field(ge=300, le=6000, title="View distance", description="How far buildings and trees show, in metres.")
    ] = 2000.0
    scenery_density: Annotated[
        int, Field(ge=0, le=10, title="Scenery density", description="Below 10, a route's least important objects go.")
    ] = 10
    shadows: Annotated[bool, Field(title="Shadows", description="Cast by the sun and the moon.")] = True
    catenary: Annotated[
        Literal["auto", "on", "off"],
        Field(title="Overhead line", description="Auto leaves it to the route's author wherever they built their own."),
    ] = "auto"
    cant: Annotated[bool, Field(title="Cant", description="Track and trains lean into curves.")] = True
