"""Settings for cameras, displays and controls."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field


class InterfaceSettings(BaseModel):
    field_of_view_deg: Annotated[float, Field(ge=10, le=100)] = 45.0
    displays: bool = True  # Without them there is nothing over the picture until a key asks for it.
    driving_display: bool = True
    driving_aid: bool = True
    confirmations: bool = True
    interface_scale: Annotated[float, Field(ge=0.5, le=2)] = 1.0  # On top of what the window's size calls for.
    units: Literal["route", "metric", "imperial"] = "route"
    # Where they differ from the defaults: each action's key, each action's button, and each lever's axis.
    keys: dict[str, str] = {}
    buttons: dict[str, str] = {}
    axes: dict[str, str] = {}
