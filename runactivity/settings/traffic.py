"""Settings for the other trains."""

from pydantic import BaseModel


class TrafficSettings(BaseModel):
    hold_exit_signals: bool = True  # In activities, until two minutes before a booked departure.
    rejected_series: list[str] = []  # Patterns such as "RE *". A stabled train whose name matches one is left out.
    weather_file: str = ""  # For timetables: a .weather-or file, or the name of one in the route's WeatherFiles.
