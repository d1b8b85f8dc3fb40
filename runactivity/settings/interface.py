"""Settings for cameras, displays and controls."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field


class InterfaceSettings(BaseModel):
    field_of_view_deg: Annotated[
        float, Field(ge=10, le=100, title="Field of view", description="In degrees, from top to bottom")
    ] = 45.0
    displays: Annotated[
        bool, Field(title="Displays", description="Without them, nothing covers the picture until a key asks for it")
    ] = True
    driving_display: Annotated[bool, Field(title="Driving display", description="Levers and gauges, as text")] = True
    driving_aid: Annotated[
        bool, Field(title="Driving aid", description="The next limit, signal and stop, and when to brake")
    ] = True
    confirmations: Annotated[bool, Field(title="Confirmations", description="Name each control as it moves")] = True
    interface_scale: Annotated[
        float, Field(ge=0.5, le=2, title="Size of displays", description="On top of what the window's size calls for")
    ] = 1.0
    units: Annotated[Literal["route", "metric", "imperial"], Field(title="Units")] = "route"
    # Where they differ from the defaults: each action's key, each action's button, and each lever's axis.
    keys: dict[str, str] = {}
    buttons: dict[str, str] = {}
    axes: dict[str, str] = {}
