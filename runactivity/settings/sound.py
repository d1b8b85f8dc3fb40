"""Settings for sound."""

from typing import Annotated

from pydantic import BaseModel, Field


class SoundSettings(BaseModel):
    volume: Annotated[float, Field(ge=0, le=1)] = 0.7
