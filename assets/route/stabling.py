"""What stands in Ald Valley's sidings during its day, as the rows of the tables beside the timetable."""

# Each consist's top speed in km/h, and its vehicles.
OWN_CONSISTS = {
    "Electric engine": (160, ["electric"]),
    "Diesel engine": (120, ["diesel"]),
    "Vans": (90, ["van"] * 6),
    "Container flats": (100, ["container_flat"] * 9),
    "Empty hoppers": (80, ["hopper"] * 7),
}
_DAYS = {"weekdays": 1, "Sunday": 2, "always": ""}


def _standing(
    name: str, consist: str | int, track: str, position_m: int, days: str, **more: object
) -> dict[str, object]:
    place = {"TrackID": track, "TrackPosition": position_m, "Direction": 1}
    return {"TrainID": name, "LinkToTrainID": _DAYS[days], "ConsistTemplate": consist, **place, **more}


_PILOT_ORDERS = (("wait", "10:05"), ("couple", "Vans"), ("move", "Aldmoor Yard 4"), ("uncouple", 6))
STABLING: dict[str, list[dict[str, object]]] = {
    "StabledTrains": [
        _standing("Vans", "Vans", "Aldmoor Yard 3", 250, "weekdays"),
        _standing(
            "Yard pilot",
            "Diesel engine",
            "Aldmoor Yard 3",
            120,
            "weekdays",
            IsStaffed="yes",
            PhysicsID=1,
            EndTime="10:00",
        ),
        _standing("Empties", "Empty hoppers", "High Fell Quarry 2", 100, "weekdays"),
        _standing("Sunday steam", "Steam special", "Aldmoor Yard 3", 200, "Sunday", SteeringID="1Z41"),
        _standing("Weekend containers", 1, "Aldmoor Yard 4", 150, "Sunday"),
        _standing("Sunday spare unit", "Diesel unit", "Aldmoor Depot 2", 170, "Sunday"),
        _standing("Spare engine", "Diesel engine", "Aldmoor Depot 1", 150, "always"),
        _standing("Night railcar", "Railcar", "Aldmoor Depot 3", 150, "always", StartTime="21:00", EndTime="06:00"),
    ],
    "TimeTable": [
        {"ID": 1, "TrainID": "Working days", "Days": "Mon-Sat"},
        {"ID": 2, "TrainID": "Sundays", "Days": "Sun"},
    ],
    "MovementOrders": [
        {"Train_ID_Soft": "Yard pilot", "Index": index, "Order": order, "Target": target}
        for index, (order, target) in enumerate(_PILOT_ORDERS, start=1)
    ],
    "TrainTypes": [{"ID": 1, "Name": "Shunting", "MaxSpeedKmh": 20, "Acceleration": 0.3, "Deceleration": 0.3}],
    "ConsistTemplates": [{"ID": 1, "Consist": "Diesel engine + Container flats"}],
}
