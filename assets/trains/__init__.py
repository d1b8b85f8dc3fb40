"""The built-in vehicles: their figures, models and liveries."""
