"""A small market that has all five ways to get a train."""

from runactivity.fleet.pay import Performance

MARKET = """
starting_cash = 1000
train_limit = 4
train_types = [
    { name = "Railcar", consist = "railcar", price = 300 },
    { name = "Shunter", consist = "Light engine", price = 100 },
    { name = "Express", consist = "Express", price = 600 },
    { name = "Goods", consist = "Mixed goods", price = 450 },
    { name = "Tank engine", consist = "absent", price = 250 },
]
certificates = [
    { id = "A1", types = ["Railcar"] },
    { id = "A2", types = ["Railcar"] },
    { id = "D1", types = ["Express", "Goods"], phase = 2 },
    { id = "E1", types = ["Express"], phase = 3 },
]
companies = [{ name = "North", initial = "A1", fixed = "Shunter" }, { name = "South" }]
charters = [{ name = "Quarry line", price = 200, grants = "Tank engine", before_phase = 3 }]
"""


def performance(**changes):
    """10 km with 100 t, on time at two stops: 50 + 40 + 30."""
    figures = {"job": "Job", "outcome": "completed", "state_hash": "a", "distance_m": 10_000, "load_kg": 100_000}
    return Performance(**figures | {"score": 100, "assisted": False, "stops": 2, "stops_on_time": 2} | changes)
