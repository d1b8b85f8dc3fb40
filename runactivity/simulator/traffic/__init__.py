"""Trains on their journeys, and the computer driver."""
