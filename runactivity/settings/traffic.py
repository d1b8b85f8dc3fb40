"""Settings for the other trains."""

from pydantic import BaseModel


class TrafficSettings(BaseModel):
    hold_exit_signals: bool = True  # In activities, until two minutes before a booked departure.
