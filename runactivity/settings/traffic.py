"""Settings for the other trains."""

from pydantic import BaseModel, Field


class TrafficSettings(BaseModel):
    """Traffic"""

    hold_exit_signals: bool = Field(
        default=True,
        title="Hold exit signals",
        description="In activities, until two minutes before a booked departure.",
    )
    rejected_series: list[str] = Field(
        default=[],
        title="Rejected train series",
        description="Name patterns such as RE *. A stabled train whose name matches one is left out.",
    )
    weather_file: str = Field(
        default="",
        title="Weather file",
        description="For timetables: a .weather-or file, or the name of one in the route's WeatherFiles folder.",
    )
