"""Settings for cameras, displays and controls."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field


class InterfaceSettings(BaseModel):
    field_of_view_deg: Annotated[float, Field(ge=10, le=100)] = 45.0
    driving_display: bool = True
    units: Literal["route", "metric", "imperial"] = "route"
    keys: dict[str, str] = {}  # Action to key, where it differs from the default.
