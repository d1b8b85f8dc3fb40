"""The brake pipe's hoses and angle cocks. Front is toward vehicle 0."""

import numpy as np

from runactivity.jit import Records


def vent_loose_hoses(bodies: Records) -> None:
    """A hose lets the air out if its cock is open and it is joined to nothing."""
    loose = np.append(bodies["hose_apart"][:-1], True)
    bodies["hose_apart"][-1] = False
    bodies["rear_hose_open"] = loose & ~bodies["rear_cock_shut"]
    bodies["front_hose_open"] = np.roll(loose, 1) & ~bodies["front_cock_shut"]


def join_hoses(bodies: Records, behind: int) -> None:
    bodies["hose_apart"][behind] = bodies["rear_cock_shut"][behind] = bodies["front_cock_shut"][behind + 1] = False
    vent_loose_hoses(bodies)


def join_all_hoses(bodies: Records) -> None:
    bodies["hose_apart"] = bodies["front_cock_shut"] = bodies["rear_cock_shut"] = False
    bodies["front_cock_shut"][0] = bodies["rear_cock_shut"][-1] = True
    vent_loose_hoses(bodies)


def turn_hoses_round(bodies: Records) -> None:
    """For rows that have just been put in the opposite order."""
    shut = bodies["front_cock_shut"].copy(), bodies["rear_cock_shut"].copy()
    bodies["rear_cock_shut"], bodies["front_cock_shut"] = shut
    bodies["hose_apart"] = np.roll(bodies["hose_apart"], -1)
    vent_loose_hoses(bodies)
