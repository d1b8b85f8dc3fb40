"""Settings for sound."""

from pydantic import BaseModel, Field


class SoundSettings(BaseModel):
    """Sound"""

    volume: float = Field(default=0.7, ge=0, le=1, title="Volume", description="Of everything, from 0 to 1.")
    sound_let_in: float = Field(
        default=0.5,
        ge=0,
        le=1,
        title="Outside sounds heard inside",
        description="The share that reaches a cab or a seat.",
    )
    sound_detail: int = Field(
        default=5, ge=0, le=5, title="Sound detail", description="Sound files may offer simpler versions below 5."
    )
    sound_voices: int = Field(
        default=48, ge=4, le=192, title="Sounds at once", description="When more are in earshot, the loudest play."
    )
